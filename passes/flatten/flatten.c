#include "passes/flatten/flatten.h"

#include "passes/analysis/refresh.h"
#include "passes/flatten/rules.h"

const struct rule flatten_rules[FLATTEN_RULE_COUNT] = {
    [RULE_LIFT_FETCH] = {"lift-fetch",
                         "a fetch issued before the branch overlaps the latency of an earlier one",
                         .flags = RULE_EXACT},
    [RULE_FLATTEN_BRANCH] = {"flatten-branch", "running both arms and selecting costs less than this branch",
                             .flags = RULE_EXACT},
    [RULE_SHARE_BRANCH_WORK] = {"share-branch-work", "an arm of a branch recomputes this value",
                                .flags = RULE_EXACT},
    [RULE_LOOP_INVARIANT] = {"loop-invariant", "this value is the same in every iteration",
                             .flags = RULE_EXACT},
    [RULE_LOOP_RECIPROCAL] = {"loop-reciprocal",
                              "the divisor is loop-invariant, so one reciprocal replaces the divisions"},
    [RULE_SINK] = {"sink-into-branch", "only one arm of the branch uses this value",
                   .flags = RULE_EXACT | RULE_SINKS},
    [RULE_BRANCH_SELECT] = {"branch-select", "a branch skips the work for the operand that is not selected",
                            .flags = RULE_EXACT | RULE_RESTRUCTURES},
    [RULE_SKIP_ZERO] = {"skip-zero", "a branch skips the work that this factor multiplies by zero",
                        .flags = RULE_SKIPS_ZERO},
    [RULE_JOIN_CONTINUE] = {"join-continue", "a loop with one back edge lets a wave reconverge",
                            .flags = RULE_EXACT},
};

/* Each round handles one more level of nested branches. */
enum { MAX_ROUNDS = 3 };

void report_construct(struct program *program, ir_module *module, unsigned rule, const ir_value *construct,
                      double saving)
{
    struct finding finding = {
        .rule = &flatten_rules[rule], .source_location = construct->source_location, .saving = saving};
    program_report(program, module, finding);
}

static bool share_arithmetic(struct program *program, ir_module *module)
{
    return has_branches(module) &&
           share_values(program, module, &flatten_rules[RULE_SHARE_BRANCH_WORK], false);
}

static bool run_flatten(struct program *program, ir_module *module)
{
    static const struct {
        bool (*run)(struct program *program, ir_module *module);
        unsigned rounds;
    } steps[] = {{share_arithmetic, 1},
                 {split_divisions, 1},
                 {hoist_invariants, 1},
                 {add_branches, MAX_ROUNDS},
                 /* A new branch can make a loop too long for a driver to unroll. */
                 {hoist_invariants, 1},
                 {sink_into_arms, 1},
                 {speculate_fetches, MAX_ROUNDS},
                 {flatten_conditions, MAX_ROUNDS},
                 {join_continues, MAX_ROUNDS}};

    bool changed = false;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        for (unsigned round = 0; round < steps[i].rounds && steps[i].run(program, module); round++) {
            refresh_stage(program, module);
            changed = program->stages[module->stage].rewritten = true;
        }
    }
    return changed;
}

const struct pass flatten_pass = {"flatten", .run_stage = run_flatten, .rules = flatten_rules,
                                  .rule_count = FLATTEN_RULE_COUNT};
