#include "driver/backend/glsl/assemble.h"
#include "tests/frontend/lowering.h"

#define ES_MAIN "void main() { gl_FragColor = vec4(1.0); }\n"
#define NEW_CODE "void main() { /* new */ }"

static const char *assemble_output(const struct lowered *lowered, struct glsl_code code)
{
    return lowered->status == LOWER_OK ? glsl_assemble_file(lowered, &code, nullptr, 0)
                                       : get_first_message(&lowered->sources);
}

static const char *assemble_fragment(const char *text, const char *code)
{
    return assemble_output(lower_text(STAGE_FRAGMENT, text), (struct glsl_code){.code = code});
}

static void test_detects_the_dialect(void)
{
    const struct lowered *es = lower_text(STAGE_FRAGMENT, "precision mediump float;" ES_MAIN);
    CHECK(es->dialect.api == API_GLES && es->dialect.version == 100 && es->dialect.lacks_highp);
    const struct lowered *desktop = lower_text(STAGE_FRAGMENT, "void main() { gl_FragColor = gl_Color; }");
    CHECK(desktop->status == LOWER_OK && desktop->dialect.version == 110 && desktop->dialect.unversioned);
    const struct lowered *vulkan =
        lower_text(STAGE_VERTEX, "#version 310 es\nvoid main() { gl_Position = vec4(gl_VertexIndex); }");
    CHECK(vulkan->status == LOWER_OK && vulkan->dialect.api == API_VULKAN);
    CHECK(lower_text(STAGE_VERTEX, "#version 310 es\nlayout(location = 0) in vec4 p; void main() {}")
              ->valid_for_vulkan);
    CHECK(!lower_text(STAGE_VERTEX, "#version 310 es\nuniform vec4 p; void main() {}")->valid_for_vulkan);
}

