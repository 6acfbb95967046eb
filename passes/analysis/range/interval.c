#include "passes/analysis/range/interval.h"

#include <float.h>

/* The error of division, square roots and exponentials on GPUs. */
enum { APPROXIMATION_ULPS = 4 };
/* A finite value without a range is assumed not to be within this factor of overflowing. */
constexpr double MAX_MODERATE_FACTOR = 0x1p10;
/* Vulkan's absolute error limit for sin and cos at fp32. */
constexpr double TRIGONOMETRIC_ERROR = 0x1p-11;

struct interval {
    double low, high;
};

static const struct interval UNBOUNDED = {-INFINITY, INFINITY};

static struct interval get_exact(struct range range)
{
    return (struct interval){range.low, range.high};
}

static struct interval get_outer(struct range range)
{
    return (struct interval){range.outer_low, range.outer_high};
}

static bool contains_zero(struct interval x)
{
    return x.low <= 0 && x.high >= 0;
}

struct range get_type_range(struct scalar_type type)
{
    if (type.kind == IR_BOOL)
        return make_range(0, 1);
    if (type.kind == IR_FLOAT || type.bits > 32)
        return (struct range){-INFINITY, INFINITY, type.kind == IR_FLOAT, type.kind == IR_FLOAT,
                              -INFINITY, INFINITY};
    double count = (double)(UINT64_C(1) << type.bits), low = type.kind == IR_INT ? -count / 2 : 0;
    return make_range(low, low + count - 1);
}

struct range range_join(struct range a, struct range b)
{
    return (struct range){MIN(a.low, b.low),
                          MAX(a.high, b.high),
                          a.maybe_nan || b.maybe_nan,
                          a.maybe_infinite || b.maybe_infinite,
                          MIN(a.outer_low, b.outer_low),
                          MAX(a.outer_high, b.outer_high)};
}

struct range range_meet(struct range a, struct range b)
{
    struct range both = {MAX(a.low, b.low),
                         MIN(a.high, b.high),
                         a.maybe_nan && b.maybe_nan,
                         a.maybe_infinite && b.maybe_infinite,
                         MAX(a.outer_low, b.outer_low),
                         MIN(a.outer_high, b.outer_high)};
    return both.low <= both.high ? both : a;
}

bool range_contains(struct range outer, struct range inner)
{
    return range_is_within(inner, outer.low, outer.high) && inner.outer_low >= outer.outer_low &&
           inner.outer_high <= outer.outer_high && inner.maybe_nan <= outer.maybe_nan &&
           inner.maybe_infinite <= outer.maybe_infinite;
}

struct range range_add_ulps(struct range range, double ulps, unsigned bits)
{
    double error = ulps * get_epsilon(bits);
    range.outer_low *= range.outer_low < 0 ? 1 + error : 1 - error;
    range.outer_high *= range.outer_high > 0 ? 1 + error : 1 - error;
    return range;
}

/* A representable `bound` is unchanged, since rounding is monotonic. Denormals may be flushed to zero. */
static double round_up(double bound, unsigned bits)
{
    double size = fabs(bound), min_normal = bits == 16 ? HALF_MIN_NORMAL : FLT_MIN;
    if (size == 0 || size == INFINITY)
        return bound;
    if (size < min_normal)
        return bound < 0 ? 0 : min_normal;
    double rounded = bits == 16 ? round_to_width(bound, 16) : (double)(float)bound;
    return rounded == bound ? bound : bound + size * get_epsilon(bits);
}

static struct interval enclose_points(double a, double b, double c, double d)
{
    return (struct interval){MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d))};
}

static struct interval interval_multiply(struct interval x, struct interval y)
{
    return enclose_points(multiply_bounds(x.low, y.low), multiply_bounds(x.low, y.high),
                          multiply_bounds(x.high, y.low), multiply_bounds(x.high, y.high));
}

/* A zero may have either sign, so a divisor that may be zero gives no bounds. */
static struct interval interval_divide(struct interval x, struct interval y)
{
    if (contains_zero(y))
        return UNBOUNDED;
    if (isfinite(y.low) && isfinite(y.high))
        return enclose_points(x.low / y.low, x.low / y.high, x.high / y.low, x.high / y.high);
    return interval_multiply(x, (struct interval){1 / y.high, 1 / y.low});
}

static struct interval interval_abs(struct interval x)
{
    return (struct interval){MAX(0, MAX(x.low, -x.high)), MAX(-x.low, x.high)};
}

static struct interval interval_clamp(struct interval x, double low, double high)
{
    return (struct interval){MIN(MAX(x.low, low), high), MIN(MAX(x.high, low), high)};
}

