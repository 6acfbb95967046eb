/* glslang attributes the calls in a global's initializer to the last function defined before it. It then
 * reports recursion, or drops the callee and crashes. The repair inserts an empty function before the global,
 * and calls it from the entry point. */
#include "driver/frontend/hlsl/shader.h"

static bool has_call(const struct hlsl_shader *shader, const struct hlsl_global *global,
                     const struct token *copy)
{
    if (global->function || token_is_in(global->first, "struct class"))
        return false;
    const struct token *token = global->first;
    while (token < global->end && !token_is(token, "="))
        token++;
    for (; token < global->end; token++) {
        const struct token *changed = copy + (token - global->first);
        if (memmem(changed->text, changed->length, "shaderhone_", strlen("shaderhone_")) ||
            (token->kind == TOKEN_NAME && token_is(token + 1, "(") && !is_numeric_type(token) &&
             (token_is_in(token - 1, ". ::") || map_get(&shader->global_names, token->text, token->length))))
            return true;
    }
    return false;
}

void hlsl_repair_initializers(const struct hlsl_shader *shader, const token_array *original,
                              struct token *copies)
{
    struct arena *arena = shader->arena;
    struct text prototypes = {.arena = arena}, calls = {.arena = arena};
    struct hlsl_global entry = {};
    for (const struct token *first = original->items; first->kind != TOKEN_END;) {
        struct hlsl_global global = hlsl_parse_global(first);
        size_t index = (size_t)(first - original->items);
        if (global.body && token_is(global.function, shader->compiler.entry_point))
            entry = global;
        if (has_call(shader, &global, &copies[index])) {
            hlsl_prepend_text(arena, &copies[index],
                              arena_printf(arena, "void shaderhone_anchor%zu() {} ", index));
            text_printf(&prototypes, "void shaderhone_anchor%zu(); ", index);
            text_printf(&calls, "shaderhone_anchor%zu(); ", index);
        }
        first = global.end;
    }
    if (!entry.body || !calls.size)
        return;
    hlsl_prepend_text(arena, &copies[entry.first - original->items], text_get_string(&prototypes));
    token_set_text(&copies[entry.body - original->items],
                   arena_printf(arena, "{ %s", text_get_string(&calls)));
}
