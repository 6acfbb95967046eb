/* The cost of one operation after a driver has split it into scalar instructions. */
#include "passes/analysis/cost.h"
#include "passes/analysis/error/derivative_bounds.h"
#include "passes/analysis/uniformity.h"

#include <math.h>

enum { MAX_FOLDING_DEPTH = 3 };

/* Instructions per float component, counted from Mesa's lowering of each function. */
static const struct {
    uint8_t plain, special;
} instruction_counts[IR_OP_COUNT] = {
    [IR_ADD] = {1, 0},     [IR_SUB] = {1, 0},     [IR_MUL] = {1, 0},         [IR_DIV] = {1, 1},
    [IR_MOD] = {3, 1},     [IR_REM] = {3, 1},     [IR_SIGN] = {3, 0},        [IR_MIN] = {1, 0},
    [IR_MAX] = {1, 0},     [IR_CLAMP] = {2, 0},   [IR_FLOOR] = {1, 0},       [IR_CEIL] = {1, 0},
    [IR_TRUNC] = {1, 0},   [IR_ROUND] = {1, 0},   [IR_ROUND_EVEN] = {1, 0},  [IR_FRACT] = {1, 0},
    [IR_STEP] = {2, 0},    [IR_MIX] = {2, 0},     [IR_SMOOTHSTEP] = {6, 1},  [IR_FMA] = {1, 0},
    [IR_RADIANS] = {1, 0}, [IR_DEGREES] = {1, 0}, [IR_SQRT] = {0, 1},        [IR_RSQRT] = {0, 1},
    [IR_POW] = {1, 2},     [IR_EXP] = {1, 1},     [IR_EXP2] = {0, 1},        [IR_LOG] = {1, 1},
    [IR_LOG2] = {0, 1},    [IR_SIN] = {1, 1},     [IR_COS] = {1, 1},         [IR_TAN] = {2, 3},
    [IR_ASIN] = {16, 2},   [IR_ACOS] = {10, 1},   [IR_ATAN] = {20, 1},       [IR_ATAN2] = {32, 2},
    [IR_SINH] = {3, 2},    [IR_COSH] = {3, 2},    [IR_TANH] = {6, 3},        [IR_ASINH] = {7, 2},
    [IR_ACOSH] = {3, 2},   [IR_ATANH] = {4, 2},   [IR_SELECT] = {1, 0},      [IR_CONVERT] = {1, 0},
    [IR_CROSS] = {2, 0},   [IR_OUTER] = {1, 0},   [IR_LT] = {1, 0},          [IR_LE] = {1, 0},
    [IR_GT] = {1, 0},      [IR_GE] = {1, 0},      [IR_EQ] = {1, 0},          [IR_NE] = {1, 0},
    [IR_IS_NAN] = {1, 0},  [IR_IS_INF] = {1, 0},  [IR_OPAQUE_PURE] = {1, 0},
};

static bool is_constant(const ir_value *value, unsigned operand, unsigned component)
{
    double number;
    return ir_get_constant(value->operands[operand], component, &number);
}

static bool operand_equals(const ir_value *value, unsigned operand, unsigned component, double expected)
{
    double number;
    return ir_get_constant(value->operands[operand], component, &number) && number == expected;
}

bool is_free_factor(ir_value *factor, unsigned component)
{
    double number;
    return ir_get_constant(factor, component, &number) && (number == 0 || fabs(number) == 1);
}

/* Whether a driver folds a constant factor of `operand` into a constant that the operand already contains. */
static bool is_scaling_free(const ir_value *user, unsigned operand, unsigned component, int depth)
{
    ir_value *value = ir_trace_component(user->operands[operand], &component);
    if (depth == MAX_FOLDING_DEPTH || value->user_count > 1 || value->exact || value->type->kind != IR_FLOAT)
        return false;
    switch (value->op) {
    case IR_NEG: return is_scaling_free(value, 0, component, depth);
    case IR_DIV: return is_constant(value, 1, component);
    case IR_ADD:
    case IR_SUB: return is_constant(value, 0, component) || is_constant(value, 1, component);
    case IR_MUL:
        for (unsigned i = 0; i < 2; i++)
            if ((is_constant(value, i, component) && !is_free_factor(value->operands[i], component)) ||
                is_scaling_free(value, i, component, depth + 1))
                return true;
        return false;
    default: return false;
    }
}

static double get_dot_cost(const ir_value *value, unsigned component)
{
    struct product_terms terms = get_product_terms(value, component);
    unsigned products = 0, addends = 0, constants = 0;
    for (unsigned i = 0; i < terms.count; i++) {
        unsigned a = terms.left[i], b = terms.right[i];
        if (operand_equals(value, 0, a, 0) || operand_equals(value, 1, b, 0))
            continue;
        if (is_constant(value, 0, a) && is_constant(value, 1, b))
            constants = 1;
        else if (is_free_factor(value->operands[0], a) || is_free_factor(value->operands[1], b))
            addends++;
        else
            products++;
    }
    return products + MAX(addends + constants, 1) - 1;
}

