/* Checks the verdicts of render_verify_program, with its default settings, on edits that a person might make.
 */
#include "driver/render/compare.h"
#include "tests/check.h"
#include "tests/render/environment.h"
#include "tests/render/example.h"
#include "tests/render/stock_compiler.h"

#define FRAGMENT(text) ((struct example_program){.stages[STAGE_FRAGMENT] = (text)})

static struct arena *arena;
static struct render_options options;
static struct render_comparison_settings settings;

static struct render_verdict expect_outcome(struct render_program before, struct render_program after,
                                            enum render_outcome outcome, const char *detail)
{
    struct render_verdict verdict = render_verify_program(arena, &before, &after, &options, &settings);
    CHECK_THAT(verdict.outcome == outcome && strstr(verdict.detail, detail),
               "outcome %d, not %d with '%s': %s", verdict.outcome, outcome, detail, verdict.detail);
    return verdict;
}

static struct render_verdict expect_edit(struct example_program example, const char *original,
                                         const char *edit, enum render_outcome outcome, const char *detail)
{
    return expect_outcome(example_create_program(arena, example, original),
                          example_create_program(arena, example, edit), outcome, detail);
}

static void test_reports_small_factor(void)
{
    struct example_program example =
        FRAGMENT(ES3 "uniform vec3 tint; in vec3 p; out vec4 c; void main() { c = vec4(@, 1); }");
    struct render_verdict verdict =
        expect_edit(example, "tint + p", "(tint + p) * 0.98", RENDER_DIFFERENT, "color 0");
    CHECK_NEAR(verdict.max_difference, 0.02, 1e-4);
    CHECK(verdict.inputs && has_prefix(verdict.inputs, "tint 0."));
    CHECK(verdict.renderer && *verdict.renderer->name && !verdict.before_image.pixels);
    verdict = expect_edit(example, "tint + p", "(tint + p) * 0.999", RENDER_SAME, "");
    CHECK_NEAR(verdict.max_difference, 0.001, 1e-4);
    settings.exact = true;
    expect_edit(example, "tint + p", "(tint + p) * 0.999", RENDER_DIFFERENT, "color 0");
    settings = (struct render_comparison_settings){.max_error = 0.03};
    expect_edit(example, "tint + p", "(tint + p) * 0.98", RENDER_SAME, "");
    settings = (struct render_comparison_settings){};
}

static void test_finds_change_in_rare_branch(void)
{
    static const char *const statements[] = {
        "if (mode == 7) c *= @;",
        "switch (mode) { case 40: c *= @; break; default: break; }",
        "if ((mode & 256) != 0 && level.y > 100.0) { if (p.z < -3.0) c *= @; }",
        "c *= level.x * 0.5 + 1.0 == 4.0 ? @ : 1.0;",
        "if (texture(t, p.xy).a > 2.5) c *= @;",
    };
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        struct example_program example = FRAGMENT(arena_printf(
            arena,
            ES3 "uniform int mode; uniform vec2 level; uniform sampler2D t; in vec3 p; out vec4 c;"
                "void main() { c = vec4(0.9); %s }",
            statements[i]));
        expect_edit(example, "0.8", "0.78", RENDER_DIFFERENT, "color 0");
        expect_edit(example, "0.8", "(0.4 * 2.0)", RENDER_SAME, "");
    }
    struct example_program example =
        FRAGMENT(ES3 "uniform float k; out vec4 c; void main() { c = vec4(0.9); @ }");
    expect_edit(example, "c.x = k;", "c.x = k; if (k == 0.625) discard;", RENDER_DIFFERENT, "k = 0.625");
    expect_edit(example, "if (k > 300.0) discard;", "if (k > 310.0) discard;", RENDER_DIFFERENT, "k = 30");
}

static void test_finds_change_in_one_pixel(void)
{
    expect_edit(FRAGMENT(ES3 "in vec4 p; out vec4 c; void main() { c = p; @ }"), "",
                "if (ivec2(gl_FragCoord) == ivec2(3, 5)) c += 0.5;", RENDER_DIFFERENT, "1 of 1024 pixels");
}

