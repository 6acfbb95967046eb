/* Tests the uniformity, sensitivity and cost analyses, trip counts and the validator. */
#include "passes/analysis/cost.h"
#include "passes/analysis/refresh.h"
#include "passes/analysis/uniformity.h"
#include "tests/verify/shaders.h"

#include <math.h>

static ir_module *read_body(const char *body)
{
    static const char declarations[] = "in vec3 p, q; flat in float f; uniform float k, w[8]; uniform int n; "
                                       "uniform sampler2D s; out vec4 c;";
    ir_module *module = read_shader(
        STAGE_FRAGMENT, arena_printf(arena, "%s void main() { c = vec4(0); %s }", declarations, body));
    refresh_module(module);
    CHECK(!ir_validate(module));
    return module;
}

/* Returns the last value of the variable `t`. */
static ir_value *find_tested_value(const ir_module *module)
{
    ir_each_reverse (value, module)
        if (value->name && !strcmp(value->name, "t"))
            return value;
    abort();
}

static void test_uniformity(void)
{
    static const struct {
        const char *body;
        enum uniformity expected;
    } cases[] = {
        {"float t = sin(k); c.x = t;", UNIFORMITY_DRAW},
        {"float t = p.x * k + q.y; c.x = t;", UNIFORMITY_AFFINE},
        {"float t = p.x * q.x; c.x = t;", UNIFORMITY_INVOCATION},
        {"float t = k / p.x; c.x = t;", UNIFORMITY_INVOCATION},
        {"float t = f * k; c.x = t;", UNIFORMITY_INVOCATION},
        {"for (int i = 0; i < 8; i++) { float t = sin(float(i)); c.x += t * p.x; }", UNIFORMITY_COUNTER},
        {"for (int i = 0; i < 8; i++) { if (p.x > w[i]) continue; float t = w[i] * k; c.x += t; }",
         UNIFORMITY_DRAW_COUNTER},
        {"float t = 0.0; for (int i = 0; i < n; i++) t += w[i]; c.x = t;", UNIFORMITY_DRAW},
        {"float t = 0.0; for (int i = 0; i < 8; i++) { if (p.x > w[i]) break; t += w[i]; } c.x = t;",
         UNIFORMITY_INVOCATION},
        {"float t = 0.0; for (int i = 0; i < 8; i++) { if (p.x > w[i]) continue; t += 1.0; } c.x = t;",
         UNIFORMITY_INVOCATION},
        {"float t = k; if (p.x > 0.5) t = sin(k); c.x = t;", UNIFORMITY_INVOCATION},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!CHECK(get_uniformity(find_tested_value(read_body(cases[i].body))) == cases[i].expected))
            printf("# %s\n", cases[i].body);
}

static void test_sensitivity(void)
{
    static const struct {
        const char *use;
        unsigned exact;
    } cases[] = {
        {"c.x = sin(t);", IR_FEEDS_PHASE},
        {"c.x = sin(clamp(t, 0.0, 9.0) * 3.0);", 0},
        {"c.x = sin(k * q.x + clamp(t, 0.0, 1.0));", 0},
        {"c.x = sin(k * q.x * clamp(t, 0.0, 1.0));", IR_FEEDS_PHASE},
        {"c.x = fract(t);", IR_FEEDS_SENSITIVE},
        {"c = texture(s, texture(s, vec2(t)).xy);", 0},
        {"c = texture(s, texture(s, texture(s, texture(s, vec2(t)).xy).xy).xy);", IR_FEEDS_SENSITIVE},
        {"c.x = sin(t * 43758.5);", IR_FEEDS_SENSITIVE | IR_FEEDS_PHASE},
        {"c.x = float(t == k);", IR_FEEDS_SENSITIVE},
        {"c.x = floor(t < k ? q.x : q.y);", 0},
        {"vec2 v = vec2(t, q.x) * k; c.xy = vec2(v.x, floor(v.y));", 0},
        {"gl_FragDepth = t < k ? q.x : q.y;", IR_FEEDS_INVARIANT},
        {"float a[2]; a[n] = t; a[1 - n] = k; gl_FragDepth = a[0];", IR_FEEDS_INVARIANT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!CHECK(find_tested_value(read_body(arena_printf(arena, "float t = p.x * p.y; %s", cases[i].use)))
                       ->exact == cases[i].exact))
            printf("# %s\n", cases[i].use);
}

static void test_arithmetic_cost(void)
{
    /* A special function costs 2 on `pascal`. */
    static const struct {
        const char *body;
        double arithmetic;
    } cases[] = {
        {"c.xyz = p * q + k;", 3},
        {"c.xyz = clamp(-abs(p) * q, 0.0, 1.0);", 3},
        {"c.x = (p * q).y;", 1},
        {"c.xyz = p / k + q / k;", 8},
        {"c = vec4(normalize(p), length(p));", 10},
        {"c.x = p.x * 3.0 * 5.0;", 1},
        {"for (int i = 0; i < 8; i++) c.x += p.x * sin(float(i));", 8},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double arithmetic = get_module_cost(target_find("pascal"), read_body(cases[i].body)).arithmetic;
        if (!CHECK(fabs(arithmetic - cases[i].arithmetic) < 0.01))
            printf("# %s costs %g\n", cases[i].body, arithmetic);
    }
}

static void test_trip_counts(void)
{
    static const struct {
        const char *header;
        int64_t trip_count;
    } cases[] = {
        {"int i = 0; i < 8; i++", 8},      {"int i = -2; i <= 2; i++", 5},
        {"int i = 9; 0 < i; i -= 2", 5},   {"float i = 0.0; i < 1.0; i += 0.25", 4},
        {"int i = 0; i != 7; i += 2", -1}, {"int i = 0; i < n - 1; i++", -1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct ir_loop_info info = {.trip_count = -2};
        ir_module *module =
            read_body(arena_printf(arena, "for (%s) c.x += sin(c.x + p.x);", cases[i].header));
        ir_each (value, module)
            if (value->op == IR_LOOP)
                CHECK(ir_analyze_loop(value, &info));
        CHECK(info.trip_count == cases[i].trip_count);
    }
}

static void test_validator_rejects_out_of_scope_value(void)
{
    ir_module *module = read_body("if (p.x > 0.5) { float t = sin(p.y); c.x = t; }");
    module->body->jump->previous->operands[1] = find_tested_value(module);
    const char *message = ir_validate(module);
    CHECK(message && strstr(message, "out of scope"));
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_uniformity);
    RUN_TEST(test_sensitivity);
    RUN_TEST(test_arithmetic_cost);
    RUN_TEST(test_trip_counts);
    RUN_TEST(test_validator_rejects_out_of_scope_value);
    arena_destroy(arena);
    return check_finish();
}
