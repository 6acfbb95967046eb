/* The reserved words, checked against the specifications' examples and against glslang. */
#include "driver/backend/emit/code.h"
#include "driver/backend/emit/verify.h"
#include "passes/ir/reserved_names.h"
#include "tests/check.h"

static struct arena *arena;
static const struct dialect glsl = {.api = API_GLES, .version = 300, .es = true};
static const struct dialect hlsl = {.api = API_DIRECT3D, .version = 50};

static void check_class(const struct dialect *dialect, const char *names, enum name_class expected)
{
    token_array tokens = lex_text(arena, names, false);
    array_each (token, &tokens) {
        const char *name = arena_copy(arena, token->text, token->length);
        CHECK_THAT(classify_name(dialect, name) == expected, "'%s' is not in class %d", name, expected);
    }
}

static void test_classifies_glsl_names(void)
{
    check_class(
        &glsl,
        "active filter input superp VULKAN vec2 dmat3x4 hvec4 f16vec2 uint8_t isampler2DArray image3D "
        "iimageCube usubpassInputMS texture2D gl_x GL_x webgl_x _webgl_x a__b",
        NAME_RESERVED);
    check_class(&glsl, "main abs texture texture2DLod usubBorrow", NAME_FUNCTION);
    check_class(&glsl, "i u x image vec vec5 mat material filters inter integer gl webgl lerp float2",
                NAME_FREE);
}

static void test_classifies_hlsl_names(void)
{
    check_class(&hlsl, "line PASS Technique half float1x4 min16uint3 uint16_t2 Texture2D __x", NAME_RESERVED);
    check_class(&hlsl, "lerp tex2Dlod saturate", NAME_FUNCTION);
    check_class(&hlsl, "vec2 mix filter halfway float5 input gl_x", NAME_FREE);
}

static void test_limits_name_length(void)
{
    const struct dialect webgl1 = {.api = API_GLES, .version = 100, .es = true};
    CHECK_INT(classify_name(&webgl1, arena_printf(arena, "a%0255d", 0)), NAME_FREE);
    CHECK_INT(classify_name(&webgl1, arena_printf(arena, "a%0256d", 0)), NAME_RESERVED);
    CHECK_INT(classify_name(&glsl, arena_printf(arena, "a%01023d", 0)), NAME_FREE);
    CHECK_INT(classify_name(&glsl, arena_printf(arena, "a%01024d", 0)), NAME_RESERVED);
}

static void test_suffixed_identifiers_compile(void)
{
    static const char *const names[] = {"gl_",   "gl_gl_x",  "gl_GL_ES", "GL",  "__webgl_x", "webgl",
                                        "a__b_", "__LINE__", "3d",       "a.b", "@data"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name = arena_printf(arena, "%s_1", code_make_identifier(arena, names[i]));
        const char *source = arena_printf(arena, "#version 100\nvoid main() { int %s; }", name);
        CHECK_THAT(classify_name(&glsl, name) == NAME_FREE &&
                       !find_compile_error(arena, (struct compiler_options){.stage = STAGE_VERTEX}, source),
                   "'%s' became '%s'", names[i], name);
    }
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_classifies_glsl_names);
    RUN_TEST(test_classifies_hlsl_names);
    RUN_TEST(test_limits_name_length);
    RUN_TEST(test_suffixed_identifiers_compile);
    arena_destroy(arena);
    return check_finish();
}
