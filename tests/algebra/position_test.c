/* With --reorder-position, programs with the same position expression must compute bit-identical positions,
 * regardless of what else they compute. */
#include "passes/pipeline.h"
#include "tests/verify/shaders.h"

static const char declarations[] = "in vec4 p, w; out vec4 v; invariant out vec4 fixed_v; uniform mat4 A, B, "
                                   "C, bones[4]; uniform float k, m;"
                                   "uniform int count; uniform sampler2D heights;";

/* Each stores the position in `q`. */
static const char *const positions[] = {
    "q = B * C * p;",
    "q = p; if (k > 0.3) q = B * C * p;",
    "q = p; if ((B * C * p).x > m) q = C * B * w;",
    "q = vec4(0); for (int i = 0; i < 4; i++) q += B * bones[i] * p * w[i];",
    "q = vec4(0); for (int i = 0; i < 4; i++) { if (w[i] < 0.1) break; q += B * bones[i] * p * w[i]; }",
    "q = p; for (float t = 0.0; t < 1.0; t += 0.26) q += B * C * w * sin(t) * (t + 0.26);",
    "q = p; switch (count & 1) { case 0: q = B * C * p; break; default: q = C * B * p; }",
    "q = B * C * p; q.y += textureLod(heights, (C * B * w).xy, 0.0).x;",
    "vec4 list[2]; list[0] = B * C * p; list[1] = C * B * p; q = list[count & 1];",
    "q = B * C * p * sqrt(m);",
};

static const char *const other_uses[] = {
    "v = q * k;",
    "v = fract(sin(q) * 43758.5);",
    "v = floor(A * B * q);",
    "fixed_v = q;",
};

static ir_module *read_program(const char *position, const char *other)
{
    return read_shader(STAGE_VERTEX,
                       arena_printf(arena, "%s void main() { vec4 q; %s %s gl_Position = A * B * q; }",
                                    declarations, position, other));
}

static ir_module *optimize_module(ir_module *module, const struct facts *facts)
{
    struct pass_options options = {
        .target = target_find("generic"), .facts = facts, .reorder_position = true};
    struct program program = {.arena = arena, .options = &options, .name = "test"};
    program.stages[STAGE_VERTEX].module = module;
    pipeline_run(&program);
    array_each (finding, &program.findings)
        CHECK(finding->rule != &self_check_rule);
    return program.stages[STAGE_VERTEX].module;
}

static bool are_positions_equal(ir_module *first, ir_module *second, const struct facts *facts)
{
    ir_module *modules[] = {first, second};
    for (uint64_t seed = 1; seed <= 12; seed++) {
        ir_scalar components[2][4];
        for (unsigned i = 0; i < 2; i++) {
            ir_module *stages[STAGE_COUNT] = {modules[i]};
            struct shader_inputs inputs = {
                .seed = seed, .facts = facts, .stages = stages, .overrides.arena = arena};
            struct run_result outcome =
                interpreter_run(interpreter_create(modules[i]), &(struct invocation){.inputs = &inputs});
            memset(components[i], 0, sizeof components[i]);
            array_each (observation, &outcome.observations)
                if (observation->builtin == SpvBuiltInPosition)
                    memcpy(components[i], observation->components, sizeof components[i]);
        }
        for (unsigned component = 0; component < 4; component++)
            if (components[0][component].i != components[1][component].i)
                return false;
    }
    return true;
}

static void test_other_uses_do_not_change_position(void)
{
    const struct facts *facts = parse_test_facts("uniform m constant 0.7\n");
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        ir_module *baseline = optimize_module(read_program(positions[i], ""), facts);
        /* The position must have been reordered, or the comparisons below would be trivially true. */
        if (!CHECK(!are_positions_equal(baseline, read_program(positions[i], ""), facts)))
            printf("# not reordered: %s\n", positions[i]);
        for (size_t k = 0; k < COUNT_OF(other_uses); k++)
            if (!CHECK(are_positions_equal(
                    baseline, optimize_module(read_program(positions[i], other_uses[k]), facts), facts)))
                printf("# %s with %s\n", positions[i], other_uses[k]);
    }
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_other_uses_do_not_change_position);
    arena_destroy(arena);
    return check_finish();
}
