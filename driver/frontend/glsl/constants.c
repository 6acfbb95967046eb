/* glslang folds in doubles, and chooses its own results where the language defines none. A GL driver rounds
 * each step to 32 bits. So the first operand of such an operation becomes `(0, operand)`, which is not a
 * constant expression, and the IR folds it instead. A constant with such an initializer loses its `const`.
 *
 * A single float sum, product or quotient is left to glslang, since double rounding cannot change it. */
#include "driver/frontend/glsl/constants.h"

#include "passes/support/text.h"

#include <stdlib.h>

enum expression_trait {
    TRAIT_VARIABLE = 1,  /* not constant in the source */
    TRAIT_FLOAT = 2,     /* its type may be a float */
    TRAIT_MATRIX = 4,    /* its type may be a matrix */
    TRAIT_UNROUNDED = 8, /* glslang may store it with more precision than a float has */
    TRAIT_DEFERRED = 16, /* no longer constant for glslang */
    TRAIT_CLASSIFIED = 32,
};

struct fold_deferral {
    const struct syntax *syntax;
    struct token *tokens;
    uint8_t *types;     /* by a node's token: enum expression_trait of the original source */
    uint8_t *variables; /* by the name in a declaration: TRAIT_UNROUNDED and TRAIT_DEFERRED */
    bool *required;     /* by a declaration's first token: the language requires a constant */
    bool needs_extension, changed;
};

static size_t get_index(const struct fold_deferral *deferral, const struct token *token)
{
    return (size_t)(token - deferral->syntax->tokens);
}

static unsigned classify_type(const struct token *type)
{
    if (!is_numeric_type(type) || memmem(type->text, type->length, "mat", 3))
        return TRAIT_FLOAT | TRAIT_MATRIX;
    return strchr("iub", *type->text) ? 0 : TRAIT_FLOAT;
}

static bool is_float_literal(const struct token *token)
{
    return token->kind == TOKEN_NUMBER && strchr(".eE", token->text[strspn(token->text, "0123456789")]) &&
           strspn(token->text, "0123456789") < token->length;
}

static bool is_declared_constant(const struct ast_node *variable)
{
    return variable && variable->is_constant && variable->children.count && variable->parent;
}

/* Returns the TRAIT_VARIABLE, TRAIT_FLOAT and TRAIT_MATRIX of the expression `node`. */
static unsigned classify_expression(struct fold_deferral *deferral, const struct ast_node *node)
{
    uint8_t *cached = &deferral->types[get_index(deferral, node->token)];
    if (*cached)
        return *cached & ~TRAIT_CLASSIFIED;
    unsigned traits = 0;
    for (size_t i = 0; i < node->children.count; i++)
        traits |= classify_expression(deferral, node->children.items[i]);
    if (node->kind == NODE_LITERAL)
        traits = is_float_literal(node->token) ? TRAIT_FLOAT : 0;
    else if (node->kind == NODE_NAME && is_declared_constant(node->variable) &&
             node->first >= node->variable->end)
        traits = classify_type(node->variable->parent->token) |
                 (classify_expression(deferral, node_get_child(node->variable, 0)) & TRAIT_VARIABLE);
    else if (node->kind == NODE_CALL && node->first != node->token)
        traits = 0; /* length() */
    else if (node->kind == NODE_CALL && is_type_name(deferral->syntax, node->token))
        traits = (traits & TRAIT_VARIABLE) | classify_type(node->token);
    else if (node->kind == NODE_CALL && !deferral->syntax->functions_by_name[node->token->symbol->index])
        traits |= node->children.count ? TRAIT_FLOAT : TRAIT_VARIABLE;
    else if (node->kind == NODE_NAME || node->kind == NODE_CALL || node->kind == NODE_ASSIGN ||
             node->kind == NODE_INCREMENT)
        traits = TRAIT_VARIABLE;
    *cached = (uint8_t)(traits | TRAIT_CLASSIFIED);
    return traits;
}

static bool is_expression(const struct ast_node *node)
{
    return node && node->kind < NODE_VARIABLE;
}

