/* Type inference for HLSL expressions. Uniforms, members and functions are looked up by name alone, so a
 * result may include types that the expression cannot have. */
#include "driver/frontend/hlsl/shader.h"

bool hlsl_is_matrix_type(const struct token *type)
{
    const char *end = type->text + type->length;
    return token_is(type, "matrix") || (is_numeric_type(type) && type->length > 3 && end[-2] == 'x' &&
                                        strchr("234", end[-1]) && strchr("234", end[-3]));
}

bool hlsl_is_float_type(const struct token *type)
{
    return token_starts_with(type, "float") || token_starts_with(type, "half") ||
           token_starts_with(type, "min16float") || token_starts_with(type, "min10float");
}

bool hlsl_is_narrow_type(const struct token *type)
{
    return token_starts_with(type, "min16") || token_starts_with(type, "min10") ||
           token_starts_with(type, "min12") ||
           (token_starts_with(type, "half") && strspn(type->text + 4, "1234x") >= type->length - 4);
}

static const struct token *resolve_typedef(const struct hlsl_shader *shader, const struct token *type)
{
    return type->symbol && shader->typedefs[type->symbol->index] ? shader->typedefs[type->symbol->index]
                                                                 : type;
}

const struct token *hlsl_resolve_element_type(const struct hlsl_shader *shader, const struct token *type)
{
    type = resolve_typedef(shader, type);
    return token_is_in(type, "vector matrix") && token_is(type + 1, "<") ? resolve_typedef(shader, type + 2)
                                                                         : type;
}

static unsigned parse_kind(const struct hlsl_shader *shader, const struct token *type)
{
    if (token_is_in(type, "unsigned dword uint64_t ByteAddressBuffer RWByteAddressBuffer"))
        return TYPE_UINT;
    if (!is_numeric_type(type) || hlsl_is_float_type(type))
        return token_is(type, "int64_t") ? TYPE_INT : 0;
    if (token_starts_with(type, "uint") || token_starts_with(type, "min16uint") ||
        (type > shader->syntax.tokens && token_is(type - 1, "unsigned")))
        return TYPE_UINT;
    return token_starts_with(type, "bool") ? TYPE_BOOL : *type->text == 'd' ? TYPE_DOUBLE : TYPE_INT;
}

unsigned hlsl_parse_type(const struct hlsl_shader *shader, const struct token *type)
{
    type = resolve_typedef(shader, type + (token_is(type, "unsigned") && is_numeric_type(type + 1)));
    unsigned kind = parse_kind(shader, hlsl_resolve_element_type(shader, type));
    if (hlsl_is_matrix_type(type))
        return kind | TYPE_VECTOR | TYPE_MATRIX;
    if (!is_numeric_type(type))
        return kind | (token_is(type, "vector") ? TYPE_VECTOR : TYPE_UNKNOWN_SHAPE);
    return kind | (strchr("234", type->text[type->length - 1]) ? TYPE_VECTOR : 0);
}

/* Returns the declared type of `variable`, which may be null. Namespaces can repeat a global's name. */
static unsigned get_declared_type(const struct hlsl_shader *shader, const struct ast_node *variable)
{
    if (!variable || (!variable->function && variable->previous_declaration))
        return TYPE_UNKNOWN_SHAPE;
    return hlsl_parse_type(shader, variable->parent ? variable->parent->token : variable->token - 1) |
           (token_is(variable->token + 1, "[") ? TYPE_ARRAY : 0);
}

void hlsl_find_symbol_kinds(struct hlsl_shader *shader)
{
    shader->symbol_kinds = arena_new(shader->arena, uint8_t, shader->symbol_count);
    array_each (type, &shader->lowered.unit.tokens) {
        unsigned kind = type->symbol ? parse_kind(shader, hlsl_resolve_element_type(shader, type)) : 0;
        const struct token *name = type + 1;
        while (kind && (token_is_in(name, ", >") || name->kind == TOKEN_NUMBER))
            name++;
        /* Two consecutive names start the next parameter. */
        while (kind && name->kind == TOKEN_NAME && name[1].kind != TOKEN_NAME) {
            /* A numeric local is never looked up by name, and would make `v.x` an int after `int x`. */
            const struct ast_node *local = syntax_find_variable(&shader->syntax, name->symbol, name);
            if (!local || !local->function || local->token != name ||
                get_declared_type(shader, local) & TYPE_STRUCT)
                shader->symbol_kinds[name->symbol->index] |= kind;
            if (token_is(name + 1, "("))
                break;
            while (name->kind != TOKEN_END && token_get_nesting(name) >= 0 && !token_is_in(name, ", ;"))
                name = token_find_closing(name) + (token_find_closing(name)->kind != TOKEN_END);
            if (!token_is(name++, ","))
                break;
        }
    }
}

