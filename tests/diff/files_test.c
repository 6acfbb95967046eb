/* Edits to files that several inputs share, and to files with various encodings and line ends. */
#include "driver/diff/diff.h"
#include "driver/frontend/glsl/glsl.h"
#include "passes/support/text.h"
#include "tests/check.h"

#define HEAD "#version 140\nin vec3 a, b; out vec4 o;\n#include \"common.h\"\n"

static struct arena *arena;

static bool include_common(void *, const char *name, const char *, bool, struct raw_file *found)
{
    static const char text[] = "vec3 encode(vec3 v)\n{\n    return normalize(v) * 0.5 + 0.5;\n}\n";
    *found = (struct raw_file){name, text, strlen(text)};
    return true;
}

static struct diff_input make_input(const char *name, const char *bytes, size_t size)
{
    struct pass_options *options = arena_new(arena, struct pass_options, 1);
    options->target = target_find(nullptr);
    return (struct diff_input){
        {.file = {name, bytes, size}, .stage = STAGE_FRAGMENT, .preprocess = {.include = include_common}},
        glsl_lower,
        options};
}

/* Runs diff on two shaders. Returns the edited shared file, or "" if it is unchanged. */
static const char *edit_common_file(const char *first, const char *second)
{
    struct diff_input inputs[] = {make_input("first", first, strlen(first)),
                                  make_input("second", second, strlen(second))};
    struct diff_result result = diff_run(arena, inputs, COUNT_OF(inputs));
    array_each (file, &result.files)
        if (!strcmp(file->name, "common.h"))
            return file->edited;
    return "";
}

static void test_shared_file_edit_is_valid_for_all_inputs(void)
{
    const char *unit = HEAD "void main() { vec3 n = normalize(a); o = vec4(encode(n), n.x * n.y * n.z); }";
    const char *any = HEAD "void main() { o = vec4(encode(b), 1.0); }",
               *none = HEAD "void main() { o = vec4(1.0); }";
    const char *edited = "vec3 encode(vec3 v)\n{\n    return v * 0.5 + 0.5;\n}\n";
    CHECK_STRING(edit_common_file(unit, unit), edited);
    CHECK_STRING(edit_common_file(unit, none), edited);
    CHECK(!strstr(edit_common_file(unit, any), "return v *"));
    CHECK(!strstr(edit_common_file(any, unit), "return v *"));
}

static const char *encode_shader(const char *bom, const char *line_end, const char *statements)
{
    struct text text = {.arena = arena};
    text_add(&text, bom);
    const char *lines = arena_printf(
        arena, "#version 140\n// caf\xe9\nin vec3 a, b; out vec4 o;\nvoid main()\n{\n%s\n}", statements);
    for (; *lines; lines++)
        text_add(&text, *lines == '\n' ? line_end : (char[]){*lines, 0});
    return text_get_string(&text);
}

static void test_preserves_bom_and_line_ends(void)
{
    static const char *const forms[][2] = {{"", "\n"}, {"\xef\xbb\xbf", "\r\n"}, {"", "\r"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *text = encode_shader(forms[i][0], forms[i][1],
                                         "\tvec3 n = normalize(a + b);\n\to = vec4(max(dot(n, b), 0.0));");
        const char *expected = encode_shader(
            forms[i][0], forms[i][1],
            "\tvec3 nRaw = a + b;\n\to = vec4(max(dot(nRaw, b) * inversesqrt(dot(nRaw, nRaw)), 0.0));");
        struct diff_input input = make_input("shader", text, strlen(text));
        struct diff_result result = diff_run(arena, &input, 1);
        REQUIRE(result.files.count == 1 && result.suggestions.count == 1);
        CHECK_STRING(result.files.items->edited, expected);
        CHECK_INT(result.suggestions.items->source_location.line, 7);
        CHECK(result.costs->after < result.costs->before);

        input = make_input("shader", expected, strlen(expected));
        CHECK_INT(diff_run(arena, &input, 1).files.count, 0);
    }
}

static void test_reports_why_utf16_gets_no_patch(void)
{
    const char *text =
        "#version 140\nin vec3 a, b; out vec4 o; void main() { o = vec4(max(dot(normalize(a), b), 0.0)); }";
    char *wide = arena_alloc(arena, strlen(text) + 1, 2);
    wide[0] = '\xff';
    wide[1] = '\xfe';
    for (size_t i = 0; text[i]; i++)
        wide[2 * i + 2] = text[i];
    struct diff_input input = make_input("shader", wide, 2 * strlen(text) + 2);
    struct diff_result result = diff_run(arena, &input, 1);
    REQUIRE(!result.files.count && result.suggestions.count == 1);
    CHECK_CONTAINS(result.suggestions.items->waits_for, "UTF-8");
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_shared_file_edit_is_valid_for_all_inputs);
    RUN_TEST(test_preserves_bom_and_line_ends);
    RUN_TEST(test_reports_why_utf16_gets_no_patch);
    arena_destroy(arena);
    return check_finish();
}
