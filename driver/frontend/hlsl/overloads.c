/* Rewrites the calls and operators for which glslang would select the wrong overload, or none. */
#include "driver/frontend/hlsl/shader.h"

/* To convert a single argument that is a call, a cast or similar, glslang examines that expression's operands
 * instead, so `log2(max(width, height))` silently becomes 0. It converts a product correctly. */
static bool is_argument_dropped(const struct hlsl_shader *shader, const struct ast_node *call)
{
    const struct token *name = call->token;
    const struct ast_node *argument = node_get_child(call, 0);
    if (call->children.count != 1 || argument->kind == NODE_NAME || argument->kind == NODE_BINARY ||
        token_is_in(name, "all any asfloat sign transpose"))
        return false;
    /* These lack an overload for floats. */
    if (token_is_in(name, "countbits f16tof32 firstbithigh firstbitlow reversebits WaveActiveAllTrue "
                          "WaveActiveAnyTrue WaveActiveBallot WaveActiveCountBits WavePrefixCountBits"))
        return true;
    bool takes_integers = token_is_in(name, "abs asint asuint clip") || token_starts_with(name, "Wave") ||
                          token_starts_with(name, "Quad");
    return hlsl_infer_type(shader, argument) & (takes_integers ? TYPE_BOOL : TYPE_KINDS);
}

/* glslang converts an int argument to uint before float if another argument is a uint. */
static bool may_wrap_argument(const struct hlsl_shader *shader, const struct ast_node *call)
{
    return call->children.count > 1 &&
           token_is_in(
               call->token,
               "atan2 cross distance dst faceforward fmod lerp pow reflect refract smoothstep step") &&
           hlsl_infer_promoted_type(shader, call, 0) & TYPE_UINT;
}

/* Multiplies the first operand of the call or operator `node` by the literal `one`. */
static void promote_operand(const struct hlsl_shader *shader, const struct ast_node *node,
                            struct token *copies, const char *one)
{
    struct token *copy = &copies[node->token - shader->syntax.tokens];
    token_set_text(copy, arena_printf(shader->arena, "%.*s(%s *", (int)copy->length, copy->text, one));
    hlsl_prepend_text(shader->arena, &copies[node_get_child(node, 0)->end - shader->syntax.tokens], ")");
}

#define DEFINE_SUM(type) \
    type " shaderhone_sum(" type " v) { return v; } " type " shaderhone_sum(" type \
         "2 v) { return v.x + v.y; } " type " shaderhone_sum(" type "3 v) { return v.x + v.y + v.z; } " type \
         " shaderhone_sum(" type "4 v) { return v.x + v.y + v.z + v.w; } "

const char *hlsl_repair_overloads(const struct hlsl_shader *shader, struct token *copies)
{
    const char *prelude = "";
    array_each (token, &shader->lowered.unit.tokens) {
        const struct ast_node *unary = syntax_find_node(&shader->syntax, token, NODE_UNARY),
                              *call = hlsl_get_intrinsic_call(shader, token);
        /* glslang has no `-` or `~` for a bool. */
        if (unary && token_is_in(token, "- ~") &&
            hlsl_infer_type(shader, node_get_child(unary, 0)) & TYPE_BOOL)
            promote_operand(shader, unary, copies, "1");
        if (!call || !call->children.count)
            continue;
        if (is_argument_dropped(shader, call)) {
            promote_operand(shader, call, copies, "1");
        } else if (may_wrap_argument(shader, call)) {
            promote_operand(shader, call, copies, "1.0");
        } else if (token_is(token, "dot") && hlsl_infer_promoted_type(shader, call, 0) & TYPE_UINT) {
            /* glslang's dot() returns an int. */
            hlsl_rewrite_call(token, &copies[token - shader->syntax.tokens],
                              (const char *[]){"shaderhone_sum(", ") * (", "))", nullptr});
            prelude = DEFINE_SUM("int") DEFINE_SUM("uint") DEFINE_SUM("float");
        }
    }
    return prelude;
}
