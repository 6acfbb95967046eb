/* The stages of one program, and the interface of a pass. */
#ifndef SHADERHONE_PROGRAM_H
#define SHADERHONE_PROGRAM_H

#include "passes/program/finding.h"
#include "passes/program/options.h"

struct program_stage {
    ir_module *module;   /* null if the program has no such stage */
    ir_module *original; /* before any pass */
    double cost_before, cost_after;
    bool must_emit; /* a pass changed the interface, or gained what the cost does not measure */
    bool rewritten; /* set by the pipeline: emit `module` instead of the input */
};

struct program {
    struct arena *arena;
    const struct pass_options *options;
    const char *name; /* the stem, for generated identifiers */
    struct program_stage stages[STAGE_COUNT];
    ARRAY(struct finding) findings;
    struct host_plan *host;           /* set by the hoist pass */
    struct vertex_layout *attributes; /* set by the pack-attributes pass */
    double used_error_budget;         /* the fraction of --max-error that passes have used */
    const struct pass *current_pass;
    ARRAY(const struct rule *) rolled_back_rules; /* disabled after a self-check failure */
};

/* A pass sets one of the two functions. It gets clean modules with uniformity and sensitivity analyzed, and
 * returns whether it changed any; the pipeline then cleans, analyzes and validates them. run_stage is not
 * called for a stage with dialect.fixed_output, and run_program must not change one. */
struct pass {
    const char *name;
    bool (*run_stage)(struct program *program, ir_module *module);
    bool (*run_program)(struct program *program);
    const struct rule *rules;
    size_t rule_count;
};

/* Whether --only, --disable, --exact and the self-check allow `rule` of the current pass. */
bool is_rule_enabled(const struct program *program, const struct rule *rule);
/* Records `finding` for the stage of `module`. Its location defaults to that of finding.before. */
void program_report(struct program *program, ir_module *module, struct finding finding);
/* Returns the stage that reads the outputs of `stage`, or STAGE_COUNT. */
enum stage find_next_stage(const struct program *program, enum stage stage);

/* Whether `value` must keep its arithmetic as written, and on the GPU. */
static inline bool value_is_exact(const ir_value *value)
{
    return value->precise || value->exact;
}
/* Like value_is_exact, for a rewrite that only moves `value` to another block or bounds its error. */
static inline bool value_is_immovable(const ir_value *value)
{
    return value->precise || (value->exact & ~IR_FEEDS_PHASE);
}
/* Like value_is_exact, for an opt-in rewrite that depends only on the position's expression. */
static inline bool value_is_pinned(const struct program *program, const ir_value *value)
{
    unsigned ignored = IR_FEEDS_UNKNOWN_STAGE | (program->options->reorder_position ? IR_FEEDS_POSITION : 0);
    return value->precise || (value->exact & ~ignored);
}
/* Whether `stage` feeds a stage outside `program`, which may hash its outputs. --host and --reorder-position
 * assume that the program is complete. */
static inline bool has_unknown_consumer(const struct program *program, enum stage stage)
{
    return stage < STAGE_FRAGMENT && find_next_stage(program, stage) == STAGE_COUNT &&
           !program->options->host && !program->options->reorder_position;
}
static inline double get_vertex_ratio(const struct program *program)
{
    return program->options->vertex_ratio > 0 ? program->options->vertex_ratio : 1.0 / 16;
}

#endif
