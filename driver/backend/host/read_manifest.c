#include "driver/backend/host/manifest.h"

#include "driver/backend/host/operations.h"
#include "driver/frontend/source/source.h"
#include "passes/support/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SCALARS = 1 << 20, MAX_NAME_LENGTH = 1024 };

struct plan_reader {
    struct arena *arena;
    struct host_plan *plan;
    const char *section;
    size_t index;
    size_t scalar_count;       /* of all inputs and outputs */
    uint32_t *enclosing_loops; /* by step: 1 + the index of the step that starts its loop, or 0 */
    bool *is_open;             /* by the values in enclosing_loops */
    uint32_t current_loop;
};

static void check_item(struct plan_reader *reader, bool condition, const char *message)
{
    if (!condition)
        arena_fail(reader->arena, "the manifest is invalid: item %zu of \"%s\": %s", reader->index,
                   reader->section, message);
}

static uint32_t read_integer(struct plan_reader *reader, const json_t *number, json_int_t min, json_int_t max)
{
    json_int_t value = json_integer_value(number);
    check_item(reader, json_is_integer(number) && value >= min && value <= max,
               "a number is missing or out of range");
    return (uint32_t)value;
}

/* A name may not contain whitespace, which separates the fields of a values file. */
static const char *read_name(struct plan_reader *reader, const json_t *item, const char *key)
{
    const char *name = json_string_value(json_object_get(item, key));
    check_item(reader, name && *name && strlen(name) <= MAX_NAME_LENGTH && !strpbrk(name, " \t\r\n"),
               "a name is missing or malformed");
    return arena_copy(reader->arena, name, strlen(name));
}

static void read_type(struct plan_reader *reader, const json_t *item, struct host_input *input)
{
    const char *name = read_name(reader, item, "type");
    for (input->columns = 1; input->columns <= 4; input->columns++)
        for (input->kind = IR_FLOAT; (int)input->kind < IR_NUMERIC_KIND_COUNT; input->kind++)
            for (input->rows = 1; input->rows <= 4; input->rows++)
                if (strcmp(name,
                           host_get_type_name(reader->arena, input->kind, input->rows, input->columns)) == 0)
                    return;
    check_item(reader, false, "the type is unknown");
}

static void count_scalars(struct plan_reader *reader, size_t count)
{
    reader->scalar_count += count;
    check_item(reader, reader->scalar_count <= MAX_SCALARS, "the uniforms contain more than 1048576 numbers");
}

static void read_output(struct plan_reader *reader, const json_t *item)
{
    struct host_input type;
    read_type(reader, item, &type);
    check_item(reader, type.rows == 4 && type.columns == 1 && (type.kind == IR_FLOAT || type.kind == IR_INT),
               "the type is neither vec4 nor ivec4");
    const json_t *block = json_object_get(item, "block");
    struct host_output output = {.name = read_name(reader, item, "name"), .kind = type.kind};
    output.length = read_integer(reader, json_object_get(item, "length"), 1, HOST_MAX_ELEMENTS);
    output.block = block ? read_name(reader, block, "name") : nullptr;
    count_scalars(reader, 4 * (size_t)output.length);
    array_push(reader->arena, &reader->plan->outputs, output);
}

static void read_input(struct plan_reader *reader, const json_t *item)
{
    struct host_input input = {.name = read_name(reader, item, "name"),
                               .is_table = json_is_true(json_object_get(item, "constant"))};
    const json_t *dimensions = json_object_get(item, "dimensions"),
                 *initial = json_object_get(item, "initial_bits");
    read_type(reader, item, &input);
    input.stage = json_object_get(item, "stage") ? read_name(reader, item, "stage") : nullptr;
    size_t rank = 0;
    for (const char *at = input.name; (at = strstr(at, "[]")); at += 2)
        rank++;
    check_item(reader,
               json_is_array(dimensions) && json_array_size(dimensions) == rank &&
                   rank <= HOST_MAX_DIMENSIONS,
               "the dimensions do not match the name");
    for (size_t i = 0; i < rank; i++) {
        input.dimensions[i] = read_integer(reader, json_array_get(dimensions, i), 1,
                                           HOST_MAX_ELEMENTS / host_count_elements(&input));
        input.dimension_count++;
    }
    size_t count = (size_t)host_count_elements(&input) * host_count_components(&input);
    count_scalars(reader, count);
    if (initial || input.is_table) {
        check_item(reader, json_array_size(initial) == count, "the initial values do not match the type");
        ir_scalar *scalars = arena_new(reader->arena, ir_scalar, count);
        for (size_t i = 0; i < count; i++)
            scalars[i] = scalar_from_bits(read_integer(reader, json_array_get(initial, i), 0, UINT32_MAX),
                                          host_get_type(input.kind));
        input.initial = scalars;
    }
    array_push(reader->arena, &reader->plan->inputs, input);
}

