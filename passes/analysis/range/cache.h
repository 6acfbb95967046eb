/* The cache of the range analysis, and the functions that fill it. Private to this directory. */
#ifndef SHADERHONE_RANGE_CACHE_H
#define SHADERHONE_RANGE_CACHE_H

#include "passes/analysis/range/interval.h"

static const struct range ANY_LENGTH = {0, INFINITY, true, true, 0, INFINITY};

struct range_entry {
    bool valid;               /* for a loop: its phis have ranges, possibly tentative ones */
    uint16_t unit_components; /* these form a unit vector, according to a fact */
    struct range length;
    struct range components[];
};

struct ranges {
    struct program *program;
    ir_module *module;
    bool trusts_qualifiers, is_optimistic;
    ARRAY(struct range_entry *) cache; /* by value id; `count` is unused */
    ir_values pending;                 /* a stack that replaces recursion */
    ir_values tentative;               /* values computed while open_loops > 0 */
    unsigned open_loops;               /* loops whose fixed point is being computed */
    int64_t budget; /* of values to recompute in loops; keeps the time for nested loops linear */
    ARRAY(struct range) scratch;
    struct ranges *vertex;              /* of the linked vertex stage; computed lazily */
    struct derived_component **derived; /* by output of the host plan; computed lazily */
};

/* The elements that an index may select. An index that is out of bounds may select the nearest one. */
struct index_span {
    uint32_t first, last;
};

static inline struct index_span get_index_span(struct range index, uint32_t length)
{
    return (struct index_span){(uint32_t)MIN(MAX(index.low, 0), length - 1.0),
                               (uint32_t)MIN(MAX(index.high, 0), length - 1.0)};
}

static inline size_t get_entry_size(const ir_value *value)
{
    return sizeof(struct range_entry) +
           (value->type ? MAX(value->type->components, 1) : 1) * sizeof(struct range);
}

/* Returns the width of the floats in which `value` may be computed. */
static inline unsigned get_float_bits(const struct ranges *ranges, const ir_value *value)
{
    return has_half_precision(ranges->module, value) ? 16 : 32;
}

/* range.c */
/* Returns the entry of `value`, which may be invalid. */
struct range_entry *ranges_get_entry(struct ranges *ranges, const ir_value *value);
const struct range_entry *ranges_compute_entry(struct ranges *ranges, ir_value *value);
/* Returns `range` after a conversion to the float width of `value`. */
struct range round_range(const struct ranges *ranges, const ir_value *value, struct range range);
void range_entry_reset(struct range_entry *entry, const ir_type *type);
/* Widens `entry` to contain `other`, and returns whether it changed. */
bool range_entry_join(struct range_entry *entry, const struct range_entry *other, const ir_type *type);
/* Sets `entry` to the join of the operands of `phi` from `first` to before `end`. */
void bound_phi(struct ranges *ranges, ir_value *phi, unsigned first, unsigned end, struct range_entry *entry);

/* Each of these fills the `entry` of `value`, whose operands have valid entries. */
void bound_operation(struct ranges *ranges, ir_value *value, struct range_entry *entry);
void bound_source(struct ranges *ranges, ir_value *value, struct range_entry *entry);
void bound_derived_uniform(struct ranges *ranges, ir_value *read, struct range_entry *entry);
/* Also narrows the components by the length. */
void bound_length(struct ranges *ranges, ir_value *value, struct range_entry *entry);
struct range range_entry_get_length(const struct range_entry *entry, const ir_type *type);

/* Narrows `range`, that of `component` of `value`, by the branch conditions around `block`. */
struct range narrow_by_branches(struct ranges *ranges, ir_value *value, unsigned component,
                                const ir_block *block, struct range range);

/* Makes the entries of the phis of `loop` valid. */
void bound_loop(struct ranges *ranges, ir_value *loop);

#endif
