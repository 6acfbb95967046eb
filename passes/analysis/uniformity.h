/* Finds how often each value changes, and how often each block executes. */
#ifndef SHADERHONE_UNIFORMITY_H
#define SHADERHONE_UNIFORMITY_H

#include "passes/ir/ir.h"

enum uniformity {
    UNIFORMITY_CONSTANT,
    UNIFORMITY_COUNTER, /* depends only on constants and loop iterations */
    UNIFORMITY_DRAW,
    UNIFORMITY_DRAW_COUNTER, /* per draw and loop iteration */
    UNIFORMITY_AFFINE,       /* in the interpolated inputs, with per-draw coefficients */
    UNIFORMITY_INVOCATION,
};

/* Sets each value's `depends`, and each block's `frequency` and `divergent`. */
void analyze_uniformity(ir_module *module);

static inline enum uniformity get_dependence_uniformity(uint32_t depends)
{
    bool depends_on_loop = depends >= IR_ON_LOOP;
    if (depends & IR_ON_INVOCATION)
        return UNIFORMITY_INVOCATION;
    if (depends & IR_ON_VARYING)
        return depends_on_loop ? UNIFORMITY_INVOCATION : UNIFORMITY_AFFINE;
    if (depends & (IR_ON_UNIFORM | IR_ON_GPU_STATE))
        return depends_on_loop ? UNIFORMITY_DRAW_COUNTER : UNIFORMITY_DRAW;
    return depends_on_loop ? UNIFORMITY_COUNTER : UNIFORMITY_CONSTANT;
}

static inline enum uniformity get_uniformity(const ir_value *value)
{
    return get_dependence_uniformity(value->depends);
}

/* Whether `value` is equal in all invocations of a draw. */
static inline bool is_uniform(const ir_value *value)
{
    return get_uniformity(value) <= UNIFORMITY_DRAW_COUNTER;
}

#endif
