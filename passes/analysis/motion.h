/* The legality and the cost of moving a value to another block. */
#ifndef SHADERHONE_MOTION_H
#define SHADERHONE_MOTION_H

#include "passes/program/program.h"

bool contains_op(const ir_module *module, enum ir_op op);
bool has_branches(const ir_module *module);
/* Whether the output of `module` will be regenerated code instead of the source text. */
bool is_regenerated(const struct program *program, const ir_module *module);
/* Whether `value` reads a texture that no shader writes. */
bool is_texture_read(const ir_value *value);
/* Returns the cost of one execution of `value`, fetches included, or 0 if a driver folds it. */
double get_value_work(const struct target *target, const ir_value *value);
/* Whether `module` has enough other work to hide the latency of one more fetch. */
bool is_latency_hidden(const struct program *program, ir_module *module);
/* Returns the probability that a wave skips one arm of a branch on `condition`. */
double get_skip_probability(const ir_value *condition);

/* The constraints on delaying or skipping a value. For a construct, they cover all of its contents. */
struct motion_info {
    bool pinned;     /* it has a side effect, reads mutable memory, jumps out, or is exact */
    bool needs_quad; /* it may only move to blocks that whole quads execute */
    bool fetches;
    uint32_t outermost_target; /* the `order` of the outermost construct that it jumps to */
    double work;               /* per execution of its block */
};
/* Returns an array indexed by value id. */
const struct motion_info *find_motion_info(const struct program *program, ir_module *module);
/* Like ir_move, but also moves the merge phis of a construct. */
void move_with_phis(ir_value *value, ir_block *block, ir_value *before);
/* Returns, by value id, the `order` of the last impure value that each value is computed from. */
const uint32_t *find_ready_positions(ir_module *module);
/* Whether `value`, with its transitive operands that are not visible in `block`, may execute there. */
bool can_hoist(const ir_value *value, const ir_block *block);
/* Moves `value` and those operands in front of `before`. Returns the cost of the moved values. */
double hoist_before(const struct target *target, ir_value *value, ir_value *before);

/* redundancy.c */
/* Merges equal values in both arms of a branch, or in an arm and the code after it: fetches if `fetches` is
 * set, else arithmetic. If `rule` is null, merges only size queries and reports nothing. */
bool share_values(struct program *program, ir_module *module, const struct rule *rule, bool fetches);

#endif
