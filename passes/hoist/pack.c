/* Stores hoisted values in arrays of four-component vectors, and makes the shaders read them there. */
#include "passes/hoist/translate.h"
#include "passes/program/host_resources.h"
#include "passes/support/text.h"

#include <math.h>
#include <string.h>

struct derived_array {
    struct host_output *output; /* null until a component is stored */
    enum array_class class;
    unsigned owner;
    ir_variable *variables[STAGE_COUNT]; /* the array, or its block */
    uint32_t member;                     /* in its block */
    ARRAY(uint32_t) gaps[4]; /* the partly filled elements of the current table, by their free components */
};

/* One component of a derived array, or of each row if the value has a table. */
struct derived_slot {
    uint32_t element;
    unsigned component;
    node *store;
};

struct packed_value {
    const struct hoisted_value *hoisted;
    struct host_translator *translator;
    uint32_t binding;
    struct derived_array *array;
    node **nodes;                                  /* by component; null until it is translated */
    uint16_t stored;                               /* the components that are read and not constant */
    struct derived_slot *slots[IR_MAX_COMPONENTS]; /* of the stored components */
    node_list stores;
};

struct hoist_packer {
    struct program *program;
    struct recorder *recorder;
    ARRAY(struct packed_value) items;
    struct derived_array arrays[OWNER_COUNT][ARRAY_CLASS_COUNT];
    struct map slots; /* by array, node and row */

    /* The table that is being stored, or null, with the scope and the index of its current row. */
    const struct loop_table *table;
    struct host_scope *scope;
    node *row;
};

static void translate_item(struct recorder *recorder, struct packed_value *item)
{
    ir_value *value = item->hoisted->value;
    node **nodes = translate_value(item->translator, value);
    item->nodes = arena_new(recorder->arena, node *, value->type->components);
    ir_each_component (i, item->hoisted->components) {
        item->nodes[i] =
            record_convert(recorder, value->type->kind == IR_FLOAT ? IR_FLOAT : IR_INT, nodes[i]);
        item->stored |= !get_node_constant(nodes[i]) << i;
    }
}

/* Sets the array of each item. If `can_share`, what both stages read goes into an array that they share. */
static void assign_arrays(struct hoist_packer *packer, bool can_share)
{
    struct map readers = {.arena = packer->program->arena};
    const struct host_translator *first = packer->items.count ? packer->items.items[0].translator : nullptr;
    array_each (item, &packer->items)
        ir_each_component (i, can_share && !item->hoisted->table ? item->hoisted->components : 0) {
            uint32_t key[] = {item->nodes[i]->id, get_array_class(item->hoisted->value),
                              item->translator == first};
            *map_get_slot(&readers, key, sizeof(key)) = item;
        }
    array_each (item, &packer->items) {
        const ir_module *module = item->translator->module;
        enum array_class class = get_array_class(item->hoisted->value);
        bool is_shared = can_share && !item->hoisted->table;
        ir_each_component (i, is_shared ? item->hoisted->components : 0) {
            uint32_t key[] = {item->nodes[i]->id, class, item->translator != first};
            is_shared &= map_get(&readers, key, sizeof(key)) != nullptr;
        }
        unsigned owner = is_shared || (packer->program->options->link && uses_block(module)) ? OWNER_SHARED
                                                                                             : module->stage;
        item->array = &packer->arrays[owner][class];
        *item->array = (struct derived_array){.class = class, .owner = owner};
    }
}

/* Returns the first of `width` adjacent free components of `array`. */
static struct derived_slot allocate_slots(struct hoist_packer *packer, struct derived_array *array,
                                          unsigned width)
{
    static const char *const suffixes[ARRAY_CLASS_COUNT] = {"", "_mediump", "_int"};
    struct host_plan *plan = packer->recorder->plan;
    if (!array->output) {
        array->output = &plan->outputs.items[plan->outputs.count++];
        array->output->name =
            choose_free_name(packer->program, "hoisted", array->owner, suffixes[array->class]);
        array->output->kind = array->class == CLASS_INTEGERS ? IR_INT : IR_FLOAT;
    }
    unsigned gap = width;
    while (gap < 4 && !array->gaps[gap].count)
        gap++;
    uint32_t element = gap < 4 ? array->gaps[gap].items[--array->gaps[gap].count] : array->output->length;
    if (gap == 4)
        array->output->length += packer->table ? packer->table->row_count : 1;
    if (gap > width)
        array_push(packer->program->arena, &array->gaps[gap - width], element);
    return (struct derived_slot){.element = element, .component = 4 - gap};
}

