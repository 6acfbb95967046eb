/* Tests each operation against precomputed values. Uniforms keep the compiler from folding the operands. */
#include "passes/ir/evaluate.h"
#include "tests/verify/shaders.h"

struct expression_case {
    const char *expression;
    double expected[4];
};

/* a = (1, 2, 3, 4), b = (-1.5, 2.5, 0.25, -7), i = (7, -7, 2, 2147483647),
 * m = mat3(2, 0, 1, 1, 3, 0, 0, 1, 4) */
static const struct expression_case cases[] = {
    {"mod(b, 2.0)", {0.5, 0.5, 0.25, 1}},
    {"fract(b)", {0.5, 0.5, 0.25, 0}},
    {"sign(b) + step(0.25, b)", {-1, 2, 2, -1}},
    {"roundEven(b)", {-2, 2, 0, -7}},
    {"trunc(b) + 10.0 * ceil(b)", {-11, 32, 10, -77}},
    {"clamp(b, -1.0, 2.0)", {-1, 2, 0.25, -1}},
    {"mix(a, b, b.z)", {0.375, 2.125, 2.3125, 1.25}},
    {"smoothstep(0.0, 1.0, b)", {0, 1, 0.15625, 0}},
    {"vec4(inversesqrt(a.w), pow(a.y, a.z), exp2(b.w), log2(b.z))", {0.5, 8, 0.0078125, -2}},
    {"vec4(degrees(atan(a.x, -a.x)), sin(radians(30.0 * a.x)), tanh(a.x), acos(b.z))",
     {135, 0.5, 0.761594156, 1.318116072}},
    {"vec4(dot(a, b), length(a.zw), distance(a.xy, a.wz + vec2(0, 3)), length(b.x))", {-23.75, 5, 5, 1.5}},
    {"vec4(cross(a.xyz, b.xyz), 0)", {-7, -4.75, 5.5, 0}},
    {"vec4(normalize(a.zw), reflect(a.xy, vec2(0, 1)))", {0.6, 0.8, 1, -2}},
    {"vec4(refract(a.zw * vec2(0.2, -0.2), vec2(0, 1), 0.5), refract(a.zw * vec2(0.2, -0.2), vec2(0, 1), "
     "2.0))",
     {0.3, -0.953939201, 0, 0}},
    {"vec4(faceforward(a.xy, a.xy, b.xy), faceforward(a.xy, a.xy, b.xz))", {-1, -2, 1, 2}},
    {"vec4(m * a.xyz, determinant(m))", {4, 9, 13, 25}},
    {"vec4(a.xyz * m, transpose(m)[0].y)", {5, 7, 14, 1}},
    {"vec4((m * m)[1], outerProduct(a.xyz, b.xy)[1].z)", {5, 9, 1, 7.5}},
    {"vec4(inverse(m)[0] * 25.0, inverse(mat2(a))[1].x)", {12, 1, -3, 1.5}},
    {"inverse(mat4(a, b, a.wxzy, b.yyxz)) * b", {0, 1, 0, 0}},
    {"vec4(mat3x2(a, b.xy) * a.xyz, a.xy * mat2(a))", {2.5, 17.5, 5, 11}},
    {"vec4(i / 2)", {3, -3, 1, 1073741823}},
    {"vec4(i.w + 1, i.w * 2, i.y >> 1, uint(i.y) >> 28)", {-2147483648.0, -2, -4, 15}},
    {"vec4(ivec4(b))", {-1, 2, 0, -7}},
    {"vec4(i.x % 4, abs(i.y), min(uint(i.y), 3u), ~i.x ^ i.z)", {3, 7, 3, -6}},
    {"vec4(any(lessThan(b, -a)), all(lessThan(b, a)), uint(i.y) > 7u, isinf(a.x / (a.x - 1.0)))",
     {1, 0, 1, 1}},
    {"vec4(floatBitsToInt(a.x) == 0x3f800000, intBitsToFloat(i.z << 29), (a.x + 16777216.0) - 16777216.0, 0)",
     {1, 2, 0, 0}},
};

