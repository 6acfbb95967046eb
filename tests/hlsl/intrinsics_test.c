/* Checks each intrinsic against the result that Microsoft defines, before and after regeneration. */
#include "passes/support/text.h"
#include "passes/verify/interpret.h"
#include "tests/check.h"
#include "tests/hlsl/entries.h"

/* Variables, which glslang does not fold. */
static const char *const declarations =
    "static float a = -7.5, b = 2.0, h = 0.25; static int i = -7, j = 3; static uint u = 0x00f00010;"
    "static float3 v = float3(1, 2, 2), n = float3(0, 1, 0);"
    "static float2x3 m = float2x3(1, 2, 3, 4, 5, 6); static float2x2 q = float2x2(1, 2, 3, 4);";

/* clang-format off */
static const struct {
    const char *expression;
    double result;
} cases[] = {
    {"fmod(a, b)", -1.5}, {"fmod(-a, -b)", 1.5}, {"fmod(-7.5, 2.0)", -1.5}, {"a % b", -1.5},
    {"-7.5 % 2.0", -1.5}, {"fmod(v * a, b).x", -1.5}, {"i % j", -1}, {"-7 % 3", -1}, {"i / j", -2},
    {"i >> 1", -4}, {"u >> 20", 15}, {"abs(a)", 7.5}, {"abs(i)", 7}, {"sign(a)", -1}, {"sign(a) / 2", 0},
    {"sign(i)", -1}, {"ceil(a)", -7}, {"floor(a)", -8}, {"trunc(a)", -7}, {"frac(a)", 0.5},
    {"round(a + 5)", -2}, {"round(2.5)", 2}, {"(int)a", -7}, {"min(a, b)", -7.5}, {"max(i, j)", 3},
    {"clamp(a, h, b)", 0.25}, {"saturate(b)", 1}, {"lerp(a, b, h)", -5.125}, {"step(b, a)", 0},
    {"step(b, b)", 1}, {"smoothstep(0, 1, h)", 0.15625}, {"mad(a, b, h)", -14.75}, {"mad(i, j, j)", -18},
    {"rcp(b)", 0.5}, {"sqrt(h)", 0.5}, {"rsqrt(h)", 2}, {"pow(h, b)", 0.0625}, {"exp(b)", 7.389056},
    {"exp2(b)", 4}, {"log(b)", 0.693147}, {"log2(h)", -2}, {"log10(b)", 0.30103}, {"ldexp(a, b)", -30},
    {"ldexp(b, h)", 2.378414}, {"sin(h)", 0.247404}, {"cos(h)", 0.968912}, {"tan(h)", 0.255342},
    {"asin(h)", 0.25268}, {"acos(h)", 1.318116}, {"atan(b)", 1.107149}, {"atan2(b, a)", 2.88099},
    {"sinh(h)", 0.252612}, {"cosh(h)", 1.031413}, {"tanh(h)", 0.244919}, {"degrees(b)", 114.591559},
    {"radians(b)", 0.034907}, {"dot(v, v)", 9}, {"dot(int2(i, j), int2(j, j))", -12}, {"length(v)", 3},
    {"distance(v, n)", 2.44949}, {"normalize(v).x", 0.333333}, {"cross(v, n).x", -2}, {"reflect(v, n).y", -2},
    {"refract(-n, n, h).y", -1}, {"faceforward(v, n, n).x", -1}, {"lit(h, h, b).y", 0.25},
    {"lit(h, h, b).z", 0.0625}, {"lit(a, h, b).z", 0}, {"dst(float4(v, b), float4(v, h)).y", 4},
    {"dst(float4(v, b), float4(v, h)).w", 0.25}, {"mul(m, v).y", 26}, {"mul(v.xy, m).z", 15},
    {"mul(q, m)[1][2]", 33}, {"mul(v, v)", 9}, {"mul(q, q * 2)[0][0]", 14}, {"(q / q)[0][1]", 1},
    {"(q + 1)[0][1]", 3}, {"(sign(v - 1) + 1).x / 2", 0}, {"sign(u)", 1}, {"sign((min16float)a)", -1},
    {"u % 7", 0x00f00010 % 7}, {"(u << 8) % 7", 0xf0001000u % 7}, {"((float2x2)b)[0][1]", 2},
    {"(bool)h + 1", 2}, {"i < u", 0}, {"min(i, u) == u", 1}, {"dot(int2(16777217, 0), int2(j, j)) & 3", 3},
    {"1 / 2 * b", 0}, {"pow(j, 2) / 2", 4.5}, {"floor(j) / 2", 1.5}, {"lerp(1, j, h)", 1.5},
    {"clamp(i, 0, 1) + max(j, h)", 3}, {"m[1].x", 4}, {"m._13", 3}, {"m._m10", 4}, {"transpose(m)[2][0]", 3},
    {"determinant(q)", -2}, {"((float2x2)m)[1][1]", 5}, {"any(n)", 1}, {"all(n)", 0}, {"all(v > 0)", 1},
    {"(v > 1 ? v : -v).x", -1}, {"(v > 1 && n > 0).y", 1}, {"(v == n).x", 0}, {"isnan(a)", 0},
    {"isinf(a)", 0}, {"isfinite(a)", 1}, {"asuint(b) >> 24", 64}, {"asint(-b) >> 24", -64},
    {"asfloat(u << 26)", 2}, {"asfloat(a)", -7.5}, {"asuint(i) >> 28", 15},
    {"log2(max(j, 8))", 3}, {"length(int2(j, 4))", 5}, {"ldexp(h, max(j, 0))", 2}, {"sqrt(j > 0 ? 4 : j)", 2},
    {"dot(uint2(u, 0), uint2(256, j)) >> 28", 15}, {"lerp(-1, 1, u >> 23)", 1}, {"step(i, u)", 1},
    {"lerp(-1, 1, u >> 24)", -1}, {"-(j > 0)", -1}, {"~(j > 0)", -2}, {"(dword)i >> 28", 15},
    {"((min16float2x2)q)[1][0]", 3},
    {"D3DCOLORtoUBYTE4(float4(n, h)).y", 255},
};
/* clang-format on */

