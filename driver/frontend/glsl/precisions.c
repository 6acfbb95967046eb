/* SPIR-V has one decoration for both mediump and lowp, but stages link only if their uniforms' precisions
 * match. */
#include "driver/frontend/glsl/shader.h"

#include "passes/ir/ir.h"

void glsl_mark_lowp(const struct lowered *lowered, struct ir_module *module)
{
    struct glsl_globals *globals = &lowered->glsl->globals;
    struct map lowp_names = {.arena = module->arena};
    bool low_floats = false, low_integers = false;
    array_each (item, &globals->items) {
        if (item->kind == ITEM_PRECISION && token_is_in(item->first + 2, "float int"))
            *(token_is(item->first + 2, "float") ? &low_floats : &low_integers) =
                token_is(item->first + 1, "lowp");
        if (item->kind != ITEM_INTERFACE)
            continue;
        const struct token *qualifier = item_find_qualifier(item, PRECISION_WORDS);
        bool is_low = qualifier                         ? token_is(qualifier, "lowp")
                      : strchr("iu", *item->type->text) ? low_integers
                                                        : low_floats;
        for (size_t i = 0; is_low && i < item->declarators.count; i++)
            *map_get_slot(&lowp_names, item->declarators.items[i].name->text,
                          item->declarators.items[i].name->length) = item;
    }
    array_each (entry, &module->variables) {
        ir_variable *variable = *entry;
        const ir_type *type = ir_strip_arrays(variable->type);
        bool is_global = variable->storage != SpvStorageClassFunction;
        if (is_global && type->components && variable->precision == IR_MEDIUM && variable->name &&
            map_get(&lowp_names, variable->name, strlen(variable->name)))
            variable->precision = IR_LOW;
    }
}
