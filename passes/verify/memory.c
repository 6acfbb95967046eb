/* Loads and stores. Locals and outputs are stored flat. Other variables are looked up by name, so their size
 * costs nothing. */
#include "passes/program/stage_interface.h"
#include "passes/verify/interpreter_state.h"

#include <math.h>
#include <string.h>

enum { ASSUMED_LENGTH = 16 }; /* of a local array that a specialization constant sizes */

static uint32_t count_parts(const ir_type *type)
{
    return type->kind == IR_ARRAY && !type->length ? ASSUMED_LENGTH : type->length;
}

static const ir_type *get_part_type(const ir_type *type, uint32_t index)
{
    return type->kind == IR_ARRAY ? type->element : type->members[index].type;
}

size_t get_member_offset(struct interpreter *vm, const ir_type *type, uint32_t index)
{
    if (type->kind == IR_ARRAY)
        return index * get_type_size(vm, type->element);
    size_t offset = 0;
    for (uint32_t i = 0; i < index; i++)
        offset += get_type_size(vm, type->members[i].type);
    return offset;
}

size_t get_type_size(struct interpreter *vm, const ir_type *type)
{
    if (!ir_is_aggregate(type))
        return MAX(type->components, 1);
    if (!vm->type_sizes[type->id]) {
        size_t size = get_member_offset(vm, type, count_parts(type));
        vm->type_sizes[type->id] = MIN(MAX(size, 1), MAX_SCALARS + 1);
    }
    return vm->type_sizes[type->id];
}

double draw_noise(struct interpreter *vm)
{
    return 2 * hash_to_unit(vm->invocation->noise_seed, vm->noise++) - 1;
}

void fill_from_hash(struct interpreter *vm, const ir_type *type, uint64_t hash, ir_scalar *scalars)
{
    for (uint32_t i = 0; ir_is_aggregate(type) && i < count_parts(type); i++)
        fill_from_hash(vm, get_part_type(type, i), hash_mix(hash, i),
                       scalars + get_member_offset(vm, type, i));
    if (type->kind == IR_HANDLE)
        scalars[0].i = 0;
    for (unsigned component = 0; component < type->components; component++) {
        double noise = hash_to_unit(hash, component);
        double number = type->kind == IR_FLOAT ? 0.2 + 0.8 * noise : floor(3 * noise);
        scalars[component] = scalar_from_number(number, get_scalar_type(type));
    }
}

void fill_undefined(struct interpreter *vm, const ir_type *type, ir_scalar *scalars)
{
    if (vm->invocation->noise_seed)
        fill_from_hash(vm, type, hash_mix(vm->invocation->noise_seed, vm->noise++), scalars);
    else
        memset(scalars, 0, get_type_size(vm, type) * sizeof(*scalars));
}

void fill_from_constant(struct interpreter *vm, const ir_value *constant, ir_scalar *scalars)
{
    if (constant->op == IR_CONSTANT && constant->type->components)
        memcpy(scalars, constant->constant, constant->type->components * sizeof(*scalars));
    else if (constant->op == IR_AGGREGATE)
        for (uint32_t i = 0; i < constant->operand_count; i++)
            fill_from_constant(vm, ir_get_operand(constant, i),
                               scalars + get_member_offset(vm, constant->type, i));
    else
        memset(scalars, 0, get_type_size(vm, constant->type) * sizeof(*scalars));
}

static bool is_local(const ir_variable *variable)
{
    return ir_is_local(variable) || variable->storage == SpvStorageClassOutput;
}

/* Returns null if `variable` is too large. */
static struct variable_storage *get_storage(struct interpreter *vm, const ir_variable *variable)
{
    struct variable_storage *storage = &vm->storages[variable->id];
    size_t size = get_type_size(vm, variable->type);
    if (storage->ready)
        return storage;
    if (size > MAX_SCALARS) {
        vm->outcome.status = RUN_TOO_LONG;
        return nullptr;
    }
    if (!storage->scalars)
        *storage = (struct variable_storage){arena_new(vm->arena, ir_scalar, size),
                                             arena_new(vm->arena, bool, size), false};
    if (variable->initializer)
        fill_from_constant(vm, variable->initializer, storage->scalars);
    else
        fill_undefined(vm, variable->type, storage->scalars);
    memset(storage->written, 0, size);
    storage->ready = true;
    return storage;
}

/* A part of a variable, down to a whole vector or matrix. Its name is in `vm->name`. */
struct subobject {
    const ir_variable *variable;
    const ir_type *type;
    size_t offset;
    int64_t builtin;
    bool invariant, flat;
};