static void test_operation_results(void)
{
    struct shader_inputs inputs = {.overrides.arena = arena};
    override_floats(&inputs, FACT_UNIFORM, "a", (double[]){1, 2, 3, 4}, 4);
    override_floats(&inputs, FACT_UNIFORM, "b", (double[]){-1.5, 2.5, 0.25, -7}, 4);
    override_floats(&inputs, FACT_UNIFORM, "m", (double[]){2, 0, 1, 1, 3, 0, 0, 1, 4}, 9);
    inputs_override(&inputs, FACT_UNIFORM, "i",
                    (ir_scalar[]){{.i = 7}, {.i = -7}, {.i = 2}, {.i = INT32_MAX}}, 4);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ir_module *module = read_shader(
            STAGE_FRAGMENT, arena_printf(arena,
                                         "uniform vec4 a, b; uniform ivec4 i; uniform mat3 m; out vec4 o;"
                                         "void main() { o = %s; }",
                                         cases[i].expression));
        struct run_result outcome =
            interpreter_run(interpreter_create(module), &(struct invocation){.inputs = &inputs});
        const struct observation *output = find_observation(&outcome, "o");
        REQUIRE(output);
        for (unsigned component = 0; component < 4; component++)
            CHECK_THAT(fabs(output->components[component].f - cases[i].expected[component]) <=
                           2e-6 * fmax(1, fabs(cases[i].expected[component])),
                       "component %u of %s is %.9g", component, cases[i].expression,
                       output->components[component].f);
    }
}

static bool is_defined(enum ir_op op, enum ir_kind from, enum ir_kind to, double x, double y)
{
    struct primitive primitive = {op, {(uint8_t)from, 32}, {(uint8_t)to, 32}};
    bool defined = true;
    evaluate_primitive(primitive, scalar_from_number(x, primitive.from),
                       scalar_from_number(y, primitive.from), (ir_scalar){}, &defined);
    return defined;
}

static void test_undefined_results_are_reported_without_trapping(void)
{
    CHECK(!is_defined(IR_DIV, IR_INT, IR_INT, 1, 0));
    CHECK(!is_defined(IR_DIV, IR_INT, IR_INT, INT32_MIN, -1));
    CHECK(is_defined(IR_DIV, IR_INT, IR_INT, 5, -1));
    CHECK(!is_defined(IR_MOD, IR_INT, IR_INT, INT32_MIN, -1));
    CHECK(!is_defined(IR_MOD, IR_UINT, IR_UINT, 1, 0));
    CHECK(!is_defined(IR_SHL, IR_INT, IR_INT, 1, 32));
    CHECK(is_defined(IR_SHL, IR_INT, IR_INT, 1, 31));
    CHECK(!is_defined(IR_CONVERT, IR_FLOAT, IR_INT, 0x1p31, 0));
    CHECK(is_defined(IR_CONVERT, IR_FLOAT, IR_INT, -0x1p31, 0));
    CHECK(!is_defined(IR_CONVERT, IR_FLOAT, IR_UINT, -1, 0));
    CHECK(!is_defined(IR_CONVERT, IR_FLOAT, IR_INT, NAN, 0));
    CHECK(!is_defined(IR_POW, IR_FLOAT, IR_FLOAT, -2, 2));
    CHECK(!is_defined(IR_POW, IR_FLOAT, IR_FLOAT, 0, 0));
    CHECK(!is_defined(IR_SQRT, IR_FLOAT, IR_FLOAT, -1, 0));
    CHECK(!is_defined(IR_ROUND, IR_FLOAT, IR_FLOAT, 2.5, 0));
}

static void test_half_conversions(void)
{
    struct scalar_type half = {IR_FLOAT, 16};
    unsigned mismatch_count = 0;
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++) {
        ir_scalar number = scalar_from_bits(bits, half);
        mismatch_count += !isnan(number.f) &&
                          (scalar_to_bits(number, half) != bits || round_to_width(number.f, 16) != number.f);
    }
    CHECK_INT(mismatch_count, 0);
    CHECK(round_to_width(2049, 16) == 2048 && round_to_width(2051, 16) == 2052);
    CHECK(round_to_width(65519, 16) == 65504 && isinf(round_to_width(65520, 16)));
    CHECK(round_to_width(0x1.8p-25, 16) == 0x1p-24);
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_operation_results);
    RUN_TEST(test_undefined_results_are_reported_without_trapping);
    RUN_TEST(test_half_conversions);
    arena_destroy(arena);
    return check_finish();
}
