/* Each pair of shaders simulates a correct or an incorrect pass. */
#include "passes/verify/self_check.h"
#include "tests/verify/shaders.h"

static ir_module *read_stage(enum stage stage, const char *statements)
{
    static const char *const interfaces[STAGE_COUNT] = {
        [STAGE_VERTEX] = "in vec4 v; out vec4 w; invariant out vec4 fixed_;",
        [STAGE_FRAGMENT] = "in vec4 w; out vec4 o; uniform sampler2D s;",
        [STAGE_COMPUTE] = "layout(rgba32f) uniform image2D image; buffer B { uint count; float data[]; };",
    };
    return read_shader(
        stage, arena_printf(arena, "%s uniform vec4 a, b, c, d, e, f; uniform mat4 m, n; void main() { %s }",
                            interfaces[stage], statements));
}

static const char *compare_stage(enum stage stage, const char *before, const char *after,
                                 struct pass_options options)
{
    struct program program = {.arena = arena, .options = &options};
    program.stages[stage] =
        (struct program_stage){.original = read_stage(stage, before), .module = read_stage(stage, after)};
    const char *difference = self_check_program(&program);
    return difference ? difference : "";
}

static const char *compare_fragments(const char *before, const char *after)
{
    return compare_stage(STAGE_FRAGMENT, before, after, (struct pass_options){});
}

static void test_detects_wrong_rewrites(void)
{
    CHECK_CONTAINS(compare_fragments("o = a * w;", "o = a * w * 1.02;"), "of o was");
    CHECK_CONTAINS(compare_fragments("o = sqrt(w * w);", "o = w;"), "on signed inputs");
    CHECK_CONTAINS(compare_fragments("o = a * b * c * d * e * f + w;",
                                     "o = a * b * c * d * e * f * (1 + w / (a * b * c * d * e * f));"),
                   "on partly zero inputs");
    CHECK_CONTAINS(compare_fragments("o = texture(s, w.xy);", "o = textureOffset(s, w.xy, ivec2(1, 0));"),
                   "of o was");
    CHECK_CONTAINS(compare_fragments("o = w; if (w.x > 0.1) discard;", "o = w;"), "no longer discarded");
    CHECK_CONTAINS(compare_fragments("o = w;", ""), "no longer written");
}