static void apply_decorations(struct subobject *part, const ir_decorations *list, int member)
{
    int64_t builtin = ir_get_decoration(list, member, SpvDecorationBuiltIn);
    part->builtin = builtin >= 0 ? builtin : part->builtin;
    part->invariant |= ir_find_decoration(list, member, SpvDecorationInvariant) != nullptr;
    part->flat |= ir_find_decoration(list, member, SpvDecorationFlat) != nullptr;
}

static struct subobject get_root_part(struct interpreter *vm, const ir_variable *variable, const char *prefix)
{
    if (!vm->root_names[variable->id])
        vm->root_names[variable->id] = ir_get_variable_name(vm->module, variable);
    vm->name.size = 0;
    text_add(&vm->name, prefix);
    text_add(&vm->name, vm->root_names[variable->id]);
    struct subobject part = {.variable = variable, .type = variable->type, .builtin = -1};
    apply_decorations(&part, &variable->decorations, IR_NO_MEMBER);
    return part;
}

/* printf is too slow for a name that is built at every read. */
static void add_index(struct text *name, uint32_t index)
{
    char digits[12] = {[11] = ']'};
    unsigned at = 11;
    do
        digits[--at] = (char)('0' + index % 10);
    while (index /= 10);
    digits[--at] = '[';
    text_add_bytes(name, digits + at, sizeof(digits) - at);
}

static struct subobject enter_part(struct interpreter *vm, struct subobject part, uint32_t index)
{
    const ir_type *type = part.type;
    SpvStorageClass storage = part.variable->storage;
    if (type->kind == IR_ARRAY) {
        add_index(&vm->name, index);
    } else {
        const char *member = type->members[index].name;
        text_add(&vm->name, vm->name.size ? "." : "");
        if (member && *member)
            text_add(&vm->name, member);
        else
            add_index(&vm->name, index);
    }
    if (storage == SpvStorageClassInput || is_local(part.variable)) {
        part.offset += get_member_offset(vm, type, index);
        if (type->kind == IR_STRUCT)
            apply_decorations(&part, &type->decorations, (int)index);
    }
    part.type = get_part_type(type, index);
    return part;
}

/* Sets `part`, and `first_component` within it. Returns false for an index out of range. */
static bool resolve_address(struct interpreter *vm, const ir_value *address, struct subobject *part,
                            unsigned *first_component)
{
    *part = get_root_part(vm, address->variable, "");
    *first_component = 0;
    unsigned span = 0;
    for (uint32_t i = 0; i < address->operand_count; i++) {
        uint64_t index = (uint64_t)vm->scalars[address->operands[i]->id][0].i;
        const ir_type *type = part->type;
        bool unbounded = type->kind == IR_ARRAY && !type->length && !is_local(part->variable);
        bool takes_column = !span && type->columns > 1;
        uint32_t count = ir_is_aggregate(type) ? count_parts(type)
                         : takes_column        ? type->columns
                                               : type->rows;
        if (index >= (unbounded ? INT32_MAX : count)) {
            vm->outcome.status = RUN_UNDEFINED;
            return false;
        }
        if (ir_is_aggregate(type)) {
            *part = enter_part(vm, *part, (uint32_t)index);
        } else {
            span = takes_column ? type->rows : 1;
            *first_component += span * (unsigned)index;
        }
    }
    return true;
}

static bool is_same_slot(const ir_variable *output, const ir_variable *input)
{
    int64_t from = ir_get_decoration(&output->decorations, IR_NO_MEMBER, SpvDecorationLocation);
    int64_t to = ir_get_decoration(&input->decorations, IR_NO_MEMBER, SpvDecorationLocation);
    if (from >= 0 && to >= 0)
        return from == to && get_first_component(output) == get_first_component(input);
    if (output->type->kind == IR_STRUCT && input->type->kind == IR_STRUCT && output->type->name &&
        input->type->name && ir_find_decoration(&input->type->decorations, IR_NO_MEMBER, SpvDecorationBlock))
        return strcmp(output->type->name, input->type->name) == 0;
    return strcmp(output->name, input->name) == 0;
}

static const struct observation *find_varying(const struct run_result *vertex, const struct subobject *part)
{
    array_each (output, &vertex->observations)
        if (output->variable && output->variable->storage == SpvStorageClassOutput && output->builtin < 0 &&
            output->offset == part->offset && is_same_slot(output->variable, part->variable))
            return output;
    return nullptr;
}