struct intrinsic_run {
    struct arena *arena;
    const char *text;
    double results[2];
};

static double evaluate_module(ir_module *module)
{
    struct shader_inputs inputs = {.seed = 1, .overrides.arena = module->arena};
    struct run_result outcome =
        interpreter_run(interpreter_create(module), &(struct invocation){.inputs = &inputs});
    return outcome.observations.count ? outcome.observations.items[0].components[0].f : NAN;
}

static void evaluate_before_and_after(void *data)
{
    struct intrinsic_run *run = data;
    struct hlsl_entry entry = read_entry(run->arena, run->text, STAGE_FRAGMENT, "main");
    run->results[0] = evaluate_module(entry.module);
    run->results[1] =
        evaluate_module(read_entry(run->arena, hlsl_assemble_file(&entry, 1), STAGE_FRAGMENT, "main").module);
}

static void test_intrinsics_give_documented_results(void)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct intrinsic_run run = {.arena = arena_create()};
        run.text = arena_printf(run.arena, "%s float main() : SV_Target { return %s; }", declarations,
                                cases[i].expression);
        const char *failure = arena_try(run.arena, evaluate_before_and_after, &run);
        for (unsigned pass = 0; pass < 2 && CHECK_THAT(!failure, "%s: %s", cases[i].expression, failure);
             pass++)
            CHECK_THAT(fabs(run.results[pass] - cases[i].result) < 1e-4, "%s is %g %s regeneration, not %g",
                       cases[i].expression, run.results[pass], pass ? "after" : "before", cases[i].result);
        arena_destroy(run.arena);
    }
}

int main(void)
{
    RUN_TEST(test_intrinsics_give_documented_results);
    return check_finish();
}
