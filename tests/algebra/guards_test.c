/* Runs every algebra rule on both sides of each guard, and self-checks the result with far more input sets
 * than the optimizer uses. */
#include "passes/algebra/algebra.h"
#include "passes/analysis/refresh.h"
#include "passes/verify/self_check.h"
#include "tests/verify/shaders.h"

enum { TRIAL_COUNT = 360 };

/* Bodies of main that satisfy or violate each guard. */
static const char *const bodies[] = {
    "c.x = dot(normalize(p), normalize(q));",
    "c.x = dot(normalize(p), u);",
    "c.x = dot(normalize(p * 1e6), normalize(q * 1e-6));",
    "c.x = dot(normalize(clamp(p, 0.1, 9.0)), normalize(clamp(q, 0.1, 9.0)));",
    "c.x = max(dot(normalize(p), normalize(q)), 0.0);",
    "c.xyz = normalize(N * normalize(p));",
    "c.xyz = normalize(p * k);",
    "c.xyz = normalize(reflect(normalize(p), normalize(q)));",
    "c = vec4(max(normalize(p), 0.0), length(p));",
    "float d = length(p); c.x = 1.0 / (1.0 + k * d * d);",
    "c.x = max(sqrt(x) * sqrt(y), 0.0);",
    "c.x = exp2(x) * exp2(y);",
    "c.xyz = p / x / k;",
    "c.x = max(y / x * x, 0.0);",
    "c.xyz = x / (k / m) * p;",
    "c.xyz = max(q + vec3(1, 2, 3) * u * p, min(vec3(4, 5, 6) * u * p + x, vec3(7, 8, 9) * u * p + y));",
    "c.xyz = p * u * x + q * u * y;",
    "c.xyz = min(p * k * x - q * k * y, 1.0);",
    "c.xyz = (p * x + q) * 0.5 + p * y;",
    "c.x = min((x + m) * k, 1.0);",
    "c.xyz = (p - u) * k + u;",
    "c.xyz = clamp(p * x * k * m, 0.0, 1.0);",
    "c.xyz = p * q + u * x + y;",
    "c.xyz = mix(vec3(0.5), p * k, m) * x;",
    "vec3 s = q; for (int i = 0; i < 4; i++) s += u * sin(p * float(i)) * cos(q * float(i)); c.xyz = s;",
    "vec3 s = q; for (int i = 0; i < 4; i++) if (x > float(i)) s += u * sin(p * float(i)) * cos(q * "
    "float(i)); c.xyz = s;",
    "vec3 a = p * u, b = q * u; c.xyz = x > 0.5 ? a : b;",
    "c.xyz = mix(p, u, step(k, x));",
    "c.xyz = N * M * p;",
    "c.xyz = transpose(N) * p;",
    "c = vec4(pow(abs(p), vec3(3.0)), pow(x, 0.5));",
    "c = vec4(min(pow(x, 3.0), 1.0), pow(abs(y), -1.5), pow(abs(k), 1.5), pow(abs(m), -2.0));",
    "c = vec4(pow(max(pow(q, vec3(k)), 0.0), vec3(0.45)), pow(length(p), 2.6));",
    "c = vec4(cos(acos(clamp(x, -1.0, 1.0))), log(length(p)), max(exp(log(y)), 0.0), log(exp(k)));",
    "c = vec4(length(p) < 1.5, distance(q, u) > k, step(m, length(q)), length(u) <= 0.0);",
    "c = vec4(smoothstep(k, m, x), pow(abs(k), y), x / m, exp(-x * k));",
    "c = vec4(max(dot(u, u) + 1.0, 0.5), max(sqrt(x), 0.0), min(abs(y), 1.0), clamp(k * k, 0.0, 2.0));",
    "c.x = clamp(x, 0.0, 1.0) > 2.0 ? y : k;",
    "c.xyz = p / max(x, 1e-20) / max(y, 1e-20);",
    "c.xyz = p / clamp(x, 0.5, 2.0) / clamp(y, 0.5, 2.0);",
    "c.xyz = p / pow(abs(x), 64.0) / pow(abs(y), 64.0);",
    "c.x = (k - x) / k * ((m - x) / m);",
    "c.xyz = (k - p) * x * ((m - x) * y);",
    "float a = clamp(x, 0.0, 1.0), b = clamp(y, 0.0, 1.0); c.xyz = (a / (u + 1e-30)) * (b / (q + 1e-30));",
    "c.xyz = p * clamp(x, 0.0, 1.0) * k * clamp(y, 0.0, 1.0);",
    "c.xyz = p * 1e-20 * u * clamp(x, 0.0, 1.0);",
    "c.xyz = u * exp2(x) * p * exp2(y);",
    "c.xyz = ((u + q) + p * x) * 0.3;",
    "c.xyz = (u * k + q) + p * k;",
    "c.x = 1.0 / ((1.0 - clamp(x, 0.0, 1.0)) * 0.3 * k + 1e-9);",
    "c.xyz = q + u * max(dot(normalize(p), u), 0.0) + u * pow(abs(x), k);",
    "c.xyz = (abs(p) * 0.5 + 1.0) * (0.25 + abs(k));",
    "float t = fract(x), s = t * t; c.x = (s + (6.0 - s - t) + t) * y;",
    "c.xyz = mix(u, p, clamp(x, 0.0, 1.0)) * 0.3 + q;",
    "c.x = (dot(p, u) + k) * 0.3 + x * y;",
    "c.xyz = mat3(fract(p), fract(q), fract(u)) * mat3(fract(q), fract(u), fract(p)) * fract(p + q);",
    "c.xyz = normalize(p * 1e-20) + normalize(q * 4.0);",
    "c = vec4(length(p) < k, length(q) <= m, distance(p, q) > abs(k), step(length(u), x));",
    "c.xyz = max(normalize(p - u), 0.0) * k + 1.0 / length(p - u);",
    "c.x = min(pow(pow(abs(x), k), m), 2.0);",
    "vec3 s = u; for (int i = 0; i < 4; i++) s += k * (i == 0 ? q : p * float(i)); c.xyz = s;",
    "float four = 4.0; c.x = x * sqrt(four) + 0.0;",
    "c.x = dot(normalize(p), normalize(q)) * k + m;",
};

