#include "passes/program/host_plan.h"

#include "passes/support/text.h"

#include <string.h>

const char *const host_stage_names[STAGE_COUNT] = {"vert", "tesc", "tese", "geom", "frag", "comp"};

uint32_t host_count_elements(const struct host_input *input)
{
    uint32_t count = 1;
    for (unsigned i = 0; i < input->dimension_count; i++)
        count *= input->dimensions[i];
    return count;
}

const char *host_qualify_name(struct arena *arena, const struct host_input *input, const char *name)
{
    return input->stage ? arena_printf(arena, "%s.%s", input->stage, name) : name;
}

const char *host_get_element_name(struct arena *arena, const struct host_input *input, uint32_t element)
{
    struct text name = {.arena = arena};
    const char *rest = input->name;
    uint32_t stride = host_count_elements(input);
    for (unsigned i = 0; i < input->dimension_count; i++) {
        const char *brackets = strstr(rest, "[]");
        stride /= input->dimensions[i];
        text_add_bytes(&name, rest, (size_t)(brackets - rest));
        text_printf(&name, "[%u]", element / stride % input->dimensions[i]);
        rest = brackets + 2;
    }
    text_add(&name, rest);
    return text_get_string(&name);
}

struct host_machine *host_create_machine(struct arena *arena, const struct host_plan *plan)
{
    struct host_machine *machine = arena_new(arena, struct host_machine, 1);
    *machine = (struct host_machine){
        .plan = plan,
        .inputs = arena_new(arena, ir_scalar *, plan->inputs.count),
        .was_read = arena_new(arena, bool *, plan->inputs.count),
        .outputs = arena_new(arena, ir_scalar *, plan->outputs.count),
        .registers = arena_new(arena, ir_scalar, plan->steps.count),
        .loop_starts = arena_new(arena, uint32_t, plan->steps.count),
    };
    for (size_t i = 0; i < plan->inputs.count; i++) {
        const struct host_input *input = &plan->inputs.items[i];
        size_t elements = host_count_elements(input), components = elements * host_count_components(input);
        machine->inputs[i] = arena_new(arena, ir_scalar, components);
        machine->was_read[i] = arena_new(arena, bool, elements);
        if (input->initial)
            memcpy(machine->inputs[i], input->initial, components * sizeof(ir_scalar));
    }
    for (size_t i = 0; i < plan->outputs.count; i++)
        machine->outputs[i] = arena_new(arena, ir_scalar, 4 * (size_t)plan->outputs.items[i].length);
    return machine;
}

static ir_scalar read_input(struct host_machine *machine, const struct host_step *step)
{
    const struct host_input *input = &machine->plan->inputs.items[step->slot];
    uint32_t element = 0;
    for (unsigned i = 0; i < input->dimension_count; i++)
        element = element * input->dimensions[i] +
                  host_clamp_index(machine->registers[step->operands[i]], input->dimensions[i]);
    machine->was_read[step->slot][element] = true;
    return machine->inputs[step->slot][element * host_count_components(input) + step->component];
}

void host_run(struct host_machine *machine)
{
    const struct host_plan *plan = machine->plan;
    ir_scalar *registers = machine->registers;
    uint32_t depth = 0, iterations = 0;
    bool defined = true;
    for (size_t i = 0; i < plan->outputs.count; i++)
        memset(machine->outputs[i], 0, 4 * sizeof(ir_scalar) * plan->outputs.items[i].length);
    for (uint32_t index = 0; index < plan->steps.count; index++) {
        const struct host_step *step = &plan->steps.items[index];
        ir_scalar x = registers[step->operands[0]], y = registers[step->operands[1]];
        switch (step->action) {
        case HOST_CONSTANT: registers[index] = step->constant; break;
        case HOST_INPUT: registers[index] = read_input(machine, step); break;
        case HOST_PRIMITIVE:
            registers[index] =
                evaluate_primitive(step->primitive, x, y, registers[step->operands[2]], &defined);
            break;
        case HOST_VARIABLE:
        case HOST_COPY: registers[index] = x; break;
        case HOST_ASSIGN: registers[step->operands[0]] = y; break;
        case HOST_LOOP:
            iterations = depth ? iterations : 0;
            machine->loop_starts[depth++] = index;
            break;
        case HOST_END_LOOP:
            if (x.i && ++iterations < HOST_MAX_ITERATIONS)
                index = machine->loop_starts[depth - 1];
            else
                depth--;
            break;
        default:
            machine->outputs[step->slot][4 * host_clamp_index(x, plan->outputs.items[step->slot].length) +
                                         step->component] = y;
        }
    }
}
