/* Finds, in the IR of a program, the inputs that its branches and loops depend on. Random values seldom
 * satisfy a condition such as `mode == 7`, and a huge one can make a loop run for minutes. */
#ifndef SHADERHONE_RENDER_BRANCHES_H
#define SHADERHONE_RENDER_BRANCHES_H

#include "driver/render/prepare.h"
#include "driver/render/scene.h"

/* Inputs that should give one condition one outcome, and lead to the block that contains it. This need not
 * succeed, since any inputs are valid for a comparison. */
struct branch_goal {
    struct scene_overrides overrides;
    unsigned program_mask; /* bit N is set if the Nth analyzed program has this goal */
    unsigned stage_mask;
};

struct branch_analysis {
    struct arena *arena;
    ARRAY(struct branch_goal) goals;
    struct map goal_indices; /* by description */
    struct map loop_inputs;  /* the set of keys of the inputs that may decide a trip count */
    struct map index_inputs; /* those that may decide an index into shared memory, which no driver checks */
    unsigned program_bit;
};

struct branch_analysis branches_create_analysis(struct arena *arena);
/* Adds the goals and the inputs of `program`. A stage that the IR cannot represent adds nothing. */
void branches_analyze_program(struct branch_analysis *analysis, const struct prepared_program *program);

#endif
