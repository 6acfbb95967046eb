/* Replaces an expensive function of one bounded scalar with a fetch from a generated texture. */
#include "passes/analysis/cost.h"
#include "passes/analysis/uniformity.h"
#include "passes/ir/evaluate.h"
#include "passes/precision/internal.h"
#include "passes/support/text.h"

enum { MIN_WIDTH = 256, MAX_WIDTH = 1024, PROBES_PER_TEXEL = 5, MAX_VALUES = 512, MAX_ATTEMPTS = 8 };
/* GPUs round a filter weight to eight bits. */
constexpr double WEIGHT_STEP = 0x1p-8;

/* The values that depend only on the scalar `argument` and on constants. */
struct table_function {
    ir_value *argument;
    ir_values values, results;
    unsigned channels, width;
    ir_variable *texture; /* null unless the function is replaced */
    double cost, low, high;
};

struct table_finder {
    struct program *program;
    ir_module *module;
    struct ranges *ranges;
    struct table_function **owners; /* by id */
    ARRAY(struct table_function *) functions;
    ir_scalar *components; /* by first_component, while evaluating */
};

/* Returns the function that all non-constant operands of `value` belong to, or null. */
static struct table_function *get_common_function(struct table_finder *finder, const ir_value *value)
{
    struct table_function *function = nullptr;
    if (!has_derivative_bounds(value) || ir_is_phi(value) || value->precision != IR_HIGH)
        return nullptr;
    for (unsigned i = 0; i < value->operand_count; i++) {
        const ir_value *operand = value->operands[i];
        if (operand->op == IR_CONSTANT)
            continue;
        if (!finder->owners[operand->id] || (function && function != finder->owners[operand->id]))
            return nullptr;
        function = finder->owners[operand->id];
    }
    return function;
}

static void find_functions(struct table_finder *finder)
{
    struct arena *arena = finder->module->arena;
    const struct target *target = finder->program->options->target;
    ir_each (value, finder->module) {
        struct table_function *function = get_common_function(finder, value);
        if (function) {
            array_push(arena, &function->values, value);
            function->cost += get_value_cost(target, value) * get_frequency(target, value);
        } else if (value->block && value->op != IR_ADDRESS &&
                   value->type == ir_get_vector_type(finder->module, IR_FLOAT, 1) && !is_uniform(value)) {
            struct range range = get_range(finder->ranges, value, nullptr);
            if (!isfinite(get_outer_max_abs(range)) || range.low == range.high)
                continue;
            function = arena_new(arena, struct table_function, 1);
            *function =
                (struct table_function){.argument = value, .low = range.outer_low, .high = range.outer_high};
            array_push(arena, &finder->functions, function);
        }
        finder->owners[value->id] = function;
    }
}

/* Collects the `results` of `function`, and returns whether one fetch of them all is cheaper. */
static bool is_profitable(struct table_finder *finder, struct table_function *function)
{
    const struct target *target = finder->program->options->target;
    array_each (value, &function->values) {
        bool escapes = false;
        for (unsigned i = 0; i < (*value)->user_count; i++)
            escapes |= finder->owners[(*value)->users[i]->id] != function;
        if (escapes) {
            array_push(finder->module->arena, &function->results, *value);
            function->channels += count_live(*value);
        }
    }
    function->cost -= (1 + target->fetch_cost + target->fetch_latency) * function->argument->block->frequency;
    return function->cost > 0 && function->channels <= CHANNELS && function->values.count <= MAX_VALUES;
}

/* Sets `results` to the values of `function` at `position`, which runs from 0 to 1 over its domain. */
static void evaluate_function(struct table_finder *finder, const struct table_function *function,
                              double position, float results[CHANNELS])
{
    finder->components[function->argument->first_component].f =
        (float)(function->low + position * (function->high - function->low));
    array_each (item, &function->values) {
        const ir_scalar *operands[IR_MAX_COMPONENTS];
        for (unsigned i = 0; i < (*item)->operand_count; i++) {
            const ir_value *operand = (*item)->operands[i];
            operands[i] = operand->op == IR_CONSTANT ? operand->constant
                                                     : finder->components + operand->first_component;
        }
        evaluate_value(*item, operands, finder->components + (*item)->first_component);
    }
    array_each (result, &function->results)
        ir_each_component (component, get_live_mask(*result))
            *results++ = (float)finder->components[(*result)->first_component + component].f;
}

