/* Generates directed inputs, which make a rewritten operation overflow, underflow or cancel. */
#ifndef SHADERHONE_DIRECTED_INPUTS_H
#define SHADERHONE_DIRECTED_INPUTS_H

#include "passes/verify/inputs.h"

enum target_kind {
    TARGET_CANCEL,   /* the operands of a sum are large and opposite */
    TARGET_ZERO,     /* the operands are zero */
    TARGET_HUGE,     /* sentinels of 1e20 */
    TARGET_TINY,     /* epsilons of 1e-20 or 1e-30 */
    TARGET_CONSTANT, /* constants of the shader */
    TARGET_MIXED,    /* any of these, or an infinity, for each operand */
    TARGET_KIND_COUNT
};

/* The operations of one stage's source that the passes removed. */
struct test_sites {
    ir_module *source;
    ir_values sums, operations;
    ARRAY(double) constants;
    bool has_position; /* one of them feeds the position */
};

/* If `output` is null, every operation of `source` is a site. Otherwise the two must share value ids. */
struct test_sites find_test_sites(ir_module *source, const ir_module *output);
/* Directs `inputs` at the site that `index` and inputs->seed select. Returns false if none suits `kind`. */
bool direct_inputs(struct shader_inputs *inputs, const struct test_sites *sites, enum target_kind kind,
                   unsigned index);

#endif