static void test_reports_source_lines(void)
{
    static const char *const cases[][2] = {
        {"#version 140\n#include \"wrong.h\"\nvoid main() {}",
         "wrong.h:3: 'missing' : undeclared identifier"},
        {"#version 140\n#include \"light.h\"\r\rvoid main() { x; }", "shader:4: 'x' : undeclared identifier"},
        {"varying vec2 uv;\nvoid main() {\nx; }", "shader:3: 'x' : undeclared identifier"},
        {"#version 140\nvoid main() {\n\xc2\xa0}", "shader:3: stray character (byte 0xc2)"},
        {"#version 300\n" ES_MAIN, "shader:1: #version 300 must be followed by 'es'"},
        {"#version 140\nvoid spin() { spin(); }\nvoid main() { spin(); }", "spin( calling spin("},
        {"// nothing", "shader:0: the shader is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(get_first_message(&lower_text(STAGE_FRAGMENT, cases[i][0])->sources), cases[i][1]);
}

static void test_keeps_declarations_and_drops_code(void)
{
    const struct lowered *lowered =
        lower_text(STAGE_FRAGMENT,
                   "// Terms.\n#version 300 es\n#pragma optimize(on)\nprecision lowp float;\n"
                   "const int N = 2, M = N + 1; const float K = 2.0; struct Unused { int i; };\n"
                   "struct Lamp { vec3 c; } spare; uniform Lamp lamps[M]; in vec2 a, b, c; in float gone;\n"
                   "float f() { return K; } void main() {}");
    static const char *const removed[] = {"b", "gone"};
    CHECK_STRING(assemble_output(
                     lowered, (struct glsl_code){.code = NEW_CODE, .removed = removed, .removed_count = 2}),
                 "#version 300 es\n// Terms.\n\n#pragma optimize(on)\nprecision lowp float;\n"
                 "const int N = 2, M = N + 1;\n\nstruct Lamp\n{\n    vec3 c;\n};\n\nuniform Lamp lamps[M];\n"
                 "in vec2 a, c;\nprecision mediump float;\n\n" NEW_CODE "\n");
    CHECK(glsl_declares_name(lowered, "Unused") && glsl_declares_name(lowered, "N") &&
          glsl_declares_name(lowered, "lamps"));
    CHECK(!glsl_declares_name(lowered, "K") && !glsl_declares_name(lowered, "spare") &&
          !glsl_declares_name(lowered, "f"));
}

static void test_keeps_non_utf8_bytes_in_comments(void)
{
    const char *output = assemble_fragment("// Ren\xe9, \x93\xfa\x96{, \xc3\xa9\n" ES_MAIN, NEW_CODE);
    CHECK_CONTAINS(output, "// Ren\xe9, \x93\xfa\x96{, \xc3\xa9\n");
}

static void test_guards_undefined_macros(void)
{
    const char *output = assemble_fragment("#ifdef FOG\n#endif\n#if LIGHTS > 0\n#endif\n" ES_MAIN, ES_MAIN);
    CHECK_INT(lower_text(STAGE_FRAGMENT, output)->status, LOWER_OK);
    const struct lowered *redefined =
        lower_text(STAGE_FRAGMENT, arena_printf(arena, "#define LIGHTS 1\n%s", output));
    CHECK_CONTAINS(get_first_message(&redefined->sources), "#error This shader was optimized");
}

static void test_keeps_driver_conditionals_around_declarations(void)
{
    CHECK_STRING(
        assemble_fragment("#ifdef GL_FRAGMENT_PRECISION_HIGH\n#define P highp\n#else\n#define P mediump\n"
                          "#endif\nprecision P float; uniform vec4 u; void main() { gl_FragColor = u; }",
                          NEW_CODE),
        "#if defined(GL_FRAGMENT_PRECISION_HIGH)\nprecision highp float;\n#else\nprecision mediump float;\n"
        "#endif\nuniform vec4 u;\n\n" NEW_CODE "\n");
    const char *portable = assemble_fragment("#ifdef GL_ES\nprecision mediump float;\n#endif\n" ES_MAIN,
                                             "void main() { highp float x = 1.0; }");
    CHECK_CONTAINS(portable, "#ifndef GL_ES\n#define lowp\n#define mediump\n#define highp\n#endif\n");
    CHECK_CONTAINS(portable, "!defined(GL_FRAGMENT_PRECISION_HIGH)\n#define highp mediump\n");
}

static void test_keeps_the_source_where_a_driver_macro_changes_code(void)
{
    static const char *const defines[] = {"GAIN=2.0"};
    struct lower_request request = make_lower_request(
        STAGE_FRAGMENT, "#version 120\r\n#include \"light.h\"\r\nvoid main() {\r\n#ifdef GL_XYZ_unknown\r\n"
                        "gl_FragColor = light * GAIN;\r\n#endif\r\n}");
    request.preprocess.defines = defines;
    request.preprocess.define_count = 1;
    const struct lowered *lowered = glsl_lower(arena, &request);
    CHECK_STRING(
        assemble_output(lowered, (struct glsl_code){.code = NEW_CODE}),
        "#version 120\n// Copyright the lamp makers\n\n#if !defined(GL_XYZ_unknown)\nuniform vec4 "
        "light;\n\n" NEW_CODE
        "\n#else\n#undef GAIN\n#define GAIN 2.0\n\n// Copyright the lamp makers\nuniform vec4 light;\n\n"
        "void main() {\n#ifdef GL_XYZ_unknown\ngl_FragColor = light * GAIN;\n#endif\n}\n#endif\n");

    const struct lowered *vertex = lower_text(STAGE_VERTEX, "#version 120\nvoid main() {}");
    CHECK_CONTAINS(glsl_assemble_file(vertex, &(struct glsl_code){.code = NEW_CODE}, &lowered, 1),
                   "#if !defined(GL_XYZ_unknown)\n");
    CHECK_STRING(
        glsl_get_condition(lower_text(STAGE_VERTEX, "void main() { gl_PointSize = float(__VERSION__); }")),
        "__VERSION__ == 100");
}

static void test_linked_stages_require_equal_precisions(void)
{
    const struct lowered *stages[] = {
        lower_text(STAGE_VERTEX, "void main() {}"),
        lower_text(STAGE_FRAGMENT, "#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp "
                                   "float;\n#else\nprecision mediump float;\n#endif\n" ES_MAIN),
    };
    CHECK(!glsl_get_condition(stages[1]));
    CHECK_CONTAINS(glsl_assemble_file(stages[0], &(struct glsl_code){.code = NEW_CODE}, stages, 2),
                   "#if defined(GL_FRAGMENT_PRECISION_HIGH)\n");
}

static void test_converts_block_bools(void)
{
    const char *output = assemble_fragment(
        "#version 310 es\nlayout(std430) buffer B { bool on; bvec2 pair; } b[2]; void main() { b[0].on; }",
        "void main() { if (b[0].on != 0u) b[1].on = b[0].pair.y; uvec2 p = b[1].pair; }");
    CHECK_CONTAINS(output, "if (b[0].on) b[1].on = bool(uint(b[0].pair.y)); uvec2 p = uvec2(b[1].pair);");
    CHECK_INT(lower_text(STAGE_FRAGMENT, output)->status, LOWER_OK);
}

static void test_reports_the_pass_through_cause(void)
{
    static const char *const cases[][2] = {
        {"precision mediump float; void main() { gl_FragColor = vec4(gl_MaxDrawBuffers); }",
         "gl_MaxDrawBuffers"},
        {"#version 310 es\nlayout(std430) buffer B { bool on[2]; }; void main() { on[0] = true; }",
         "bools in an array"},
        {"#extension GL_EXT_shader_framebuffer_fetch : require\nvoid main() { gl_FragColor = "
         "gl_LastFragData[0]; }",
         "GL_EXT_shader_framebuffer_fetch"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct lowered *lowered = lower_text(STAGE_FRAGMENT, cases[i][0]);
        CHECK_INT(lowered->status, LOWER_PASS_THROUGH);
        CHECK_CONTAINS(lowered->cause, cases[i][1]);
    }
}

static void test_restores_escaped_names(void)
{
    const struct lowered *lowered =
        lower_text(STAGE_VERTEX,
                   "#version 300 es\nuniform float addSaturate; float textureGather(float x) { return x; }\n"
                   "float average(float x) { return x; }\n"
                   "void main() { gl_PointSize = average(textureGather(addSaturate)); }");
    REQUIRE(lowered->status == LOWER_OK);
    CHECK(memmem(lowered->words, lowered->word_count * 4, "addSaturate", 12));
    CHECK(!memmem(lowered->words, lowered->word_count * 4, "escapedName", 11));
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_detects_the_dialect);
    RUN_TEST(test_reports_source_lines);
    RUN_TEST(test_keeps_declarations_and_drops_code);
    RUN_TEST(test_keeps_non_utf8_bytes_in_comments);
    RUN_TEST(test_guards_undefined_macros);
    RUN_TEST(test_keeps_driver_conditionals_around_declarations);
    RUN_TEST(test_keeps_the_source_where_a_driver_macro_changes_code);
    RUN_TEST(test_linked_stages_require_equal_precisions);
    RUN_TEST(test_converts_block_bools);
    RUN_TEST(test_reports_the_pass_through_cause);
    RUN_TEST(test_restores_escaped_names);
    arena_destroy(arena);
    return check_finish();
}
