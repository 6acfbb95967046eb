/* The steps of the flatten pass. Each takes a clean, analyzed module and returns whether it changed it. */
#ifndef SHADERHONE_FLATTEN_RULES_H
#define SHADERHONE_FLATTEN_RULES_H

#include "passes/analysis/motion.h"

enum {
    RULE_LIFT_FETCH,
    RULE_FLATTEN_BRANCH,
    RULE_SHARE_BRANCH_WORK,
    RULE_LOOP_INVARIANT,
    RULE_LOOP_RECIPROCAL,
    RULE_SINK,
    RULE_BRANCH_SELECT,
    RULE_SKIP_ZERO,
    RULE_JOIN_CONTINUE,
    FLATTEN_RULE_COUNT
};
extern const struct rule flatten_rules[FLATTEN_RULE_COUNT];

bool split_divisions(struct program *program, ir_module *module);
bool hoist_invariants(struct program *program, ir_module *module);
bool sink_into_arms(struct program *program, ir_module *module);
bool add_branches(struct program *program, ir_module *module);
bool join_continues(struct program *program, ir_module *module);
bool flatten_conditions(struct program *program, ir_module *module);
bool speculate_fetches(struct program *program, ir_module *module);

bool flatten_if_cheaper(struct program *program, ir_module *module, ir_value *branch);
void report_construct(struct program *program, ir_module *module, unsigned rule, const ir_value *construct,
                      double saving);
/* Returns, by id, whether a NaN in the value could give a finite result where an infinity would not. */
const bool *find_hidden_nans(ir_module *module);

#endif
