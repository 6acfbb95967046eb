/* glslang folds constant expressions by GLSL's rules, which allow fewer operand types than HLSL's. A factor
 * of shaderhone_one() prevents that. */
#include "driver/frontend/hlsl/shader.h"

bool hlsl_may_be_folded(const struct syntax *syntax, const struct ast_node *node)
{
    if (node->kind == NODE_NAME)
        return node->variable && node->variable->is_constant && node->variable->children.count;
    bool folded = node->kind != NODE_CALL || !syntax->functions_by_name[node->token->symbol->index];
    for (size_t i = 0; i < node->children.count && folded; i++)
        folded = hlsl_may_be_folded(syntax, node->children.items[i]);
    return folded;
}

/* glslang orders vectors by their first components, compares matrices as a whole, and gives a shift by a
 * vector the type of that vector. */
static bool is_misfolded_operator(const struct hlsl_shader *shader, const struct ast_node *node)
{
    bool is_shift = token_is_in(node->token, "<< >>"), is_equality = token_is_in(node->token, "== !=");
    return (is_shift || is_equality || token_is_in(node->token, "< > <= >=")) &&
           hlsl_may_be_folded(&shader->syntax, node) &&
           hlsl_infer_type(shader, is_shift ? node_get_child(node, 1) : node) &
               (is_equality ? TYPE_MATRIX : TYPE_VECTOR);
}

/* In glslang, any() and all() read numbers as bools, dot() reads integers as floats, and matrix arguments
 * lose elements. */
static bool is_misfolded_call(const struct hlsl_shader *shader, const struct ast_node *call)
{
    if (is_type_name(&shader->syntax, call->token) || token_is_in(call->token, "mul transpose determinant") ||
        !hlsl_may_be_folded(&shader->syntax, call))
        return false;
    array_each (argument, &call->children)
        if (hlsl_infer_type(shader, *argument) &
            (TYPE_MATRIX | (token_is(call->token, "dot") ? TYPE_KINDS : 0)))
            return true;
    return token_is_in(call->token, "any all");
}

/* glslang copies a scalar into a matrix without converting it. */
static bool is_misfolded_cast(const struct hlsl_shader *shader, const struct ast_node *cast)
{
    return token_is(cast->token, "(") &&
           (hlsl_parse_type(shader, cast->token + 1) & (TYPE_MATRIX | TYPE_STRUCT)) == TYPE_MATRIX &&
           hlsl_may_be_folded(&shader->syntax, cast) &&
           !(hlsl_infer_type(shader, node_get_child(cast, 0)) & TYPE_VECTOR);
}

/* Returns the text that closes a cast to the matrix `type` and adds a cast to its element type. */
static const char *print_element_cast(const struct hlsl_shader *shader, const struct token *type)
{
    type = hlsl_resolve_element_type(shader, type);
    if (token_is(type, "matrix"))
        return ")(float)";
    size_t length = type->length - (hlsl_is_matrix_type(type) ? strlen("4x4") : 0);
    return arena_printf(shader->arena, ")(%.*s)", (int)length, type->text);
}

void hlsl_repair_folding(const struct hlsl_shader *shader, const struct token *token, struct token *copy)
{
    const struct ast_node *node = shader->syntax.innermost[token - shader->syntax.tokens];
    if (!node || node->token != token)
        return;
    if (node->kind == NODE_BINARY && is_misfolded_operator(shader, node))
        hlsl_prepend_text(shader->arena, copy, "* shaderhone_one() ");
    else if (node->kind == NODE_CALL && is_misfolded_call(shader, node))
        token_set_text(copy + 1, "(shaderhone_one() *");
    else if (node->kind == NODE_CAST && is_misfolded_cast(shader, node))
        token_set_text(copy + (token_find_closing(token) - token), print_element_cast(shader, token + 1));
}
