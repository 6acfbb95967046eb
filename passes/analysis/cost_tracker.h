/* Counts the uses of each component of each value, and maintains the total cost of all used components. A
 * pass prices a rewrite by applying it in a transaction and reading the total, which accounts for shared
 * work, fused multiply-adds and dead components. */
#ifndef SHADERHONE_COST_TRACKER_H
#define SHADERHONE_COST_TRACKER_H

#include "passes/analysis/cost.h"

struct cost_tracker {
    const struct target *target;
    ir_module *module;
    struct arena *arena;  /* for `usages` */
    bool hoisting;        /* the host will compute per-draw values */
    bool invariants_move; /* invariants leave every loop, not only those that drivers unroll */
    bool isolated;        /* untracked users must not affect the cost */
    bool records_costs;   /* adds each cost to ir_value.cost */
    double total;

    /* Private. */
    struct component_usage *usages; /* by first_component + component */
    size_t capacity;
    ARRAY(struct usage_backup) undo_log;
    bool in_transaction;
    int undefined_use_count; /* the change during this transaction */
    double initial_total;    /* at the start of this transaction */
    ARRAY(ir_value *) replaced;
};

/* Removes all uses. */
void cost_tracker_clear(struct cost_tracker *tracker);
void cost_tracker_add_use(struct cost_tracker *tracker, ir_value *value, uint16_t components);
/* Returns the mask of the components of `value` that have a use. */
uint16_t cost_tracker_get_used_mask(struct cost_tracker *tracker, const ir_value *value);
/* Returns the use count of `component`, without the adds that fuse it. */
unsigned cost_tracker_count_uses(struct cost_tracker *tracker, const ir_value *value, unsigned component);
/* Returns the executions of `value` per invocation. */
double cost_tracker_get_frequency(const struct cost_tracker *tracker, const ir_value *value);
/* Returns the same for arithmetic in `block` that is not built yet and has the dependence `depends`. */
double cost_tracker_get_block_frequency(const struct cost_tracker *tracker, const ir_block *block,
                                        uint32_t depends);

/* Starts a transaction, which cost_tracker_roll_back or cost_tracker_commit ends. */
void cost_tracker_begin(struct cost_tracker *tracker);
/* Replaces `old` within the transaction. Returns false, and the caller must roll back, if `replacement` uses
 * `old` or a component that an earlier replacement left undefined. */
bool cost_tracker_replace(struct cost_tracker *tracker, ir_value *old, ir_value *replacement);
/* Returns the cost that the transaction has saved so far. */
double cost_tracker_get_saving(const struct cost_tracker *tracker);
void cost_tracker_roll_back(struct cost_tracker *tracker);
void cost_tracker_commit(struct cost_tracker *tracker);

#endif