static void store_column(struct hoist_packer *packer, struct packed_value *item, unsigned components)
{
    struct recorder *recorder = packer->recorder;
    unsigned new_components = 0;
    ir_each_component (i, components) {
        /* The row is part of the key, since a value in a table may be a loop-invariant node. */
        const void *key[] = {item->array, item->nodes[i], packer->row};
        void **entry = map_get_slot(&packer->slots, key, sizeof(key));
        if (!*entry) {
            *entry = arena_new(recorder->arena, struct derived_slot, 1);
            new_components |= 1u << i;
        }
        item->slots[i] = *entry;
    }
    if (new_components) {
        struct derived_slot slot = allocate_slots(packer, item->array, __builtin_popcount(new_components));
        node *index = slot.element
                          ? record_op(recorder, IR_ADD, packer->row, record_int(recorder, slot.element))
                          : packer->row;
        ir_each_component (i, new_components) {
            slot.store = record_step(recorder, packer->scope, HOST_OUTPUT, index, item->nodes[i]);
            slot.store->step.slot = (uint32_t)(item->array->output - recorder->plan->outputs.items);
            slot.store->step.component = slot.component;
            *item->slots[i] = slot;
            slot.component++;
        }
    }
    ir_each_component (i, components)
        array_push(recorder->arena, &item->stores, item->slots[i]->store);
}

/* Stores the items of packer->table. The widest columns go first, so that narrow ones fill the gaps. */
static void store_items(struct hoist_packer *packer)
{
    for (int width = 4; width > 0; width--)
        array_each (item, &packer->items) {
            const ir_type *type = item->hoisted->value->type;
            for (unsigned i = 0; item->hoisted->table == packer->table && i < type->columns; i++) {
                unsigned components = item->stored & ((1u << type->rows) - 1) << i * type->rows;
                if (__builtin_popcount(components) == width)
                    store_column(packer, item, components);
            }
        }
    array_each (item, &packer->items)
        for (unsigned gap = 1; gap < 4; gap++)
            item->array->gaps[gap].count = 0;
}

static void translate_items(struct hoist_packer *packer)
{
    array_each (item, &packer->items)
        if (item->hoisted->table == packer->table)
            translate_item(packer->recorder, item);
}

static enum ir_precision get_array_precision(const ir_module *module, enum array_class class)
{
    return class == CLASS_MEDIUM_FLOATS || (class == CLASS_INTEGERS && module->dialect.lacks_highp)
               ? IR_MEDIUM
               : IR_HIGH;
}

static ir_type *create_array_type(ir_module *module, const struct host_output *output)
{
    ir_type *type = ir_new_type(module, IR_ARRAY);
    type->element = ir_get_vector_type(module, output->kind, 4);
    type->length = output->length;
    return type;
}

static void declare_block(struct hoist_packer *packer, ir_module *module, unsigned owner, uint32_t binding)
{
    uint32_t set = packer->program->options->host_set, offset = 0;
    ir_type *type = ir_new_type(module, IR_STRUCT);
    type->name = choose_free_name(packer->program, "Hoisted", owner, "");
    type->members = arena_new(module->arena, struct ir_member, ARRAY_CLASS_COUNT);
    ir_set_decoration(module, &type->decorations, IR_NO_MEMBER, SpvDecorationBlock, -1);
    ir_variable *block = add_uniform(module, "", type, SpvStorageClassUniform);
    ir_set_decoration(module, &block->decorations, IR_NO_MEMBER, SpvDecorationDescriptorSet, set);
    ir_set_decoration(module, &block->decorations, IR_NO_MEMBER, SpvDecorationBinding, binding);
    for (enum array_class class = 0; class < ARRAY_CLASS_COUNT; class++) {
        struct derived_array *array = &packer->arrays[owner][class];
        struct host_output *output = array->output;
        if (!output)
            continue;
        ir_type *member = create_array_type(module, output);
        ir_set_decoration(module, &member->decorations, IR_NO_MEMBER, SpvDecorationArrayStride, 16);
        ir_set_decoration(module, &type->decorations, (int)type->length, SpvDecorationOffset, offset);
        array->variables[module->stage] = block;
        array->member = type->length;
        type->members[type->length++] =
            (struct ir_member){member, output->name, get_array_precision(module, class)};
        output->block = type->name;
        output->set = set;
        output->binding = binding;
        output->offset = offset;
        offset += 16 * output->length;
    }
}