static struct interval map_increasing(double (*function)(double), struct interval x)
{
    return (struct interval){function(x.low), function(x.high)};
}

static bool contains_angle(struct interval x, double angle, double period)
{
    return angle + ceil((x.low - angle) / period) * period <= x.high;
}

static struct interval map_sinusoid(double (*function)(double), struct interval x, double peak)
{
    if (!(x.high - x.low < 2 * M_PI) || fabs(x.low) > 1e3)
        return (struct interval){-1, 1};
    double first = function(x.low), last = function(x.high);
    return (struct interval){contains_angle(x, peak + M_PI, 2 * M_PI) ? -1 : MIN(first, last),
                             contains_angle(x, peak, 2 * M_PI) ? 1 : MAX(first, last)};
}

/* Some drivers take the absolute value of a negative base, or multiply for an integer exponent. */
static struct interval interval_pow(struct interval x, struct interval y)
{
    struct interval base = interval_abs(x);
    struct interval size = enclose_points(pow(base.low, y.low), pow(base.low, y.high), pow(base.high, y.low),
                                          pow(base.high, y.high));
    if (x.low < 0 && floor(y.high) >= y.low)
        size.low = -MAX(pow(-x.low, y.low), pow(-x.low, y.high));
    return x.low < 0 && y.low < 0 ? UNBOUNDED : size;
}

static struct interval interval_apply_op(enum ir_op op, struct interval x, struct interval y)
{
    static double (*const increasing[IR_OP_COUNT])(double) = {
        [IR_FLOOR] = floor, [IR_CEIL] = ceil, [IR_TRUNC] = trunc, [IR_EXP] = exp,     [IR_EXP2] = exp2,
        [IR_ATAN] = atan,   [IR_SINH] = sinh, [IR_TANH] = tanh,   [IR_ASINH] = asinh,
    };
    switch (op) {
    case IR_ADD: return (struct interval){x.low + y.low, x.high + y.high};
    case IR_SUB: return (struct interval){x.low - y.high, x.high - y.low};
    case IR_MUL: return interval_multiply(x, y);
    case IR_DIV: return interval_divide(x, y);
    case IR_NEG: return (struct interval){-x.high, -x.low};
    case IR_ABS: return interval_abs(x);
    case IR_MIN: return (struct interval){MIN(x.low, y.low), MIN(x.high, y.high)};
    case IR_MAX: return (struct interval){MAX(x.low, y.low), MAX(x.high, y.high)};
    case IR_CONVERT: return x;
    case IR_ROUND:
    case IR_ROUND_EVEN: return (struct interval){ceil(x.low - 0.5), floor(x.high + 0.5)};
    case IR_SQRT: return map_increasing(sqrt, interval_clamp(x, 0, INFINITY));
    case IR_RSQRT: return (struct interval){1 / sqrt(fabs(MAX(x.high, 0))), 1 / sqrt(fabs(MAX(x.low, 0)))};
    case IR_POW: return interval_pow(x, y);
    case IR_LOG: return map_increasing(log, interval_clamp(x, 0, INFINITY));
    case IR_LOG2: return map_increasing(log2, interval_clamp(x, 0, INFINITY));
    case IR_SIN: return map_sinusoid(sin, x, M_PI_2);
    case IR_COS: return map_sinusoid(cos, x, 0);
    case IR_TAN: return x.low > -1.5 && x.high < 1.5 ? map_increasing(tan, x) : UNBOUNDED;
    case IR_ASIN: return map_increasing(asin, interval_clamp(x, -1, 1));
    case IR_ACOS:
        return (struct interval){acos(interval_clamp(x, -1, 1).high), acos(interval_clamp(x, -1, 1).low)};
    case IR_ATAN2:
        return y.low > 0 ? map_increasing(atan, interval_divide(x, y)) : (struct interval){-M_PI, M_PI};
    case IR_COSH: return map_increasing(cosh, interval_abs(x));
    default: return increasing[op] ? map_increasing(increasing[op], x) : UNBOUNDED;
    }
}

