/* Checks that the timed work is the shader's. No test depends on the machine's speed: each compares programs
 * whose work differs by orders of magnitude, in alternation. */
#include "driver/render/benchmark.h"
#include "tests/check.h"
#include "tests/render/environment.h"
#include "tests/render/example.h"

#define WORK "for (int i = 0; i < @; i++) x = sin(x) + 0.5;"
#define GLSL_VERTEX(work) \
    GL4 "layout(binding = 0) uniform U { mat4 m; }; layout(location = 0) in vec4 a; layout(location = 0) " \
        "out vec4 x;" \
        "void main() { x = a; " work " gl_Position = m * a; }"
#define GLSL_FRAGMENT(work) \
    GL4 "layout(binding = 1) uniform sampler2D t; layout(location = 0) in vec4 v; layout(location = 0) out " \
        "vec4 x;" \
        "void main() { x = texture(t, v.xy); " work " }"

struct benchmark_call {
    struct render_program programs[2];
    struct render_options options;
    struct render_benchmark_settings settings;
    struct render_benchmark result;
};

static struct arena *arena;

static void run_call(void *data)
{
    struct benchmark_call *call = data;
    call->result = render_benchmark_programs(arena, call->programs, COUNT_OF(call->programs), &call->options,
                                             &call->settings);
}

static struct benchmark_call create_call(struct example_program example, enum api api)
{
    return (struct benchmark_call){
        {example_create_program(arena, example, "400"), example_create_program(arena, example, "1")},
        {.has_explicit_api = true, .api = api},
        .settings = {{.budget_seconds = 0.01}, .target_size = 64}};
}

static void check_stage(struct example_program example, enum api api, enum stage stage, size_t item_count)
{
    struct benchmark_call call = create_call(example, api);
    const char *failure = arena_try(arena, run_call, &call);
    CHECK_THAT(!failure, "%s", failure);
    const struct render_stage_timing *timing = &call.result.stages[stage];
    REQUIRE(timing->timing.variants);
    CHECK_INT(timing->item_count, item_count);
    CHECK(timing->timing.round_count >= TIMING_MIN_ROUND_COUNT);
    CHECK_THAT(timing->timing.variants[1].speedup.median > 2, "API %d, stage %d: the speed-up is %g", api,
               stage, timing->timing.variants[1].speedup.median);
    for (enum stage other = 0; other < STAGE_COUNT; other++)
        CHECK(!call.result.stages[other].timing.variants == !example.stages[other]);
}

static void check_api(enum api api)
{
    enum { PIXEL_COUNT = 64 * 64, VERTEX_COUNT = 7 * 7 * 6 };
    check_stage((struct example_program){.stages = {GLSL_VERTEX(""), [STAGE_FRAGMENT] = GLSL_FRAGMENT(WORK)}},
                api, STAGE_FRAGMENT, PIXEL_COUNT);
    check_stage((struct example_program){.stages = {GLSL_VERTEX(WORK), [STAGE_FRAGMENT] = GLSL_FRAGMENT("")}},
                api, STAGE_VERTEX, VERTEX_COUNT);
    check_stage((struct example_program){.stages = {GLSL_VERTEX(WORK)}}, api, STAGE_VERTEX, VERTEX_COUNT);
    /* The work happens only at indices that the buffer must be extended to reach. */
    check_stage((struct example_program){.stages[STAGE_COMPUTE] = GL4
                                         "layout(local_size_x = 64) in; layout(binding = 0, std430) buffer B "
                                         "{ int n; vec4 data[]; }; void main() {"
                                         "uint j = gl_GlobalInvocationID.x; if (j < 1024 || j >= "
                                         "data.length()) return; vec4 x = data[j]; " WORK " data[j] = x; }"},
                api, STAGE_COMPUTE, PIXEL_COUNT / 64);
    check_stage(
        (struct example_program){.stages[STAGE_COMPUTE] = GL4
                                 "layout(local_size_x = 8, local_size_y = 4) in; layout(binding = 0, rgba8) "
                                 "uniform image2D image; void main() {"
                                 "ivec2 j = ivec2(gl_GlobalInvocationID); vec4 x = imageLoad(image, j); " WORK
                                 " imageStore(image, j, x); }"},
        api, STAGE_COMPUTE, PIXEL_COUNT / 32);
}

static void test_times_gl_stages(void)
{
    check_api(API_GL);
    check_stage((struct example_program){.stages[STAGE_FRAGMENT] =
                                             ES3 "in vec4 v; out vec4 x; void main() { x = v; " WORK " }"},
                API_GLES, STAGE_FRAGMENT, (size_t)64 * 64);
}

static void test_times_vulkan_stages(void)
{
    check_api(API_VULKAN);
    check_stage(
        (struct example_program){
            {[STAGE_FRAGMENT] = "float4 main(float4 x : COLOR) : SV_Target { [loop] " WORK " return x; }"},
            RENDER_HLSL},
        API_VULKAN, STAGE_FRAGMENT, (size_t)64 * 64);
}

static void expect_failure(struct benchmark_call call, const char *message)
{
    const char *failure = arena_try(arena, run_call, &call);
    CHECK_THAT(failure && strstr(failure, message), "expected '%s': %s", message,
               failure ? failure : "no error");
}

static void test_rejects_programs_that_are_not_comparable(void)
{
    struct example_program example = {.stages[STAGE_FRAGMENT] =
                                          GL4 "@ layout(location = 0) out vec4 c; void main() { c = k; }"};
    struct benchmark_call call = {
        .programs = {example_create_program(arena, example, "uniform vec4 k;"),
                     example_create_program(arena, example, "layout(push_constant) uniform P { vec4 k; };")}};
    expect_failure(call, "not comparable");
    call.programs[1] = example_create_program(arena, example, "");
    expect_failure(call, "does not compile");
    call.programs[1] = call.programs[0];
    call.settings.target_size = 100000;
    expect_failure(call, "at most 4096");
}

static int run_tests(struct arena *main_arena, int, char **)
{
    arena = main_arena;
    RUN_TEST(test_times_gl_stages);
    RUN_TEST(test_times_vulkan_stages);
    RUN_TEST(test_rejects_programs_that_are_not_comparable);
    return check_finish();
}

int main(int argc, char **argv)
{
    select_test_renderer();
    return system_run_main(argc, argv, run_tests);
}
