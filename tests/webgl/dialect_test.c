#include "driver/replay/webgl/dialect.h"
#include "tests/check.h"

static struct arena *arena;
static bool driver_has_extensions;

static bool has_extension(const char *)
{
    return driver_has_extensions;
}

/* Returns the converted `fragment` of a page that has enabled only `extension`. */
static const char *convert_fragment(const char *extension, const char *fragment)
{
    string_array extensions = {&extension, 1, 1};
    struct webgl_dialect dialect = {arena, &extensions, .has_native_extension = has_extension};
    const char *sources[2] = {"void main() {}", fragment};
    webgl_convert_sources(&dialect, sources);
    return sources[1];
}

static void test_blocks_default_to_std140(void)
{
    CHECK_STRING(convert_fragment("", "#version 300 es\nuniform A { float x; };"),
                 "#version 300 es\nlayout(std140) uniform;\n#line 1\n  \nuniform A { float x; };");
}

static void test_only_enabled_extensions_have_macros(void)
{
    driver_has_extensions = true;
    const char *source =
        "float x;\n#ifdef GL_EXT_frag_depth\n#extension GL_EXT_frag_depth : enable\n#endif\n#ifdef GL_ES";
    const char *enabled = convert_fragment("ext_frag_depth", source),
               *disabled = convert_fragment("", source);
    CHECK_CONTAINS(enabled, "#define webgl_GL_EXT_frag_depth 1\n");
    CHECK_CONTAINS(enabled, "#extension GL_EXT_frag_depth : enable\n");
    CHECK(strstr(enabled, "#extension") < strstr(enabled, "float x") &&
          !strstr(strstr(enabled, "float x"), "#extension"));
    CHECK_STRING(
        disabled,
        "#version 100\n#line 1\nfloat x;\n#ifdef webgl_GL_EXT_frag_depth\n   \n#endif\n#ifdef GL_ES");
}

static void test_upgrade_needs_a_missing_extension(void)
{
    const char *source =
        "#extension GL_EXT_shader_texture_lod : require\ninvariant varying vec2 uv; // varying\n"
        "void main() { gl_FragColor = texture2DLodEXT(texture, uv, sample); }";
    driver_has_extensions = true;
    CHECK_CONTAINS(convert_fragment("ext_shader_texture_lod", source),
                   "gl_FragColor = texture2DLodEXT(texture, uv, sample)");
    driver_has_extensions = false;
    const char *upgraded = convert_fragment("ext_shader_texture_lod", source);
    CHECK_CONTAINS(upgraded, "\n in vec2 uv; // varying\nvoid main() { webgl_FragData[0] = "
                             "textureLod(webgl_texture, uv, webgl_sample); }");
    CHECK(strstr(upgraded, "#version 300 es\n") == upgraded && !strstr(upgraded, "#extension"));
}

static void test_indices_are_clamped(void)
{
    CHECK_STRING(
        webgl_clamp_indices(
            arena, "uniform int a[N], b[2];\n#define X a[i]\nint f() { return a[b[i]] + a[1]; }", true),
        "uniform int a[N], b[2];\n#define X a[clamp(int(i), 0, int(N) - 1)]\n"
        "int f() { return a[clamp(int(b[clamp(int(i), 0, int(2) - 1)]), 0, int(N) - 1)] + a[1]; }");
    CHECK_CONTAINS(webgl_clamp_indices(arena, "float a[4]; void f() {\n#ifdef A\na[i] = g(x, a[j]);", false),
                   "a[int(clamp(float(i), 0.0, float(4) - 1.0))] = g(x, a[int(clamp(float(j)");
}

static void test_ambiguous_arrays_are_not_clamped(void)
{
    static const char *const sources[] = {
        "float a[4]; float f(vec2 a) { return a[i]; }",
        "struct A { float a[N]; }; struct B { float x, a[M]; }; float y = b.a[i];",
        "float a[4]; void f() { float[8] a; x = a[i]; }",
        "float a[] = float[](1.0, 2.0); float x = a[i];",
        "uniform highp usampler2D a[2]; vec4 x = texture(a[I], uv);",
        "#define COLOR gl_FragData[I]\nvoid main() { gl_FragData[J] = x; }",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        CHECK_STRING(webgl_clamp_indices(arena, sources[i], true), sources[i]);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_blocks_default_to_std140);
    RUN_TEST(test_only_enabled_extensions_have_macros);
    RUN_TEST(test_upgrade_needs_a_missing_extension);
    RUN_TEST(test_indices_are_clamped);
    RUN_TEST(test_ambiguous_arrays_are_not_clamped);
    arena_destroy(arena);
    return check_finish();
}
