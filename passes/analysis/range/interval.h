/* Interval arithmetic on one component, for the range and error analyses. */
#ifndef SHADERHONE_INTERVAL_H
#define SHADERHONE_INTERVAL_H

#include "passes/analysis/range/range.h"
#include "passes/ir/primitive.h"

/* Returns a range that excludes NaN and infinity, even if a bound is infinite. */
static inline struct range make_range(double low, double high)
{
    return (struct range){.low = low, .high = high, .outer_low = low, .outer_high = high};
}

static inline double get_outer_max_abs(struct range range)
{
    return MAX(-range.outer_low, range.outer_high);
}

static inline double get_outer_min_abs(struct range range)
{
    return MAX(0, MAX(range.outer_low, -range.outer_high));
}

/* Returns a * b, but 0 if either is 0, so that an infinite bound does not give NaN. */
static inline double multiply_bounds(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

/* Returns the range of `component` of operand `index`, or of the last operand if there are fewer. */
static inline struct range get_operand_range(struct ranges *ranges, const ir_value *value, unsigned index,
                                             unsigned component)
{
    return get_component_range(ranges, value->operands[MIN(index, value->operand_count - 1)], component,
                               nullptr);
}

static inline double get_epsilon(unsigned bits)
{
    return bits == 16 ? 0x1p-10 : 0x1p-23;
}

/* Widens both outer bounds by the absolute `error`. */
static inline struct range range_add_error(struct range range, double error)
{
    range.outer_low -= error;
    range.outer_high += error;
    return range;
}

struct range get_type_range(struct scalar_type type);
struct range range_join(struct range a, struct range b);
/* Returns the intersection of two ranges of one value, or `a` if it is empty. */
struct range range_meet(struct range a, struct range b);
bool range_contains(struct range outer, struct range inner);
/* Widens both outer bounds by `ulps` relative rounding errors of a float of width `bits`. */
struct range range_add_ulps(struct range range, double ulps, unsigned bits);

/* The float widths in `primitive` determine the rounding. */
struct range range_apply_primitive(struct primitive primitive, struct range x, struct range y,
                                   struct range z);
struct range range_square(struct range x, unsigned bits);
/* Applies `op` to floats of width `bits`. A unary `op` ignores `y`. */
struct range range_apply(enum ir_op op, struct range x, struct range y, unsigned bits);

#endif