/* Each pair is equal in exact arithmetic, and is checked with the default number of runs. */
static void test_detects_unsafe_algebra(void)
{
    static const char *const cases[][3] = {
        {"o = w * a / max(w.x * a.x, 1e-20) / max(w.y * a.y, 1e-20);",
         "o = w * a / (max(w.x * a.x, 1e-20) * max(w.y * a.y, 1e-20));", "zero inputs"},
        {"o = (a - w) / a * ((b - w) / b);", "o = (a - w) * (b - w) / (a * b);", "huge inputs"},
        {"o = ((a + b) + w) * 3.3;", "o = a * 3.3 + b * 3.3 + w * 3.3;", "cancelling inputs"},
        {"o = (a + b) + w * 0.01; o *= 9.0;", "o = (a + w * 0.01) + b; o *= 9.0;", "cancelling inputs"},
        {"o = vec4(length(w - w) < a.x);", "o = vec4(dot(w - w, w - w) < a.x * abs(a.x));", "tiny inputs"},
        {"o = vec4(length(w) < a.x);", "o = vec4(dot(w, w) < a.x * a.x + 1.0);", "inputs"},
        {"o = 9.0 * ((m * n) * vec4(w.xyz, 1.0));", "o = 9.0 * (m * (n * vec4(w.xyz, 1.0)));",
         "cancelling inputs"},
        {"o = vec4(dot(normalize(w * 1e12), normalize(a * 1e12)));",
         "vec4 p = w * 1e12, q = a * 1e12; o = vec4(dot(p, q) * inversesqrt(dot(p, p) * dot(q, q)));",
         "typical"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(compare_fragments(cases[i][0], cases[i][1]), cases[i][2]);
}

static const char *compare_sources(const char *declarations, const char *before, const char *after)
{
    struct program program = {.arena = arena, .options = &(struct pass_options){}};
    program.stages[STAGE_FRAGMENT] = (struct program_stage){
        .original =
            read_source(STAGE_FRAGMENT, arena_printf(arena, "%s void main() { %s }", declarations, before)),
        .module =
            read_source(STAGE_FRAGMENT, arena_printf(arena, "%s void main() { %s }", declarations, after))};
    const char *difference = self_check_program(&program);
    return difference ? difference : "";
}

static void test_evaluates_mediump_at_half_precision(void)
{
    const char *before = "o = (w - 0.5) * 40.0 - (w - 0.5) * 39.0;",
               *after = "o = w * 40.0 + 900.0 - w * 39.0 - 900.5;";
    CHECK_CONTAINS(compare_sources("#version 300 es\nprecision mediump float; in vec4 w; out vec4 o;",
                                   "o = w - 0.5;", after),
                   "at half precision");
    CHECK_STRING(
        compare_sources("#version 300 es\nprecision highp float; in vec4 w; out vec4 o;", before, after), "");
}

static void test_ignores_input_names(void)
{
    static const char *const names[][2] = {{"a", "b"}, {"range", "fade"}, {"b", "a"}};
    const char *first = nullptr;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *declarations =
            arena_printf(arena, "#version 330\n#define X %s\n#define Y %s\nuniform vec4 X, Y; out vec4 o;",
                         names[i][0], names[i][1]);
        const char *difference = compare_sources(declarations, "o = X - Y;", "o = X - Y * 1.1;");
        first = first ? first : difference;
        CHECK_CONTAINS(difference, "of o was");
        CHECK_STRING(difference, first);
    }
}

static void test_allows_rounding_and_undefined_results(void)
{
    CHECK_STRING(
        compare_fragments("o = (fract(a) * w) * fract(b) + c;", "o = c + w * (fract(a) * fract(b));"), "");
    CHECK_STRING(
        compare_fragments("o = fract(sin(w * a * b) * 437585.5);", "o = fract(sin(w * (a * b)) * 437585.5);"),
        "");
    CHECK_STRING(compare_fragments("o = step(w, w * a / a);", "o = vec4(1);"), "");
    CHECK_STRING(compare_fragments("o = max(pow(w, vec4(3)), 0.1);", "o = max(abs(w * w * w), 0.1);"), "");
    CHECK_STRING(compare_fragments("o = (w + 1e5) - 1e5;", "o = w;"), "");
    CHECK_STRING(compare_fragments("o = w / (a - a);", "o = vec4(0);"), "");
}

static void test_respects_options(void)
{
    const char *before = "gl_Position = v * 0.3 * 0.7 * 1.3;", *after = "gl_Position = v * 0.273;";
    CHECK_CONTAINS(compare_stage(STAGE_VERTEX, "w = v;", "w = v * 1.000001;", (struct pass_options){}),
                   "of w was");
    CHECK_CONTAINS(compare_stage(STAGE_VERTEX, before, after, (struct pass_options){}), "gl_Position");
    CHECK_STRING(compare_stage(STAGE_VERTEX, before, after, (struct pass_options){.reorder_position = true}),
                 "");
    CHECK_CONTAINS(compare_stage(STAGE_VERTEX, "fixed_ = v;", "fixed_ = v * 1.000001;",
                                 (struct pass_options){.reorder_position = true}),
                   "fixed_");
    CHECK_CONTAINS(compare_fragments("gl_FragDepth = w.x;", "gl_FragDepth = w.x * 1.000001;"),
                   "gl_FragDepth");
    CHECK_CONTAINS(
        compare_stage(STAGE_FRAGMENT, "o = w;", "o = w * 1.000001;", (struct pass_options){.exact = true}),
        "of o was");
    CHECK_STRING(
        compare_stage(STAGE_FRAGMENT, "o = w;", "o = w * 1.02;", (struct pass_options){.max_error = 0.03}),
        "");
}

static void test_compares_effects_in_order(void)
{
    const char *store = "imageStore(image, ivec2(0), a);", *add = "atomicAdd(count, 1u);";
    const char *both = arena_printf(arena, "%s %s", store, add);
    CHECK_STRING(compare_stage(STAGE_COMPUTE, both, both, (struct pass_options){}), "");
    CHECK_CONTAINS(
        compare_stage(STAGE_COMPUTE, both, arena_printf(arena, "%s %s", add, store), (struct pass_options){}),
        "effect 1");
    CHECK_CONTAINS(
        compare_stage(STAGE_COMPUTE, store, "imageStore(image, ivec2(0), b);", (struct pass_options){}),
        "operand 3");
    CHECK_CONTAINS(compare_stage(STAGE_COMPUTE, store, both, (struct pass_options){}), "is new");
    CHECK_CONTAINS(compare_stage(STAGE_COMPUTE, "data[1] = a.x;", "data[2] = a.x;", (struct pass_options){}),
                   "data[1]");
}

static const char *check_move_to_vertex(const char *expression)
{
    struct program program = {.arena = arena, .options = &(struct pass_options){.link = true}};
    program.stages[STAGE_VERTEX] = (struct program_stage){
        .original = read_stage(STAGE_VERTEX, "w = v;"),
        .module = read_stage(STAGE_VERTEX, arena_printf(arena, "vec4 x = v; w = %s;", expression))};
    program.stages[STAGE_FRAGMENT] = (struct program_stage){
        .original = read_stage(STAGE_FRAGMENT, arena_printf(arena, "vec4 x = w; o = %s;", expression)),
        .module = read_stage(STAGE_FRAGMENT, "o = w;")};
    return self_check_program(&program);
}

static void test_interpolates_between_linked_stages(void)
{
    CHECK(!check_move_to_vertex("x * a + b"));
    CHECK_CONTAINS(check_move_to_vertex("x * x"), "of o was");
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_detects_wrong_rewrites);
    RUN_TEST(test_detects_unsafe_algebra);
    RUN_TEST(test_evaluates_mediump_at_half_precision);
    RUN_TEST(test_ignores_input_names);
    RUN_TEST(test_allows_rounding_and_undefined_results);
    RUN_TEST(test_respects_options);
    RUN_TEST(test_compares_effects_in_order);
    RUN_TEST(test_interpolates_between_linked_stages);
    arena_destroy(arena);
    return check_finish();
}
