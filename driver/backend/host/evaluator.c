#include "driver/backend/host/host.h"

#include "driver/backend/host/manifest.h"
#include "driver/backend/host/operations.h"
#include "passes/support/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_inputs(struct arena *arena, struct host_evaluator *evaluator, size_t slot)
{
    const struct host_machine *machine = evaluator->machine;
    const struct host_input *input = &machine->plan->inputs.items[slot];
    unsigned components = host_count_components(input);
    for (uint32_t element = 0; !input->is_table && element < host_count_elements(input); element++)
        array_push(arena, &evaluator->inputs,
                   (struct host_uniform){
                       .name = host_qualify_name(arena, input, host_get_element_name(arena, input, element)),
                       .kind = input->kind,
                       .components = components,
                       .value = machine->inputs[slot] + (size_t)element * components,
                       .initial = input->initial ? input->initial + (size_t)element * components : nullptr,
                       .was_read = &machine->was_read[slot][element]});
}

struct host_evaluator *host_load_manifest(struct arena *arena, const char *manifest, size_t size)
{
    struct host_plan *plan = read_manifest(arena, manifest, size);
    struct host_evaluator *evaluator = arena_new(arena, struct host_evaluator, 1);
    evaluator->machine = host_create_machine(arena, plan);
    evaluator->names.arena = arena;
    for (size_t slot = 0; slot < plan->inputs.count; slot++)
        add_inputs(arena, evaluator, slot);
    array_each (input, &evaluator->inputs)
        *map_get_slot(&evaluator->names, input->name, strlen(input->name)) = input;
    for (size_t slot = 0; slot < plan->outputs.count; slot++) {
        const struct host_output *output = &plan->outputs.items[slot];
        for (uint32_t element = 0; element < output->length; element++)
            array_push(
                arena, &evaluator->outputs,
                (struct host_uniform){arena_printf(arena, "%s[%u]", output->name, element), output->kind,
                                      .components = 4,
                                      .value = evaluator->machine->outputs[slot] + 4 * (size_t)element});
    }
    return evaluator;
}

enum host_set_status host_set_input(struct host_evaluator *evaluator, const char *name, const double *numbers,
                                    size_t count)
{
    struct host_uniform *input = map_get(&evaluator->names, name, strlen(name));
    if (!input)
        return HOST_UNUSED_NAME;
    if (count != input->components)
        return HOST_WRONG_COUNT;
    struct scalar_type type = host_get_type(input->kind);
    for (size_t i = 0; i < count && (input->kind == IR_INT || input->kind == IR_UINT); i++)
        if (scalar_to_number(scalar_from_number(numbers[i], type), type) != numbers[i])
            return HOST_OUT_OF_RANGE;
    for (size_t i = 0; i < count; i++)
        input->value[i] = scalar_from_number(numbers[i], type);
    input->is_set = true;
    return HOST_SET;
}

struct values_reader {
    struct arena *arena;
    struct host_evaluator *evaluator;
    const char *values;
    size_t size;
    uint32_t line; /* being parsed, or 0 */
    struct host_evaluation result;
};

static void parse_line(struct values_reader *reader, char *text)
{
    double numbers[IR_MAX_COMPONENTS];
    size_t count = 0;
    char *rest, *end;
    const char *name = strtok_r(text, " \t", &rest);
    if (!name || *name == '#')
        return;
    for (const char *word; (word = strtok_r(nullptr, " \t", &rest)) && *word != '#'; count++) {
        numbers[MIN(count, IR_MAX_COMPONENTS - 1)] = strtod(word, &end);
        if (*end)
            arena_fail(reader->arena, "'%.40s' is not a number", word);
    }
    if (!count)
        arena_fail(reader->arena, "'%.80s' has no numbers after it", name);
    const struct host_uniform *input = map_get(&reader->evaluator->names, name, strlen(name));
    enum host_set_status status = host_set_input(reader->evaluator, name, numbers, count);
    if (status == HOST_WRONG_COUNT)
        arena_fail(reader->arena, "%s takes %u numbers, not %zu", name, input->components, count);
    if (status == HOST_OUT_OF_RANGE)
        arena_fail(reader->arena, "%s takes integers that fit a 32-bit %s", name,
                   host_kind_names[input->kind]);
}

static const char *print_outputs(struct arena *arena, struct host_evaluator *evaluator)
{
    struct text out = {.arena = arena};
    array_each (output, &evaluator->outputs) {
        text_add(&out, output->name);
        for (const ir_scalar *value = output->value; value < output->value + output->components; value++)
            if (output->kind == IR_FLOAT)
                text_printf(&out, " %.*g", FLT_DECIMAL_DIG, isnan(value->f) ? NAN : value->f);
            else
                text_printf(&out, " %lld", (long long)value->i);
        text_add(&out, "\n");
    }
    return text_get_string(&out);
}

static void evaluate_values(void *data)
{
    struct values_reader *reader = data;
    array_each (input, &reader->evaluator->inputs) {
        input->is_set = *input->was_read = false;
        for (unsigned i = 0; i < input->components; i++)
            input->value[i] = input->initial ? input->initial[i] : (ir_scalar){};
    }
    for (const char *text = decode_text(reader->arena, reader->values, reader->size); *text;) {
        size_t length = strcspn(text, "\r\n");
        reader->line++;
        parse_line(reader, arena_copy(reader->arena, text, length));
        text += length + (text[length] != '\0') + !strncmp(text + length, "\r\n", 2);
    }
    reader->line = 0;
    host_run(reader->evaluator->machine);
    array_each (input, &reader->evaluator->inputs)
        if (*input->was_read && !input->is_set) {
            const char *text = arena_printf(reader->arena, "%s has no value, so it takes %s", input->name,
                                            input->initial ? "its initializer" : "zero");
            array_push(reader->arena, &reader->result.messages, (struct host_message){.text = text});
        }
    reader->result.text = print_outputs(reader->arena, reader->evaluator);
}

struct host_evaluation host_evaluate_text(struct arena *arena, struct host_evaluator *evaluator,
                                          const char *values, size_t size)
{
    struct values_reader reader = {arena, evaluator, values, .size = size};
    const char *error = arena_try(arena, evaluate_values, &reader);
    if (error)
        array_push(arena, &reader.result.messages,
                   (struct host_message){true, reader.line, arena_printf(arena, "%s", error)});
    return reader.result;
}