static void test_finds_change_in_unread_vertex_output(void)
{
    static const char *const declarations[] = {"uniform mat4 m;",
                                               "layout(set = 0, binding = 0) uniform U { mat4 m; };"};
    for (size_t i = 0; i < COUNT_OF(declarations); i++) {
        struct example_program example = {
            .stages = {[STAGE_VERTEX] = arena_printf(
                           arena,
                           GL4 "%s layout(location = 0) in vec4 a; layout(location = 0) out vec4 v;"
                               "void main() { v = vec4(a.xyz, @); gl_Position = m * a; }",
                           declarations[i]),
                       [STAGE_FRAGMENT] = GL4 "layout(location = 0) in vec4 v; layout(location = 0) out vec4 "
                                              "c; void main() { c = v.xyzz; }"}};
        expect_edit(example, "a.w", "a.w * 0.98", RENDER_DIFFERENT, "the vertex stage alone, v differs");

        settings.link = true;
        expect_edit(example, "a.w", "a.w * 0.98", RENDER_SAME, "");
        settings.link = false;
    }
}

static void test_finds_deleted_vertex_output(void)
{
    struct example_program example = {
        .stages = {ES3 "in vec4 a; out vec4 v, w, unused; void set() { unused = a; } void main() { "
                       "gl_Position = v = a; @ }",
                   [STAGE_FRAGMENT] = ES3 "in vec4 v; out vec4 c; void main() { c = v; }"}};
    expect_edit(example, "w = a;", "", RENDER_DIFFERENT, "w is missing");
    expect_edit(example, "w = a;", "w.xy = a.xy; w.zw = a.zw;", RENDER_SAME, "");
}

static void test_accepts_nan_only_where_original_is_undefined(void)
{
    struct example_program example =
        FRAGMENT(ES3 "in float x; uniform float k; out vec4 c; void main() { c = vec4(@); }");
    expect_edit(example, "pow(x, 1.5)", "x * sqrt(x)", RENDER_SAME, "");
    expect_edit(example, "pow(max(x, 0.0), 1.5)", "max(x, 0.0) * sqrt(x)", RENDER_DIFFERENT, "nan");
    expect_edit(example, "k > 0.0 ? 1.0 / k : 0.0", "float(k > 0.0) / k", RENDER_DIFFERENT, "nan");
}

static void test_reports_programs_that_cannot_be_compared(void)
{
    struct example_program example = FRAGMENT(ES3 "in vec4 p; out vec4 c;\nvoid main() { c = p; @ }");
    CHECK(!expect_edit(example, "c = q;", "", RENDER_UNDRAWABLE, "example.frag:4 does not compile")
               .lacks_renderer);
    expect_edit(example, "", "c = q;", RENDER_DIFFERENT, "example.frag:4 does not compile");
    expect_edit(example, "discard;", "discard; c = p;", RENDER_EMPTY, "no scene has visible output");
    expect_edit(example, "discard;", "", RENDER_DIFFERENT, "");
    expect_edit((struct example_program){.stages = {"attribute vec4 a; void main() { gl_Position = a; }",
                                                    [STAGE_FRAGMENT] = "void main() { @ }"}},
                "discard;", "discard; discard;", RENDER_EMPTY, "");
    struct render_program before = example_create_program(arena, example, "");
    example.stages[STAGE_VERTEX] = ES3 "out vec4 p; void main() { p = vec4(1); }";
    expect_outcome(before, example_create_program(arena, example, ""), RENDER_DIFFERENT,
                   "has a vertex stage");
    expect_edit(
        FRAGMENT(
            GL4 "#extension GL_EXT_buffer_reference : require\nlayout(buffer_reference) buffer R { vec4 v; };"
                "layout(push_constant) uniform P { R r; }; layout(location = 0) out vec4 c; void main() { c "
                "= @; }"),
        "r.v", "-r.v", RENDER_UNDRAWABLE, "buffer references");
    expect_outcome((struct render_program){.stem = "empty"}, before, RENDER_UNDRAWABLE, "must have");
}

static bool find_include(void *, const char *name, const char *, bool, struct raw_file *found)
{
    static const char text[] = "\xef\xbb\xbf#pragma once\r\nfloat get_gain() { return GAIN; }\r\n";
    *found = (struct raw_file){"gain.glsl", text, strlen(text)};
    return are_strings_equal(name, "gain.glsl");
}

static struct render_program encode_as_utf16(struct render_program program)
{
    struct render_shader *shader = &program.shaders[STAGE_FRAGMENT];
    uint16_t *units = arena_new(arena, uint16_t, shader->size + 1);
    units[0] = 0xfeff;
    for (size_t i = 0; i < shader->size; i++)
        units[i + 1] = (uint8_t)shader->text[i];
    *shader = (struct render_shader){shader->path, (const char *)units, .size = 2 * (shader->size + 1)};
    return program;
}

