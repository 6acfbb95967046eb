/* Finds code whose meaning depends on the HLSL version, which the source does not state. */
#include "driver/frontend/hlsl/shader.h"

/* HLSL 2021 skips an operand of `&&`, `||` or `?:` that the result does not need. */
static const struct token *find_effect(const struct syntax *syntax, const struct ast_node *node)
{
    if (node->parent && node->parent->kind < NODE_ASSIGN && node_runs_conditionally(node))
        return node_has_effects(syntax, node) ? node->first : nullptr;
    const struct token *found = nullptr;
    for (size_t i = 0; i < node->children.count && !found; i++)
        found = find_effect(syntax, node->children.items[i]);
    return found;
}

/* Before HLSL 2021, a variable of a `for` is in scope until the end of the block around the loop. */
static bool is_in_old_scope(const struct ast_node *counter, const struct ast_node *use)
{
    const struct ast_node *loop = counter->parent->parent;
    return node_contains(loop->parent, use->first);
}

/* `counters` holds, by symbol, the variables of the loops that have ended. */
static const struct token *find_counter(const struct ast_node **counters, const struct ast_node *node)
{
    if (node->kind == NODE_NAME) {
        const struct ast_node *counter = counters[node->token->symbol->index];
        bool is_nearest = counter && (!node->variable || node->variable->first < counter->first);
        return is_nearest && is_in_old_scope(counter, node) ? node->first : nullptr;
    }
    const struct token *found = nullptr;
    for (size_t i = 0; i < node->children.count && !found; i++)
        found = find_counter(counters, node->children.items[i]);
    const struct ast_node *start = node_get_child(node, 0);
    if (node->kind != NODE_LOOP || node->parent->kind != NODE_BLOCK || start->kind != NODE_DECLARATION)
        return found;
    array_each (counter, &start->children) {
        const struct ast_node **previous = &counters[(*counter)->token->symbol->index];
        if (!*previous || !is_in_old_scope(*previous, node))
            *previous = *counter;
    }
    return found;
}

const struct token *hlsl_find_skipped_effect(const struct hlsl_shader *shader, const bool *reached)
{
    const struct token *found = nullptr;
    array_each (function, &shader->syntax.functions)
        if (!found && (*function)->body && (!reached || reached[(*function)->name->symbol->index]))
            found = find_effect(&shader->syntax, (*function)->body);
    return found;
}

const struct token *hlsl_find_escaped_counter(const struct hlsl_shader *shader, const bool *reached)
{
    const struct ast_node **counters =
        arena_new(shader->arena, const struct ast_node *, shader->symbol_count);
    const struct token *found = nullptr;
    array_each (function, &shader->syntax.functions)
        if (!found && (*function)->body && (!reached || reached[(*function)->name->symbol->index]))
            found = find_counter(counters, (*function)->body);
    return found;
}
