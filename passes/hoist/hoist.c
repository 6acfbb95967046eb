#include "passes/hoist/hoist.h"

#include "passes/analysis/cost.h"
#include "passes/hoist/select.h"
#include "passes/program/host_resources.h"

enum { RULE_VALUE, RULE_ARRAY };

static const struct rule rules[] = {
    [RULE_VALUE] = {"hoist-value", "it depends only on uniforms, so the host computes it once per draw"},
    [RULE_ARRAY] =
        {"hoist-array",
         "it depends only on uniforms and loop counters, so the host computes an array once per draw"},
};

/* A saving below this share of a stage's cost is lost in the noise of register allocation. */
constexpr double MIN_SHARE = 0.005;
constexpr double MIN_FETCH_BOUND_SHARE = 0.025;

/* Values that feed the position are hoisted whatever else the stage does. */
static bool is_profitable(const struct target *target, const struct hoist_selection *selection)
{
    array_each (hoisted, &selection->values)
        if (feeds_position(hoisted->value))
            return true;
    if (!selection->values.count)
        return false;
    struct cost cost = get_module_cost(target, selection->module);
    bool is_fetch_bound = MAX(cost.fetches, cost.latency) > cost.arithmetic + cost.interpolation;
    return selection->saving >= cost.total * (is_fetch_bound ? MIN_FETCH_BOUND_SHARE : MIN_SHARE);
}

static void report_withheld(struct program *program, const struct hoist_selection *selection)
{
    const struct hoisted_value *best = selection->values.items;
    array_each (hoisted, &selection->values)
        best = hoisted->saving > best->saving ? hoisted : best;
    program_report(
        program, selection->module,
        (struct finding){.kind = FINDING_WITHHELD,
                         .rule = &rules[best->table ? RULE_ARRAY : RULE_VALUE],
                         .source_location = best->value->source_location,
                         .message = "math that depends only on uniforms could run once per draw, on the host",
                         .waits_for = "--host",
                         .saving = selection->saving});
}

static void report_problem(struct program *program, ir_module *module, enum finding_kind kind,
                           const char *message)
{
    program_report(program, module,
                   (struct finding){.kind = kind, .rule = &rules[RULE_VALUE], .message = message});
}

/* Sets the binding of `selection`, the `index`th of the program, or reports a problem and returns false.
 * Linked stages share one block. */
static bool assign_binding(struct program *program, struct hoist_selection *selection, unsigned index)
{
    ir_module *module = selection->module;
    const char *problem = nullptr;
    if (uses_block(module))
        problem = choose_binding(program, module, program->options->link ? 0 : index, &selection->binding);
    else if (is_direct3d9(module))
        problem = find_register_conflict(program, module, selection->vector_count);
    if (problem)
        report_problem(program, module, program->options->has_host_binding ? FINDING_ERROR : FINDING_WARNING,
                       problem);
    return !problem;
}

static bool run_hoist(struct program *program)
{
    const struct pass_options *options = program->options;
    bool allow_values = is_rule_enabled(program, &rules[RULE_VALUE]);
    bool allow_tables = is_rule_enabled(program, &rules[RULE_ARRAY]) && !options->suggest;
    ARRAY(struct hoist_selection) selections = {};
    for (unsigned stage = 0; stage < STAGE_COUNT && (allow_values || allow_tables); stage++) {
        ir_module *module = program->stages[stage].module;
        if (!module || module->dialect.fixed_output)
            continue;
        struct hoist_selection selection = select_hoisted(program, module, allow_values, allow_tables);
        if (options->host && selection.position_hit_limit)
            report_problem(program, module, FINDING_WARNING,
                           "the position's uniform math does not fit within the uniform limit and stays on "
                           "the GPU, so its depth may differ from that of other programs");
        else if (options->host && selection.hit_limit)
            report_problem(program, module, FINDING_NOTE,
                           "some uniform math stays on the GPU, to keep within the uniform limit");
        if (!is_profitable(options->target, &selection))
            continue;
        if (options->host)
            array_push(program->arena, &selections, selection);
        else
            report_withheld(program, &selection);
    }
    for (unsigned i = 0; i < selections.count; i++)
        if (!assign_binding(program, &selections.items[i], i))
            return false;
    if (selections.count)
        program->host = pack_hoisted(program, selections.items, selections.count);
    array_each (selection, &selections) {
        program->stages[selection->module->stage].must_emit = true;
        array_each (hoisted, &selection->values)
            program_report(program, selection->module,
                           (struct finding){.rule = &rules[hoisted->table ? RULE_ARRAY : RULE_VALUE],
                                            .before = hoisted->value,
                                            .after = ir_resolve(hoisted->value),
                                            .saving = hoisted->saving});
    }
    return selections.count > 0;
}

const struct pass hoist_pass = {
    .name = "hoist", .run_program = run_hoist, .rules = rules, .rule_count = COUNT_OF(rules)};
