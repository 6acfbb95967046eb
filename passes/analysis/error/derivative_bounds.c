/* Bounds on partial derivatives, over ranges that contain both the old and the new operands. */
#include "passes/analysis/error/derivative_bounds.h"

bool has_derivative_bounds(const ir_value *value)
{
    return has_float_type(value) && ir_is_float32(value->type) &&
           (is_op(value, IR_COMPOSE, IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_NEG, IR_ABS, IR_MIX, IR_SMOOTHSTEP,
                  IR_FMA, IR_RADIANS, IR_DEGREES, IR_SQRT, IR_RSQRT, IR_POW, IR_EXP, IR_EXP2, IR_LOG, IR_LOG2,
                  IR_SIN, IR_COS, IR_ASIN, IR_ACOS, IR_ATAN, IR_TANH, IR_LENGTH, IR_DISTANCE, IR_NORMALIZE) ||
            is_select_like(value) || is_sum_of_products(value));
}

struct product_terms get_product_terms(const ir_value *value, unsigned component)
{
    if (value->op == IR_CROSS) {
        uint8_t next = (uint8_t)((component + 1) % 3), last = (uint8_t)((component + 2) % 3);
        return (struct product_terms){2, {next, last}, {last, next}};
    }
    /* A vector on the left is a matrix with one row. */
    const ir_type *left = value->operands[0]->type;
    bool is_matrix = is_op(value, IR_MAT_VEC, IR_MAT_MAT);
    unsigned rows = is_matrix ? left->rows : 1;
    struct product_terms terms = {.count = is_matrix ? left->columns : left->rows};
    for (unsigned i = 0; i < terms.count; i++) {
        terms.left[i] = (uint8_t)(i * rows + component % rows);
        terms.right[i] = (uint8_t)(component / rows * terms.count + i);
    }
    return terms;
}

static struct derivative_bound make_bound(const ir_value *value, unsigned index, unsigned component,
                                          double magnitude, bool is_convex)
{
    ir_value *operand = ir_get_operand(value, index);
    return (struct derivative_bound){operand, operand->type->components > 1 ? component : 0,
                                     isnan(magnitude) ? INFINITY : magnitude, is_convex};
}

static double get_pow_bound(unsigned index, struct range x, struct range y)
{
    double low = fabs(x.outer_low), high = x.outer_high, y_low = y.outer_low, y_high = y.outer_high;
    if (!(x.outer_low > 0 || (x.outer_low == 0 && y_low > 0)))
        return INFINITY;
    if (index == 0)
        return get_outer_max_abs(y) * MAX(MAX(pow(low, y_low - 1), pow(low, y_high - 1)),
                                          MAX(pow(high, y_low - 1), pow(high, y_high - 1)));
    /* Below 1, x^y * |ln x| peaks at 1 / (e * y). */
    double below_one = low >= 1 ? 0 : y_low > 0 ? 1 / (M_E * y_low) : -log(low) * pow(low, y_low);
    return MAX(below_one, high > 1 ? log(high) * MAX(1, pow(high, y_high)) : 0);
}

/* Bounds the derivative of `component` of the componentwise `value` by operand `index`. */
static double get_partial_bound(struct ranges *ranges, ir_value *value, unsigned index, unsigned component)
{
    struct range x = get_operand_range(ranges, value, 0, component),
                 y = get_operand_range(ranges, value, 1, component),
                 z = get_operand_range(ranges, value, 2, component);
    double positive = x.outer_low > 0 ? x.outer_low : 0, min_y = get_outer_min_abs(y);
    switch (value->op) {
    case IR_MUL:
    case IR_FMA: return index == 2 ? 1 : get_outer_max_abs(index ? x : y);
    case IR_DIV: return index ? get_outer_max_abs(x) / (min_y * min_y) : 1 / min_y;
    case IR_MIX:
        return index == 0   ? get_max_distance(z, make_range(1, 1))
               : index == 1 ? get_outer_max_abs(z)
                            : get_max_distance(x, y);
    case IR_SMOOTHSTEP: return 1.5 / MAX(0, MAX(y.outer_low - x.outer_high, x.outer_low - y.outer_high));
    case IR_POW: return get_pow_bound(index, x, y);
    case IR_RADIANS: return M_PI / 180;
    case IR_DEGREES: return 180 / M_PI;
    case IR_SQRT: return 0.5 / sqrt(positive);
    case IR_RSQRT: return 0.5 / (positive * sqrt(positive));
    case IR_EXP: return exp(x.outer_high);
    case IR_EXP2: return M_LN2 * exp2(x.outer_high);
    case IR_LOG: return 1 / positive;
    case IR_LOG2: return M_LOG2E / positive;
    case IR_ASIN:
    case IR_ACOS: return 1 / sqrt(1 - get_outer_max_abs(x) * get_outer_max_abs(x));
    case IR_ATAN: return 1 / (1 + get_outer_min_abs(x) * get_outer_min_abs(x));
    default: return 1;
    }
}

void find_derivative_bounds(struct arena *arena, struct ranges *ranges, ir_value *value, unsigned component,
                            derivative_bound_list *bounds)
{
    bounds->count = 0;
    if (value->op == IR_COMPOSE) {
        struct ir_swizzle_source source = value->swizzle[component];
        array_push(arena, bounds, make_bound(value, source.operand, source.component, 1, false));
    } else if (is_select_like(value)) {
        for (unsigned i = value->op == IR_SELECT; i < value->operand_count; i++)
            array_push(arena, bounds, make_bound(value, i, component, 1, true));
    } else if (is_sum_of_products(value)) {
        struct product_terms terms = get_product_terms(value, component);
        for (unsigned i = 0; i < terms.count; i++) {
            double left = get_operand_max(ranges, value, 0, terms.left[i]),
                   right = get_operand_max(ranges, value, 1, terms.right[i]);
            array_push(arena, bounds, make_bound(value, 0, terms.left[i], right, false));
            array_push(arena, bounds, make_bound(value, 1, terms.right[i], left, false));
        }
    } else if (ir_has_trait(value, IR_TRAIT_VECTOR)) {
        double magnitude = value->op == IR_NORMALIZE
                               ? 1 / get_outer_min_abs(get_length_range(ranges, value->operands[0]))
                               : 1;
        for (unsigned i = 0; i < value->operand_count; i++)
            for (unsigned j = 0; j < value->operands[i]->type->components; j++)
                array_push(arena, bounds, make_bound(value, i, j, magnitude, false));
    } else {
        struct range weight = get_operand_range(ranges, value, 2, component);
        bool interpolates = value->op == IR_MIX && weight.outer_low >= 0 && weight.outer_high <= 1;
        for (unsigned i = 0; i < value->operand_count; i++) {
            double magnitude = get_partial_bound(ranges, value, i, component);
            array_push(arena, bounds, make_bound(value, i, component, magnitude, interpolates && i < 2));
        }
    }
}
