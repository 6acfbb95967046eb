/* Recognizes named constants. Their values may be tuned later, so an edit must keep the name. */
#include "driver/diff/proposal.h"

#include <stdlib.h>

static bool is_made_of_literals(const struct ast_node *node)
{
    bool literal = node->kind == NODE_LITERAL || node->kind == NODE_UNARY || node->kind == NODE_PARENTHESES ||
                   node->kind == NODE_BINARY || node->kind == NODE_CAST ||
                   (node->kind == NODE_CALL && is_numeric_type(node->token));
    for (size_t i = 0; literal && i < node->children.count; i++)
        literal = is_made_of_literals(node->children.items[i]);
    return literal;
}

bool is_named_constant(const struct syntax *syntax, const struct ast_node *node)
{
    if (node->kind == NODE_LITERAL)
        return node->token->from_macro && !node->token->in_argument;
    const struct ast_node *variable = node->variable;
    if (!variable || !variable->children.count)
        return false;
    if (variable->is_constant && !variable->function)
        return true;
    return is_made_of_literals(node_get_child(variable, 0)) &&
           (variable->is_constant || !is_written_in(syntax, variable, nullptr));
}

/* Appends the components of `node`: a literal, or a negation or constructor of literals. */
static bool read_components(const struct ast_node *node, float *components, unsigned *count)
{
    if (node->kind == NODE_LITERAL && *count < IR_MAX_COMPONENTS) {
        components[(*count)++] = strtof(node->token->text, nullptr);
        return true;
    }
    unsigned first = *count;
    bool is_negation = node->kind == NODE_UNARY && token_is(node->token, "-");
    bool readable = is_negation || node->kind == NODE_PARENTHESES ||
                    (node->kind == NODE_CALL && is_numeric_type(node->token));
    for (size_t i = 0; readable && i < node->children.count; i++)
        readable = read_components(node->children.items[i], components, count);
    for (; is_negation && first < *count; first++)
        components[first] = -components[first];
    return readable;
}

static bool has_components(const struct ast_node *definition, const struct ir_component *expected,
                           unsigned count)
{
    float components[IR_MAX_COMPONENTS];
    unsigned read_count = 0;
    bool same = read_components(definition, components, &read_count) && read_count == count &&
                (count > 1 || definition->kind != NODE_CALL);
    for (unsigned i = 0; same && i < count; i++)
        same = expected[i].value->op == IR_CONSTANT && expected[i].value->type->kind == IR_FLOAT &&
               (float)expected[i].value->constant[expected[i].component].f == components[i];
    return same;
}

bool is_common_number(double number)
{
    return number >= -1 && number <= 2 && 2 * number == (int)(2 * number);
}

const char *find_constant_name(const struct edit_site *site, const struct ir_component *components,
                               unsigned count)
{
    const struct syntax *syntax = site->proposer->syntax;
    if (count == 1 && is_common_number(components->value->constant[components->component].f))
        return nullptr;
    const struct ast_node *original = site_get_original(site);
    const struct token *stop = original->function->body->first;
    for (const struct token *token = original->end - 1;
         token >= stop && original->first - token < NEARBY_TOKENS; token--) {
        const struct ast_node *node = syntax->innermost[token - syntax->tokens];
        if (!is_named_constant(syntax, node) ||
            (node->variable &&
             syntax_find_variable(syntax, token->symbol, site->node->first) != node->variable))
            continue;
        bool is_integer = node->variable ? strchr("iu", *node->variable->parent->token->text) != nullptr
                                         : !memchr(token->text, '.', token->length);
        if (is_integer ||
            !has_components(node->variable ? node_get_child(node->variable, 0) : node, components, count))
            continue;
        const char *name = get_node_text(site->proposer, node);
        if (name)
            return name;
    }
    return nullptr;
}

const char *get_constant_text(const struct proposer *proposer, const struct ast_node *constant)
{
    const struct token *token = constant->token;
    return arena_copy(proposer->arena, get_file_text(proposer, token) + token->start,
                      token->end - token->start);
}

bool is_tunable(const struct proposer *proposer, const struct ast_node *constant)
{
    const char *name = get_constant_text(proposer, constant);
    return !strstr(name, "PI") && !strchr(name, '(');
}
