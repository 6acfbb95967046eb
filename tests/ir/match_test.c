#include "passes/ir/match.h"
#include "tests/verify/shaders.h"

static ir_value *build_expression(const char *expression)
{
    ir_module *module = read_shader(
        STAGE_FRAGMENT, arena_printf(arena, "in vec2 a, b; out vec2 o; void main() { o = %s; }", expression));
    return ir_get_operand(module->body->jump->previous, 1);
}

static void test_only_commutative_operands_swap(void)
{
    ir_value *operand;
    CHECK(ir_match(build_expression("max(vec2(0), a)"), m_op(IR_MAX, m_any(&operand), m_constant(0))));
    CHECK(operand->op == IR_READ);
    CHECK(ir_match(build_expression("a - 2.0"), m_op(IR_SUB, m_any(&operand), m_constant(2))));
    CHECK(!ir_match(build_expression("2.0 - a"), m_op(IR_SUB, m_any(&operand), m_constant(2))));
}

static void test_nested_patterns_capture(void)
{
    ir_value *logarithm;
    double factor;
    const struct ir_pattern *pattern = m_op(IR_MUL, m_capture_op(&logarithm, IR_LOG2), m_splat(&factor));
    CHECK(ir_match(build_expression("3.0 * log2(a)"), pattern) && logarithm->op == IR_LOG2 && factor == 3);
    CHECK(!ir_match(build_expression("3.0 * log(a)"), pattern));
    CHECK(!ir_match(build_expression("vec2(3, 4) * log2(a)"), pattern));
    CHECK(!ir_match(build_expression("b * log2(a)"), pattern));
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_only_commutative_operands_swap);
    RUN_TEST(test_nested_patterns_capture);
    arena_destroy(arena);
    return check_finish();
}
