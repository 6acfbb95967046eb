/* Software renderers run the whole quad through every branch, so only a structural check finds this error. */
#include "passes/verify/self_check.h"

#include "passes/support/text.h"

/* Returns the slot of `value` in `map`. Passes rebuild values, so the key is its line and its texture. */
static void **get_slot(struct map *map, const ir_value *value)
{
    const ir_variable *texture = value->op == IR_TEXTURE ? ir_get_variable(value) : nullptr;
    uint32_t key[] = {value->source_location.line,
                      value->source_location.call ? value->source_location.call->line : 0,
                      texture ? texture->id + 1 : 0};
    return map_get_slot(map, key, sizeof key);
}

static bool has_divergent_quad(const ir_module *module, const ir_value *value)
{
    return value->block && value->block->divergent && ir_needs_quad(module, value);
}

const char *check_quad_operations(ir_module *module, const ir_module *original)
{
    struct map allowed = {.arena = module->arena};
    ir_each (value, original)
        if (has_divergent_quad(original, value))
            *get_slot(&allowed, value) = value;
    ir_each (value, module)
        if (has_divergent_quad(module, value) && !*get_slot(&allowed, value))
            return arena_printf(
                module->arena, "%s on line %u needs its quad but runs in non-uniform control flow",
                value->op == IR_TEXTURE ? "a fetch" : "a derivative", value->source_location.line);
    return nullptr;
}
