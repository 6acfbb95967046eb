#include "passes/support/min_cut.h"
#include "passes/verify/inputs.h"
#include "tests/check.h"

enum { NODE_COUNT = 9, EDGE_COUNT = 24 };

struct test_edge {
    unsigned from, to;
    double cost;
};

static double get_cut_cost(const struct test_edge *edges, unsigned source_side)
{
    double cost = 0;
    for (const struct test_edge *edge = edges; edge < edges + EDGE_COUNT; edge++)
        cost += (source_side >> edge->from & 1) && !(source_side >> edge->to & 1) ? edge->cost : 0;
    return cost;
}

static void test_cut_matches_exhaustive_search(void)
{
    struct arena *arena = arena_create();
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct cut cut = {.arena = arena, .node_count = NODE_COUNT};
        struct test_edge edges[EDGE_COUNT];
        for (unsigned i = 0; i < EDGE_COUNT; i++) {
            double fixed = hash_to_unit(seed, 4 * i), weighted = hash_to_unit(seed, 4 * i + 1);
            edges[i] = (struct test_edge){(unsigned)(NODE_COUNT * hash_to_unit(seed, 4 * i + 2)),
                                          (unsigned)(NODE_COUNT * hash_to_unit(seed, 4 * i + 3)),
                                          fixed + 3 * weighted};
            cut_add_edge(&cut, edges[i].from, edges[i].to, fixed, weighted);
        }
        cut_solve(&cut, 0);
        cut_solve(&cut, 3);
        unsigned source_side = 0;
        for (unsigned node = 0; node < NODE_COUNT; node++)
            source_side |= (unsigned)cut_is_on_source_side(&cut, node) << node;
        double min_cost = INFINITY;
        for (unsigned others = 0; others < 1u << (NODE_COUNT - CUT_FIRST_NODE); others++)
            min_cost = fmin(min_cost, get_cut_cost(edges, others << CUT_FIRST_NODE | 1u << CUT_SOURCE));
        CHECK_NEAR(get_cut_cost(edges, source_side), min_cost, 1e-7);
    }
    arena_destroy(arena);
}

int main(void)
{
    RUN_TEST(test_cut_matches_exhaustive_search);
    return check_finish();
}
