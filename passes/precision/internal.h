/* Internals of the precision pass. */
#ifndef SHADERHONE_PRECISION_INTERNAL_H
#define SHADERHONE_PRECISION_INTERNAL_H

#include "passes/analysis/error/derivative_bounds.h"
#include "passes/analysis/error/propagation.h"

enum { RULE_HALF, RULE_HALF_VARYING, RULE_FIXED_POINT, RULE_POLYNOMIAL, RULE_LOOKUP };
extern const struct rule precision_rules[];

struct lowering_request {
    struct program *program;
    ir_module *module;
    struct ranges *(*analyze)(struct program *program, ir_module *module);
    double budget;
    bool explicit_types; /* qualifiers are ignored, and the lowered values get 16-bit types */
    bool varyings;       /* reads of inputs may be lowered too */
    bool fixed_point;    /* lowp is allowed */
};

struct lowering {
    bool *lowered;                 /* by id; null if nothing is profitable within the budget */
    enum ir_precision *precisions; /* by id, for all values */
    double error;                  /* an upper bound, at the outputs */
    double saving;
};

static inline unsigned count_live(const ir_value *value)
{
    return (unsigned)__builtin_popcount(get_live_mask(value));
}

/* Chooses the values to run at half precision, and leaves the module unchanged. */
struct lowering choose_lowering(const struct lowering_request *request);
/* Gives 16-bit types to the `lowered` values, which include no phi. */
void narrow_types(ir_module *module, const bool *lowered);
/* Returns the number of scalar operations in `value`, the unit of the reports. */
unsigned count_operations(const ir_value *value);
/* Reports the missing ranges that would lower the most operations beyond `chosen`. */
void report_missing_facts(const struct lowering_request *request, const struct lowering *chosen);

/* Both return the part of `budget` that they spent, or 0 if they changed nothing. */
double use_polynomials(struct program *program, ir_module *module, double budget);
double use_lookup_textures(struct program *program, ir_module *module, double budget);

/* Adds a sampler2D for the application to fill with `texels`: `width` by 1, RGBA16F, linear, clamped, one
 * level. Returns null if the options or the dialect do not allow it, or no texture unit is free. */
ir_variable *add_lookup_texture(struct program *program, ir_module *module, const float (*texels)[4],
                                unsigned width);

#endif
