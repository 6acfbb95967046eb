/* Weighted sums of taps. */
#ifndef SHADERHONE_SUM_H
#define SHADERHONE_SUM_H

#include "passes/fetches/grid.h"

struct summand {
    struct monomial weight;
    ir_value *value; /* null after taps were merged into it */

    /* Set for a tap or a swizzle of one. */
    const struct grid *grid;
    uint8_t channels[4];
    int cell[AXIS_COUNT];
    ir_value *fraction[AXIS_COUNT]; /* of a texel, added to `cell`; or null */
    double error;                   /* in texels, from the sampler's fixed-point weights */
    unsigned order;
};

struct tap_sum {
    ir_value *root;
    ARRAY(struct summand) summands;
};
typedef ARRAY(struct tap_sum) sum_list;

/* Returns the sums of at least two taps that have no other users. */
sum_list find_sums(const struct grid_set *grids);
/* Builds `sum` before its root, with a new fetch for each summand without a `value`. */
ir_value *build_sum(ir_module *module, const struct tap_sum *sum);

#endif