static void test_reads_files_as_users_save_them(void)
{
    static const struct example_program examples[] = {
        {.stages[STAGE_FRAGMENT] =
             "/* a\r\n#version 450\r\n*/\r\n#version 300 es // b\r\nprecision highp float;\r\n"
             "#include \"gain.glsl\"\r\nin vec4 p; out vec4 c; void main() { c = p * @; }"},
        {.stages[STAGE_FRAGMENT] =
             "#include \"gain.glsl\"\nvarying vec4 p; void main() { gl_FragColor = p * @; }"},
        {.stages[STAGE_FRAGMENT] =
             GL4 "#extension GL_GOOGLE_include_directive : require\n#include \"gain.glsl\"\n"
                 "layout(push_constant) uniform P { vec4 p; }; layout(location = 0) out vec4 c;"
                 "void main() { c = p * @; }"},
        {{[STAGE_FRAGMENT] =
              "#include \"gain.glsl\"\r\nfloat4 main(float4 p : COLOR) : SV_Target { return p * @; }"},
         RENDER_HLSL},
    };
    options.preprocess =
        (struct preprocess_options){(const char *[]){"GAIN=0.75"}, 1, .include = find_include};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct render_program before =
            encode_as_utf16(example_create_program(arena, examples[i], "get_gain()"));
        expect_outcome(before, example_create_program(arena, examples[i], "0.75"), RENDER_SAME, "");
        expect_outcome(before, example_create_program(arena, examples[i], "0.7"), RENDER_DIFFERENT,
                       "color 0");
    }
    options = (struct render_options){};
}

static void test_edit_keeps_api_of_original(void)
{
    /* Only desktop GLSL accepts a float without a precision. */
    struct example_program example = FRAGMENT("@ varying vec4 p; void main() { gl_FragColor = p; }");
    expect_edit(example, "precision highp float;", "", RENDER_DIFFERENT, "precision");
    struct render_program modern =
        example_create_program(arena, FRAGMENT(ES3 "in vec4 p; out vec4 c; void main() { c = p; }"), "");
    expect_outcome(example_create_program(arena, example, "precision highp float;"), modern, RENDER_SAME, "");
}

static void test_matches_names_of_translation(void)
{
    struct example_program hlsl = {
        {[STAGE_FRAGMENT] = "Texture2D t; SamplerState a, b; float4 main(float2 uv : TEXCOORD1) : SV_Target"
                            "{ return t.Sample(a, uv) - t.Sample(b, uv.yx * 3); }"},
        RENDER_HLSL};
    struct example_program glsl =
        FRAGMENT(GL4 "uniform sampler2D t, t_b; in vec2 v_TEXCOORD1; out vec4 c; void main()"
                     "{ vec2 uv = v_TEXCOORD1; c = texture(t, uv) - texture(t_b, uv.@ * 3); }");
    struct render_program before = example_create_program(arena, hlsl, "");
    expect_outcome(before, example_create_program(arena, glsl, "yx"), RENDER_SAME, "");
    expect_outcome(before, example_create_program(arena, glsl, "xy"), RENDER_DIFFERENT, "color 0");

    hlsl = (struct example_program){
        {"void main(float4 a : POSITION, out float4 p : SV_Position, out float2 uv : TEXCOORD1)"
         "{ p = a; uv = a.zw; }"},
        RENDER_HLSL};
    glsl = (struct example_program){
        .stages = {GL4 "in vec4 a; out vec2 v_TEXCOORD1, other; void main() { gl_Position = a; @; }"}};
    before = example_create_program(arena, hlsl, "");
    expect_outcome(before, example_create_program(arena, glsl, "v_TEXCOORD1 = a.zw"), RENDER_SAME, "");
    expect_outcome(before, example_create_program(arena, glsl, "v_TEXCOORD1 = a.wz"), RENDER_DIFFERENT,
                   "TEXCOORD1 differs");
    glsl.stages[STAGE_VERTEX] =
        GL4 "in vec4 a; out vec2 other; void main() { gl_Position = a; other = a.zw; }";
    expect_outcome(before, example_create_program(arena, glsl, ""), RENDER_UNDRAWABLE,
                   "corresponds to TEXCOORD1");
}

