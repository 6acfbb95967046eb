/* In `a op= b`, glslang converts b to the type of a first, so that an integer `*= 0.5` gives zero. Direct3D
 * computes `a op b` and converts the result. The repair expands the assignment to `a = a op (b)`. */
#include "driver/frontend/hlsl/shader.h"

static bool converts_too_early(const struct hlsl_shader *shader, const struct ast_node *assignment)
{
    const struct ast_node *value = node_get_child(assignment, 1);
    bool is_integer_literal = value->kind == NODE_LITERAL && hlsl_infer_type(shader, value) == TYPE_INT;
    while (value->kind == NODE_PARENTHESES && value->children.count == 1)
        value = node_get_child(value, 0);
    if (token_is_in(assignment->token, "= |=") ||
        (token_is(assignment->token, "&=") && hlsl_is_predicate(value)))
        return false;
    bool may_truncate = token_is_in(assignment->token, "+= -= *= /= %=") && !is_integer_literal;
    return hlsl_infer_type(shader, node_get_child(assignment, 0)) & (may_truncate ? TYPE_INTEGER : TYPE_BOOL);
}

void hlsl_repair_assignments(struct hlsl_shader *shader, struct token *copies)
{
    const struct token *first = shader->syntax.tokens;
    array_each (token, &shader->lowered.unit.tokens) {
        const struct ast_node *assignment = syntax_find_node(&shader->syntax, token, NODE_ASSIGN);
        if (!assignment || !converts_too_early(shader, assignment))
            continue;
        if (node_has_effects(&shader->syntax, node_get_child(assignment, 0))) {
            shader->unrepaired_assignment =
                shader->unrepaired_assignment ? shader->unrepaired_assignment : token;
            continue;
        }
        struct text text = {.arena = shader->arena};
        text_add(&text, "= ");
        for (const struct token *target = assignment->first; target < token; target++)
            text_add_token(&text, &copies[target - first]);
        text_printf(&text, " %.*s (", (int)token->length - 1, token->text);
        token_set_text(&copies[token - first], text_get_string(&text));
        hlsl_prepend_text(shader->arena, &copies[assignment->end - first], ")");
    }
}
