/* Joins regenerated entry points with the rest of the source file. */
#include "driver/backend/emit/verify.h"
#include "driver/backend/hlsl/entry.h"
#include "driver/frontend/source/verbatim.h"

/* `structs` marks, by symbol, the structs that have semantics. */
static bool has_semantics(const bool *structs, const struct token *first, const struct token *end)
{
    for (; first < end; first++)
        if (token_is(first, ":") || (first->kind == TOKEN_NAME && structs[first->symbol->index]))
            return true;
    return false;
}

/* Returns, by symbol, the functions to keep. A function is dropped only if nothing but regenerated code
 * called it and it cannot be an entry point itself. `regenerated` is indexed like shader->globals. */
static bool *find_kept_functions(const struct hlsl_shader *shader,
                                 const struct hlsl_entry *const *regenerated)
{
    bool *kept = arena_new(shader->arena, bool, shader->symbol_count),
         *called = arena_new(shader->arena, bool, shader->symbol_count),
         *structs = arena_new(shader->arena, bool, shader->symbol_count);
    array_each (global, &shader->globals) {
        if (token_is(global->first, "struct") && global->first[1].kind == TOKEN_NAME)
            structs[global->first[1].symbol->index] = has_semantics(structs, global->first, global->end);
        if (regenerated[global - shader->globals.items])
            hlsl_mark_reached(shader, global, called);
    }
    array_each (global, &shader->globals) {
        if (regenerated[global - shader->globals.items] || (global->function && !global->body))
            continue;
        if (!global->function || !called[global->function->symbol->index] || token_is(global->first, "[") ||
            has_semantics(structs, global->first, global->body))
            hlsl_mark_reached(shader, global, kept);
    }
    return kept;
}

/* Renames the entry point of `shader` in `copies`, so that its callers keep calling the original code. */
static void rename_original(const struct hlsl_shader *shader, struct token *copies)
{
    const char *name = shader->compiler.entry_point;
    const char *new_name = hlsl_make_unused_name(shader, arena_printf(shader->arena, "%s_original", name));
    for (struct token *token = copies; token->kind != TOKEN_END; token++)
        if (token_is(token, name) && token_is(token + 1, "(") &&
            !(token > copies && token_is(token - 1, ".")))
            token_set_text(token, new_name);
}

const char *hlsl_assemble_file(const struct hlsl_entry *entries, size_t count)
{
    const struct lowered *lowered = entries[0].lowered;
    const struct hlsl_shader *shader = hlsl_get_shader(lowered);
    struct arena *arena = shader->arena;
    const struct token *tokens = lowered->unit.tokens.items;
    struct token *copies = arena_copy(arena, tokens, (lowered->unit.tokens.count + 1) * sizeof *tokens);
    auto regenerated = arena_new(arena, const struct hlsl_entry *, shader->globals.count);
    for (size_t i = count; i--;) {
        const struct hlsl_shader *entry_shader = hlsl_get_shader(entries[i].lowered);
        regenerated[entry_shader->entry - entry_shader->globals.items] = &entries[i];
        rename_original(entry_shader, copies);
    }

    struct text text = {.arena = arena};
    struct hlsl_file file = {{.arena = arena}, {.arena = arena}, find_kept_functions(shader, regenerated)};
    verbatim_print_notices(&text, lowered);
    verbatim_print_guard(&text, (const struct preprocessed *[]){&lowered->unit}, 1);
    array_each (global, &shader->globals) {
        if (global->function && !file.kept_functions[global->function->symbol->index])
            continue;
        hlsl_print_tokens(&text, copies + (global->first - tokens), copies + (global->end - tokens));
        text_add(&text, global->end->line > global->end[-1].line + 1 || global->function ? "\n\n" : "\n");
    }
    /* The entry points come last, so that added buffers shift no register that the compiler assigns. */
    for (size_t i = 0, printed_count = 0; i < shader->globals.count; i++)
        if (regenerated[i]) {
            text_add(&text, printed_count++ ? "\n" : "");
            hlsl_print_entry(&text, regenerated[i], &file);
        }
    for (size_t i = 0; i < count; i++) {
        shader = hlsl_get_shader(entries[i].lowered);
        const char *error =
            find_compile_error(arena, shader->compiler, hlsl_adapt_text(shader, text_get_string(&text)));
        if (error)
            arena_fail(arena, INVALID_OUTPUT_CAUSE ": %s", error);
    }
    return text_get_string(&text);
}