/* Fills `texels`, and sets `errors`, by id, to the largest error of a filtered fetch for each result. */
static void fill_table(struct table_finder *finder, const struct table_function *function,
                       float (*texels)[CHANNELS], double *errors)
{
    unsigned width = function->width;
    double max_errors[CHANNELS] = {};
    for (unsigned texel = 0; texel < width; texel++) {
        evaluate_function(finder, function, texel / (width - 1.0), texels[texel]);
        for (unsigned channel = 0; channel < function->channels; channel++)
            texels[texel][channel] = (float)round_to_width(texels[texel][channel], 16);
    }
    for (unsigned probe = 0; probe <= (width - 1) * PROBES_PER_TEXEL; probe++) {
        unsigned texel = MIN(probe / PROBES_PER_TEXEL, width - 2);
        double weight = (double)probe / PROBES_PER_TEXEL - texel;
        float expected[CHANNELS] = {};
        evaluate_function(finder, function, (texel + weight) / (width - 1), expected);
        for (unsigned channel = 0; channel < function->channels; channel++) {
            double left = texels[texel][channel], delta = texels[texel + 1][channel] - left;
            /* The filter may round its result to fp16 too. */
            double error = 1.1 * fabs(left + weight * delta - expected[channel]) + WEIGHT_STEP * fabs(delta) +
                           0x1p-11 * fabsf(expected[channel]);
            max_errors[channel] = isfinite(error) ? MAX(max_errors[channel], error) : INFINITY;
        }
    }
    for (size_t i = 0, channel = 0; i < function->results.count; i++) {
        const ir_value *result = function->results.items[i];
        errors[result->id] = 0;
        for (unsigned k = 0; k < count_live(result); k++, channel++)
            errors[result->id] = MAX(errors[result->id], max_errors[channel]);
    }
}

static void replace_with_fetch(struct table_finder *finder, const struct table_function *function)
{
    ir_module *module = finder->module;
    ir_builder builder = ir_builder_at(module, function->argument), *b = &builder;
    builder.precision = IR_HIGH;
    builder.before = function->argument->next;
    while (ir_is_phi(builder.before))
        builder.before = builder.before->next;
    double width = function->width, scale = (width - 1) / width / (function->high - function->low);
    ir_value *u = ir_op2(b, IR_ADD, ir_op2(b, IR_MUL, function->argument, ir_float(module, scale)),
                         ir_float(module, 0.5 / width - scale * function->low));
    struct ir_texture fetch = {.kind = IR_SAMPLE};
    fetch.parts[IR_IMAGE] = ir_load(b, ir_address(b, function->texture, nullptr, 0));
    fetch.parts[IR_COORDINATE] =
        ir_concat(b, ir_get_vector_type(module, IR_FLOAT, 2), (ir_value *[]){u, ir_float(module, 0.5)}, 2);
    fetch.parts[IR_LOD] = ir_float(module, 0);
    ir_value *texel = ir_texture(b, ir_get_vector_type(module, IR_FLOAT, CHANNELS), &fetch);

    const char *message = arena_printf(
        module->arena, "this function of one value in [%.3g, %.3g] is now read from the texture `%s`",
        function->low, function->high, function->texture->name);
    program_report(finder->program, module,
                   (struct finding){.rule = &precision_rules[RULE_LOOKUP],
                                    .before = function->results.items[0],
                                    .message = message,
                                    .saving = function->cost});
    for (size_t i = 0, channel = 0; i < function->results.count; i++) {
        ir_value *result = function->results.items[i];
        struct ir_component components[IR_MAX_COMPONENTS];
        for (unsigned component = 0; component < result->type->components; component++)
            components[component] =
                (struct ir_component){texel, result->live >> component & 1 ? (unsigned)channel++ : 0};
        ir_replace(result, ir_compose(b, result->type, components));
    }
}

double use_lookup_textures(struct program *program, ir_module *module, double budget)
{
    struct arena *arena = module->arena;
    struct table_finder finder = {program, module, analyze_ranges(program, module),
                                  arena_new(arena, struct table_function *, module->value_count),
                                  .components = arena_new(arena, ir_scalar, module->component_count)};
    find_functions(&finder);
    struct ranges *permitted = analyze_permitted_ranges(program, module);
    double *errors = arena_new(arena, double, module->value_count), spent = 0;
    unsigned attempt_count = 0;
    array_each (item, &finder.functions) {
        struct table_function *function = *item;
        if (!is_profitable(&finder, function) || attempt_count++ >= MAX_ATTEMPTS)
            continue;
        for (unsigned width = MIN_WIDTH; !function->texture && width <= MAX_WIDTH; width *= 2) {
            float (*texels)[CHANNELS] = arena_alloc(arena, width, sizeof *texels);
            function->width = width;
            fill_table(&finder, function, texels, errors);
            double error =
                predict_error(program, module, permitted, (struct error_sources){.added = errors}).error;
            if (error > 0 && error <= budget)
                function->texture = add_lookup_texture(program, module, texels, width);
            spent = function->texture ? error : spent;
        }
        for (size_t i = 0; !function->texture && i < function->results.count; i++)
            errors[function->results.items[i]->id] = 0;
    }
    array_each (function, &finder.functions)
        if ((*function)->texture)
            replace_with_fetch(&finder, *function);
    return spent;
}
