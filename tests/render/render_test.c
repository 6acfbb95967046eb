/* Checks that the renderer accepts correct rewrites and detects incorrect ones. Each program has a
 * placeholder, written @, that is replaced by the original code, by equivalent code and by incorrect code. */
#include "tests/check.h"
#include "tests/render/comparison.h"

#include "tests/render/environment.h"
#include "tests/render/example.h"

#include <stdlib.h>

struct rewrite_example {
    const char *stages[STAGE_COUNT];
    const char *original, *equivalent, *incorrect;
    const char *expected_message; /* a substring of the message that is expected for `incorrect` */
    const char *suffix, *options;
};

static struct arena *arena;

static struct render_program write_program(const struct rewrite_example *example, const char *replacement)
{
    const char *stem = arena_printf(arena, "%s/p", system_create_temp_directory(arena));
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (!example->stages[stage])
            continue;
        const char *text = source_replace_matches(arena, example->stages[stage], "@", replacement);
        system_write_file(arena,
                          arena_printf(arena, "%s.%s%s", stem, render_stage_names[stage],
                                       example->suffix ? example->suffix : ""),
                          text, strlen(text));
    }
    return render_load_program(arena, stem);
}

static void check_example(struct rewrite_example example)
{
    struct render_settings settings = {
        .options = string_list_split(arena, example.options ? example.options : "", " "),
        .comparison.coverage = RENDER_RANDOM_SCENES};
    struct render_program original = write_program(&example, example.original);
    struct render_program equivalent = write_program(&example, example.equivalent),
                          incorrect = write_program(&example, example.incorrect);
    struct render_verdict comparison = render_compare_programs(arena, &original, &equivalent, &settings);
    CHECK_THAT(comparison.outcome == RENDER_SAME, "%s: %s", example.equivalent, comparison.detail);
    comparison = render_compare_programs(arena, &original, &incorrect, &settings);
    CHECK_THAT(comparison.outcome == RENDER_DIFFERENT && strstr(comparison.detail, example.expected_message),
               "%s: %s", example.incorrect, comparison.detail);
}

static void check_color_expression(const char *original, const char *equivalent, const char *incorrect,
                                   const char *expected_message)
{
    check_example((struct rewrite_example){
        {[STAGE_FRAGMENT] = ES3
         "uniform vec3 a, b; uniform float k; in vec3 p, q; out vec4 c; void main() { c = vec4(@); }"},
        original,
        equivalent,
        incorrect,
        .expected_message = expected_message});
}

static void test_detects_small_color_error(void)
{
    check_color_expression("dot(normalize(p), normalize(q))",
                           "dot(p, q) * inversesqrt(dot(p, p)) * inversesqrt(dot(q, q))",
                           "0.99 * dot(normalize(p), normalize(q))", "typical");
}

static void test_detects_errors_on_extreme_inputs(void)
{
    check_color_expression("length(p) < k", "k > length(p)", "dot(p, p) < k * k", "signed");
    check_color_expression("k > 0.0 ? 1.0 / k : 0.0", "k <= 0.0 ? 0.0 : 1.0 / k", "float(k > 0.0) / k",
                           "nan");
    check_color_expression("normalize(a * a * k), 1", "normalize(a * k * a), 1",
                           "a * a * k / sqrt(1e-12 + dot(a * a * k, a * a * k)), 1", "huge and tiny");
    check_color_expression("p.x / k", "p.x * (1.0 / k)", "isinf(k) ? 1.0 : p.x / k", "infinite");
}

static void test_detects_changed_hash(void)
{
    check_color_expression("fract(sin(p.x * 12.9898) * 43758.5)", "fract(43758.5 * sin(12.9898 * p.x))",
                           "fract(sin(p.x * 12.989801) * 43758.5)", "typical");
}

static void test_detects_removed_initializer(void)
{
    check_example((struct rewrite_example){
        {[STAGE_FRAGMENT] = GL4 "uniform float k @; out vec4 c; void main() { c = vec4(k); }"},
        "= 0.5",
        "= 1.0 / 2.0",
        "",
        .expected_message = "interface"});
}

