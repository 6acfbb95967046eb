/* Range analysis: bounds on each component of each value.
 *
 * Ranges are computed on demand and cached, so queries also work for values built after the analysis began.
 * They follow replacements, and stay valid while a pass replaces values by equal ones.
 *
 * `low` and `high` hold in exact arithmetic. Rounding may take a computed value beyond them, up to the outer
 * bounds: dot(n, n) of a unit n can be 1.0000001. If that error could exceed 2^-10 (2^-6 at mediump, relative
 * above 1), `low` or `high` is widened too. So they justify deleting a clamp whose users are continuous at
 * its bounds. Before a sqrt, log, pow, acos or an index, use range_is_always_within. */
#ifndef SHADERHONE_RANGE_H
#define SHADERHONE_RANGE_H

#include "passes/ir/op_set.h"
#include "passes/program/program.h"

#include <math.h>

/* Without facts, attributes are finite, varyings may be NaN, uniforms may be infinite, and texels and buffers
 * may be either. min, max and clamp drop a NaN operand, as GPUs do. A bool is 0 or 1. */
struct range {
    double low, high; /* of the values that are not NaN; infinite means unknown */
    bool maybe_nan;
    bool maybe_infinite;
    double outer_low, outer_high; /* with rounding */
};

/* Returns the ranges that the code and the facts prove. Precision qualifiers prove nothing, since many
 * drivers ignore them. With --link, flat and centroid inputs of a fragment shader get the ranges of the
 * vertex shader's outputs; multisampling extrapolates the other inputs. */
struct ranges *analyze_ranges(struct program *program, ir_module *module);
/* Does the same from `module` and its facts alone, without the other stages and the host. */
struct ranges *analyze_module_ranges(ir_module *module);
/* Also assumes that the shader works on a GPU that honors qualifiers: each mediump or lowp value fits its
 * type, and all linked inputs keep their ranges. Use the result to select precisions and to check for fp16
 * overflow, never to delete an operation. */
struct ranges *analyze_permitted_ranges(struct program *program, ir_module *module);
/* Also assumes that every input without a range is in [0, 1], to find the facts worth suggesting. */
struct ranges *analyze_optimistic_ranges(struct program *program, ir_module *module);

/* Discards the cached ranges, for example after precisions have changed. */
void ranges_invalidate(struct ranges *ranges);

/* Returns the range at a use in `block`, narrowed by the enclosing branch conditions. A null `block` gives a
 * range that holds everywhere, as code motion and caching need. Scalars broadcast. */
struct range get_component_range(struct ranges *ranges, ir_value *value, unsigned component,
                                 const ir_block *block);
/* Returns the join of the ranges of all components. */
struct range get_range(struct ranges *ranges, ir_value *value, const ir_block *block);
/* [1, 1] means unit length within rounding. With maybe_nan, a zero vector may have been normalized. */
struct range get_length_range(struct ranges *ranges, ir_value *value);
/* Returns an upper bound on the iterations of `loop`, from constants or ranges, or -1 if unknown. */
int64_t get_max_trip_count(struct ranges *ranges, const ir_value *loop);

/* Narrows the ranges inside `loop` to its first iteration, or to the iteration after that of the last call.
 * The module must be clean. Query no value after the loop until ranges_leave_loop. */
void ranges_enter_iteration(struct ranges *ranges, ir_value *loop, bool is_first);
void ranges_leave_loop(struct ranges *ranges, ir_value *loop);

/* Desktop GLSL ignores precision qualifiers. */
static inline bool honors_qualifiers(const struct dialect *dialect)
{
    return dialect->api != API_GL || dialect->es || dialect->unversioned;
}

static inline bool has_half_precision(const ir_module *module, const ir_value *value)
{
    return value->type->bits == 16 || (value->precision != IR_HIGH && honors_qualifiers(&module->dialect));
}

constexpr double HALF_MAX = 65504.0;
constexpr double HALF_MIN_NORMAL = 0x1p-14;
/* Vulkan's absolute error limit at fp16 for sin and cos in [-pi, pi], and for logarithms in [0.5, 2]. */
constexpr double HALF_FUNCTION_ERROR = 0x1p-7;

static inline double get_max_abs(struct range range)
{
    return fmax(fabs(range.low), fabs(range.high));
}

static inline double get_min_abs(struct range range)
{
    return fmax(0, fmax(range.low, -range.high));
}

static inline bool range_is_within(struct range range, double low, double high)
{
    return range.low >= low && range.high <= high;
}

/* Whether the computed value, with rounding, is never NaN and never outside [low, high]. */
static inline bool range_is_always_within(struct range range, double low, double high)
{
    return !range.maybe_nan && range.outer_low >= low && range.outer_high <= high;
}

#endif
