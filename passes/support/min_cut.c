/* Dinic's maximum flow algorithm, without recursion since a path may be as long as the shader. */
#include "passes/support/min_cut.h"

#include <math.h>
#include <string.h>

#define NO_EDGE UINT32_MAX

/* Stopping early keeps the time linear and still gives a valid, possibly not minimal, cut. */
enum { MAX_PHASES = 200 };
static const double epsilon = 1e-9, infinite_cost = 1e12;

void cut_add_edge(struct cut *cut, uint32_t from, uint32_t to, double fixed, double weighted)
{
    if (from == to || from == CUT_SINK || to == CUT_SOURCE || (from == CUT_SOURCE && to == CUT_SINK) ||
        fixed + weighted <= 0)
        return;
    if (isinf(fixed + weighted)) {
        fixed = infinite_cost;
        weighted = 0;
    }
    array_push(cut->arena, &cut->edges, (struct cut_edge){.to = to, .fixed = fixed, .weighted = weighted});
    array_push(cut->arena, &cut->edges, (struct cut_edge){.to = from});
}

static void link_edges(struct cut *cut)
{
    cut->first = arena_new(cut->arena, uint32_t, cut->node_count);
    cut->current = arena_new(cut->arena, uint32_t, cut->node_count);
    cut->level = arena_new(cut->arena, uint32_t, cut->node_count);
    cut->queue = arena_new(cut->arena, uint32_t, cut->node_count);
    memset(cut->first, 0xff, cut->node_count * sizeof *cut->first);
    for (uint32_t edge = 0; edge < cut->edges.count; edge++) {
        uint32_t from = cut->edges.items[edge ^ 1].to;
        cut->edges.items[edge].next = cut->first[from];
        cut->first[from] = edge;
    }
}

/* Numbers the levels from 1 by breadth-first search. Returns whether the sink is reachable. */
static bool find_levels(struct cut *cut)
{
    memset(cut->level, 0, cut->node_count * sizeof *cut->level);
    cut->level[CUT_SOURCE] = 1;
    cut->queue[0] = CUT_SOURCE;
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        uint32_t node = cut->queue[head];
        for (uint32_t index = cut->first[node]; index != NO_EDGE && node != CUT_SINK;
             index = cut->edges.items[index].next) {
            const struct cut_edge *edge = &cut->edges.items[index];
            if (edge->residual > epsilon && !cut->level[edge->to]) {
                cut->level[edge->to] = cut->level[node] + 1;
                cut->queue[tail++] = edge->to;
            }
        }
    }
    return cut->level[CUT_SINK] != 0;
}

/* Pushes the maximum flow along `path`. Returns the index of its first saturated edge. */
static uint32_t saturate_path(struct cut_edge *edges, const uint32_t *path, uint32_t length)
{
    uint32_t bottleneck = 0;
    for (uint32_t i = 1; i < length; i++)
        bottleneck = edges[path[i]].residual < edges[path[bottleneck]].residual ? i : bottleneck;
    double flow = edges[path[bottleneck]].residual;
    for (uint32_t i = 0; i < length; i++) {
        edges[path[i]].residual -= flow;
        edges[path[i] ^ 1].residual += flow;
    }
    return bottleneck;
}

/* The sink may be entered from any level, so that one phase handles paths of many lengths. */
static void push_flow(struct cut *cut)
{
    struct cut_edge *edges = cut->edges.items;
    uint32_t *path = cut->queue, length = 0;
    memcpy(cut->current, cut->first, cut->node_count * sizeof *cut->current);
    for (;;) {
        uint32_t node = length ? edges[path[length - 1]].to : CUT_SOURCE, *index = &cut->current[node];
        if (node == CUT_SINK) {
            length = saturate_path(edges, path, length);
            continue;
        }
        while (*index != NO_EDGE &&
               !(edges[*index].residual > epsilon &&
                 (edges[*index].to == CUT_SINK || cut->level[edges[*index].to] == cut->level[node] + 1)))
            *index = edges[*index].next;
        if (*index != NO_EDGE) {
            path[length++] = *index;
        } else if (length) {
            cut->level[node] = 0;
            length--;
        } else {
            return;
        }
    }
}

void cut_solve(struct cut *cut, double weight)
{
    if (!cut->first)
        link_edges(cut);
    array_each (edge, &cut->edges)
        edge->residual = edge->fixed + weight * edge->weighted;
    for (int phase = 0; find_levels(cut) && phase < MAX_PHASES; phase++)
        push_flow(cut);
    cut->level[CUT_SINK] = 0;
}
