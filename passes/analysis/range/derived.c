/* The ranges of derived uniforms, found by evaluating the host plan on the ranges of its inputs. */
#include "passes/analysis/range/cache.h"
#include "passes/program/host_plan.h"
#include "passes/support/text.h"

#include <string.h>

enum { ELEMENT_COMPONENTS = 4 };

struct derived_component {
    bool is_set;
    struct range range;
};

/* Turns `a[2].b` into `a[].b`, the plan's name for all elements. */
static const char *strip_indices(struct arena *arena, const char *name)
{
    struct text stripped = {.arena = arena};
    for (; *name; name += *name == '[' ? strcspn(name, "]") : 1)
        text_add_bytes(&stripped, name, 1);
    return text_get_string(&stripped);
}

static void join_component(struct derived_component *component, struct range range)
{
    *component =
        (struct derived_component){true, component->is_set ? range_join(component->range, range) : range};
}

/* Returns a map from each uniform's name to the join of all its reads in the original shaders. */
static struct map collect_uniform_ranges(struct program *program)
{
    struct map uniforms = {.arena = program->arena};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        ir_module *module = program->stages[stage].original;
        if (!module)
            continue;
        struct ranges *ranges = analyze_permitted_ranges(program, module);
        ir_each (value, module) {
            if (value->op != IR_READ || !value->type->components || value->operands[0]->op != IR_ADDRESS)
                continue;
            const char *name = strip_indices(program->arena, ir_get_address_name(module, value->operands[0]));
            void **slot = map_get_slot(&uniforms, name, strlen(name));
            struct derived_component *components = *slot =
                *slot ? *slot : arena_new(program->arena, struct derived_component, IR_MAX_COMPONENTS);
            for (unsigned i = 0; i < value->type->components; i++)
                join_component(&components[i], value->type->columns > 1
                                                   ? get_range(ranges, value, nullptr)
                                                   : get_component_range(ranges, value, i, nullptr));
        }
    }
    return uniforms;
}

static struct range get_step_range(const struct host_step *step, const struct range *earlier,
                                   struct derived_component *const *inputs)
{
    const uint32_t *operands = step->operands;
    if (step->action == HOST_INPUT && inputs[step->slot] && inputs[step->slot][step->component].is_set)
        return inputs[step->slot][step->component].range;
    double number = scalar_to_number(step->constant, step->primitive.to);
    if (step->action == HOST_CONSTANT && isfinite(number))
        return make_range(number, number);
    if (step->action != HOST_PRIMITIVE)
        return get_type_range(step->primitive.to);
    if (step->primitive.op == IR_MUL && step->primitive.to.kind == IR_FLOAT && operands[0] == operands[1])
        return range_square(earlier[operands[0]], 32);
    uint32_t last = step->operand_count - 1;
    return range_apply_primitive(step->primitive, earlier[operands[0]], earlier[operands[MIN(1, last)]],
                                 earlier[operands[last]]);
}

static struct derived_component **evaluate_plan(struct program *program)
{
    struct arena *arena = program->arena;
    const struct host_plan *plan = program->host;
    struct map uniforms = collect_uniform_ranges(program);
    struct derived_component **inputs = arena_new(arena, struct derived_component *, plan->inputs.count);
    struct derived_component **outputs = arena_new(arena, struct derived_component *, plan->outputs.count);
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (!plan->inputs.items[i].is_table)
            inputs[i] = map_get(&uniforms, plan->inputs.items[i].name, strlen(plan->inputs.items[i].name));
    for (size_t i = 0; i < plan->outputs.count; i++)
        outputs[i] =
            arena_new(arena, struct derived_component, plan->outputs.items[i].length * ELEMENT_COMPONENTS);

    struct range *steps = arena_new(arena, struct range, plan->steps.count);
    for (size_t i = 0; i < plan->steps.count; i++) {
        const struct host_step *step = &plan->steps.items[i];
        if (step->action <= HOST_COPY)
            steps[i] = get_step_range(step, steps, inputs);
        if (step->action != HOST_OUTPUT)
            continue;
        struct index_span span =
            get_index_span(steps[step->operands[0]], plan->outputs.items[step->slot].length);
        for (uint32_t element = span.first; element <= span.last; element++)
            join_component(&outputs[step->slot][element * ELEMENT_COMPONENTS + step->component],
                           steps[step->operands[1]]);
    }
    return outputs;
}

void bound_derived_uniform(struct ranges *ranges, ir_value *read, struct range_entry *entry)
{
    const struct host_plan *plan = ranges->program->host;
    ir_value *address = ir_get_operand(read, 0);
    if (!plan || read->type->components != ELEMENT_COMPONENTS || !address->operand_count)
        return;
    const char *name = ir_get_address_name(ranges->module, address);
    for (size_t slot = 0; slot < plan->outputs.count; slot++) {
        const struct host_output *output = &plan->outputs.items[slot];
        size_t size = strlen(output->name);
        if (strncmp(name, output->name, size) != 0 || name[size] != '[')
            continue;
        ranges->derived = ranges->derived ? ranges->derived : evaluate_plan(ranges->program);
        struct index_span span = get_index_span(
            get_range(ranges, address->operands[address->operand_count - 1], nullptr), output->length);
        for (unsigned i = 0; i < ELEMENT_COMPONENTS; i++) {
            struct derived_component joined = {};
            for (uint32_t element = span.first; element <= span.last; element++)
                if (ranges->derived[slot][element * ELEMENT_COMPONENTS + i].is_set)
                    join_component(&joined, ranges->derived[slot][element * ELEMENT_COMPONENTS + i].range);
            if (joined.is_set)
                entry->components[i] = round_range(ranges, read, joined.range);
        }
    }
}