static double get_pow_cost(const struct target *target, const ir_value *value, unsigned component)
{
    double exponent;
    if (is_constant(value, 0, component))
        return 1 + target->special_cost;
    if (ir_get_constant(value->operands[1], component, &exponent) &&
        (exponent == 1 || exponent == 2 || exponent == 4))
        return log2(exponent);
    return 1 + 2 * target->special_cost;
}

static double get_integer_cost(const struct target *target, const ir_value *value, unsigned component)
{
    /* Bools are lane masks, and most GPUs run uniform integer work on a separate scalar unit. */
    double weight = value->operands[0]->type->kind == IR_BOOL && value->op != IR_SELECT ? 0.1
                    : is_uniform(value)                                                 ? 0.25
                                                                                        : 1;
    switch (value->op) {
    case IR_BITCAST: return 0;
    case IR_MUL: return weight * 2;
    case IR_DIV:
    case IR_MOD:
    case IR_REM: return weight * (is_constant(value, 1, component) ? 5 : 25 + target->special_cost);
    default: return weight;
    }
}

static double get_scalar_cost(const struct target *target, const ir_value *value, unsigned component)
{
    const ir_type *first = value->operands[0]->type;
    if (ir_has_trait(value, IR_TRAIT_DERIVATIVE))
        return is_op(value, IR_FWIDTH, IR_FWIDTH_FINE, IR_FWIDTH_COARSE) ? 5 : 2;
    if (ir_has_trait(value, IR_TRAIT_COMPONENTWISE) && value->type->kind != IR_FLOAT &&
        first->kind != IR_FLOAT)
        return get_integer_cost(target, value, component);
    switch (value->op) {
    case IR_MUL:
        for (unsigned i = 0; i < 2; i++)
            if (is_constant(value, i, component))
                return !is_free_factor(value->operands[i], component) &&
                       !is_scaling_free(value, !i, component, 0);
        return 1;
    case IR_SIN:
    case IR_COS:
    case IR_EXP: return !is_scaling_free(value, 0, component, 0) + target->special_cost;
    case IR_ADD:
    case IR_SUB:
        return operand_equals(value, 0, component, 0) || operand_equals(value, 1, component, 0) ? 0 : 1;
    case IR_DIV:
    case IR_MOD:
    case IR_REM:
        return instruction_counts[value->op].plain -
               (value->op == IR_DIV && is_free_factor(value->operands[0], component));
    case IR_CONVERT: return first->kind != IR_FLOAT || value->type->kind != IR_FLOAT;
    case IR_CLAMP: return is_constant(value, 1, component) && is_constant(value, 2, component) ? 1 : 2;
    case IR_MIX:
        return operand_equals(value, 0, component, 0) || operand_equals(value, 1, component, 0) ||
                       (is_constant(value, 0, component) && is_constant(value, 1, component))
                   ? 1
                   : 2;
    case IR_SMOOTHSTEP:
        if (is_constant(value, 0, component) && is_constant(value, 1, component))
            return 5 - operand_equals(value, 0, component, 0) -
                   (operand_equals(value, 0, component, 0) && operand_equals(value, 1, component, 1));
        return 6 + target->special_cost - 2 * operand_equals(value, 0, component, 0);
    case IR_POW: return get_pow_cost(target, value, component);
    case IR_DOT:
    case IR_VEC_MAT:
    case IR_MAT_VEC:
    case IR_MAT_MAT: return get_dot_cost(value, component);
    default:
        return instruction_counts[value->op].plain +
               instruction_counts[value->op].special * target->special_cost;
    }
}

double get_component_cost(const struct target *target, const ir_value *value, unsigned component)
{
    if (!value->operand_count || !value->type->components)
        return 0;
    double cost = get_scalar_cost(target, value, component);
    return target->vector_alu && !instruction_counts[value->op].special ? cost / value->type->rows : cost;
}

double get_shared_cost(const struct target *target, const ir_value *value)
{
    static const uint8_t determinant[] = {0, 0, 2, 9, 28}, inverse[] = {0, 0, 6, 30, 92};
    double rows = value->operand_count ? value->operands[0]->type->rows : 0,
           width = target->vector_alu ? rows : 1;
    switch (value->op) {
    case IR_LENGTH:
    case IR_NORMALIZE: return rows == 1 ? 0 : rows / width + target->special_cost;
    case IR_DISTANCE: return rows == 1 ? 1 : 2 * rows / width + target->special_cost;
    case IR_REFLECT:
    case IR_FACEFORWARD: return (2 * rows + (value->op == IR_FACEFORWARD)) / width;
    case IR_REFRACT: return (4 * rows + 6) / width + target->special_cost;
    case IR_DETERMINANT: return determinant[(int)rows] / width;
    case IR_INVERSE: return inverse[(int)rows] / width + target->special_cost;
    case IR_ANY:
    case IR_ALL: return 0.1 * rows;
    case IR_OPAQUE: return 2;
    case IR_IF:
    case IR_SWITCH: return value->depends == 0 ? 0 : target->branch_cost;
    default: return 0;
    }
}
