/* An output must compile wherever its input does. */
#include "driver/backend/glsl/assemble.h"
#include "tests/frontend/lowering.h"

#define MAIN(body) "void main() { " body " }\n"
#define COLOR "gl_FragColor = vec4(1.0);"
#define ES_ONLY "precision mediump float;\n"
#define UNIFORM_LOOP "uniform int n;\n" MAIN("for (int i = 0; i < n; i++) " COLOR)
#define UNKNOWN_EXTENSION "#version 330\n#extension GL_VENDOR_unknown : require\n"

/* Returns "" if the output compiles. */
static const char *get_error(const char *input, const char *output)
{
    const struct lowered *lowered = lower_text(STAGE_FRAGMENT, input);
    const char *error =
        CHECK_INT(lowered->status, LOWER_OK) ? glsl_find_output_error(lowered, output) : nullptr;
    return error ? error : "";
}

static void test_rejects_invalid_output(void)
{
    const char *input = "#version 110\n" MAIN(COLOR);
    CHECK_STRING(get_error(input, input), "");
    CHECK_CONTAINS(get_error(input, "#version 110\n" MAIN("float x = missing;")),
                   "'missing' : undeclared identifier");
    CHECK_CONTAINS(get_error(input, "#version 110\n" MAIN("float a[2], b[2]; a = b;")), "array assignment");
    CHECK_CONTAINS(get_error(input, "#version 110\nvoid f();\n" MAIN("f();")), "No function definition");
}

static void test_checks_each_dialect_of_unversioned_input(void)
{
    const char *desktop_only = MAIN("gl_FragColor = gl_Color;");
    CHECK_CONTAINS(get_error(MAIN(COLOR), ES_ONLY MAIN(COLOR)), "syntax error");
    CHECK_CONTAINS(get_error(MAIN(COLOR), desktop_only), "gl_Color");
    CHECK_STRING(get_error(ES_ONLY MAIN(COLOR), ES_ONLY MAIN(COLOR)), "");
    CHECK_STRING(get_error(desktop_only, desktop_only), "");
}

static void test_applies_webgl_rules_only_if_input_obeys_them(void)
{
    const char *strict = "#version 100\n" MAIN(COLOR), *relaxed = "#version 100\n" UNIFORM_LOOP;
    CHECK_CONTAINS(get_error(strict, relaxed), "limitations");
    CHECK_STRING(get_error(relaxed, relaxed), "");
    CHECK_CONTAINS(get_error(relaxed, "#version 100\n" MAIN("missing;")), "'missing'");
}

static void test_adapts_output_like_input(void)
{
    const char *input = UNKNOWN_EXTENSION MAIN(COLOR);
    CHECK_STRING(get_error(input, input), "");
    CHECK_CONTAINS(get_error(input, UNKNOWN_EXTENSION MAIN("missing;")), "'missing'");
    CHECK_CONTAINS(get_error("#version 330\n" MAIN(COLOR), input), "GL_VENDOR_unknown");
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_rejects_invalid_output);
    RUN_TEST(test_checks_each_dialect_of_unversioned_input);
    RUN_TEST(test_applies_webgl_rules_only_if_input_obeys_them);
    RUN_TEST(test_adapts_output_like_input);
    arena_destroy(arena);
    return check_finish();
}