static bool may_create_nan(enum ir_op op, struct range x, struct range y)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB: {
        struct interval added =
            op == IR_ADD ? get_outer(y) : interval_apply_op(IR_NEG, get_outer(y), UNBOUNDED);
        bool one_sign = (isfinite(x.outer_low) && isfinite(added.low)) ||
                        (isfinite(x.outer_high) && isfinite(added.high));
        return x.maybe_infinite && y.maybe_infinite && !one_sign;
    }
    case IR_MUL:
        return (x.maybe_infinite && contains_zero(get_outer(y))) ||
               (y.maybe_infinite && contains_zero(get_outer(x)));
    case IR_DIV:
    case IR_ATAN2:
        return (contains_zero(get_outer(x)) && contains_zero(get_outer(y))) ||
               (x.maybe_infinite && y.maybe_infinite);
    case IR_SQRT:
    case IR_RSQRT:
    case IR_LOG:
    case IR_LOG2: return x.outer_low < 0;
    case IR_POW:
        return x.outer_low < 0 || y.maybe_infinite ||
               ((x.outer_low == 0 || x.maybe_infinite) && y.outer_low <= 0);
    case IR_SIN:
    case IR_COS:
    case IR_TAN: return x.maybe_infinite;
    case IR_ASIN:
    case IR_ACOS: return x.outer_low < -1 || x.outer_high > 1;

    case IR_TANH: return get_max_abs(x) > 5; /* drivers divide two exponentials */
    case IR_SINH:
    case IR_ASINH:
    case IR_ACOSH:
    case IR_ATANH: return true;
    default: return false;
    }
}

/* Whether an unbounded result may be infinite, although the operands are finite. */
static bool may_create_infinity(enum ir_op op, struct range x, struct range y)
{
    switch (op) {
    case IR_MUL: return fmin(get_max_abs(x), get_max_abs(y)) > MAX_MODERATE_FACTOR;
    case IR_DIV: return get_min_abs(y) < 1 / MAX_MODERATE_FACTOR || contains_zero(get_outer(y));
    case IR_RSQRT:
    case IR_LOG:
    case IR_LOG2: return x.outer_low <= 0;
    default: return ir_op_has_trait(op, IR_TRAIT_TRANSCENDENTAL) && op != IR_SQRT;
    }
}

/* Rounds `range` to floats of width `bits`, and restores its invariants. */
static struct range finalize_range(struct range range, unsigned bits)
{
    double largest = bits == 16 ? HALF_MAX : FLT_MAX, tolerance = bits == 16 ? 0x1p-6 : 0x1p-10;
    if (!(range.low <= range.high && range.outer_low <= range.outer_high) || range.low == INFINITY ||
        range.high == -INFINITY)
        return get_type_range((struct scalar_type){IR_FLOAT, 32});
    range.outer_low = -round_up(-MIN(range.outer_low, range.low), bits);
    range.outer_high = round_up(MAX(range.outer_high, range.high), bits);
    if (range.low - range.outer_low > tolerance * MAX(1, fabs(range.low)))
        range.low = range.outer_low;
    if (range.outer_high - range.high > tolerance * MAX(1, fabs(range.high)))
        range.high = range.outer_high;
    if (range.outer_low < -largest) {
        range.maybe_infinite |= isfinite(range.outer_low);
        range.outer_low = -INFINITY;
    }
    if (range.outer_high > largest) {
        range.maybe_infinite |= isfinite(range.outer_high);
        range.outer_high = INFINITY;
    }
    range.maybe_infinite &= isinf(range.outer_low) || isinf(range.outer_high);
    return range;
}

/* Adds the error of the GPU's approximation of `op` to `result`. */
static struct range add_function_error(enum ir_op op, struct range result, struct range y, unsigned bits)
{
    double error = 0, ulps = APPROXIMATION_ULPS;
    if (op == IR_POW)
        ulps += 2 * MIN(get_max_abs(y), 64);
    else if (op == IR_EXP || op == IR_EXP2)
        ulps *= 4;
    else if (op == IR_LOG || op == IR_LOG2)
        error = bits == 16 ? HALF_FUNCTION_ERROR : APPROXIMATION_ULPS * get_epsilon(bits);
    else if (ir_op_has_trait(op, IR_TRAIT_TRIGONOMETRIC))
        error = bits == 16 ? HALF_FUNCTION_ERROR : TRIGONOMETRIC_ERROR;
    return range_add_error(range_add_ulps(result, ulps, bits), error);
}

struct range range_apply(enum ir_op op, struct range x, struct range y, unsigned bits)
{
    if (ir_ops[op].operand_count == 1)
        y = x;
    struct interval bounds = interval_apply_op(op, get_exact(x), get_exact(y)),
                    rounded = interval_apply_op(op, get_outer(x), get_outer(y));
    struct range result = {bounds.low,
                           bounds.high,
                           x.maybe_nan || y.maybe_nan || may_create_nan(op, x, y),
                           x.maybe_infinite || y.maybe_infinite || may_create_infinity(op, x, y),
                           rounded.low,
                           rounded.high};
    if (op == IR_MIN || op == IR_MAX) {
        result = x.maybe_nan ? range_join(result, y) : result;
        result = y.maybe_nan ? range_join(result, x) : result;
        result.maybe_nan = x.maybe_nan && y.maybe_nan;
    } else if (op == IR_DIV || ir_op_has_trait(op, IR_TRAIT_TRANSCENDENTAL)) {
        result = add_function_error(op, result, y, bits);
    }
    return finalize_range(result, bits);
}

