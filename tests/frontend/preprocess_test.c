#include "tests/frontend/lowering.h"

struct preprocess_run {
    struct sources sources;
    struct raw_file file;
    bool is_hlsl;
    struct preprocessed unit;
};

static void run_preprocessor(void *data)
{
    static const char *const defines[] = {"FLAG", "COUNT=3", "TWICE(x)=x x"};
    struct preprocess_run *run = data;
    sources_add_file(&run->sources, &run->file);
    run->unit = preprocess_source(&run->sources, &(struct preprocess_options){defines, COUNT_OF(defines),
                                                                              .include = find_sample_include,
                                                                              .is_hlsl = run->is_hlsl});
}

static struct preprocess_run preprocess_bytes(const char *bytes, size_t size)
{
    struct preprocess_run run = {.sources = {.arena = arena}, .file = {"shader", bytes, size}};
    sources_try(&run.sources, run_preprocessor, &run);
    return run;
}

/* Returns the tokens separated by spaces, or the first diagnostic. */
static const char *print_result(struct preprocess_run run)
{
    struct text text = {.arena = arena};
    array_each (token, &run.unit.tokens)
        text_printf(&text, "%s%.*s", text.size ? " " : "", (int)token->length, token->text);
    return run.sources.diagnostics.count ? get_first_message(&run.sources) : text_get_string(&text);
}

