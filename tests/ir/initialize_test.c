/* Tests that variables start at zero. Mesa clears a local once per call and WebGL at each declaration, so
 * these tests check values instead of rendering. */
#include "tests/ir/values.h"

static struct arena *arena;

static void test_uninitialized_variables_read_zero(void)
{
    static const struct {
        const char *globals, *body;
        double expected;
    } cases[] = {
        {"float sum;", "sum += 2.0; result = sum;", 2},
        {"", "vec4 partial; partial.xy = vec2(1); result = dot(partial, vec4(1));", 2},
        {"struct S { float a; vec2 b[2]; };", "S s; s.a = 3.0; result = s.a + s.b[n & 1].y;", 3},
        {"float table[40];", "table[n & 7] = 5.0; for (int i = 0; i < 40; i++) result += table[i];", 5},
        {"", "for (int i = 0; i < 3; i++) { float x; x += 1.0; result += x; }", 3},
        {"", "float x; for (int i = 0; i < 3; i++) { x += 1.0; result += x; }", 6},
        {"", "float x; for (int i = 0; i < 3; i++) { x += 1.0; float x, y; x += 1.0; y += x; result += y; }",
         3},
        {"", "for (int i; i < 2; i++) { float x; for (int j; j < 3; j++) { x += 1.0; result += x; } }", 12},
        {"", "int i; do { float x, y = x += 1.0; result += y; } while (++i < 4);", 4},
        {"", "for (int i = 0; i < 3; i++) { float a[6]; a[i] = 1.0; result += a[0] + a[1] + a[2]; }", 3},
        {"", "float a[6]; for (int i = 0; i < 3; i++) { a[i] = 1.0; result += a[0] + a[1] + a[2]; }", 6},
        {"struct S { float a[2]; };", "for (int i = 0; i < 2; i++) { S s; s.a[i] = 1.0; result += s.a[0]; }",
         1},
        {"float bump() { float x; x += 1.0; return x; }", "for (int i = 0; i < 3; i++) result += bump();", 3},
        {"float at(int i) { float a[3]; a[i] = 1.0; return a[0]; }",
         "for (int i = 0; i < 3; i++) result += at(i);", 1},
        {"void set(int i, out float x) { if (i == 0) x = 1.0; }",
         "for (int i = 0; i < 3; i++) { float y = 9.0; set(i, y); result += y; }", 1},
        {"void add(inout float x) { x += 1.0; }", "float y; for (int i = 0; i < 3; i++) add(y); result = y;",
         3},
        {"",
         "float a[4]; for (int i = 1; i < 4; i++) a[i] = 1.0; for (int i = 0; i < 4; i++) result += a[i];",
         3},
        {"",
         "float a[4]; for (int i = 0; i < 4; i++) { if (i == 2) continue; a[i] = 1.0; }"
         "for (int i = 0; i < 4; i++) result += a[i];",
         3},
        {"",
         "float a[4]; for (int i = 0; i < 4; i++) { if (i == 2) break; a[i] = 1.0; }"
         "for (int i = 0; i < 4; i++) result += a[i];",
         2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ir_module *module = read_fragment(arena, "300 es", cases[i].globals, cases[i].body);
        double actual = evaluate_result(module, 1);
        CHECK_THAT(actual == cases[i].expected, "%s gives %g", cases[i].body, actual);
    }
}

static bool stores_zero(const char *body)
{
    ir_module *module = read_fragment(arena, "430", "", body);
    bool found = false;
    ir_each (value, module)
        found |= value->op == IR_STORE && ir_is_constant(value->operands[1], 0);
    return found;
}

static void test_arrays_are_cleared_only_if_a_read_may_come_first(void)
{
    CHECK(!stores_zero("float a[8]; for (int i = 0; i < 8; i++) a[i] = v.x; result = a[n];"));
    CHECK(stores_zero("float a[8]; for (int i = 0; i < 7; i++) a[i] = v.x; result = a[n];"));
    CHECK(!stores_zero(
        "float a[8]; a[0] = v.x; for (int i = 1; i < 8; i++) a[i] = a[i - 1] * v.y; result = a[n];"));
    CHECK(stores_zero("float a[8]; a[7] = v.x; for (int i = 0; i < 7; i++) a[i] = a[i + 1]; result = a[n];"));
    CHECK(
        !stores_zero("float a[3][2]; for (int i = 0; i < 3; i++) for (int j = 0; j < 2; j++) a[i][j] = v[i];"
                     "result = a[n][n];"));
    CHECK(!stores_zero("float a[2]; a[0] = v.x; if (n > 0) a[1] = v.y; else a[1] = v.z; result = a[n];"));
    CHECK(stores_zero("float a[2]; a[0] = v.x; if (n > 0) a[1] = v.y; result = a[n];"));
    CHECK(!stores_zero("float a[9]; a[n] = v.x; result = a[n];"));
    CHECK(stores_zero("float a[9]; a[n] = v.x; result = a[n + 1];"));
    CHECK(!stores_zero("float a[9]; for (int i = 0; i < n; i++) a[i] = v.x; result = 1.0;"
                       "for (int i = 0; i < n; i++) result *= a[i];"));
    CHECK(stores_zero("float a[9]; for (int i = 0; i < n; i++) a[i] = v.x; result = 1.0;"
                      "for (int i = 0; i <= n; i++) result *= a[i];"));
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_uninitialized_variables_read_zero);
    RUN_TEST(test_arrays_are_cleared_only_if_a_read_may_come_first);
    arena_destroy(arena);
    return check_finish();
}
