/* The errors of fp16 and of 12-bit fixed point. Those of fp16 are the limits in the Vulkan specification's
 * "Precision and Operation of SPIR-V Instructions", which leaves the direction of rounding open. */
#include "passes/analysis/error/derivative_bounds.h"

static const double HALF_ULP = 0x1p-10; /* relative, at most */
static const double FIXED_STEP = 0x1p-10, FIXED_MAX = 1.99;
/* Leaves room below the largest fp16 number, and keeps reciprocals normal. */
static const double HALF_LIMIT = 0x1p14;

/* Returns the error of rounding any magnitude up to `size`, in either direction for fp16. */
static double get_rounding_bound(double size, enum ir_precision precision)
{
    if (precision == IR_LOW)
        return size <= FIXED_MAX ? FIXED_STEP / 2 : INFINITY;
    if (!(size < HALF_LIMIT))
        return INFINITY;
    if (size < HALF_MIN_NORMAL)
        return size;
    double power = ldexp(1, ilogb(size)), step = power * HALF_ULP;
    return MAX(size > power ? step : step / 2, HALF_MIN_NORMAL);
}

static double get_ulp_error(double size, double ulps)
{
    return size < HALF_LIMIT ? size * ulps * HALF_ULP + HALF_MIN_NORMAL : INFINITY;
}

double get_conversion_error(struct ranges *ranges, ir_value *value, unsigned component,
                            enum ir_precision precision)
{
    double number;
    if (ir_get_constant(value, component, &number)) {
        if (precision == IR_LOW)
            return fabs(number) <= FIXED_MAX ? fabs(remainder(number, FIXED_STEP)) : INFINITY;
        if (fabs(number) < HALF_MIN_NORMAL || fabs(number) > HALF_MAX)
            return fabs(number) > HALF_MAX ? INFINITY : fabs(number);
        double step = ldexp(HALF_ULP, ilogb(number)), rest = fmod(fabs(number), step);
        return rest == 0 ? 0 : MAX(rest, step - rest);
    }
    if (ir_is_undefined(value))
        return 0;
    return get_rounding_bound(get_outer_max_abs(get_component_range(ranges, value, component, nullptr)),
                              precision);
}

/* The bound holds for any order of the additions, fused or not. */
static double get_dot_error(struct ranges *ranges, ir_value *value, unsigned component,
                            enum ir_precision precision)
{
    struct product_terms terms = get_product_terms(value, component);
    double error = 0, total = 0, smallest = INFINITY;
    for (unsigned i = 0; i < terms.count; i++) {
        double size = multiply_bounds(get_operand_max(ranges, value, 0, terms.left[i]),
                                      get_operand_max(ranges, value, 1, terms.right[i]));
        error += get_rounding_bound(size, precision);
        total += size;
        smallest = MIN(smallest, size);
    }
    double partial = total - smallest;
    if (value->op == IR_DOT) {
        double by_lengths = get_outer_max_abs(get_length_range(ranges, value->operands[0])) *
                            get_outer_max_abs(get_length_range(ranges, value->operands[1]));
        total = fmin(total, by_lengths);
        partial = fmin(partial, by_lengths);
    }
    if (!isfinite(error) || terms.count < 2)
        return error;
    return error + get_rounding_bound(total + error, precision) +
           multiply_bounds(terms.count - 2, get_rounding_bound(partial + error, precision));
}

/* Returns the larger error of x + (y - x) * t and x * (1 - t) + y * t. */
static double get_mix_error(struct range x, struct range y, struct range t, enum ir_precision precision)
{
    double span = get_max_distance(x, y), rest = get_max_distance(t, make_range(1, 1));
    double by_difference = get_rounding_bound(span, precision) * get_outer_max_abs(t) +
                           get_rounding_bound(span * get_outer_max_abs(t), precision);
    double by_weights = get_rounding_bound(rest, precision) * get_outer_max_abs(x) +
                        get_rounding_bound(rest * get_outer_max_abs(x), precision) +
                        get_rounding_bound(get_outer_max_abs(y) * get_outer_max_abs(t), precision);
    return isnan(by_difference + by_weights) ? INFINITY : MAX(by_difference, by_weights);
}

/* Returns the largest r * |log2(r)| for r up to `size`. The error of r = exp2(x) is 1 + 2 * |x| ulps. */
static double get_weighted_exponent(double size)
{
    return MAX(M_LOG2E / M_E, size * log2(MAX(size, 1)));
}

static double get_function_error(enum ir_op op, struct range x, struct range y, double size)
{
    double logarithm_error = x.outer_low <= 2 && x.outer_high >= 0.5 ? HALF_FUNCTION_ERROR : 0;
    switch (op) {
    case IR_DIV:
        return get_outer_min_abs(y) > 1 / HALF_LIMIT && get_outer_max_abs(y) < HALF_LIMIT
                   ? get_ulp_error(size, 2.5)
                   : INFINITY;
    case IR_RSQRT: return get_ulp_error(size, 2);
    case IR_SQRT: return get_ulp_error(size, 4.5); /* 1 / inversesqrt(x) */
    case IR_EXP:
    case IR_EXP2: return get_ulp_error(size, 1) + 2 * HALF_ULP * get_weighted_exponent(size);
    case IR_POW: /* exp2(y * log2(x)), whose exponent is off by 3 ulps and one rounding */
        return get_ulp_error(size, 1) + (2 + 4 * M_LN2) * HALF_ULP * get_weighted_exponent(size) +
               size * M_LN2 * get_outer_max_abs(y) * logarithm_error;
    case IR_LOG:
    case IR_LOG2: return MAX(get_ulp_error(size, 3), logarithm_error);
    case IR_SIN:
    case IR_COS: return get_outer_max_abs(x) <= M_PI ? HALF_FUNCTION_ERROR : INFINITY;
    default: return INFINITY;
    }
}

double get_rounding_error(struct ranges *ranges, ir_value *value, unsigned component)
{
    enum ir_precision precision = value->precision == IR_LOW ? IR_LOW : IR_MEDIUM;
    double size = get_outer_max_abs(get_component_range(ranges, value, component, nullptr)),
           error = get_rounding_bound(size, precision);
    if (is_select_like(value) || is_op(value, IR_COMPOSE, IR_NEG, IR_ABS))
        return isfinite(error) ? 0 : INFINITY;
    if (is_op(value, IR_ADD, IR_SUB, IR_MUL))
        return error;
    if (is_sum_of_products(value))
        return get_dot_error(ranges, value, component, precision);
    if (value->op == IR_READ) /* stored, then interpolated */
        return 2 * get_conversion_error(ranges, value, component, precision);
    struct range x = get_operand_range(ranges, value, 0, component),
                 y = get_operand_range(ranges, value, 1, component);
    if (value->op == IR_FMA)
        return error +
               get_rounding_bound(multiply_bounds(get_outer_max_abs(x), get_outer_max_abs(y)), precision);
    if (value->op == IR_MIX)
        return error + get_mix_error(x, y, get_operand_range(ranges, value, 2, component), precision);
    return precision == IR_LOW ? INFINITY : get_function_error(value->op, x, y, size);
}
