/* Tests the bounds that the range analysis must and must not prove. tests/precision/error_bounds_test.c
 * checks them against the interpreter. */
#include "passes/analysis/range/range.h"
#include "tests/facts/shader.h"

static const char declarations[] =
    "#version 300 es\nprecision highp float; precision highp int;\n"
    "uniform float u, gain; uniform vec3 n, m; uniform vec4 tangent; uniform int count;\n"
    "uniform mediump float half_value; uniform sampler2D image, bytes;\n"
    "in vec3 v, w; in float x; out vec4 colour;\n"
    "const float table[3] = float[](0.25, 0.5, 0.125);\n";
static const char facts[] =
    "uniform gain range 0 2\nuniform n,m,tangent.xyz unit\nuniform count range 1 100\n"
    "texture bytes format rgba8\n";

static struct test_program *read_test_program(const char *statements, const char *expression)
{
    return read_program(
        arena_printf(arena, "%svoid main() { %s colour = vec4(%s); }", declarations, statements, expression),
        facts);
}

static struct range get_expression_range(const char *statements, const char *expression)
{
    struct test_program *test = read_test_program(statements, expression);
    return get_range(analyze_ranges(&test->program, test->module), get_stored_value(test->module), nullptr);
}

static void test_expression_ranges(void)
{
    static const struct {
        const char *expression;
        double low, high;
        bool maybe_nan;
    } cases[] = {
        {"x * x", 0, INFINITY, true},
        {"gl_FragCoord.z * gl_FragCoord.z", 0, INFINITY, false},
        {"x * w.x", -INFINITY, INFINITY, true},
        {"u * x", -INFINITY, INFINITY, true},
        {"dot(v, v)", 0, INFINITY, true},
        {"dot(n, m)", -1, 1, false},
        {"dot(n, normalize(v))", -1, 1, true},
        {"max(dot(n, normalize(v)), 0.0)", 0, 1, false},
        {"clamp(u, 0.0, 1.0) * gain - 1.0", -1, 1, false},
        {"fract(x)", 0, 1, true},
        {"sin(u)", -1, 1, true},
        {"mix(1.0, gain, smoothstep(0.0, 1.0, x))", 0, 2, false},
        {"1.0 / (1.0 + gain)", 1.0 / 3, 1, false},
        {"1.0 / gain", -INFINITY, INFINITY, false},
        {"texture(bytes, v.xy) * 2.0", 0, 2, false},
        {"texture(image, v.xy)", -INFINITY, INFINITY, true},
        {"half_value", -INFINITY, INFINITY, false},
        {"table[count]", 0.125, 0.5, false},
        {"float(count * 3 % 8)", 0, 7, false},
        {"float(count * 100000000)", INT32_MIN, INT32_MAX, false},
        {"gain > 3.0", 0, 0, false},
        /* Rounding may take the dot product past -1 and 1. */
        {"sqrt(1.0 - dot(n, m))", 0, M_SQRT2, true},
        {"floor(dot(n, m))", -2, 1, false},
        {"dot(n, m) > 1.0", 0, 1, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct range range = get_expression_range("", cases[i].expression);
        bool has_expected_bounds =
            CHECK_NEAR(range.low, cases[i].low, 1e-6) & CHECK_NEAR(range.high, cases[i].high, 1e-6);
        CHECK_THAT(has_expected_bounds && range.maybe_nan == cases[i].maybe_nan, "%s", cases[i].expression);
    }
    CHECK(range_is_always_within(get_expression_range("", "texture(bytes, v.xy) * fract(gl_FragCoord.z)"), 0,
                                 1));
    CHECK(!range_is_always_within(get_expression_range("", "dot(n, m)"), -1, 1));
}

/* Returns the range of the argument of the sqrt in `statements`, in the block of that sqrt. */
static struct range get_range_at_sqrt(const char *statements)
{
    struct test_program *test = read_test_program(arena_printf(arena, "float y = 0.0; %s", statements), "y");
    ir_each (value, test->module)
        if (value->op == IR_SQRT)
            return get_range(analyze_ranges(&test->program, test->module), value->operands[0], value->block);
    abort();
}

static void test_branches_narrow_ranges(void)
{
    static const struct {
        const char *statements;
        double low, high;
        bool has_tight_outer_bounds;
    } cases[] = {
        {"if (u > 1.0) y = sqrt(u);", 1, INFINITY, true},
        {"if (u > 1.0) y = 2.0; else y = sqrt(u);", -INFINITY, 1, true},
        {"if (0.5 <= u && u < 4.0) y = sqrt(u);", 0.5, 4, true},
        {"if (!(u < 0.5 || u > gain)) y = sqrt(u);", 0.5, 2, false},
        {"if (u > 1.0) { if (u < 3.0) y = sqrt(u); }", 1, 3, true},
        {"if (n.y > 0.0) y = sqrt(n.y);", 0, 1, false},
        {"if (u * gain > 1.0) y = sqrt(u * gain);", 1, INFINITY, false},
        /* These conditions do not narrow the argument. */
        {"if (n.x > 0.0) y = sqrt(n.y);", -1, 1, false},
        {"if (u > 1.0 || gain > 1.0) y = sqrt(u);", -INFINITY, INFINITY, true},
        {"if (u > fract(x)) y = sqrt(u);", -INFINITY, INFINITY, true},
        {"if (u > 1.0) y = x; y += sqrt(u);", -INFINITY, INFINITY, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct range range = get_range_at_sqrt(cases[i].statements);
        CHECK_THAT(range.low == cases[i].low && range.high == cases[i].high &&
                       (range.outer_low == range.low && range.outer_high == range.high) ==
                           cases[i].has_tight_outer_bounds,
                   "%s gives [%g, %g] within [%g, %g]", cases[i].statements, range.low, range.high,
                   range.outer_low, range.outer_high);
    }
}

static void test_vector_lengths(void)
{
    static const struct {
        const char *statements;
        double low, high;
    } cases[] = {
        {"vec3 r = normalize(v);", 1, 1},
        {"vec3 r = v * inversesqrt(dot(v, v));", 1, 1},
        {"vec3 r = v / length(v);", 1, 1},
        {"vec3 r = -tangent.zyx;", 1, 1},
        {"vec3 r = reflect(normalize(v), n);", 1, 1},
        {"vec3 r = x > 0.0 ? n : -m;", 1, 1},
        {"vec3 r = n; for (int i = 0; i < count; i++) r = normalize(r + v);", 1, 1},
        {"vec3 r = cross(n, m);", 0, 1},
        {"vec3 r = n * gain;", 0, 2},
        {"vec3 r = n.xxy;", 0, 1.7320508},
        {"vec3 r = mix(n, m, lessThan(v, w));", 0, 1.7320508},
        {"vec3 r = v * inversesqrt(dot(w, w));", 0, INFINITY},
        {"vec3 r = reflect(n, v);", 0, INFINITY},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct test_program *test = read_test_program(cases[i].statements, "r, 0");
        struct range length =
            get_length_range(analyze_ranges(&test->program, test->module), get_stored_value(test->module));
        CHECK_THAT(CHECK_NEAR(length.low, cases[i].low, 1e-6) & CHECK_NEAR(length.high, cases[i].high, 1e-6),
                   "%s", cases[i].statements);
    }
}

static void test_loop_ranges(void)
{
    static const struct {
        const char *loop;
        double low, high;
    } cases[] = {
        {"for (int i = 0; i < 9; i++) s += gain;", 0, 18},
        {"for (int i = 0; i < 3; i++) s += table[i] * gain;", 0, 1.75},
        {"for (int i = 0; i < count; i++) s += gain;", 0, 200},
        {"for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) s -= gain;", -32, 0},
        {"for (int i = 0; i < int(u); i++) s = max(s, fract(x + float(i)));", 0, 1},
        {"while (s < u) s += gain;", 0, INFINITY},
        {"while (abs(s) < u) s = 1.0 - 2.0 * s;", -INFINITY, INFINITY},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct range range =
            get_expression_range(arena_printf(arena, "float s = 0.0; %s", cases[i].loop), "s");
        CHECK_THAT(CHECK_NEAR(range.low, cases[i].low, 1e-2) & CHECK_NEAR(range.high, cases[i].high, 1e-2),
                   "%s", cases[i].loop);
    }
}

static void test_half_counter_may_run_longer(void)
{
    /* Ten steps reach 1.0000001 at fp32, but 0.9995 where fp16 truncates. */
    CHECK_NEAR(
        get_expression_range("float s = 0.0; for (float t = 0.0; t < 1.0; t += 0.1) s += 1.0;", "s").high, 10,
        0);
    CHECK(get_expression_range("float s = 0.0; for (mediump float t = 0.0; t < 1.0; t += 0.1) s += 1.0;", "s")
              .high >= 11);
}

static void test_ranges_of_new_values(void)
{
    struct test_program *test = read_test_program("", "gain");
    struct ranges *ranges = analyze_ranges(&test->program, test->module);
    ir_builder builder = ir_builder_at_end(test->module, test->module->body);
    ir_value *gain = get_stored_value(test->module), *sum = gain;
    CHECK_NEAR(get_range(ranges, sum, nullptr).high, 2, 0);
    /* This depth would overflow the stack in a recursive analysis. */
    for (int i = 1; i < 100000; i++)
        sum = ir_op2(&builder, IR_ADD, sum, gain);
    CHECK_NEAR(get_range(ranges, sum, nullptr).high, 200000, 0);
}

static void test_qualifier_limits_permitted_range(void)
{
    struct test_program *test = read_test_program("", "half_value");
    CHECK(get_max_abs(get_range(analyze_permitted_ranges(&test->program, test->module),
                                get_stored_value(test->module), nullptr)) <= HALF_MAX);
}

static void test_ranges_of_linked_inputs(void)
{
    struct test_program *test = read_program(
        "#version 330\nflat in float a; in float b; out vec4 c; void main() { c = vec4(a, b, 0, 0); }", "");
    test->program.stages[STAGE_VERTEX].module = read_shader(
        STAGE_VERTEX,
        "#version 330\nin float x; flat out float a; out float b; void main() { a = fract(x); b = sin(x); }",
        test->module->types);
    ir_value *colour = get_stored_value(test->module);
    CHECK(isinf(get_component_range(analyze_ranges(&test->program, test->module), colour, 0, nullptr).high));
    test->options.link = true;
    CHECK_NEAR(get_component_range(analyze_ranges(&test->program, test->module), colour, 0, nullptr).high, 1,
               0);
    /* Multisampling extrapolates `b`. */
    CHECK(isinf(get_component_range(analyze_ranges(&test->program, test->module), colour, 1, nullptr).high));
    CHECK_NEAR(
        get_component_range(analyze_permitted_ranges(&test->program, test->module), colour, 1, nullptr).low,
        -1, 0);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_expression_ranges);
    RUN_TEST(test_branches_narrow_ranges);
    RUN_TEST(test_vector_lengths);
    RUN_TEST(test_loop_ranges);
    RUN_TEST(test_half_counter_may_run_longer);
    RUN_TEST(test_ranges_of_new_values);
    RUN_TEST(test_qualifier_limits_permitted_range);
    RUN_TEST(test_ranges_of_linked_inputs);
    arena_destroy(arena);
    return check_finish();
}