static unsigned infer_literal_type(const struct token *token)
{
    if (token->kind != TOKEN_NUMBER)
        return TYPE_BOOL;
    size_t digit_count = strspn(token->text, "0123456789");
    if (digit_count >= token->length)
        return digit_count < strlen("2147483648") ? TYPE_INT : TYPE_INT | TYPE_UINT;
    char last = token->text[token->length - 1];
    if (strchr("xr", last)) /* a swizzle, as in `1.xx` */
        return TYPE_INT | TYPE_UINT | TYPE_VECTOR;
    if (strchr("xXuUlL", token->text[digit_count]))
        return TYPE_INT | TYPE_UINT;
    return strchr("lL", last) ? TYPE_DOUBLE : 0;
}

unsigned hlsl_infer_promoted_type(const struct hlsl_shader *shader, const struct ast_node *node, size_t first)
{
    unsigned type = 0;
    bool has_float = false;
    for (size_t i = 0; i < node->children.count; i++) {
        unsigned operand = hlsl_infer_type(shader, node->children.items[i]);
        type |= i < first ? operand & ~TYPE_KINDS : operand | (operand & TYPE_BOOL ? TYPE_INT : 0);
        has_float |= i >= first && !(operand & TYPE_KINDS);
    }
    return has_float ? type & ~TYPE_INTEGER : type;
}

/* Assumes that an intrinsic's result may have the shape of any of its arguments. */
static unsigned infer_call_type(const struct hlsl_shader *shader, const struct ast_node *call)
{
    const struct token *name = call->token;
    if (!name->symbol)
        return TYPE_UNKNOWN_SHAPE;
    if (is_type_name(&shader->syntax, name))
        return hlsl_parse_type(shader, name);
    if (name != call->first || hlsl_has_global(shader, name->symbol->name))
        return TYPE_UNKNOWN_SHAPE | shader->symbol_kinds[name->symbol->index] |
               (name != call->first && token_is(name - 1, ".")
                    ? hlsl_infer_type(shader, node_get_child(call, 0))
                    : 0);
    unsigned promoted = hlsl_infer_promoted_type(shader, call, token_is(name, "select")),
             shape = promoted & ~TYPE_KINDS;
    if (token_is_in(name, "abs clamp dot fma mad max min modf mul rcp select transpose"))
        return promoted;
    if (token_is_in(name, "all any and or isfinite isinf isnan"))
        return shape | TYPE_BOOL;
    if (token_is_in(name, "asint sign D3DCOLORtoUBYTE4"))
        return shape | TYPE_INT;
    if (token_is_in(name, "asuint countbits f32tof16 firstbithigh firstbitlow reversebits") ||
        token_starts_with(name, "Wave") || token_starts_with(name, "Quad"))
        return shape | TYPE_INTEGER;
    return shape | (token_is(name, "asdouble") ? TYPE_DOUBLE : 0);
}

bool hlsl_is_predicate(const struct ast_node *node)
{
    return (node->kind == NODE_BINARY || node->kind == NODE_UNARY) &&
           token_is_in(node->token, "< > <= >= == != && || !");
}

unsigned hlsl_infer_type(const struct hlsl_shader *shader, const struct ast_node *expression)
{
    const struct token *token = expression->token;
    unsigned type, named_kinds = token->symbol ? shader->symbol_kinds[token->symbol->index] : 0;
    uint8_t components[4];
    switch (expression->kind) {
    case NODE_LITERAL: return infer_literal_type(token);
    case NODE_CALL: return infer_call_type(shader, expression);
    case NODE_CAST: return token_is(token, "{") ? TYPE_UNKNOWN_SHAPE : hlsl_parse_type(shader, token + 1);
    case NODE_TERNARY: return hlsl_infer_promoted_type(shader, expression, 1);
    case NODE_PARENTHESES:
        return hlsl_infer_promoted_type(shader, expression, expression->children.count - 1);
    case NODE_UNARY:
    case NODE_BINARY:
        type = hlsl_infer_promoted_type(shader, expression, token_is(token, ","));
        return hlsl_is_predicate(expression) ? (type & ~TYPE_KINDS) | TYPE_BOOL : type;
    case NODE_NAME:
        type = get_declared_type(shader, expression->variable);
        return type & TYPE_STRUCT ? type | named_kinds : type;
    case NODE_MEMBER:
        type = hlsl_infer_type(shader, node_get_child(expression, 0));
        if (type & TYPE_STRUCT || !parse_swizzle_token(token, components))
            return type | named_kinds;
        return (type & TYPE_KINDS) | (token->length > 1 ? TYPE_VECTOR : 0);
    case NODE_INDEX:
        type = hlsl_infer_type(shader, node_get_child(expression, 0));
        return type & TYPE_ARRAY ? type : type & ~(type & TYPE_MATRIX ? TYPE_MATRIX : TYPE_VECTOR);
    default: return hlsl_infer_type(shader, node_get_child(expression, 0));
    }
}
