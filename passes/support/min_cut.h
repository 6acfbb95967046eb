/* Minimum cut: assigns each node to the source side or the sink side at the lowest total cost. */
#ifndef SHADERHONE_CUT_H
#define SHADERHONE_CUT_H

#include "passes/support/arena.h"

enum { CUT_SINK, CUT_SOURCE, CUT_FIRST_NODE };

struct cut_edge {
    uint32_t to, next;
    double fixed, weighted; /* its capacity is fixed + weight * weighted */
    double residual;
};

/* Initialize with `{.arena = arena, .node_count = CUT_FIRST_NODE}`. */
struct cut {
    struct arena *arena;
    uint32_t node_count;
    ARRAY(struct cut_edge) edges; /* each followed by its reverse */
    uint32_t *first, *current, *level, *queue;
};

static inline uint32_t cut_add_node(struct cut *cut)
{
    return cut->node_count++;
}

/* Adds a cost, possibly infinite, that applies if `from` is on the source side and `to` is not. */
void cut_add_edge(struct cut *cut, uint32_t from, uint32_t to, double fixed, double weighted);
/* Ties put a node on the sink side. No node or edge may be added after the first call. */
void cut_solve(struct cut *cut, double weight);

static inline bool cut_is_on_source_side(const struct cut *cut, uint32_t node)
{
    return cut->level[node] != 0;
}

#endif
