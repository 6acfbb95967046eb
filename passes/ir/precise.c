/* Marks the arithmetic that feeds a `precise` variable, now that calls are inlined. */
#include "passes/ir/evaluate.h"
#include "passes/ir/internal.h"

static bool has_precise_member(const ir_type *type)
{
    type = ir_strip_arrays(type);
    for (uint32_t i = 0; type->kind == IR_STRUCT && i < type->length; i++)
        if (ir_find_decoration(&type->decorations, (int)i, SpvDecorationNoContraction) ||
            has_precise_member(type->members[i].type))
            return true;
    return false;
}

/* Adds the values that are stored to `variable` to the worklist, once for each variable. */
static void add_stored_values(ir_module *module, const ir_variable *variable, bool *visited_variables)
{
    if (visited_variables[variable->id])
        return;
    visited_variables[variable->id] = true;
    ir_each (value, module)
        if (value->op == IR_STORE && ir_get_variable(value) == variable)
            array_push(module->arena, &module->precise_values, value->operands[1]);
}

void ir_propagate_precise(ir_module *module)
{
    ir_values *worklist = &module->precise_values;
    bool *visited_variables = arena_new(module->arena, bool, module->variables.count);
    array_each (variable, &module->variables)
        if (!(*variable)->promoted && !(*variable)->stored_at_exit &&
            ((*variable)->precise || has_precise_member((*variable)->type)))
            add_stored_values(module, *variable, visited_variables);
    if (!worklist->count)
        return;
    bool *visited = arena_new(module->arena, bool, module->value_count);
    while (worklist->count) {
        ir_value *value = ir_resolve(worklist->items[--worklist->count]);
        if (visited[value->id] || value->op == IR_ADDRESS)
            continue;
        visited[value->id] = true;
        if (is_arithmetic(value->op) && !ir_has_trait(value, IR_TRAIT_PREDICATE) && value->op != IR_COMPOSE &&
            value->op != IR_SELECT && value->type->kind == IR_FLOAT)
            value->precise = true;
        if (value->op == IR_LOAD)
            add_stored_values(module, ir_get_variable(value), visited_variables);
        for (unsigned i = 0; i < value->operand_count; i++)
            array_push(module->arena, worklist, value->operands[i]);
    }
    *worklist = (ir_values){};
}