static void test_detects_changed_layouts_and_locations(void)
{
    check_example((struct rewrite_example){
        {[STAGE_FRAGMENT] =
             GL4 "layout(std140) uniform B { @ }; out vec4 c; void main() { c = vec4(a, b); }"},
        "vec3 a; float b;",
        "vec3 a;  float b;",
        "float b; vec3 a;",
        .expected_message = "interface"});
    check_example((struct rewrite_example){
        {[STAGE_VERTEX] = GL4 "layout(location = @) in vec4 a; void main() { gl_Position = a; }"},
        "1",
        "0 + 1",
        "2",
        .expected_message = "location"});
}

static void test_detects_changed_position_depth_and_varyings(void)
{
    struct rewrite_example example = {
        {[STAGE_VERTEX] =
             "attribute vec4 a; uniform mat4 m; varying vec2 v; void main() { v = a.xy; gl_Position = @; }",
         [STAGE_FRAGMENT] = "precision highp float; varying vec2 v; uniform sampler2D t; void main() { "
                            "gl_FragColor = texture2D(t, v); }"},
        "m * a",
        "m * (a)",
        "m * a * 1.0001",
        .expected_message = "position"};
    check_example(example);
    check_example((struct rewrite_example){
        {[STAGE_FRAGMENT] = ES3 "in float z; out vec4 c; void main() { c = vec4(1); gl_FragDepth = @; }"},
        "z * 0.5",
        "z / 2.0",
        "z * 0.501",
        .expected_message = "depth"});
    check_example((struct rewrite_example){
        {[STAGE_VERTEX] = "#version 120\nvarying vec3 n; void main() { n = @; gl_Position = ftransform(); }"},
        "gl_NormalMatrix * gl_Normal",
        "(gl_NormalMatrix * gl_Normal)",
        "gl_Normal * gl_NormalMatrix",
        .expected_message = "n differs"});
}

static void test_detects_invalid_webgl_loops(void)
{
    check_example(
        (struct rewrite_example){{[STAGE_FRAGMENT] = "precision highp float; varying vec4 v; void main() { "
                                                     "vec4 s = v; @ s *= v; gl_FragColor = s; }"},
                                 "for (int i = 0; i < 3; i++)",
                                 "for (int j = 3; j > 0; j--)",
                                 "int i = 0; while (i++ < 3)",
                                 .expected_message = "WebGL"});
}

static void test_draws_geometry_and_tessellation(void)
{
    check_example((struct rewrite_example){
        {GL4 "in vec3 a; out vec3 v; void main() { v = a; }",
         GL4 "layout(vertices = 3) out; in vec3 v[]; out vec3 w[]; void main() { w[gl_InvocationID] = "
             "v[gl_InvocationID];"
             "gl_TessLevelOuter = float[](2, 2, 2, 2); gl_TessLevelInner = float[](2, 2); }",
         GL4 "layout(triangles) in; in vec3 w[]; out vec3 x; void main() { x = mat3(w[0], w[1], w[2]) * @; }",
         GL4 "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; in vec3 x[]; out vec3 y; "
             "void main() {"
             "for (int i = 0; i < 3; i++) { y = x[i]; gl_Position = vec4(x[i], 1); EmitVertex(); } }",
         GL4 "in vec3 y; out vec4 c; void main() { c = vec4(y, 1); }"},
        "gl_TessCoord",
        "gl_TessCoord.xyz",
        "gl_TessCoord.xxz",
        .expected_message = "differs"});
    check_example((struct rewrite_example){
        {[STAGE_GEOMETRY] =
             GL4 "layout(lines) in; layout(points, max_vertices = 1) out; in vec2 v[]; in B { vec3 m; } b[]; "
                 "out vec3 o;"
                 "void main() { o = b[1].m * @; gl_Position = gl_in[0].gl_Position; EmitVertex(); }"},
        "v[0].x",
        "v[0].r",
        "v[1].x",
        .expected_message = "o differs"});
}

