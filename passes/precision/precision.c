#include "passes/precision/precision.h"

#include "passes/analysis/conversions.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/refresh.h"
#include "passes/precision/internal.h"
#include "passes/support/text.h"

#include <float.h>

const struct rule precision_rules[] = {
    [RULE_HALF] = {"half-precision", "fp16 is faster on this target, and its error stays within the budget",
                   .flags = RULE_LOWERS_LOCALS},
    [RULE_HALF_VARYING] = {"half-varying", "this varying needs only fp16, which is cheaper to interpolate"},
    [RULE_FIXED_POINT] = {"fixed-point", "lowp is the fastest type of this target, and these values fit it"},
    [RULE_POLYNOMIAL] = {"polynomial", "on this range a polynomial is cheaper, and within the budget"},
    [RULE_LOOKUP] = {"lookup-texture", "one fetch is cheaper than this function of one bounded scalar"},
};

static bool is_enabled(const struct program *program, int rule)
{
    return is_rule_enabled(program, &precision_rules[rule]);
}

/* Returns why precision cannot be lowered in `module`, or null. */
static const char *get_unsupported_reason(const struct program *program, const ir_module *module)
{
    const struct target *target = program->options->target;
    if (target->half_rate <= 1)
        return arena_printf(
            module->arena, "precision is unchanged: on target %s, fp16 is no faster than fp32", target->name);
    if (!honors_qualifiers(&module->dialect))
        return "precision is unchanged: desktop GLSL gives mediump no meaning";
    if (module->dialect.api == API_DIRECT3D && module->dialect.version < 40)
        return "precision is unchanged: min16float needs Shader Model 4";
    return nullptr;
}

static void report_lowering(const struct lowering_request *request, const struct lowering *lowering)
{
    ir_module *module = request->module;
    const struct target *target = request->program->options->target;
    unsigned lowered = 0, fixed = 0, half = 0, total = 0;
    struct finding finding = {.rule = &precision_rules[RULE_HALF], .saving = lowering->saving};
    ir_each (value, module) {
        unsigned operations = get_frequency(target, value) > 0 ? count_operations(value) : 0;
        total += operations;
        if (!lowering->lowered[value->id]) {
            half += !request->explicit_types && operations && runs_at_half(module, value) ? operations : 0;
            continue;
        }
        finding.source_location = lowered ? finding.source_location : value->source_location;
        lowered += operations;
        fixed += lowering->precisions[value->id] == IR_LOW ? operations : 0;
        if (value->op == IR_READ)
            program_report(request->program, module,
                           (struct finding){.rule = &precision_rules[RULE_HALF_VARYING], .before = value});
    }
    finding.message =
        arena_printf(module->arena,
                     "%u more operations run at half precision (now %u of %u), which is %g times as fast "
                     "on %s; the outputs change by at most %.2g",
                     lowered, half + lowered, total, target->half_rate, target->name, lowering->error);
    program_report(request->program, module, finding);
    finding.rule = &precision_rules[RULE_FIXED_POINT];
    finding.message = arena_printf(module->arena, "%u of them run in fixed point", fixed);
    finding.saving = 0;
    if (fixed)
        program_report(request->program, module, finding);
}

static void apply_qualifiers(ir_module *module, const struct lowering *lowering)
{
    ir_each (value, module) {
        value->precision = lowering->precisions[value->id];
        if (value->op == IR_READ && lowering->lowered[value->id]) {
            ir_variable *varying = ir_get_variable(value);
            varying->precision = value->operands[0]->precision = value->precision;
            varying->precision_changed = true;
        }
    }
}

static double lower_precision(struct program *program, ir_module *module, double budget)
{
    const struct pass_options *options = program->options;
    enum api api = module->dialect.api;
    struct lowering_request request = {
        .program = program,
        .module = module,
        .analyze = analyze_permitted_ranges,
        .budget = budget,
        .explicit_types = options->explicit_fp16 && !options->suggest && api == API_VULKAN,
        .varyings = options->link && !options->suggest && api != API_DIRECT3D &&
                    is_enabled(program, RULE_HALF_VARYING),
        .fixed_point = options->target->low_rate > options->target->half_rate && api != API_DIRECT3D &&
                       api != API_VULKAN && is_enabled(program, RULE_FIXED_POINT),
    };
    struct lowering lowering = choose_lowering(&request);
    report_missing_facts(&request, &lowering);
    if (!lowering.lowered)
        return 0;
    report_lowering(&request, &lowering);
    if (request.explicit_types)
        narrow_types(module, lowering.lowered);
    else
        apply_qualifiers(module, &lowering);
    return MAX(lowering.error, DBL_MIN);
}

/* An applied patch becomes the source, so the error of existing qualifiers is deducted from `budget`. */
static double suggest_precision(struct program *program, ir_module *module, double budget)
{
    bool *lowered = arena_new(module->arena, bool, module->value_count);
    ir_each (value, module)
        lowered[value->id] =
            has_derivative_bounds(value) && value->op != IR_COMPOSE && value->precision != IR_HIGH;
    struct ranges *ranges = analyze_permitted_ranges(program, module);
    budget -= predict_error(program, module, ranges, (struct error_sources){.lowered = lowered}).error;
    return budget > 0 ? lower_precision(program, module, budget) : 0;
}

/* Runs `step` with `fraction` of the remaining budget, and returns whether it changed anything. */
static bool run_step(struct program *program, ir_module *module,
                     double (*step)(struct program *, ir_module *, double), double fraction)
{
    double remaining = get_error_budget(program) - program->used_error_budget;
    double spent = remaining > 0 ? step(program, module, fraction * remaining) : 0;
    if (spent == 0)
        return false;
    program->used_error_budget += spent;
    refresh_module(module);
    return true;
}

/* Only the color outputs of a fragment shader have an error budget. */
static bool choose_precision(struct program *program, ir_module *module)
{
    const struct pass_options *options = program->options;
    if (module->stage != STAGE_FRAGMENT)
        return false;
    bool has_target = options->target != target_find(nullptr), changed = false;
    bool is_requested = (has_target || options->explicit_fp16) && is_enabled(program, RULE_HALF);
    const char *reason = is_requested ? get_unsupported_reason(program, module) : nullptr;
    if (reason)
        program_report(
            program, module,
            (struct finding){.kind = FINDING_NOTE, .rule = &precision_rules[RULE_HALF], .message = reason});
    bool lowers = is_requested && !reason;

    if (options->suggest)
        return lowers && run_step(program, module, suggest_precision, 1);
    if (options->lookup_textures && options->host && is_enabled(program, RULE_LOOKUP))
        changed = run_step(program, module, use_lookup_textures, 1);
    /* The host plan now lists the textures, so the stage must be emitted. */
    program->stages[module->stage].must_emit |= changed;
    if (has_target && is_enabled(program, RULE_POLYNOMIAL))
        changed |= run_step(program, module, use_polynomials, lowers ? 0.5 : 1);
    if (lowers)
        changed |= run_step(program, module, lower_precision, 1);
    return changed;
}

const struct pass precision_pass = {"precision", .run_stage = choose_precision, .rules = precision_rules,
                                    .rule_count = COUNT_OF(precision_rules)};