static void declare_loose_array(struct hoist_packer *packer, ir_module *module, struct derived_array *array)
{
    ir_type *type = create_array_type(module, array->output);
    ir_variable *variable = add_uniform(module, array->output->name, type, SpvStorageClassUniformConstant);
    variable->precision = get_array_precision(module, array->class);
    array->variables[module->stage] = variable;
    if (!is_direct3d9(module) || !packer->program->options->has_host_binding)
        return;
    /* The arrays of a Direct3D 9 stage take consecutive constant registers, starting at --host-binding. */
    uint32_t index = packer->program->options->host_binding;
    for (const struct derived_array *earlier = packer->arrays[array->owner]; earlier < array; earlier++)
        index += earlier->output ? earlier->output->length : 0;
    ir_set_decoration(module, &variable->decorations, IR_NO_MEMBER, SpvDecorationBinding, index);
}

static ir_value *load_element(struct hoist_packer *packer, ir_builder *b, const struct packed_value *item,
                              ir_value *index)
{
    ir_module *module = b->module;
    ir_variable **variable = &item->array->variables[module->stage];
    if (!*variable && uses_block(module))
        declare_block(packer, module, item->array->owner, item->binding);
    else if (!*variable)
        declare_loose_array(packer, module, item->array);
    ir_value *path[] = {ir_int(module, item->array->member), index};
    return ir_load(b, ir_address(b, *variable, path + !uses_block(module), 1 + uses_block(module)));
}

static ir_value *add_offset(ir_builder *b, ir_value *value, double offset)
{
    if (offset == 0)
        return value;
    return ir_op2(b, offset > 0 ? IR_ADD : IR_SUB, value, ir_splat(b->module, value->type, fabs(offset)));
}

/* Returns the iteration of `loop` from its counter and constants alone, as WebGL 1 requires of an index. */
static ir_value *build_iteration(ir_builder *b, const struct table_loop *loop)
{
    const ir_type *integer = ir_get_vector_type(b->module, IR_INT, 1);
    ir_value *index = loop->counter;
    double step = loop->step;
    b->precision = index->precision;
    if (index->type->kind == IR_FLOAT) {
        index = step == 1 ? index : ir_op2(b, IR_MUL, index, ir_splat(b->module, index->type, 1 / step));
        index = add_offset(b, index, 0.5 - loop->start / step);
        return ir_build(b, IR_CONVERT, integer, &index, 1);
    }
    index = index->type == integer ? index : ir_build(b, IR_CONVERT, integer, &index, 1);
    index = add_offset(b, index, -loop->start);
    index = step > 0 ? index : ir_op1(b, IR_NEG, index);
    return fabs(step) == 1 ? index : ir_op2(b, IR_DIV, index, ir_int(b->module, (int64_t)fabs(step)));
}