static void test_uses_given_uniforms_and_facts(void)
{
    struct example_program example =
        FRAGMENT(ES3 "uniform float k; out vec4 c; void main() { c = vec4(@); }");
    const char *spike = "0.5 + exp(-1e6 * (k - 77.0) * (k - 77.0))";
    expect_edit(example, spike, "0.5", RENDER_SAME, "");
    options.uniforms = "# a comment\r\nk\t77\r\n";
    CHECK_STRING(expect_edit(example, spike, "0.5", RENDER_DIFFERENT, "scene 0").inputs, "k 77\n");
    struct raw_file facts = {"a.facts", "uniform k constant 2", strlen("uniform k constant 2")};
    options = (struct render_options){.facts = &facts, .fact_count = 1};
    expect_edit(example, "k", "2", RENDER_SAME, "");
    facts.size -= strlen("ant 2");
    expect_edit(example, "k", "2", RENDER_UNDRAWABLE, "a.facts:1");
    options = (struct render_options){};
}

static const uint8_t *get_pixel(struct render_image image, unsigned x, unsigned y)
{
    return image.pixels + 4 * ((size_t)y * image.width + x);
}

static void test_returns_images(void)
{
    settings.needs_images = true;
    struct example_program example = FRAGMENT(
        GL4 "layout(location = 0) out vec4 c; void main() { c = vec4(gl_FragCoord.xy / 256.0, @); }");
    for (int is_vulkan = 0; is_vulkan <= 1; is_vulkan++) {
        options = (struct render_options){.has_explicit_api = true, .api = is_vulkan ? API_VULKAN : API_GL};
        struct render_verdict verdict = expect_edit(example, "0.2, 1", "0.6, 1", RENDER_DIFFERENT, "color 0");
        REQUIRE(verdict.before_image.width == 256 && verdict.after_image.height == 256);
        CHECK(!memcmp(get_pixel(verdict.before_image, 255, 0), (uint8_t[]){255, is_vulkan ? 0 : 255, 51, 255},
                      4));
        CHECK_INT(get_pixel(verdict.after_image, 255, 0)[2], 153);
    }
    options = (struct render_options){};
    CHECK_INT(expect_edit(example, "0.2, 1", "0.2, 1.0", RENDER_SAME, "").after_image.width, 256);
    /* Differences in alpha, above 1 and in a buffer are all visible. */
    struct render_verdict verdicts[] = {
        expect_edit(example, "0, 0.2", "0, 0.6", RENDER_DIFFERENT, "component 3"),
        expect_edit(example, "2, 1", "4, 1", RENDER_DIFFERENT, "component 2"),
        expect_edit((struct example_program){.stages[STAGE_COMPUTE] =
                                                 GL4 "layout(local_size_x = 4) in; buffer B { float f[16]; };"
                                                     "void main() { f[gl_GlobalInvocationID.x] = @; }"},
                    "0.2", "0.6", RENDER_DIFFERENT, "the floats of B")};
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        REQUIRE(verdicts[i].before_image.width == 256 && verdicts[i].after_image.width == 256);
        CHECK(get_pixel(verdicts[i].after_image, 9, 9)[2] >
              get_pixel(verdicts[i].before_image, 9, 9)[2] + 100);
    }
    settings.needs_images = false;
}

static struct render_program compile_to_spirv(struct render_program program, const char *command_line)
{
    struct render_shader *shader = &program.shaders[STAGE_FRAGMENT];
    const char *directory = system_create_temp_directory(arena),
               *path = arena_printf(arena, "%s/a.spv", directory);
    struct raw_file module = glslang_compile_glsl(arena, shader->text, STAGE_FRAGMENT, SPIRV_VULKAN);
    system_write_file(arena, path, module.bytes, module.size);
    struct render_string_list command = string_list_split(arena, command_line, " ");
    CHECK_INT(system_run_command(arena, directory, &command).status, 0);
    module = system_load_file(arena, path);
    *shader = (struct render_shader){path, module.bytes, .size = module.size};
    program.language = RENDER_SPIRV;
    return program;
}

