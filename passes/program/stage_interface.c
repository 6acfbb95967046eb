#include "passes/program/stage_interface.h"

#include "passes/support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SLOTS = 1 << 16 };

bool is_built_in(const ir_variable *variable)
{
    return strncmp(variable->name, "gl_", 3) == 0 ||
           ir_find_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationBuiltIn) ||
           ir_find_decoration(&ir_strip_arrays(variable->type)->decorations, 0, SpvDecorationBuiltIn);
}

unsigned count_type_slots(const ir_type *type)
{
    uint64_t slots = type->components ? type->columns * (type->bits == 64 && type->rows > 2 ? 2u : 1u) : 0;
    if (type->kind == IR_ARRAY)
        slots = (uint64_t)MAX(type->length, 1) * count_type_slots(type->element);
    for (uint32_t i = 0; type->kind == IR_STRUCT && i < type->length; i++)
        slots += count_type_slots(type->members[i].type);
    return (unsigned)MIN(slots, MAX_SLOTS);
}

bool have_same_shape(const ir_type *a, const ir_type *b)
{
    if (a->components || a->kind != b->kind || a->length != b->length)
        return a == b;
    if (a->kind == IR_ARRAY)
        return have_same_shape(a->element, b->element);
    for (uint32_t i = 0; a->kind == IR_STRUCT && i < a->length; i++)
        if (!have_same_shape(a->members[i].type, b->members[i].type))
            return false;
    return a->kind == IR_STRUCT;
}

bool have_same_type(const ir_type *a, const ir_type *b)
{
    if (a->kind != b->kind || a->length != b->length)
        return false;
    if (a->kind == IR_ARRAY)
        return have_same_type(a->element, b->element);
    if (a->kind == IR_HANDLE)
        return a->opcode == b->opcode && a->word_count == b->word_count &&
               (!a->word_count || !memcmp(a->words, b->words, a->word_count * sizeof *a->words)) &&
               (!a->element || have_same_type(a->element, b->element));
    for (uint32_t i = 0; a->kind == IR_STRUCT && i < a->length; i++) {
        const struct ir_member *x = &a->members[i], *y = &b->members[i];
        if (!have_same_type(x->type, y->type) || (x->name && y->name && strcmp(x->name, y->name) != 0))
            return false;
    }
    return a->kind == IR_STRUCT || a == b;
}

int get_variable_location(const ir_variable *variable)
{
    int64_t location = ir_get_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationLocation);
    if (location < 0)
        location = ir_get_decoration(&ir_strip_arrays(variable->type)->decorations, 0, SpvDecorationLocation);
    return (int)MIN(location, MAX_SLOTS);
}

const char *get_semantic(ir_module *module, const ir_variable *variable)
{
    const struct ir_decoration *found =
        ir_find_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationUserSemantic);
    if (!found)
        return nullptr;
    char *semantic = arena_copy(module->arena, found->words, found->word_count * sizeof(uint32_t));
    char *end = semantic;
    for (; *end; end++)
        *end = (char)toupper((unsigned char)*end);
    return end > semantic && isdigit((unsigned char)end[-1]) ? semantic
                                                             : arena_printf(module->arena, "%s0", semantic);
}

const char *get_varying_name(ir_module *module, const ir_variable *variable)
{
    const char *semantic = get_semantic(module, variable);
    const ir_type *type = ir_strip_arrays(variable->type);
    if (type->name && ir_find_decoration(&type->decorations, IR_NO_MEMBER, SpvDecorationBlock))
        return type->name;
    return semantic ? semantic : variable->name;
}

int64_t get_first_component(const ir_variable *variable)
{
    return MAX(0, ir_get_decoration(&variable->decorations, IR_NO_MEMBER, SpvDecorationComponent));
}

bool is_connected(ir_module *module, const ir_variable *output, const ir_variable *input)
{
    int from = get_variable_location(output), to = get_variable_location(input);
    if (from >= 0 && to >= 0 && !get_semantic(module, input))
        return from == to && get_first_component(output) == get_first_component(input);
    return strcmp(get_varying_name(module, output), get_varying_name(module, input)) == 0;
}

void set_semantic(ir_module *module, ir_variable *variable, const char *semantic)
{
    size_t size = strlen(semantic) + 1;
    uint32_t count = (uint32_t)(size + 3) / 4;
    uint32_t *words = memcpy(arena_new(module->arena, uint32_t, count), semantic, size);
    array_push(module->arena, &variable->decorations,
               (struct ir_decoration){IR_NO_MEMBER, SpvDecorationUserSemantic, true, words, count});
}

uint64_t get_slot_mask(int64_t first, unsigned count)
{
    uint64_t bits = 0;
    for (int64_t slot = first; slot >= 0 && slot < MIN(first + count, 64); slot++)
        bits |= UINT64_C(1) << slot;
    return bits;
}

uint64_t get_location_mask(const ir_variable *variable)
{
    const ir_type *type = variable->type;
    if (type->kind != IR_STRUCT)
        return get_slot_mask(get_variable_location(variable), count_type_slots(type));
    uint64_t bits = 0;
    int64_t next = get_variable_location(variable);
    for (uint32_t i = 0; i < type->length && next >= 0; i++) {
        int64_t location = ir_get_decoration(&type->decorations, (int)i, SpvDecorationLocation);
        next = location >= 0 ? location : next;
        bits |= get_slot_mask(next, count_type_slots(type->members[i].type));
        next += count_type_slots(type->members[i].type);
    }
    return bits;
}

int get_texcoord_index(const char *semantic)
{
    static const char prefix[] = "TEXCOORD";
    if (!semantic || strncmp(semantic, prefix, strlen(prefix)) != 0)
        return -1;
    unsigned long index = strtoul(semantic + strlen(prefix), nullptr, 10);
    return (int)MIN(index, MAX_SLOTS);
}

uint64_t get_texcoord_mask(ir_module *module, const ir_variable *variable)
{
    return get_slot_mask(get_texcoord_index(get_semantic(module, variable)),
                         count_type_slots(variable->type));
}

int take_free_slot(uint64_t *taken)
{
    int first = ~*taken ? __builtin_ctzll(~*taken) : 64;
    *taken |= *taken + 1;
    return first;
}

ir_variable *find_variable(const ir_module *module, const char *name)
{
    array_each (variable, &module->variables)
        if (!(*variable)->removed && !(*variable)->promoted && strcmp((*variable)->name, name) == 0)
            return *variable;
    return nullptr;
}

void remove_variable(ir_variable *variable)
{
    variable->removed = true;
    variable->added = false;
}

void substitute_components(ir_builder *b, ir_value *value, uint16_t mask, const struct ir_component *sources)
{
    struct ir_component components[IR_MAX_COMPONENTS];
    unsigned first = (unsigned)__builtin_ctz(mask);
    for (unsigned component = 0; component < value->type->components; component++)
        components[component] = mask >> component & 1          ? sources[component]
                                : value->live >> component & 1 ? (struct ir_component){value, component}
                                                               : sources[first];
    ir_value *mixed = ir_compose(b, value->type, components);
    for (uint32_t u = 0; u < value->user_count; u++)
        for (uint32_t i = 0; i < value->users[u]->operand_count; i++)
            if (value->users[u]->operands[i] == value && value->users[u] != mixed)
                value->users[u]->operands[i] = mixed;
}