static void test_compares_compute_results(void)
{
    struct rewrite_example example = {{[STAGE_COMPUTE] = GL4
                                       "layout(local_size_x = 4) in; struct S { float f; int n; };"
                                       "layout(std430, binding = 1) buffer B { S s[]; }; layout(binding = 0, "
                                       "rgba32f) uniform image2D result;"
                                       "void main() { uint i = gl_LocalInvocationIndex + 4 * "
                                       "(gl_WorkGroupID.x + 2 * gl_WorkGroupID.y); @; }"},
                                      "s[i].n += 2",
                                      "s[i].n -= -2",
                                      "s[i].n += 2 + int(i == 5)",
                                      .expected_message = "integers"};
    check_example(example);
    example.options = "--api vulkan";
    example.stages[STAGE_COMPUTE] =
        source_replace_matches(arena, example.stages[STAGE_COMPUTE], "binding", "set = 0, binding");
    check_example(example);
    example.original = "imageStore(result, ivec2(i, 1), vec4(s[i].f))";
    example.equivalent = "imageStore(result, ivec2(i, 1), s[i].f.xxxx)";
    example.incorrect = "imageStore(result, ivec2(i, 2), vec4(s[i].f))";
    example.expected_message = "image";
    check_example(example);
}

static void test_draws_vulkan(void)
{
    struct rewrite_example example = {
        {[STAGE_VERTEX] =
             GL4 "layout(push_constant) uniform P { mat4 m; }; layout(location = 0) in vec4 a;"
                 "layout(location = 2) out vec2 v; void main() { v = a.zw; gl_Position = m * a; }",
         [STAGE_FRAGMENT] = GL4
         "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require\n"
         "layout(set = 1, binding = 3) uniform U { vec4 k[2]; } u; layout(binding = 0) uniform sampler2D t;"
         "layout(location = 2) in vec2 v; layout(location = 0) out vec4 c; void main() { c = @; }"},
        "texture(t, v) * u.k[1]",
        "vec4(f16vec4(texture(t, v)) * float16_t(0.5)) * 2.0 * u.k[1]",
        "texture(t, v) * u.k[0]",
        .expected_message = "color 0"};
    check_example(example);
    example.stages[STAGE_VERTEX] = nullptr;
    check_example(example);
    check_example((struct rewrite_example){
        {[STAGE_VERTEX] =
             GL4 "layout(set = 0, binding = 0) uniform U { mat4 m, n; }; layout(location = 0) in vec4 a;"
                 "void main() { gl_Position = @; }"},
        "m * n * a",
        "m * (n * a)",
        "n * m * a",
        .expected_message = "position"});
}

static void test_draws_hlsl(void)
{
    check_example((struct rewrite_example){
        {[STAGE_VERTEX] = "float4x4 m; void main(float4 a : POSITION, out float4 p : SV_Position, out float2 "
                          "u : TEXCOORD0,"
                          "out float2 v : TEXCOORD1) { p = mul(m, a); u = 0; v = a.xy; }",
         [STAGE_FRAGMENT] = "Texture2D t : register(t0); SamplerState s : register(s0); cbuffer B : "
                            "register(b0) { float k; };"
                            "float4 main(float2 v : TEXCOORD1) : SV_Target { return t.Sample(s, @) * k; }"},
        "v",
        "v * 1",
        "v.yx",
        .expected_message = "color 0",
        .suffix = ".hlsl"});
}

static void expect_pixel(struct rewrite_example example, const char *uniforms, const double *pixel)
{
    struct render_program program = write_program(&example, "");
    struct render_settings settings = {
        .comparison = {.fixed_uniforms = uniforms, .pixel = pixel, .round_count = 1}};
    struct render_verdict comparison = render_compare_programs(arena, &program, &program, &settings);
    CHECK_THAT(comparison.outcome == RENDER_SAME, "%s", comparison.detail);
}