static bool satisfies_facts(struct interpreter *vm, const ir_type *type, const ir_scalar *components)
{
    const struct fact *fact = facts_get_by_name(vm->invocation->inputs->facts, STAGE_FRAGMENT, FACT_VARYING,
                                                text_get_string(&vm->name), type->components);
    for (unsigned component = 0; component < type->components; component++) {
        double number = scalar_to_number(components[component], get_scalar_type(type));
        if (fit_to_range(fact, component, number) != number ||
            (component < 4 && fact->measures[MEASURE_TEXEL_CENTER][component].textures))
            return false;
    }
    return !fact->unit_components && !fact->axis_components;
}

static void interpolate(struct interpreter *vm, const struct subobject *part, ir_scalar *components)
{
    /* In 256ths, which sum to one exactly: with perspective and without, at each of the three pixels. */
    static const double weights[2][3][3] = {
        {{128, 80, 48}, {125, 83, 48}, {126, 79, 51}},
        {{96, 64, 96}, {92, 68, 96}, {93, 63, 100}},
    };
    const ir_type *type = part->type;
    const struct observation *corners[3];
    unsigned written = ir_get_full_mask(type);
    for (unsigned i = 0; i < 3; i++) {
        corners[i] = find_varying(&vm->invocation->triangle[i], part);
        written &= corners[i] && corners[i]->type->kind == type->kind ? corners[i]->written : 0;
    }
    const double *weight = weights[ir_find_decoration(&part->variable->decorations, IR_NO_MEMBER,
                                                      SpvDecorationNoPerspective) != nullptr][vm->pixel];
    fill_undefined(vm, type, components);
    ir_each_component (component, written) {
        components[component] = corners[0]->components[component];
        if (part->flat || type->kind != IR_FLOAT)
            continue;
        double sum = 0, size = 0;
        for (unsigned i = 0; i < 3; i++) {
            sum += corners[i]->components[component].f * weight[i] / 256;
            size += fabs(corners[i]->components[component].f) * weight[i] / 256;
        }
        if (vm->invocation->perturbs_rounding)
            sum += size * 0x1p-22 * draw_noise(vm);
        components[component].f = round_to_width(sum, vm->invocation->is_reference ? 64 : type->bits);
    }
    vm->outcome.violates_facts |= !satisfies_facts(vm, type, components);
}

static int64_t intern_handle(struct interpreter *vm)
{
    void **slot = map_get_slot(&vm->handle_indices, text_get_string(&vm->name), vm->name.size);
    if (!*slot) {
        *slot = arena_copy(vm->arena, &vm->handles.count, sizeof(size_t));
        array_push(vm->arena, &vm->handles, arena_copy(vm->arena, text_get_string(&vm->name), vm->name.size));
    }
    return (int64_t)*(size_t *)*slot;
}

static struct observation *find_buffer_write(struct interpreter *vm)
{
    const size_t *index = map_get(&vm->buffer_writes, text_get_string(&vm->name), vm->name.size);
    return index ? &vm->outcome.observations.items[*index] : nullptr;
}

static void load_leaf(struct interpreter *vm, const struct subobject *part, ir_scalar *components)
{
    const struct invocation *invocation = vm->invocation;
    enum stage stage = vm->module->stage;
    bool is_input = part->variable->storage == SpvStorageClassInput;
    struct input_name name = {stage, FACT_UNIFORM, text_get_string(&vm->name)};
    const struct observation *written = part->variable->read_only ? nullptr : find_buffer_write(vm);
    if (is_input)
        name.subject = stage == STAGE_VERTEX ? FACT_ATTRIBUTE : FACT_VARYING;

    if (!part->type->components) {
        components[0].i = intern_handle(vm);
    } else if (written) {
        memcpy(components, written->components, part->type->components * sizeof(*components));
    } else if (is_input && invocation->triangle && part->builtin < 0 && strncmp(name.name, "gl_", 3) != 0) {
        interpolate(vm, part, components);
    } else {
        bool is_overridden = inputs_get_override(invocation->inputs, name.subject, name.name);
        struct shader_inputs typical = *invocation->inputs;
        typical.style = part->builtin >= 0 ? INPUTS_TYPICAL : typical.style;
        typical.ignores_targets = part->builtin >= 0;
        inputs_get(&typical, name, part->type, part->flat ? 0 : invocation->vertex + vm->pixel, components);
        for (unsigned axis = 0; part->builtin == SpvBuiltInFragCoord && !is_overridden && axis < 2; axis++)
            components[axis].f = floor(30 * hash_to_unit(typical.seed, axis)) + 0.5 + (vm->pixel == axis + 1);
    }
}