static void replace_item(struct hoist_packer *packer, const struct packed_value *item)
{
    ir_module *module = item->translator->module;
    const struct loop_table *table = item->hoisted->table;
    ir_value *value = item->hoisted->value, *row = nullptr;
    const ir_type *type = value->type;
    const ir_type *stored_type =
        type->kind == IR_FLOAT ? type : ir_get_vector_type(module, IR_INT, type->rows);
    ir_builder b = ir_builder_at(module, value);
    b.nonuniform = false;
    for (unsigned i = 0; table && i < table->loop_count; i++) {
        ir_value *iteration = build_iteration(&b, &table->loops[i]);
        row = row ? ir_op2(&b, IR_MUL, row, ir_int(module, table->loops[i].row_count)) : nullptr;
        row = row ? ir_op2(&b, IR_ADD, row, iteration) : iteration;
    }
    b.precision = get_array_precision(module, item->array->class);

    struct ir_component components[IR_MAX_COMPONENTS] = {};
    for (unsigned i = 0; i < type->components; i++) {
        const struct derived_slot *slot = item->slots[i];
        if (slot) {
            ir_value *index = row ? add_offset(&b, row, slot->element) : ir_int(module, slot->element);
            components[i] = (struct ir_component){load_element(packer, &b, item, index), slot->component};
        } else {
            ir_scalar constant = item->nodes[i] ? item->nodes[i]->step.constant : (ir_scalar){};
            components[i].value = ir_constant(module, ir_resize_type(module, stored_type, 1), &constant);
        }
    }
    ir_value *read = ir_compose(&b, stored_type, components);
    if (type->kind == IR_BOOL)
        read = ir_op2(&b, IR_NE, read, ir_splat(module, stored_type, 0));
    else if (type->kind == IR_UINT)
        read = ir_build(&b, IR_CONVERT, type, &read, 1);
    if (!read->name && read->op != IR_CONSTANT)
        read->name = value->name;
    ir_replace(value, read);
}

/* Returns the slots of `item` as text, such as `hoisted[0], hoisted[1].xy`. `i` stands for a table's row. */
static const char *describe_slots(struct arena *arena, const struct packed_value *item)
{
    struct text text = {.arena = arena};
    for (unsigned i = 0; i < IR_MAX_COMPONENTS;) {
        const struct derived_slot *first = item->slots[i];
        char swizzle[6] = ".";
        for (unsigned n = 1;
             i < IR_MAX_COMPONENTS && n <= 4 && item->slots[i] && item->slots[i]->element == first->element;
             n++)
            swizzle[n] = "xyzw"[item->slots[i++]->component];
        if (first)
            text_printf(&text, "%s%s[%u%s]%s", text.size ? ", " : "", item->array->output->name,
                        first->element, item->hoisted->table ? " + i" : "",
                        strcmp(swizzle, ".xyzw") == 0 ? "" : swizzle);
        else
            i++;
    }
    return text_get_string(&text);
}

struct host_plan *pack_hoisted(struct program *program, const struct hoist_selection *selections,
                               size_t count)
{
    struct arena *arena = program->arena;
    struct recorder *recorder = create_recorder(arena);
    struct hoist_packer packer = {.program = program, .recorder = recorder, .slots.arena = arena};
    /* Arrays point at their outputs, which therefore must not move. */
    recorder->plan->outputs.capacity = OWNER_COUNT * ARRAY_CLASS_COUNT;
    recorder->plan->outputs.items = arena_new(arena, struct host_output, recorder->plan->outputs.capacity);
    /* With more than two stages, a shared array would take uniform space in some that do not read it. */
    bool can_share = program->options->link && count == 2;
    for (const struct hoist_selection *selection = selections; selection < selections + count; selection++) {
        struct packed_value item = {.translator = create_host_translator(recorder, selection),
                                    .binding = selection->binding};
        can_share &= !selection->module->dialect.lacks_highp && !is_direct3d9(selection->module);
        array_each (hoisted, &selection->values) {
            item.hoisted = hoisted;
            array_push(arena, &packer.items, item);
        }
    }

    translate_items(&packer);
    assign_arrays(&packer, can_share);
    packer.scope = &recorder->root;
    packer.row = record_int(recorder, 0);
    store_items(&packer);
    array_each (item, &packer.items) {
        if (item->nodes)
            continue;
        packer.table = item->hoisted->table;
        packer.scope = open_table(item->translator, packer.table, &packer.row);
        translate_items(&packer);
        store_items(&packer);
        close_table(item->translator, packer.table);
    }

    array_each (item, &packer.items)
        if (item->stored)
            record_value(recorder,
                         (struct host_value){.name = item->hoisted->value->name,
                                             .location = describe_slots(arena, item)},
                         item->stores);
    finish_recording(recorder);
    array_each (item, &packer.items)
        replace_item(&packer, item);
    return recorder->plan;
}