/* Checks absolute values, because two programs that both read garbage would compare equal. */
static void test_uploads_values_in_every_layout(void)
{
    static const char uniforms[] = "a 1 2 3 4 5 6\nb 1 2 3 4 5 6\nc[1] 7\nd[1].y 8 9";
    static const double pixel[] = {4, 3, 7, 9};
    static const char *const layouts[] = {"std140", "set = 0, binding = 0", "push_constant"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const char *text = arena_printf(
            arena,
            GL4 "struct S { float x; vec2 y; };"
                "layout(%s) uniform B { mat2x3 a; layout(row_major) mat2x3 b; float c[2]; S d[2]; };"
                "layout(location = 0) out vec4 o; void main() { o = vec4(a[1].x, b[0].z, c[1], d[1].y.y); }",
            layouts[i]);
        expect_pixel((struct rewrite_example){.stages[STAGE_FRAGMENT] = text}, uniforms, pixel);
    }
    expect_pixel(
        (struct rewrite_example){
            .stages[STAGE_FRAGMENT] =
                GL4 "layout(push_constant) uniform B { float c[300]; }; layout(location = 0) out vec4 o;"
                    "void main() { o = vec4(4, 3, c[1], c[299]); }"},
        "c[1] 7\nc[299] 9", pixel);
    expect_pixel(
        (struct rewrite_example){
            .stages[STAGE_FRAGMENT] =
                "struct S { float x; float2 y; };"
                "cbuffer B { float3x2 a; row_major float3x2 b; float c[2]; S d[2]; };"
                "float4 main() : SV_Target { return float4(a[0][1], b[2][0], c[1], d[1].y.y); }",
            .suffix = ".hlsl"},
        uniforms, pixel);
}

static void test_inputs_satisfy_facts(void)
{
    check_example((struct rewrite_example){
        {[STAGE_FRAGMENT] = ES3
         "#pragma shaderhone uniform n unit\n#pragma shaderhone uniform k constant 3\n"
         "#pragma shaderhone varying v range 2 5\nuniform vec3 n; uniform float k; in float v; out vec4 c;"
         "void main() { c = vec4(@); }"},
        "normalize(n), k * clamp(v, 2.0, 5.0)",
        "n, 3.0 * v",
        "n, 3.0 * min(v, 4.0)",
        .expected_message = "color 0"});
    check_example((struct rewrite_example){
        {[STAGE_FRAGMENT] = ES3
         "#pragma shaderhone uniform d texel-size-of t\n#pragma shaderhone varying v texel-centres-of t\n"
         "#pragma shaderhone texture t filter linear wrap clamp single-level\n"
         "uniform sampler2D t; uniform vec2 d; in vec2 v; out vec4 c; void main() { c = @; }"},
        "texture(t, v) + texture(t, v + vec2(d.x, 0))",
        "2.0 * texture(t, v + vec2(0.5 * d.x, 0))",
        "2.0 * texture(t, v + vec2(0.5 * d.y, 0))",
        .expected_message = "color 0"});
}

static int run_tests(struct arena *main_arena, int, char **)
{
    arena = main_arena;
    RUN_TEST(test_detects_small_color_error);
    RUN_TEST(test_detects_errors_on_extreme_inputs);
    RUN_TEST(test_detects_changed_hash);
    RUN_TEST(test_detects_removed_initializer);
    RUN_TEST(test_detects_changed_layouts_and_locations);
    RUN_TEST(test_detects_changed_position_depth_and_varyings);
    RUN_TEST(test_detects_invalid_webgl_loops);
    RUN_TEST(test_draws_geometry_and_tessellation);
    RUN_TEST(test_compares_compute_results);
    RUN_TEST(test_draws_vulkan);
    RUN_TEST(test_draws_hlsl);
    RUN_TEST(test_uploads_values_in_every_layout);
    RUN_TEST(test_inputs_satisfy_facts);
    return check_finish();
}

int main(int argc, char **argv)
{
    select_test_renderer();
    return system_run_main(argc, argv, run_tests);
}
