#include "passes/pipeline.h"

#include "passes/advice/advice.h"
#include "passes/algebra/algebra.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/position_isolation.h"
#include "passes/analysis/refresh.h"
#include "passes/analysis/sensitivity.h"
#include "passes/analysis/uniformity.h"
#include "passes/attributes/attributes.h"
#include "passes/fetches/fetches.h"
#include "passes/flatten/flatten.h"
#include "passes/hoist/hoist.h"
#include "passes/precision/precision.h"
#include "passes/program/checkpoint.h"
#include "passes/specialize/specialize.h"
#include "passes/support/text.h"
#include "passes/varyings/varyings.h"
#include "passes/verify/self_check.h"

#include <math.h>

/* A smaller gain is within the cost model's error, and does not justify replacing the source text. */
static const double MIN_GAIN = 0.005;

const struct rule self_check_rule = {
    .name = "self-check", .reason = "a rewrite changed the result on test inputs, and was rolled back"};

struct pipeline_step {
    const struct pass *pass;
    /* With --link and without --host, `pass` runs both with and without this pass before it, and the cheaper
     * program is kept. */
    const struct pass *optional_preparation;
    bool isolates_position; /* see run_with_isolated_position */
    bool needs_change;      /* runs only if the previous step changed the program */
};

static const struct pipeline_step steps[] = {
    {.pass = &specialize_pass, .isolates_position = true},
    {.pass = &fetches_pass},
    {.pass = &position_algebra_pass, .isolates_position = true},
    {.pass = &algebra_pass},
    {.pass = &varyings_pass, .optional_preparation = &uniform_grouping_pass},
    {.pass = &algebra_pass, .needs_change = true},
    {.pass = &hoist_pass, .isolates_position = true},
    {.pass = &precision_pass},
    {.pass = &flatten_pass},
    {.pass = &attributes_pass},
};

const struct pass *pipeline_get_pass(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i].pass->rules && !steps[i].needs_change && !index--)
            return steps[i].pass;
    return index ? nullptr : &advice_pass;
}

static void check_module(struct program *program, const struct program_stage *stage, const char *pass_name)
{
    const char *error = check_quad_operations(stage->module, stage->original);
#ifndef NDEBUG
    error = error ? error : ir_validate(stage->module);
#endif
    if (error)
        arena_fail(program->arena, "internal error after %s: %s", pass_name, error);
}

static bool run_pass(struct program *program, const struct pass *pass)
{
    program->current_pass = pass;
    bool changed_all = pass->run_program && pass->run_program(program), changed = changed_all;
    for (int i = 0; i < STAGE_COUNT; i++) {
        struct program_stage *stage = &program->stages[i];
        if (!stage->module || stage->module->dialect.fixed_output)
            continue;
        if (changed_all || (pass->run_stage && pass->run_stage(program, stage->module))) {
            refresh_module(stage->module);
            check_module(program, stage, pass->name);
            changed = stage->rewritten = true;
        }
    }
    if (changed)
        mark_linked_exactness(program);
    program->current_pass = nullptr;
    return changed;
}

static bool run_pass_callback(struct program *program, const void *pass)
{
    return run_pass(program, pass);
}

static bool run_cheaper_variant(struct program *program, const struct pipeline_step *step)
{
    struct checkpoint start = program_save(program);
    if (!run_pass(program, step->optional_preparation))
        return run_pass(program, step->pass);
    double prepared_cost = run_pass(program, step->pass) ? get_pixel_cost(program) : INFINITY;
    struct checkpoint prepared = program_save(program);
    program_restore(program, &start);
    bool changed = run_pass(program, step->pass);
    if (prepared_cost >= get_pixel_cost(program))
        return changed;
    program_restore(program, &prepared);
    return true;
}

static bool run_step(struct program *program, const struct pipeline_step *step)
{
    if (step->isolates_position)
        return run_with_isolated_position(program, run_pass_callback, step->pass);
    if (step->optional_preparation && program->options->link && !program->options->host &&
        program->stages[STAGE_VERTEX].module && program->stages[STAGE_FRAGMENT].module)
        return run_cheaper_variant(program, step);
    return run_pass(program, step->pass);
}