static void test_compares_spirv_without_names(void)
{
    struct example_program example = FRAGMENT(
        GL4 "layout(binding = 0) uniform A { vec4 a; }; layout(binding = 1) uniform B { vec4 b; }; "
            "layout(location = 0) in vec4 p;"
            "layout(location = 1) in vec4 q; layout(location = 0) out vec4 c; void main() { c = @; }");
    static const char strip[] = "spirv-opt -O --strip-debug a.spv -o a.spv";
    struct render_program before =
        compile_to_spirv(example_create_program(arena, example, "a * p - b * q"), "true");
    expect_outcome(before, compile_to_spirv(example_create_program(arena, example, "p * a - q * b"), strip),
                   RENDER_SAME, "");
    expect_outcome(before, compile_to_spirv(example_create_program(arena, example, "b * p - a * q"), strip),
                   RENDER_DIFFERENT, "color 0");
    expect_outcome(before, compile_to_spirv(example_create_program(arena, example, "a * q - b * p"), strip),
                   RENDER_DIFFERENT, "color 0");
    struct render_program truncated = before;
    truncated.shaders[STAGE_FRAGMENT].size -= 8;
    expect_outcome(truncated, before, RENDER_UNDRAWABLE, "truncated");
}

static void test_binds_every_kind_of_resource(void)
{
    struct example_program example = FRAGMENT(
        GL4
        "layout(binding = 0) uniform samplerCube cube; layout(binding = 1) uniform sampler3D volume;"
        "layout(binding = 2) uniform sampler2DShadow shadow; layout(binding = 3) uniform sampler2DMS samples;"
        "layout(binding = 4) uniform usampler2DArray layers[2]; layout(binding = 6) uniform samplerBuffer "
        "texels;"
        "layout(input_attachment_index = 1, binding = 7) uniform subpassInput attachment;"
        "layout(binding = 8, rgba16f) readonly uniform image2D stored;"
        "layout(location = 0) in vec3 p; layout(location = 1) out vec4 c; void main() { float w[] = {@};"
        "c = w[0] * texture(cube, p) + w[1] * texture(volume, p) + w[2] * texture(shadow, p) + w[3] * "
        "texelFetch(samples, ivec2(1), 2) +"
        "w[4] * texture(layers[1], p) + w[5] * texelFetch(texels, 3) + w[6] * subpassLoad(attachment) + w[7] "
        "* imageLoad(stored, ivec2(2)); }");
    /* Each resource must contribute. The last weight is in no term. */
    settings.coverage = RENDER_TYPICAL_SCENES;
    settings.round_count = 1;
    for (size_t i = 0; i <= 8; i++) {
        char weights[] = "1,1,1,1,1,1,1,1,1";
        weights[2 * i] = '9';
        expect_edit(example, "1,1,1,1,1,1,1,1,1", weights, i < 8 ? RENDER_DIFFERENT : RENDER_SAME,
                    i < 8 ? "color 1" : "");
    }
    settings = (struct render_comparison_settings){};
}

static void test_reads_storage_in_declared_formats(void)
{
    struct example_program example = {
        .stages[STAGE_COMPUTE] = GL4
        "layout(local_size_x = 4, local_size_y = 4) in; layout(binding = 0, rgba8) uniform image2D a;"
        "layout(binding = 1, r32ui) uniform uimage2D b; layout(binding = 2, rgba32f) uniform imageBuffer d;"
        "void main() { ivec2 i = ivec2(gl_GlobalInvocationID); vec3 k = vec3(@);"
        "imageStore(a, i, imageLoad(a, i) * k.x); imageAtomicAdd(b, ivec2(1), uint(k.y));"
        "if (i.y == 0) imageStore(d, i.x, k.zzzz); }"};
    settings.round_count = 1;
    for (int is_vulkan = 0; is_vulkan <= 1; is_vulkan++) {
        options = (struct render_options){.has_explicit_api = true, .api = is_vulkan ? API_VULKAN : API_GL};
        expect_edit(example, "0.5, 1, 1", "0.5001, 1, 1", RENDER_SAME, "");
        expect_edit(example, "0.5, 1, 1", "0.48, 1, 1", RENDER_DIFFERENT, "image a");
        expect_edit(example, "0.5, 1, 1", "0.5, 2, 1", RENDER_DIFFERENT, "image b");
        expect_edit(example, "0.5, 1, 1", "0.5, 1, 2", RENDER_DIFFERENT, "image d");
    }
    options = (struct render_options){};
    settings.round_count = 0;
}

