/* Splits an HLSL file into its global declarations. */
#include "driver/frontend/hlsl/shader.h"

static bool contains_globals(const struct token *first, const struct token *brace)
{
    for (; first < brace; first++)
        if (token_is_in(first, "cbuffer tbuffer namespace"))
            return true;
    return false;
}

struct hlsl_global hlsl_parse_global(const struct token *first)
{
    struct hlsl_global global = {.first = first};
    const struct token *token = first;
    /* Text that was only lexed has its directives in pieces. */
    if (token_is(first, "#")) {
        for (global.end = first + 1; global.end->kind != TOKEN_END && !global.end->starts_line;)
            global.end++;
        return global;
    }
    bool has_declarator = false;
    for (; token->kind != TOKEN_END && token->kind != TOKEN_DIRECTIVE && !token_is(token, ";"); token++) {
        has_declarator |= token_is_in(token, ": =");
        if (token_is(token, "(") && !has_declarator && token > first && token[-1].kind == TOKEN_NAME &&
            !token_is(token - 1, "layout"))
            global.function = token - 1;
        if (token_get_nesting(token) <= 0)
            continue;
        bool is_last = token_is(token, "{") && (global.function || contains_globals(first, token));
        if (is_last && global.function)
            global.body = token;
        token = token_find_closing(token);
        if (is_last || token->kind == TOKEN_END)
            break;
    }
    global.end = token + (token->kind != TOKEN_END);
    global.end += global.end > first && token_is(global.end - 1, "}") && token_is(global.end, ";");
    return global;
}

static void add_global_names(struct map *names, const struct hlsl_global *global)
{
    bool in_initializer = false;
    for (const struct token *token = global->first; token < global->end; token++) {
        in_initializer = token_is(token, "=") || (in_initializer && !token_is_in(token, ", ;"));
        if (token->kind == TOKEN_NAME && !in_initializer)
            *map_get_slot(names, token->text, token->length) = names;
        if (token == global->function)
            return;
        if (token_get_nesting(token) > 0 && !(token_is(token, "{") && contains_globals(global->first, token)))
            token = token_find_closing(token);
    }
}

static void add_typedef(struct hlsl_shader *shader, const struct hlsl_global *global)
{
    const struct token *name = global->end - 2, *type = name - 1;
    if (token_is(type, ">"))
        while (type > global->first && !token_is(type + 1, "<"))
            type--;
    if (name->symbol && type->symbol)
        shader->typedefs[name->symbol->index] =
            shader->typedefs[type->symbol->index] ? shader->typedefs[type->symbol->index] : type;
}

void hlsl_parse_globals(struct hlsl_shader *shader)
{
    shader->symbol_count = shader->lowered.unit.symbols.count + 1;
    shader->functions = arena_new(shader->arena, const struct hlsl_global *, shader->symbol_count);
    shader->typedefs = arena_new(shader->arena, const struct token *, shader->symbol_count);
    for (const struct token *token = shader->syntax.tokens; token->kind != TOKEN_END;
         token = array_end(&shader->globals)[-1].end)
        array_push(shader->arena, &shader->globals, hlsl_parse_global(token));
    array_each (global, &shader->globals) {
        add_global_names(&shader->global_names, global);
        if (token_is(global->first, "typedef") && global->end - global->first >= 4)
            add_typedef(shader, global);
        if (!global->function)
            continue;
        global->overload = shader->functions[global->function->symbol->index];
        shader->functions[global->function->symbol->index] = global;
    }
}

bool hlsl_has_global(const struct hlsl_shader *shader, const char *name)
{
    return map_get(&shader->global_names, name, strlen(name));
}

void hlsl_mark_reached(const struct hlsl_shader *shader, const struct hlsl_global *global, bool *reached)
{
    ARRAY(const struct hlsl_global *) worklist = {};
    for (; global; global = worklist.count ? worklist.items[--worklist.count] : nullptr)
        for (const struct token *token = global->first; token < global->end; token++) {
            if (token->kind != TOKEN_NAME || reached[token->symbol->index])
                continue;
            reached[token->symbol->index] = true;
            for (auto callee = shader->functions[token->symbol->index]; callee; callee = callee->overload)
                array_push(shader->arena, &worklist, callee);
        }
}

bool hlsl_calls_intrinsic(const struct hlsl_shader *shader, const struct token *token, const char *names)
{
    return token->kind == TOKEN_NAME && token_is(token + 1, "(") && token_is_in(token, names) &&
           !map_get(&shader->global_names, token->text, token->length);
}

const struct ast_node *hlsl_get_intrinsic_call(const struct hlsl_shader *shader, const struct token *token)
{
    const struct ast_node *call = syntax_find_node(&shader->syntax, token, NODE_CALL);
    bool is_intrinsic = call && call->first == token && !is_type_name(&shader->syntax, token) &&
                        !shader->syntax.functions_by_name[token->symbol->index] &&
                        hlsl_calls_intrinsic(shader, token, token->symbol->name);
    return is_intrinsic ? call : nullptr;
}