/* Restores each stage that gained nothing. Returns whether any stage remains rewritten. */
static bool keep_improved_stages(struct program *program)
{
    bool any = false;
    for (enum stage i = 0; i < STAGE_COUNT; i++) {
        struct program_stage *stage = &program->stages[i];
        if (!stage->module)
            continue;
        const struct target *target = program->options->target;
        stage->cost_after =
            stage->rewritten ? get_module_cost(target, stage->module).total : stage->cost_before;
        bool has_gain = stage->cost_after < stage->cost_before * (1 - MAX(MIN_GAIN, target->min_gain));
        if (stage->rewritten && !has_gain && !stage->must_emit && !program->options->suggest) {
            stage->module = stage->original;
            stage->cost_after = stage->cost_before;
            stage->rewritten = false;
            size_t kept = 0;
            array_each (finding, &program->findings)
                if (finding->kind != FINDING_REWRITE || finding->stage != i)
                    program->findings.items[kept++] = *finding;
            program->findings.count = kept;
        }
        stage->rewritten |= stage->must_emit;
        any |= stage->rewritten;
    }
    return any;
}

/* Runs the passes. Returns how the result differs from the original, or null. */
static const char *optimize_and_check(struct program *program)
{
    /* Even without --link, the fragment stage shows which varyings feed a hash. */
    mark_linked_exactness(program);
    bool changed = false, is_last = false;
    for (const struct pipeline_step *step = steps; step < steps + COUNT_OF(steps) && !is_last; step++) {
        changed = (changed || !step->needs_change) && run_step(program, step);
        for (size_t i = 0; i < step->pass->rule_count; i++)
            is_last |= step->pass->rules[i].flags & program->options->last_pass_flags;
    }
    return keep_improved_stages(program) ? self_check_program(program) : nullptr;
}

/* Optimizes again without each applied rule in turn, latest first, or else restores `start`. */
static void roll_back_rules(struct program *program, const struct checkpoint *start, const char *difference)
{
    ARRAY(struct finding) suspects = {};
    array_each (finding, &program->findings) {
        bool is_new = finding->kind == FINDING_REWRITE;
        array_each (suspect, &suspects)
            is_new &= suspect->rule != finding->rule;
        if (is_new)
            array_push(program->arena, &suspects, *finding);
    }
    struct finding note = {.kind = FINDING_NOTE, .rule = &self_check_rule};
    for (size_t i = suspects.count; i-- && !note.message;) {
        const struct finding *suspect = &suspects.items[i];
        program->rolled_back_rules.count = 0;
        array_push(program->arena, &program->rolled_back_rules, suspect->rule);
        program_restore(program, start);
        note.stage = suspect->stage;
        note.source_location = suspect->source_location;
        if (!optimize_and_check(program))
            note.message = arena_printf(program->arena, "rolled back %s, which is a bug in its guard: %s",
                                        suspect->rule->name, difference);
    }
    if (!note.message) {
        array_each (suspect, &suspects)
            array_push(program->arena, &program->rolled_back_rules, suspect->rule);
        program_restore(program, start);
        note.message = arena_printf(program->arena,
                                    "rolled back every rewrite, which is a bug in a guard: %s", difference);
    }
    array_push(program->arena, &program->findings, note);
}

static void analyze_stages(struct program *program)
{
    for (int i = 0; i < STAGE_COUNT; i++) {
        struct program_stage *stage = &program->stages[i];
        if (!stage->module)
            continue;
        stage->module->options = program->options;
        analyze_uniformity(stage->module);
        analyze_sensitivity(stage->module);
        stage->original = ir_clone(stage->module);
        check_module(program, stage, "reading");
        stage->cost_after = stage->cost_before =
            get_module_cost(program->options->target, stage->module).total;
    }
}

void pipeline_run(struct program *program)
{
    analyze_stages(program);
    if (program->options->link && !check_linked_stages(program))
        return;
    struct checkpoint start = program_save(program);
    const char *difference = optimize_and_check(program);
    if (difference)
        roll_back_rules(program, &start, difference);
    for (int i = 0; i < STAGE_COUNT; i++)
        program->stages[i].rewritten |= program->stages[i].module && program->options->always_emit;
}

void pipeline_advise(struct program *program)
{
    analyze_stages(program);
    program->current_pass = &advice_pass;
    for (int i = 0; i < STAGE_COUNT; i++)
        if (program->stages[i].module)
            advice_pass.run_stage(program, program->stages[i].module);
    program->current_pass = nullptr;
}