static void test_compares_every_invocation_of_dispatch(void)
{
    struct example_program example = {.stages[STAGE_COMPUTE] =
                                          GL4 "layout(local_size_x = 256) in; struct S { vec3 p; int n; }; "
                                              "layout(binding = 0, std430) buffer B { uint count; S s[]; };"
                                              "void main() { uint i = gl_GlobalInvocationID.x; @ }"};
    settings.round_count = 1;
    for (int is_vulkan = 0; is_vulkan <= 1; is_vulkan++) {
        options = (struct render_options){.has_explicit_api = true, .api = is_vulkan ? API_VULKAN : API_GL};
        expect_edit(example, "s[i].n++;", "s[i].n += int(i != 1000);", RENDER_DIFFERENT,
                    "1 of 1025 elements");
        expect_edit(example, "if (i > 5000) s[i].n++;", "if (i > 5000) s[i].n--;", RENDER_EMPTY, "");
    }
    options = (struct render_options){};
    settings.round_count = 0;
}

static void test_allows_another_work_group_size(void)
{
    expect_edit((struct example_program){.stages[STAGE_COMPUTE] =
                                             GL4 "layout(local_size_x = @) in; buffer B { float f[]; };"
                                                 "void main() { f[gl_GlobalInvocationID.x] *= 2.0; }"},
                "8", "32", RENDER_SAME, "");
}

/* The loop would not end on a GPU, and the driver's limit on iterations would make the results differ. */
static void test_loop_bounds_stay_small(void)
{
    expect_edit(FRAGMENT(ES3 "uniform float radius; out vec4 c; void main() { c = vec4(0); @ }"),
                "for (float x = 0.0; x < radius; x++) c++;", "c += max(ceil(radius), 0.0);", RENDER_SAME, "");
}

/* A huge or negative index would crash the driver. */
static void test_shared_memory_indices_stay_small(void)
{
    expect_edit((struct example_program){.stages[STAGE_COMPUTE] = GL4
                                         "layout(local_size_x = 1) in; layout(push_constant) uniform P { "
                                         "float scale; }; shared float tile[16];"
                                         "layout(binding = 0) buffer B { float f[4]; }; void main() { for "
                                         "(int i = 0; i < 16; i++) tile[i] = i;"
                                         "tile[int(scale * 15.0)] = 20.0; f[gl_WorkGroupID.x] = @; }"},
                "tile[int(scale * 15.0)]", "20.0", RENDER_SAME, "");
}

static void test_compiles_hlsl_with_opaque_structs(void)
{
    struct example_program example = {
        {[STAGE_FRAGMENT] =
             "struct Map { Texture2D t; SamplerState s; }; Texture2D t; SamplerState s;"
             "float4 fetch(Map m, float2 uv) { return m.t.Sample(m.s, uv); }"
             "float4 main(float2 uv : TEXCOORD) : SV_Target { Map m; m.t = t; m.s = s; return @; }"},
        RENDER_HLSL};
    expect_edit(example, "fetch(m, uv)", "t.Sample(s, uv)", RENDER_SAME, "");
    expect_edit(example, "fetch(m, uv)", "fetch(m, uv.yx)", RENDER_DIFFERENT, "color 0");
}

static int run_tests(struct arena *main_arena, int, char **)
{
    arena = main_arena;
    RUN_TEST(test_reports_small_factor);
    RUN_TEST(test_finds_change_in_rare_branch);
    RUN_TEST(test_finds_change_in_one_pixel);
    RUN_TEST(test_finds_change_in_unread_vertex_output);
    RUN_TEST(test_finds_deleted_vertex_output);
    RUN_TEST(test_accepts_nan_only_where_original_is_undefined);
    RUN_TEST(test_reports_programs_that_cannot_be_compared);
    RUN_TEST(test_reads_files_as_users_save_them);
    RUN_TEST(test_edit_keeps_api_of_original);
    RUN_TEST(test_matches_names_of_translation);
    RUN_TEST(test_uses_given_uniforms_and_facts);
    RUN_TEST(test_returns_images);
    RUN_TEST(test_compares_spirv_without_names);
    RUN_TEST(test_binds_every_kind_of_resource);
    RUN_TEST(test_reads_storage_in_declared_formats);
    RUN_TEST(test_compares_every_invocation_of_dispatch);
    RUN_TEST(test_allows_another_work_group_size);
    RUN_TEST(test_loop_bounds_stay_small);
    RUN_TEST(test_shared_memory_indices_stay_small);
    RUN_TEST(test_compiles_hlsl_with_opaque_structs);
    return check_finish();
}

int main(int argc, char **argv)
{
    select_test_renderer();
    return system_run_main(argc, argv, run_tests);
}