static const char declarations[] =
    "in vec3 p, q; in float x, y; uniform vec3 u; uniform float k, m; uniform mat3 N, M; out vec4 c;";

static ir_module *read_body(const char *body, const char *precision)
{
    const char *text =
        arena_printf(arena, "#version 310 es\nprecision %s float;\n%s void main() { c = vec4(0); %s }",
                     precision, declarations, body);
    ir_module *module = read_source(STAGE_FRAGMENT, text);
    refresh_module(module);
    return module;
}

static void check_body(const char *body, const char *precision, bool *fired)
{
    const struct pass_options settings[] = {{.target = target_find("rdna2")},
                                            {.target = target_find("ampere")},
                                            {.target = target_find("generic"), .host = true}};
    ir_module *original = read_body(body, precision);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        struct program program = {.arena = arena, .options = &settings[i], .current_pass = &algebra_pass};
        ir_module *module = ir_clone(original);
        program.stages[STAGE_FRAGMENT] = (struct program_stage){module, .original = original};
        if (!algebra_pass.run_stage(&program, module))
            continue;
        refresh_module(module);
        CHECK(!ir_validate(module));
        const char *difference = self_check_run_directed(&program, TRIAL_COUNT);
        if (!CHECK(!difference))
            printf("# %s, at %s: %s\n", body, precision, difference);
        array_each (finding, &program.findings)
            fired[finding->rule - algebra_pass.rules] = true;
    }
}

static void test_every_rule_fires_and_preserves_results(void)
{
    bool *fired = arena_new(arena, bool, algebra_pass.rule_count);
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        check_body(bodies[i], "highp", fired);
        check_body(bodies[i], "mediump", fired);
    }
    for (size_t i = 0; i < algebra_pass.rule_count; i++)
        if (!CHECK(fired[i]))
            printf("# %s never fired\n", algebra_pass.rules[i].name);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_every_rule_fires_and_preserves_results);
    arena_destroy(arena);
    return check_finish();
}