static bool accept_word(const char **text, const char *word)
{
    size_t size = strlen(word);
    if (!size || strncmp(*text, word, size) != 0 || ((*text)[size] != ' ' && (*text)[size] != '\0'))
        return false;
    *text += size + ((*text)[size] == ' ');
    return true;
}

static uint32_t parse_number(struct plan_reader *reader, const char **text, uint64_t limit)
{
    char *end;
    unsigned long long number = strtoull(*text, &end, 0);
    check_item(reader, end != *text && number < limit, "a number is missing or out of range");
    *text = end;
    return (uint32_t)number;
}

static void parse_operands(struct plan_reader *reader, const char *text, struct host_step *step)
{
    while (*text) {
        check_item(reader, step->operand_count < COUNT_OF(step->operands), "there are too many operands");
        uint32_t operand = step->operands[step->operand_count++] = parse_number(reader, &text, reader->index);
        check_item(reader, reader->plan->steps.items[operand].action <= HOST_COPY, "an operand has no value");
        check_item(reader, reader->is_open[reader->enclosing_loops[operand]],
                   "an operand is in a finished loop");
    }
}

static enum ir_kind get_operand_kind(const struct plan_reader *reader, const struct host_step *step,
                                     unsigned index)
{
    return index < step->operand_count ? reader->plan->steps.items[step->operands[index]].primitive.to.kind
                                       : IR_VOID;
}

static void check_operands(struct plan_reader *reader, const struct host_step *step, unsigned count,
                           const enum ir_kind *kinds)
{
    check_item(reader, step->operand_count == count, "the number of operands is wrong");
    for (unsigned i = 0; i < count; i++)
        check_item(reader, get_operand_kind(reader, step, i) == kinds[i], "an operand has the wrong type");
}

static void read_primitive(struct plan_reader *reader, const char *text, struct host_step *step)
{
    for (const struct host_operation *operation = host_operations; operation->name; operation++) {
        const char *rest = text;
        if (!accept_word(&rest, operation->name))
            continue;
        enum ir_op op = operation->op;
        step->operand_count = 0;
        parse_operands(reader, rest, step);
        enum ir_kind kind = get_operand_kind(reader, step, op == IR_SELECT);
        if (!(operation->from >> kind & 1))
            continue;
        enum ir_kind kinds[] = {op == IR_SELECT ? IR_BOOL : kind, kind, kind};
        if ((op == IR_SHL || op == IR_SHR) &&
            get_operand_kind(reader, step, 1) == (kind == IR_INT ? IR_UINT : IR_INT))
            kinds[1] = get_operand_kind(reader, step, 1);
        check_operands(reader, step, MIN((unsigned)ir_ops[op].operand_count, 3), kinds);
        enum ir_kind result = operation->to >= 0                        ? (enum ir_kind)operation->to
                              : ir_op_has_trait(op, IR_TRAIT_PREDICATE) ? IR_BOOL
                                                                        : kind;
        step->primitive = (struct primitive){op, host_get_type(kind), host_get_type(result)};
        return;
    }
    check_item(reader, false, "the operation is unknown, or does not take these operands");
}

static void read_constant(struct plan_reader *reader, const char *text, struct host_step *step)
{
    enum ir_kind kind = IR_FLOAT;
    while ((int)kind < IR_NUMERIC_KIND_COUNT && !accept_word(&text, host_kind_names[kind]))
        kind++;
    check_item(reader, (int)kind < IR_NUMERIC_KIND_COUNT, "the type is unknown");
    step->primitive.to = host_get_type(kind);
    step->constant =
        scalar_from_bits(parse_number(reader, &text, (uint64_t)UINT32_MAX + 1), step->primitive.to);
    check_item(reader, !*text, "there are too many operands");
}

static void read_access(struct plan_reader *reader, const char *text, struct host_step *step)
{
    if (step->action == HOST_OUTPUT) {
        step->slot = parse_number(reader, &text, reader->plan->outputs.count);
        step->component = parse_number(reader, &text, 4);
        parse_operands(reader, text, step);
        check_operands(reader, step, 2,
                       (enum ir_kind[]){IR_INT, reader->plan->outputs.items[step->slot].kind});
        return;
    }
    step->slot = parse_number(reader, &text, reader->plan->inputs.count);
    const struct host_input *input = &reader->plan->inputs.items[step->slot];
    step->component = parse_number(reader, &text, host_count_components(input));
    step->primitive.to = host_get_type(input->kind);
    parse_operands(reader, text, step);
    check_operands(reader, step, MIN(input->dimension_count, 3), (enum ir_kind[]){IR_INT, IR_INT, IR_INT});
}