static struct observation *add_observation(struct interpreter *vm, const struct subobject *part)
{
    array_push(vm->arena, &vm->outcome.observations,
               (struct observation){.name = arena_copy(vm->arena, text_get_string(&vm->name), vm->name.size),
                                    .variable = part->variable,
                                    .offset = (uint32_t)part->offset,
                                    .type = part->type,
                                    .builtin = part->builtin,
                                    .invariant = part->invariant});
    return &vm->outcome.observations.items[vm->outcome.observations.count - 1];
}

/* Copies `count` scalars of each leaf, starting at `first_component`. */
struct leaf_copy {
    ir_scalar *scalars;
    unsigned first_component, count;
};

static void visit_leaves(struct interpreter *vm, const struct subobject *part,
                         void (*visit)(struct interpreter *, const struct subobject *, struct leaf_copy *),
                         struct leaf_copy *transfer)
{
    if (!ir_is_aggregate(part->type)) {
        visit(vm, part, transfer);
        return;
    }
    size_t name_size = vm->name.size;
    for (uint32_t i = 0; i < count_parts(part->type); i++) {
        struct subobject inner = enter_part(vm, *part, i);
        visit_leaves(vm, &inner, visit, transfer);
        vm->name.size = name_size;
    }
}

static void read_external(struct interpreter *vm, const struct subobject *part, struct leaf_copy *transfer)
{
    ir_scalar components[IR_MAX_COMPONENTS];
    size_t count = transfer->count ? transfer->count : get_type_size(vm, part->type);
    load_leaf(vm, part, components);
    memcpy(transfer->scalars, components + transfer->first_component, count * sizeof(*components));
    transfer->scalars += count;
}

static void write_external(struct interpreter *vm, const struct subobject *part, struct leaf_copy *transfer)
{
    struct observation *write = find_buffer_write(vm);
    size_t count = transfer->count ? transfer->count : get_type_size(vm, part->type);
    if (!write) {
        size_t index = vm->outcome.observations.count;
        write = add_observation(vm, part);
        load_leaf(vm, part, write->components);
        *map_get_slot(&vm->buffer_writes, write->name, vm->name.size) =
            arena_copy(vm->arena, &index, sizeof(index));
    }
    write->written = ir_get_full_mask(part->type);
    memcpy(write->components + transfer->first_component, transfer->scalars, count * sizeof(ir_scalar));
    transfer->scalars += count;
}

void access_memory(struct interpreter *vm, const ir_value *address, ir_scalar *scalars, bool is_store)
{
    struct leaf_copy transfer = {.scalars = scalars};
    struct subobject part;
    if (!resolve_address(vm, address, &part, &transfer.first_component))
        return;
    transfer.count = address->type->components;
    if (!is_local(part.variable)) {
        visit_leaves(vm, &part, is_store ? write_external : read_external, &transfer);
        return;
    }
    struct variable_storage *storage = get_storage(vm, part.variable);
    size_t offset = part.offset + transfer.first_component, size = get_type_size(vm, address->type);
    if (storage && !is_store) {
        memcpy(scalars, storage->scalars + offset, size * sizeof(ir_scalar));
    } else if (storage) {
        memcpy(storage->scalars + offset, scalars, size * sizeof(ir_scalar));
        memset(storage->written + offset, true, size);
    }
}

static void observe_output(struct interpreter *vm, const struct subobject *part, struct leaf_copy *)
{
    const struct variable_storage *storage = &vm->storages[part->variable->id];
    uint16_t written = 0;
    for (unsigned component = 0; component < part->type->components; component++)
        written |= (uint16_t)(storage->written[part->offset + component] << component);
    if (!written)
        return;
    struct observation *output = add_observation(vm, part);
    output->written = written;
    memcpy(output->components, storage->scalars + part->offset, part->type->components * sizeof(ir_scalar));
}

void observe_outputs(struct interpreter *vm, const char *prefix)
{
    array_each (at, &vm->module->variables) {
        if ((*at)->storage != SpvStorageClassOutput || !vm->storages[(*at)->id].ready)
            continue;
        struct subobject part = get_root_part(vm, *at, prefix);
        visit_leaves(vm, &part, observe_output, nullptr);
    }
}