/* Returns whether the language may require `node`, an operand of a non-constant expression, to be constant:
 * an index into samplers, blocks or outputs, or an offset, a component or a cluster size. */
static bool is_required_operand(struct fold_deferral *deferral, const struct ast_node *node)
{
    const struct ast_node *parent = node->parent;
    if (!is_expression(parent) || node == node_get_child(parent, 0) ||
        classify_expression(deferral, node) & (TRAIT_VARIABLE | TRAIT_FLOAT) ||
        !(classify_expression(deferral, parent) & TRAIT_VARIABLE))
        return false;
    if (parent->kind == NODE_INDEX)
        return !node_get_child(parent, 0)->variable;
    return parent->kind == NODE_CALL &&
           (token_starts_with(parent->token, "tex") || token_starts_with(parent->token, "sparse") ||
            token_starts_with(parent->token, "subgroup"));
}

static bool is_required_use(struct fold_deferral *deferral, const struct token *name)
{
    struct ast_node *node = deferral->syntax->innermost[get_index(deferral, name)];
    if (node && node->token == name && (node->kind == NODE_VARIABLE || node->kind == NODE_MEMBER))
        return false;
    /* Array sizes, case labels, layouts and the initializers of uniforms have no nodes. */
    if (!node || node->kind != NODE_NAME || node_find_write(deferral->syntax, node))
        return true;
    for (; is_expression(node); node = node->parent)
        if (is_required_operand(deferral, node))
            return true;
    return is_declared_constant(node) && deferral->required[get_index(deferral, node->parent->first)];
}

/* A constant precedes its uses, so one backward pass also finds the dependencies of required ones. */
static void find_required_constants(struct fold_deferral *deferral, size_t token_count)
{
    const struct syntax *syntax = deferral->syntax;
    for (size_t i = token_count; i--;) {
        const struct token *token = &syntax->tokens[i];
        const struct ast_node *node = syntax->innermost[i];
        const struct ast_node *variable = node && node->kind == NODE_NAME ? node->variable
                                          : token->symbol ? syntax_find_variable(syntax, token->symbol, token)
                                                          : nullptr;
        if (is_declared_constant(variable) && is_required_use(deferral, token))
            deferral->required[get_index(deferral, variable->parent->first)] = true;
    }
}

static void wrap_token(struct fold_deferral *deferral, const struct token *token, const char *before,
                       const char *after)
{
    struct token *copy = &deferral->tokens[get_index(deferral, token)];
    token_set_text(copy, arena_printf(deferral->syntax->arena, "%s%.*s%s", before, (int)copy->length,
                                      copy->text, after));
    deferral->changed = true;
}

static bool is_literal_between(const struct ast_node *node, double low, double high)
{
    double number = node->token->kind == TOKEN_NUMBER ? strtod(node->token->text, nullptr) : 0;
    return number > low && number < high;
}

/* Returns whether glslang may misfold `node`, whose constant operands have the traits `operands`. */
static bool may_misfold(const struct fold_deferral *deferral, const struct ast_node *node, unsigned operands)
{
    const struct token *token = node->token;
    if (node->kind == NODE_CALL)
        return !is_type_name(deferral->syntax, token) ||
               (operands & TRAIT_FLOAT && !(classify_type(token) & TRAIT_FLOAT));
    if (node->kind != NODE_BINARY || token_is(token, ","))
        return false;
    if (token_is_in(token, "<< >>"))
        return !is_literal_between(node_get_child(node, 1), 0, 32);
    return token_is(token, "%") ||
           (token_is(token, "/") && !is_literal_between(node_get_child(node, 1), 1e-30, 1e30)) ||
           (operands & TRAIT_FLOAT && operands & TRAIT_UNROUNDED) ||
           (token_is(token, "*") && operands & TRAIT_MATRIX);
}