struct range range_square(struct range x, unsigned bits)
{
    struct range size = range_apply(IR_ABS, x, x, bits), square = range_apply(IR_MUL, size, size, bits);
    square.maybe_nan = x.maybe_nan;
    return square;
}

/* Returns the smallest number of the form 2^n - 1 that is at least `bound`. */
static double round_up_to_mask(double bound)
{
    return bound < 1 ? 0 : ldexp(2, ilogb(bound)) - 1;
}

static struct interval apply_integer_op(enum ir_op op, struct interval x, struct interval y, unsigned bits)
{
    bool non_negative = x.low >= 0 && y.low >= 0, is_valid_shift = y.low >= 0 && y.high < bits;
    switch (op) {
    case IR_DIV: return map_increasing(trunc, interval_divide(x, y));
    case IR_MOD:
    case IR_REM: return x.low >= 0 && y.low > 0 ? (struct interval){0, MIN(x.high, y.high - 1)} : UNBOUNDED;
    case IR_AND:
        if (x.low < 0 && y.low < 0)
            return UNBOUNDED;
        return (struct interval){0, non_negative ? MIN(x.high, y.high) : x.low >= 0 ? x.high : y.high};
    case IR_OR:
    case IR_XOR:
        return non_negative ? (struct interval){0, round_up_to_mask(MAX(x.high, y.high))} : UNBOUNDED;
    case IR_NOT: return (struct interval){-x.high - 1, -x.low - 1};
    case IR_SHL: return is_valid_shift ? interval_multiply(x, map_increasing(exp2, y)) : UNBOUNDED;
    case IR_SHR:
        return is_valid_shift ? map_increasing(floor, interval_divide(x, map_increasing(exp2, y)))
                              : UNBOUNDED;
    case IR_CONVERT: return map_increasing(trunc, x);
    default: return interval_apply_op(op, x, y);
    }
}

static struct range compare_ranges(enum ir_op op, struct range x, struct range y)
{
    bool ordered = !x.maybe_nan && !y.maybe_nan;
    bool below = (x.outer_high < y.outer_low), above = (x.outer_low > y.outer_high);
    bool same = ordered && x.outer_high <= y.outer_low && y.outer_high <= x.outer_low;
    switch (op) {
    case IR_LT: return make_range(ordered && below, x.outer_low < y.outer_high);
    case IR_LE: return make_range(ordered && x.outer_high <= y.outer_low, !above);
    case IR_GT: return compare_ranges(IR_LT, y, x);
    case IR_GE: return compare_ranges(IR_LE, y, x);
    case IR_EQ: return make_range(same, !below && !above);
    case IR_NE: return make_range(below || above, !same);
    default: return make_range(0, 1); /* isnan and isinf are never folded */
    }
}

struct range range_apply_primitive(struct primitive primitive, struct range x, struct range y, struct range z)
{
    enum ir_op op = primitive.op;
    if (op == IR_SELECT)
        return x.low > 0 ? y : x.high < 1 ? z : range_join(y, z);
    if (ir_op_has_trait(op, IR_TRAIT_PREDICATE))
        return compare_ranges(op, x, y);
    if (primitive.to.kind == IR_BOOL && op == IR_NOT)
        return make_range(1 - x.high, 1 - x.low);
    if (primitive.to.kind == IR_BOOL)
        return op == IR_AND ? make_range(MIN(x.low, y.low), MIN(x.high, y.high))
                            : make_range(MAX(x.low, y.low), MAX(x.high, y.high));
    bool same_number = op != IR_BITCAST || (primitive.from.kind != IR_FLOAT && primitive.to.kind != IR_FLOAT);
    if (primitive.to.kind == IR_FLOAT && same_number)
        return range_apply(op, x, y, primitive.to.bits);
    struct range type_range = get_type_range(primitive.to);
    if (!same_number || x.maybe_nan || primitive.to.bits > 32)
        return type_range;
    struct interval result =
        apply_integer_op(op == IR_BITCAST ? IR_CONVERT : op, get_outer(x), get_outer(y), primitive.to.bits);
    return result.low >= type_range.low && result.high <= type_range.high
               ? make_range(result.low, result.high)
               : type_range;
}
