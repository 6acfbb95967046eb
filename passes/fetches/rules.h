/* The rewrites of the fetches pass. */
#ifndef SHADERHONE_FETCHES_RULES_H
#define SHADERHONE_FETCHES_RULES_H

#include "passes/fetches/grid.h"

enum {
    RULE_REPEATED_FETCH,
    RULE_MERGE_TAPS,
    RULE_HARDWARE_BILINEAR,
    RULE_GATHER,
    RULE_TEXEL_OFFSET,
    RULE_UNROLL,
    FETCH_RULE_COUNT
};
extern const struct rule fetch_rules[FETCH_RULE_COUNT];

/* Each returns whether it changed the module. */
bool merge_taps(struct grid_set *grids);
bool gather_taps(struct grid_set *grids);
bool use_offsets(struct grid_set *grids);

/* Returns the number of values that unrolling `loop` and its inner loops creates, or 0 if it exceeds a limit
 * or cannot be unrolled. `depth` is 0 for the outermost loop. */
size_t get_unrolled_size(const ir_value *loop, int64_t max_trip_count, unsigned depth);
/* Returns whether unrolling `loop` preserves the results of its exact values. */
bool may_unroll(const ir_module *module, const ir_value *loop);
/* Unrolls `outer` and the loops nested directly in it. `module` is clean before and after. */
void unroll_nest(struct program *program, ir_module *module, ir_value *outer, int64_t max_trip_count);

#endif
