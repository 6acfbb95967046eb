/* Input that would crash or stall glslang is rejected with the name of a limit, and smaller input is
 * accepted. */
#include "tests/frontend/lowering.h"

static const char *repeat_text(const char *unit, int count)
{
    struct text text = {.arena = arena};
    while (count--)
        text_add(&text, unit);
    return text_get_string(&text);
}

static const char *lower_body(const char *globals, const char *body)
{
    struct lower_request request = make_lower_request(
        STAGE_FRAGMENT,
        arena_printf(arena, "#version 140\nin float x; out float y;\n%s\nvoid main() { %s }", globals, body));
    struct arena *scratch = arena_create();
    const struct lowered *lowered = glsl_lower(scratch, &request);
    const char *message = lowered->status == LOWER_OK ? "accepted" : get_first_message(&lowered->sources);
    arena_destroy(scratch);
    return message;
}

static const char *nest_text(const char *open, const char *core, const char *close, int depth)
{
    return arena_printf(arena, "%s%s%s", repeat_text(open, depth), core, repeat_text(close, depth));
}

static const char *make_assignment(const char *expression)
{
    return arena_printf(arena, "y = %s;", expression);
}

static void test_limits_expressions(void)
{
    CHECK_STRING(lower_body("", make_assignment(nest_text("(", "x", ")", 1000))), "accepted");
    CHECK_CONTAINS(lower_body("", make_assignment(nest_text("(", "x", ")", 20000))),
                   "shader:4: over the limit of 1024 nested brackets");
    CHECK_STRING(lower_body("", make_assignment(nest_text("x + ", "x", "", 500))), "accepted");
    CHECK_CONTAINS(lower_body("", make_assignment(nest_text("x + ", "x", "", 100000))), "4096 operators");
    CHECK_CONTAINS(lower_body("", make_assignment(nest_text("x, ", "x", "", 100000))), "over the limit");
    CHECK_CONTAINS(lower_body("", make_assignment(nest_text("", "vec2(x)", ".xy", 100000))),
                   "4096 operators");
    CHECK_STRING(lower_body("", repeat_text("y += x * x + x;", 3000)), "accepted");
}

static void test_limits_statements(void)
{
    CHECK_STRING(lower_body("", nest_text("if (x > 0.0) {", "y = x;", "}", 200)), "accepted");
    CHECK_CONTAINS(lower_body("", nest_text("if (x > 0.0) {", "y = x;", "}", 1000)), "512 nested statements");
    CHECK_CONTAINS(lower_body("", nest_text("if (x > 0.0) ", "y = x;", "", 20000)), "512 nested statements");
    CHECK_CONTAINS(lower_body("", nest_text("if (x > 0.0) { y = x; } else ", "y = x;", "", 20000)),
                   "512 nested statements");
    CHECK_STRING(lower_body("", repeat_text("if (x > 0.0) { y = x; }", 1000)), "accepted");
}

static void test_limits_arrays(void)
{
    CHECK_CONTAINS(
        lower_body(arena_printf(arena, "const int a[] = int[](%s0);", repeat_text("1, ", 70000)), "y = x;"),
        "16384 items in one list");
    CHECK_STRING(lower_body("uniform float a[100000000];", "y = a[int(x)];"), "accepted");
    CHECK_CONTAINS(lower_body("uniform B { float a[10000000]; };", "float b[10000000] = a; y = b[0];"),
                   "used as a whole");
}

static void test_limits_preprocessing(void)
{
    CHECK_CONTAINS(lower_body("#include \"itself.h\"", ""),
                   "itself.h:1: over the limit of 64 nested includes");
    CHECK_CONTAINS(lower_body("#define F(a) a", make_assignment(nest_text("F(", "x", ")", 3000))),
                   "over the limit");
    CHECK_CONTAINS(lower_body(arena_printf(arena, "#if %s\n#endif", nest_text("(", "1", ")", 100000)), ""),
                   "1024 nested brackets");
    struct text doubling = {.arena = arena};
    text_add(&doubling, "#define M0\n");
    for (int i = 1; i <= 30; i++)
        text_printf(&doubling, "#define M%d M%d M%d\n", i, i - 1, i - 1);
    CHECK_CONTAINS(lower_body(text_get_string(&doubling), "M30"), "tokens from macro expansion");
}

static void test_rejects_every_truncation(void)
{
    const char *text =
        "#define F(a) a\n#ifdef GL_ES\nprecision highp float;\n#endif\nstruct S { bool b; } s;\n"
        "uniform vec4 u[2], v; /* c */ void main() { gl_FragColor = F(u[0]) + v; }";
    struct lower_request request = make_lower_request(STAGE_FRAGMENT, text);
    for (request.file.size = 0; request.file.size < strlen(text); request.file.size++) {
        const struct lowered *lowered = glsl_lower(arena, &request);
        CHECK_THAT(lowered->status == LOWER_FAILED && lowered->sources.diagnostics.count, "%zu bytes",
                   request.file.size);
    }
    CHECK_INT(glsl_lower(arena, &request)->status, LOWER_OK);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_limits_expressions);
    RUN_TEST(test_limits_statements);
    RUN_TEST(test_limits_arrays);
    RUN_TEST(test_limits_preprocessing);
    RUN_TEST(test_rejects_every_truncation);
    arena_destroy(arena);
    return check_finish();
}
