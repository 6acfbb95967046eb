/* Constant expressions of GL shaders are folded in 32 bits, or not at all. */
#include "tests/ir/values.h"

static struct arena *arena;
static const char *const versions[] = {"300 es", "330"};

static void test_rounds_each_step(void)
{
    static const struct {
        const char *globals, *body;
        double expected;
    } cases[] = {
        {"", "result = mod(3.0, 0.6);", 0},
        {"", "result = 16777216.0 + 0.75 - 16777216.0;", 0},
        {"", "result = (sqrt(2.0) - 1.41421354) * 1e9;", 0},
        {"", "result = float(16777217) - 16777216.0;", 0},
        {"", "result = float(int(0.7 * 10.0));", 7},
        {"", "result = float(0.1 * 10.0 > 1.0);", 0},
        {"", "result = dot(vec3(16777216.0, 1, -16777216.0), vec3(1));", 0},
        {"", "result = (mat3(16777216.0, 0, 0, 1, 0, 0, -16777216.0, 0, 0) * vec3(1)).x;", 0},
        {"const float A = 16777216.0 + 1.0, B = A + 1.0; const float C = B - 16777216.0;", "result = C;", 0},
        {"float wrapped = mod(3.0, 0.6);", "result = wrapped;", 0},
        {"const float T[2] = float[](mod(3.0, 0.6), 1.0);", "result = T[0];", 0},
        {"struct S { float x; }; const S s = S(16777216.0 + 1.0);", "result = s.x - 16777216.0;", 0},
        {"", "const float a = mod(3.0, 0.6); const vec2 b = vec2(a, 2); result = b.x + b.y;", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(versions); i++) {
        ir_module *module = read_fragment(arena, versions[i % 2], cases[i / 2].globals, cases[i / 2].body);
        double actual = evaluate_result(module, 1);
        CHECK_THAT(actual == cases[i / 2].expected, "%s gives %g", cases[i / 2].body, actual);
        /* The address, the constant, the store and the end. */
        CHECK_THAT(module && module->values.count == 4, "%s is not folded", cases[i / 2].body);
    }
}

static void test_leaves_undefined_results_to_the_driver(void)
{
    static const struct {
        const char *expression;
        enum ir_op op;
    } cases[] = {
        {"pow(-2.0, 2.0)", IR_POW},
        {"1.0 / 0.0", IR_DIV},
        {"7 / 0", IR_DIV},
        {"-7 % 3", IR_MOD},
        {"1 << 33", IR_SHL},
        {"int(1e20)", IR_CONVERT},
        {"uint(-1.5)", IR_CONVERT},
        {"round(2.5)", IR_ROUND},
        {"sin(43758.5)", IR_SIN},
        {"sqrt(-1.0)", IR_SQRT},
        {"atan(0.0, 0.0)", IR_ATAN2},
        {"clamp(1.0, 3.0, 2.0)", IR_CLAMP},
        {"normalize(vec2(0)).x", IR_NORMALIZE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ir_module *module = read_fragment(arena, "300 es", "",
                                          arena_printf(arena, "result = float(%s);", cases[i].expression));
        CHECK_THAT(module && count_operations(module, cases[i].op), "%s is folded", cases[i].expression);
    }
}

static void test_keeps_required_constants_constant(void)
{
    static const char *const globals =
        "const float R = sqrt(4.0); const int N = int(R) * 2, H = N / N; uniform sampler2D maps[N];";
    static const char *const bodies[] = {
        "float a[N]; a[n] = R; result = a[0];",
        "switch (n) { case N % 3: result = 1.0; }",
        "result = texture(maps[N / (H + 1)], v.xy).x;",
        "const int k = 3 % 2; result = textureOffset(maps[0], v.xy, ivec2(k, int(1.5))).x;",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        CHECK_THAT(read_fragment(arena, "300 es", globals, bodies[i]), "%s is rejected", bodies[i]);
    CHECK(!read_fragment(arena, "300 es", "const float K = sqrt(2.0);", "K = 1.0;"));
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_rounds_each_step);
    RUN_TEST(test_leaves_undefined_results_to_the_driver);
    RUN_TEST(test_keeps_required_constants_constant);
    arena_destroy(arena);
    return check_finish();
}
