#include "tests/verify/shaders.h"

/* `body` may use `uniform int n` (3), `in vec2 uv` and `out vec4 o`. */
static struct run_result run_shader(const char *body, const char *facts)
{
    ir_module *stages[STAGE_COUNT] = {
        [STAGE_FRAGMENT] = read_shader(
            STAGE_FRAGMENT, arena_printf(arena, "uniform int n; in vec2 uv; out vec4 o; %s", body))};
    struct shader_inputs inputs = {
        .seed = 5, .facts = parse_test_facts(facts), .stages = stages, .overrides.arena = arena};
    inputs_override(&inputs, FACT_UNIFORM, "n", &(ir_scalar){.i = 3}, 1);
    override_floats(&inputs, FACT_UNIFORM, "lights[2].colour", (double[]){7, 8}, 2);
    return interpreter_run(interpreter_create(stages[STAGE_FRAGMENT]),
                           &(struct invocation){.inputs = &inputs, .step_limit = 5000});
}

static void check_output(const char *body, const char *facts, const double expected[4])
{
    struct run_result outcome = run_shader(body, facts);
    const struct observation *o = find_observation(&outcome, "o");
    REQUIRE(o);
    for (unsigned component = 0; component < 4; component++)
        CHECK_THAT(fabs(o->components[component].f - expected[component]) < 1e-4,
                   "component %u is %.9g in %s", component, o->components[component].f, body);
}

static void test_control_flow(void)
{
    check_output(
        "void main() { float a = 0, b = 1; for (int i = 0; i < 2 * n; i++) { float t = a; a = b; b += t; "
        "} o = vec4(a, b, 0, 0); }",
        "", (double[]){8, 13, 0, 0});
    check_output(
        "float f() { for (int i = 0; ; i++) { if (i == 1) continue; if (i >= n) return float(i); } }"
        "void main() { o = vec4(f()); switch (n) { case 3: o.y = 5; case 4: o.z = 6; break; default: o.w "
        "= 7; } }",
        "", (double[]){3, 5, 6, 3});
}

static void test_memory_access(void)
{
    check_output(
        "struct L { float power; vec2 colour; }; uniform L lights[4]; const float table[4] = float[](1, "
        "2, 4, 8);"
        "void main() { float local[4] = table; local[n - 2] = 9; L light = lights[n - 1]; o = "
        "vec4(light.colour, local[n], local[1]); }",
        "", (double[]){7, 8, 8, 9});
    struct run_result outcome =
        run_shader("buffer B { int counts[]; }; void main() { counts[n] = 4; counts[n] += n; }", "");
    const struct observation *count = find_observation(&outcome, "counts[3]");
    CHECK(count && count->components[0].i == 7);
}

static void test_run_status(void)
{
    CHECK_INT(run_shader("void main() { if (n > 2) discard; o = vec4(1); }", "").status, RUN_DISCARDED);
    CHECK_INT(run_shader("uniform float a[3]; void main() { o = vec4(a[n]); }", "").status, RUN_UNDEFINED);
    CHECK_INT(run_shader("void main() { o = vec4(0); while (n > 0) o += 1; }", "").status, RUN_TOO_LONG);
}

static void test_derivatives(void)
{
    check_output(
        "void main() { vec2 p = gl_FragCoord.xy; o = vec4(dFdx(3 * p.x), dFdy(p.x - 2 * p.y), fwidth(p.x "
        "- p.y), dFdx(5 * uv.x) / dFdx(uv.x) > 4.99); }",
        "", (double[]){3, -2, 2, 1});
}

static void test_equivalent_fetches_agree(void)
{
    const char *fetches = "uniform sampler2D s; uniform vec2 texel; vec4 at(int x, int y) { return "
                          "texelFetch(s, ivec2(x, y), 0); }";
    const char *facts = "texture s size 16 8 filter linear wrap clamp\nuniform texel texel-size-of s";
    const char *const differences[] = {
        "texture(s, vec2(3.75, 2.5) * texel) - mix(at(3, 2), at(4, 2), 0.25)",
        "textureGather(s, vec2(4, 3) * texel, 1) - vec4(at(3, 3).y, at(4, 3).y, at(4, 2).y, at(3, 2).y)",
        "textureOffset(s, uv, ivec2(1, -2)) - texture(s, uv + vec2(1, -2) * texel)",
        "textureProj(s, vec3(uv * 3, 3)) - texture(s, uv)",
        "texture(s, vec2(9, -9)) - at(15, 0)",
        "vec4(textureSize(s, 1) - ivec2(8, 4), at(1, 1) == at(2, 1), 0)",
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        check_output(arena_printf(arena, "%s void main() { o = %s; }", fetches, differences[i]), facts,
                     (double[]){0, 0, 0, 0});
}

static void test_inputs_satisfy_facts(void)
{
    check_output(
        "uniform vec3 d; uniform float k, r; void main() { o = vec4(length(d), k, r >= 100 && r <= 101, "
        "uv.x < 0); }",
        "uniform d unit\nuniform k constant 6\nuniform r range 100 101\nvarying uv range -9 -8",
        (double[]){1, 6, 1, 1});
}

static void test_round_mediump(void)
{
    ir_module *module =
        read_shader(STAGE_FRAGMENT, "uniform float x; out float o; void main() { o = x + 2048.0; }");
    struct shader_inputs inputs = {.overrides.arena = arena};
    override_floats(&inputs, FACT_UNIFORM, "x", (double[]){0.75}, 1);
    ir_each (value, module)
        value->precision = value->op == IR_ADD ? IR_MEDIUM : value->precision;
    for (int half = 0; half < 2; half++) {
        struct run_result outcome = interpreter_run(
            interpreter_create(module), &(struct invocation){.inputs = &inputs, .round_mediump = half});
        REQUIRE(outcome.observations.count == 1);
        CHECK_NEAR(outcome.observations.items[0].components[0].f, half ? 2048 : 2048.75, 0);
    }
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_control_flow);
    RUN_TEST(test_memory_access);
    RUN_TEST(test_run_status);
    RUN_TEST(test_derivatives);
    RUN_TEST(test_equivalent_fetches_agree);
    RUN_TEST(test_inputs_satisfy_facts);
    RUN_TEST(test_round_mediump);
    arena_destroy(arena);
    return check_finish();
}
