/* Makes a dynamically indexed local read-only if it only holds constants or a copy of a uniform. */
#include "passes/ir/internal.h"

#include <string.h>

bool ir_writes_memory(const ir_value *access)
{
    const struct ir_opaque *opaque = access->op == IR_OPAQUE ? access->opaque : nullptr;
    if (opaque && opaque->opcode == SpvOpExtInst)
        return opaque->instruction == GLSLstd450Modf || opaque->instruction == GLSLstd450Frexp;
    return opaque ? opaque->opcode == SpvOpStore : access->op == IR_STORE;
}

struct ir_accesses *ir_find_accesses(ir_module *module)
{
    struct ir_accesses *by_variable = arena_new(module->arena, struct ir_accesses, module->variables.count);
    ir_each (address, module)
        for (unsigned i = 0; address->op == IR_ADDRESS && i < address->user_count; i++) {
            struct ir_accesses *accesses = &by_variable[address->variable->id];
            ir_value *user = address->users[i];
            if (!accesses->scope)
                accesses->scope = user->block;
            while (!ir_block_contains(accesses->scope, user->block))
                accesses->scope = accesses->scope->parent;
            array_push(module->arena, ir_writes_memory(user) ? &accesses->writes : &accesses->reads, user);
            accesses->escapes |= user->op != IR_LOAD && user->op != IR_STORE;
        }
    return by_variable;
}

static ir_value *get_constant_contents(ir_module *module, const ir_variable *variable,
                                       const ir_values *stores)
{
    const ir_type *type = variable->type;
    if (!dialect_has_version(&module->dialect, 120, 300, 1))
        return nullptr;
    if (stores->count == 1 && !stores->items[0]->operands[0]->operand_count)
        return ir_is_constant_tree(stores->items[0]->operands[1]) ? stores->items[0]->operands[1] : nullptr;
    if (type->kind != IR_ARRAY || stores->count != type->length)
        return nullptr;
    ir_value **elements = arena_new(module->arena, ir_value *, type->length);
    array_each (store, stores) {
        const ir_value *address = (*store)->operands[0];
        if (address->operand_count != 1 || address->operands[0]->op != IR_CONSTANT ||
            !ir_is_constant_tree((*store)->operands[1]))
            return nullptr;
        uint64_t index = (uint64_t)address->operands[0]->constant->i;
        if (index >= type->length || elements[index])
            return nullptr;
        elements[index] = (*store)->operands[1];
    }
    ir_builder b = ir_builder_at_end(module, module->body);
    return ir_build(&b, IR_AGGREGATE, type, elements, type->length);
}

/* Returns the read-only address that `value` is a whole copy of, or null. */
static ir_value *find_copy_source(ir_builder *b, const ir_value *value)
{
    if (value->op == IR_READ)
        return value->operands[0]->block == b->module->body && ir_can_speculate(value) ? value->operands[0]
                                                                                       : nullptr;
    if (value->op != IR_AGGREGATE || value->type->kind != IR_ARRAY)
        return nullptr;
    ir_value *array = nullptr;
    for (unsigned i = 0; i < value->operand_count; i++) {
        ir_value *element = find_copy_source(b, value->operands[i]);
        if (!element || !element->operand_count)
            return nullptr;
        if (!array)
            array = ir_address(b, element->variable, element->operands, element->operand_count - 1);
        if (array->type->kind != IR_ARRAY || ir_address_index(b, array, ir_int(b->module, i)) != element)
            return nullptr;
    }
    return array;
}

static ir_value *get_table(ir_builder *b, struct map *tables, ir_variable *variable, ir_value *contents)
{
    uint32_t key[] = {contents->id, variable->precision};
    void **cached = map_get_slot(tables, key, sizeof key);
    if (!*cached) {
        /* glslang's name for its copy of a constant array. */
        const char *name = strcmp(variable->name, "indexable") != 0 ? variable->name : "table";
        ir_variable *table = ir_new_variable(b->module, name, variable->type, SpvStorageClassPrivate);
        table->precision = variable->precision;
        table->initializer = contents;
        table->read_only = true;
        table->never_written = variable->storage == SpvStorageClassPrivate;
        *cached = table;
    }
    return ir_address(b, *cached, nullptr, 0);
}

static bool redirect_loads(ir_module *module, const ir_values *loads, ir_value *source)
{
    ir_value **addresses = arena_new(module->arena, ir_value *, loads->count);
    for (size_t i = 0; i < loads->count; i++) {
        const ir_value *address = loads->items[i]->operands[0];
        ir_builder b = ir_builder_at(module, loads->items[i]);
        addresses[i] = source;
        for (unsigned j = 0; j < address->operand_count; j++)
            addresses[i] = ir_address_index(&b, addresses[i], address->operands[j]);
        if (addresses[i]->type != loads->items[i]->type)
            return false;
    }
    for (size_t i = 0; i < loads->count; i++) {
        ir_builder b = ir_builder_at(module, loads->items[i]);
        ir_replace(loads->items[i], ir_load(&b, addresses[i]));
    }
    return true;
}

/* Whether all stores precede all loads. An earlier load would read zero. */
static bool stores_precede_loads(const struct ir_accesses *accesses)
{
    const ir_value *last = accesses->writes.items[0];
    array_each (store, &accesses->writes) {
        if ((*store)->block != last->block)
            return false;
        last = (*store)->order > last->order ? *store : last;
    }
    array_each (load, &accesses->reads)
        if ((*load)->order < last->order || !ir_block_contains(last->block, (*load)->block))
            return false;
    return true;
}

bool ir_promote_tables(ir_module *module)
{
    const struct ir_accesses *by_variable = ir_find_accesses(module);
    struct map tables = {.arena = module->arena};
    ir_builder b = ir_builder_at_end(module, module->body);
    bool changed = false;
    for (size_t id = 0, count = module->variables.count; id < count; id++) {
        ir_variable *variable = module->variables.items[id];
        const struct ir_accesses *accesses = &by_variable[id];
        const ir_values *stores = &accesses->writes;
        if (!ir_is_local(variable) || accesses->escapes || !stores->count)
            continue;
        if (accesses->reads.count) {
            if (!stores_precede_loads(accesses))
                continue;
            ir_value *contents = get_constant_contents(module, variable, stores);
            ir_value *source = contents ? get_table(&b, &tables, variable, contents) : nullptr;
            if (!source && stores->count == 1 && !stores->items[0]->operands[0]->operand_count)
                source = find_copy_source(&b, stores->items[0]->operands[1]);
            if (!source || !redirect_loads(module, &accesses->reads, source))
                continue;
        }
        array_each (store, stores)
            ir_remove(*store);
        variable->promoted = changed = true;
    }
    return changed;
}