static void read_flow(struct plan_reader *reader, const char *text, struct host_step *step)
{
    parse_operands(reader, text, step);
    enum ir_kind kind = step->action == HOST_END_LOOP ? IR_BOOL : get_operand_kind(reader, step, 0);
    unsigned count = step->action == HOST_LOOP ? 0 : step->action == HOST_ASSIGN ? 2 : 1;
    check_operands(reader, step, count, (enum ir_kind[]){kind, kind});
    step->primitive.to = host_get_type(kind);
    if (step->action == HOST_ASSIGN)
        check_item(reader, reader->plan->steps.items[step->operands[0]].action == HOST_VARIABLE,
                   "the assignment's target is not a variable");
    if (step->action == HOST_LOOP) {
        reader->current_loop = (uint32_t)reader->index + 1;
        reader->is_open[reader->current_loop] = true;
    } else if (step->action == HOST_END_LOOP) {
        check_item(reader, reader->current_loop, "there is no loop to repeat");
        reader->is_open[reader->current_loop] = false;
        reader->current_loop = reader->enclosing_loops[reader->current_loop - 1];
    }
}

static void read_step(struct plan_reader *reader, const json_t *item)
{
    const char *text = json_string_value(item);
    check_item(reader, text, "it is not a string");
    struct host_step step = {.action = HOST_PRIMITIVE};
    for (enum host_action action = 0; action < HOST_ACTION_COUNT && step.action == HOST_PRIMITIVE; action++)
        if (accept_word(&text, host_action_names[action]))
            step.action = action;
    reader->enclosing_loops[reader->index] = reader->current_loop;
    switch (step.action) {
    case HOST_PRIMITIVE: read_primitive(reader, text, &step); break;
    case HOST_CONSTANT: read_constant(reader, text, &step); break;
    case HOST_INPUT:
    case HOST_OUTPUT: read_access(reader, text, &step); break;
    default: read_flow(reader, text, &step);
    }
    array_push(reader->arena, &reader->plan->steps, step);
}

static void read_section(struct plan_reader *reader, const json_t *root, const char *section,
                         void (*read)(struct plan_reader *, const json_t *))
{
    const json_t *list = json_object_get(root, section);
    if (!json_is_array(list))
        arena_fail(reader->arena, "the manifest is invalid: the list \"%s\" is missing", section);
    reader->section = section;
    for (reader->index = 0; reader->index < json_array_size(list); reader->index++)
        read(reader, json_array_get(list, reader->index));
}

const char *decode_text(struct arena *arena, const char *bytes, size_t size)
{
    struct sources sources = {.arena = arena};
    sources_add_file(&sources, &(struct raw_file){"", bytes, size});
    return sources.files.items[0].text;
}

json_t *parse_manifest(struct arena *arena, const char *bytes, size_t size)
{
    json_error_t error;
    json_t *root =
        adopt_json(arena, json_loads(decode_text(arena, bytes, size), JSON_REJECT_DUPLICATES, &error));
    if (!root)
        arena_fail(arena, "the manifest is not valid JSON: line %d: %s", error.line, error.text);

    const char *generator = json_string_value(json_object_get(root, "generator"));
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    if (!generator || strcmp(generator, MANIFEST_GENERATOR) != 0 || version < 1)
        arena_fail(arena, "this is not a shaderhone manifest: it lacks \"generator\" or \"version\"");
    if (version > MANIFEST_VERSION)
        arena_fail(arena, "the manifest has version %lld, and this release reads up to version %d",
                   (long long)version, MANIFEST_VERSION);
    return root;
}

struct host_plan *read_manifest(struct arena *arena, const char *text, size_t size)
{
    json_t *root = parse_manifest(arena, text, size);
    size_t steps = json_array_size(json_object_get(root, "steps"));
    struct plan_reader reader = {.arena = arena,
                                 .plan = arena_new(arena, struct host_plan, 1),
                                 .enclosing_loops = arena_new(arena, uint32_t, steps),
                                 .is_open = arena_new(arena, bool, steps + 1)};
    reader.is_open[0] = true;
    read_section(&reader, root, "uniforms", read_output);
    read_section(&reader, root, "inputs", read_input);
    read_section(&reader, root, "steps", read_step);
    check_item(&reader, !reader.current_loop, "a loop has no end");
    return reader.plan;
}