static void check_cases(const char *const cases[][2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        CHECK_STRING(print_result(preprocess_bytes(cases[i][0], strlen(cases[i][0]))), cases[i][1]);
}

static void test_splits_tokens(void)
{
    static const char *const cases[][2] = {
        {"a+++b<<=1.e-3f+.5-0x1e+2", "a ++ + b <<= 1.e-3f + .5 - 0x1e + 2"},
        {"a/* x\n y */b // c \\\n d\ne", "a b e"},
        {"lo\\\r\nng 1\\\n2", "long 12"},
        {"a // \xe9\xff\rb", "a b"},
        {"a\n/* open", "shader:2: unterminated comment"},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void test_expands_macros(void)
{
    static const char *const cases[][2] = {
        {"FLAG COUNT TWICE(COUNT)", "1 3 3 3"},
        {"#define A A B\n#define B A\nA", "A A"},
        {"#define F(x) x\nF F(F)(1) F((a, b))", "F F ( 1 ) ( a , b )"},
        {"#define F (x)\nF", "( x )"},
        {"#define G(x) [x]\n#define F G\nF\n(1) G()", "[ 1 ] [ ]"},
        {"#define J(a, b) a##b\nJ(vec, 3) J(, x) J(y, ) J(COUNT, 1) J(COU, NT)", "vec3 x y COUNT1 3"},
        {"#define V(a, ...) __VA_ARGS__ #a\nV(p q, 1, 2)", "1 , 2 \"p q\""},
        {"#define V(a, ...) f(a, ##__VA_ARGS__)\nV(1) V(1, 2)", "f ( 1 ) f ( 1 , 2 )"},
        {"TWICE(\n#ifdef FLAG\na\n#else\nb\n#endif\n)", "a a"},
        {"#undef COUNT\nCOUNT __LINE__\n#line 10\n__LINE__", "COUNT 2 10"},
        {"TWICE(1, 2)", "shader:1: macro 'TWICE' takes 1 arguments, not 2"},
        {"\nTWICE(1", "shader:2: the call of macro 'TWICE' has no closing parenthesis"},
        {"#define COUNT 4", "shader:1: macro 'COUNT' is redefined differently; the new definition is used"},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void test_evaluates_conditionals(void)
{
    static const char *const cases[][2] = {
        {"#if 1 + 2 * 3 == 7 && -8 / 3 == -2 && (1 << 4 | 1) == 0x11 && ~0 < 0 && 010 >= 8\na\n#endif", "a"},
        {"#if 0\n#if junk(\n#else\n#endif\n#elif COUNT > 2\nb\n#elif 1/0\n#else\nc\n#endif", "b"},
        {"#if 0\n/*\n#endif\n*/ it's\n  # else\na\n#endif", "a"},
        {"#define HAS defined(FLAG)\n#if HAS && !defined OTHER\na\n#endif", "a"},
        {"#if 0 && 1 / 0\n#endif\n#if 1 % 0\n#endif", "shader:3: division by zero in the condition"},
        {"#if 1.5\n#endif", "shader:1: unexpected '1.5' in the condition"},
        {"\n#if 0\n", "shader:2: this conditional has no #endif"},
        {"#endif", "shader:1: #endif without #if"},
        {"#if 0\n#else\n#else\n#endif", "shader:3: #else after #else"},
        {"#error no way", "shader:1: #error no way"},
        {"a\n#version 100", "shader:2: #version must precede everything but comments"},
    };
    check_cases(cases, COUNT_OF(cases));
}

/* Returns the tokens of `text`, followed by " ?" if compilers disagree on them. */
static const char *preprocess_text(bool is_hlsl, const char *text)
{
    struct preprocess_run run = {
        .sources = {.arena = arena}, .file = {"shader", text, strlen(text)}, .is_hlsl = is_hlsl};
    sources_try(&run.sources, run_preprocessor, &run);
    return arena_printf(arena, "%s%s", print_result(run), run.unit.ambiguity ? " ?" : "");
}

static void test_evaluates_conditions_by_language(void)
{
    static const struct {
        const char *condition, *in_glsl, *in_hlsl;
    } cases[] = {
        {"true", "0", "1"},
        {"!false && true + true == 2", "0", "1"},
        {"defined(true)", "0", "0"},
        {"-1 > 0u", "0 ?", "1"},
        {"(1 ? -1 : 0U) > 0", "0 ?", "1"},
        {"-2 / 2u > 0 && -7 % 4u == 1", "0 ?", "1"},
        {"(-1 >> 1u) < 0 && (1u < 2) - 2 < 0", "1", "1"},
        {"COUNT == 3u && 1L + 2ull == 3lu", "1", "1"},
        {"-7 % 4 == -3 && 7 / -1 == -7 && 2 != 3 && 2 <= 2 && !(2 >= 3)", "1", "1"},
        {"0xFFFFFFFF > 0", "1 ?", "1"},
        {"0x80000000 & 0xFFFFFFFF", "1", "1"},
        {"0xFFFFFFFFFFFFFFFF > 0", "0 ?", "1"},
        {"2147483647 + 1 > 0", "1 ?", "1 ?"},
        {"(1 << 32) == 1", "0 ?", "0 ?"},
        {"~0u == 0xFFFFFFFF", "0 ?", "0 ?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = arena_printf(arena, "#if %s\n1\n#else\n0\n#endif", cases[i].condition);
        CHECK_STRING(preprocess_text(false, text), cases[i].in_glsl);
        CHECK_STRING(preprocess_text(true, text), cases[i].in_hlsl);
    }
    CHECK_CONTAINS(preprocess_text(true, "#if 99999999999999999999\n#endif"), "does not fit in 64 bits");
    CHECK_CONTAINS(preprocess_text(true, "#pragma pop_macro(\"FLAG\")"), " ?");
}

static void test_numbers_lines_by_language(void)
{
    CHECK_STRING(preprocess_text(false, "#version 330\n#line 2 * COUNT 5\n__LINE__ __FILE__"), "6 5");
    CHECK_STRING(preprocess_text(false, "#version 300 es\n#line 010 \\\n \"name\"\n__LINE__ __FILE__"),
                 "8 0");
    CHECK_STRING(preprocess_text(false, "#version 150\n__LINE__"), "2");
    CHECK_STRING(preprocess_text(false, "#version 150\n#line 10\n__LINE__"), "11 ?");
    CHECK_STRING(preprocess_text(true, "#line 010 \"a.hlsl\"\n__LINE__\n# 30 \"b.hlsl\" 2\n__LINE__"),
                 "10 30");
    CHECK_STRING(preprocess_text(true, "#line 50\n#include \"lines.h\"\n__LINE__"), "1 100 51");
    CHECK_STRING(preprocess_text(false, "#line"), "shader:1: #line needs a line number");
}

static void test_includes_files(void)
{
    static const char *const cases[][2] = {
        {"#include \"outer.h\"\n#include <once.h>\nend", "outer once end"},
        {"#include \"open.h\"\n#endif", "open.h:1: this conditional has no #endif"},
        {"\n#include \"absent.h\"",
         "shader:2: cannot find the included file 'absent.h'; add its directory with -I"},
    };
    check_cases(cases, COUNT_OF(cases));
}

#define PREPROCESS_LITERAL(bytes) print_result(preprocess_bytes(bytes, sizeof(bytes) - 1))

static void test_decodes_what_the_byte_order_mark_declares(void)
{
    CHECK_STRING(PREPROCESS_LITERAL("\xef\xbb\xbfx y"), "x y");
    CHECK_STRING(PREPROCESS_LITERAL("\xff\xfex\0 \0y\0"), "x y");
    CHECK_STRING(PREPROCESS_LITERAL("\xfe\xff\0x\0 \0y"), "x y");
    CHECK_STRING(PREPROCESS_LITERAL("\xff\xfe\0\0x\0\0\0"), "x");
    CHECK_STRING(PREPROCESS_LITERAL("\0\0\xfe\xff\0\0\0x"), "x");
    CHECK_STRING(PREPROCESS_LITERAL("\xff\xfe"), "");
    CHECK_STRING(PREPROCESS_LITERAL("\xff\xfe\"\0\xac\x20\x3d\xd8\x00\xde\"\0"), "\"\u20ac\U0001f600\"");
    CHECK_CONTAINS(PREPROCESS_LITERAL("\xff\xfex\0 "),
                   "declares UTF-16, but the bytes at offset 4 are invalid");
    CHECK_CONTAINS(PREPROCESS_LITERAL("\xff\xfe\x3d\xd8x\0"), "declares UTF-16");
}

static void test_rejects_nul_bytes(void)
{
    CHECK_CONTAINS(PREPROCESS_LITERAL("x\0 \0y\0"), "shader:1: NUL byte, as in UTF-16");
    CHECK_CONTAINS(PREPROCESS_LITERAL("\0x\0 \0y"), "shader:1: NUL byte, as in UTF-16");
    CHECK_CONTAINS(PREPROCESS_LITERAL("x y\0"), "shader:1: NUL byte");
    CHECK_CONTAINS(PREPROCESS_LITERAL("x\r\n\ry\0z"), "shader:3: NUL byte");
}

static void test_records_only_evaluated_macro_tests(void)
{
    const char *text =
        "#if defined(A) && defined(B) || C || COUNT || D\n#endif\n#undef E\n#ifdef E\n#endif\n";
    struct preprocess_run run = preprocess_bytes(text, strlen(text));
    REQUIRE(run.unit.undefined.count == 2);
    CHECK_STRING(run.unit.undefined.items[0], "A");
    CHECK_STRING(run.unit.undefined.items[1], "C");
}

static void test_tokens_keep_their_locations(void)
{
    const char *text = "#define HALF(x) x * 0.5\r\n  HALF(y)\r\n#pragma shaderhone unit y\r\n";
    struct preprocess_run run = preprocess_bytes(text, strlen(text));
    REQUIRE(run.unit.tokens.count == 3 && run.unit.pragmas.count == 1);
    const struct token *argument = &run.unit.tokens.items[0], *op = argument + 1;
    CHECK(argument->in_argument && !strncmp(text + argument->start, "y)", 2));
    CHECK_STRING(arena_copy(arena, text + op->start, op->end - op->start), "HALF(y)");
    CHECK_INT(get_token_location(&run.sources, op).line, 2);
    CHECK_INT(get_token_location(&run.sources, op).column, 3);
    CHECK_STRING(run.unit.pragmas.items->text, "unit y");
    CHECK_INT(run.unit.pragmas.items->source_location.line, 3);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_splits_tokens);
    RUN_TEST(test_expands_macros);
    RUN_TEST(test_evaluates_conditionals);
    RUN_TEST(test_evaluates_conditions_by_language);
    RUN_TEST(test_numbers_lines_by_language);
    RUN_TEST(test_includes_files);
    RUN_TEST(test_decodes_what_the_byte_order_mark_declares);
    RUN_TEST(test_rejects_nul_bytes);
    RUN_TEST(test_records_only_evaluated_macro_tests);
    RUN_TEST(test_tokens_keep_their_locations);
    arena_destroy(arena);
    return check_finish();
}
