/* Propagates errors in values to a fragment shader's color outputs.
 *
 * Errors are absolute, but at an output relative above 1. An error counts as infinite if it reaches a
 * comparison, a rounding to integers, a coordinate, an index, an exact value, memory or another output. */
#ifndef SHADERHONE_PROPAGATION_H
#define SHADERHONE_PROPAGATION_H

#include "passes/analysis/range/range.h"

enum { CHANNELS = 4 };

/* For each component, the factor by which a small error in it grows on its way to each output channel. */
struct error_gains {
    float (*by_component)[CHANNELS]; /* by first_component + component */
};

struct gain_options {
    /* Divides a gain among the operands of a select, whereas a strict bound gives all of it to each. */
    bool estimate;
    const bool *barriers; /* by id, or null: values whose operands must have no error */
};

/* `module` must be clean, and `ranges` must come from analyze_permitted_ranges. */
struct error_gains analyze_gains(struct arena *arena, struct program *program, ir_module *module,
                                 struct ranges *ranges, struct gain_options options);
/* Returns the largest change of an output if each component of `value` is off by 1, to first order. May be
 * infinite. */
double get_error_gain(const struct error_gains *gains, const ir_value *value);

/* The differences from the original shader, by value id. Each array may be null. */
struct error_sources {
    const bool *lowered; /* ran at full precision, and now runs at its `precision` */
    const double *added; /* an additional error in each component */
    double
        *stored; /* receives the largest error of each store to a varying, which then counts as no output */
};

struct error_prediction {
    double error;
    ir_value *unbounded_value; /* the value at which `error` became infinite, or null */
};

/* Returns a bound on the change of any output. `ranges` must reflect the current precisions. */
struct error_prediction predict_error(struct program *program, ir_module *module, struct ranges *ranges,
                                      struct error_sources sources);

/* Returns --max-error, or its default. */
static inline double get_error_budget(const struct program *program)
{
    return program->options->max_error > 0 ? program->options->max_error : 1.0 / 255;
}

#endif