/* Defers what glslang may misfold in `node`. Returns its TRAIT_UNROUNDED and TRAIT_DEFERRED. */
static unsigned defer_expression(struct fold_deferral *deferral, const struct ast_node *node)
{
    enum { EXACT_INTEGER_DIGITS = 7 };
    unsigned type = classify_expression(deferral, node), operands = 0;
    if (node->kind == NODE_LITERAL)
        return !type && node->token->length > EXACT_INTEGER_DIGITS ? TRAIT_UNROUNDED : 0;
    if (node->kind == NODE_NAME)
        return node->variable ? deferral->variables[get_index(deferral, node->variable->token)] : 0;
    if (is_required_operand(deferral, node) || (node->kind == NODE_CALL && node->first != node->token))
        return 0;
    for (size_t i = 0; i < node->children.count; i++)
        operands |= defer_expression(deferral, node->children.items[i]) |
                    classify_expression(deferral, node->children.items[i]);
    if (type & TRAIT_VARIABLE || operands & TRAIT_DEFERRED)
        return operands & TRAIT_DEFERRED;
    if (!may_misfold(deferral, node, operands))
        return node->kind == NODE_BINARY && type & TRAIT_FLOAT ? TRAIT_UNROUNDED : operands & TRAIT_UNROUNDED;
    wrap_token(deferral, node_get_child(node, 0)->first, "(0, ", "");
    wrap_token(deferral, node_get_child(node, 0)->end - 1, "", ")");
    return TRAIT_DEFERRED;
}

/* ES needs an extension for a non-constant global initializer. The directive needs a whole line, so it
 * replaces the `=`, which moves into the next token. */
static void allow_global_initializer(struct fold_deferral *deferral, const struct ast_node *initializer)
{
    if (!deferral->needs_extension || initializer->function)
        return;
    deferral->needs_extension = false;
    wrap_token(deferral, initializer->first, "= ", "");
    struct token *equals = &deferral->tokens[get_index(deferral, initializer->first - 1)];
    equals->kind = TOKEN_DIRECTIVE;
    token_set_text(equals, "#extension GL_EXT_shader_non_constant_global_initializers : enable");
}

static void defer_constant_declaration(struct fold_deferral *deferral, const struct ast_node *declaration)
{
    bool is_required = deferral->required[get_index(deferral, declaration->first)], is_deferred = false;
    array_each (variable, &declaration->children) {
        const struct ast_node *initializer = node_get_child(*variable, 0);
        if (!initializer)
            continue;
        unsigned traits = !is_required                  ? defer_expression(deferral, initializer)
                          : initializer->children.count ? TRAIT_UNROUNDED
                                                        : 0;
        deferral->variables[get_index(deferral, (*variable)->token)] = (uint8_t)traits;
        is_deferred |= traits & TRAIT_DEFERRED;
    }
    if (!is_deferred)
        return;
    array_each (variable, &declaration->children)
        deferral->variables[get_index(deferral, (*variable)->token)] = TRAIT_DEFERRED;
    for (const struct token *token = declaration->first; token < declaration->token; token++)
        if (token_is(token, "const"))
            deferral->tokens[get_index(deferral, token)].length = 0;
    allow_global_initializer(deferral, node_get_child(node_get_child(declaration, 0), 0));
}

bool defer_constant_folding(const struct syntax *syntax, struct token *tokens, size_t token_count, bool es)
{
    struct fold_deferral deferral = {
        .syntax = syntax,
        .tokens = tokens,
        .types = arena_new(syntax->arena, uint8_t, token_count + 1),
        .variables = arena_new(syntax->arena, uint8_t, token_count + 1),
        .required = arena_new(syntax->arena, bool, token_count + 1),
        .needs_extension = es,
    };
    find_required_constants(&deferral, token_count);
    for (size_t i = 0; i < token_count;) {
        const struct ast_node *node = syntax->innermost[i++];
        if (node && node->kind == NODE_DECLARATION && is_declared_constant(node_get_child(node, 0))) {
            defer_constant_declaration(&deferral, node);
            i = get_index(&deferral, node->end);
        } else if (is_expression(node)) {
            while (is_expression(node->parent))
                node = node->parent;
            if (defer_expression(&deferral, node) & TRAIT_DEFERRED)
                allow_global_initializer(&deferral, node);
            i = get_index(&deferral, node->end);
        }
    }
    return deferral.changed;
}
