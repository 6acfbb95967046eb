/* Compares the OpLine instructions with the syntax tree to find code that glslang has repeated or dropped. */
#include "driver/frontend/hlsl/shader.h"
#include "driver/frontend/source/instructions.h"

static bool is_operand(const struct ast_node *node)
{
    const struct ast_node *parent = node->parent;
    return parent && parent->kind <= NODE_VARIABLE && !token_is(parent->token, ",");
}

static bool is_in_operand_with_effects(const struct syntax *syntax, const struct token *token, bool is_call)
{
    for (const struct ast_node *node = syntax->innermost[token - syntax->tokens]; node; node = node->parent) {
        bool has_effects = is_call ? node->kind == NODE_CALL &&
                                         syntax->functions_by_name[node->token->symbol->index] &&
                                         node_has_effects(syntax, node)
                                   : node->kind == NODE_INCREMENT || node->kind == NODE_ASSIGN;
        if (has_effects && is_operand(node))
            return true;
    }
    return false;
}

/* To fill a matrix, or to build sincos() or Load() from several steps, glslang evaluates an operand again. */
const struct token *hlsl_find_repeated_effect(const struct hlsl_shader *shader)
{
    const struct lowered *lowered = &shader->lowered;
    struct map seen = {.arena = shader->arena};
    uint32_t line = 0;
    /* By id: a hash that identifies a variable or a part of one. Computed indices count as zero. */
    uint64_t *address_hashes = arena_new(seen.arena, uint64_t, lowered->words[3]);
    each_instruction (at, lowered->words, lowered->word_count) {
        SpvOp opcode = spirv_get_opcode(at);
        if (opcode == SpvOpLine)
            line = at[2];
        if (opcode == SpvOpConstant || opcode == SpvOpVariable || opcode == SpvOpFunctionParameter)
            address_hashes[at[2]] = at[2];
        for (unsigned i = 3; opcode == SpvOpAccessChain && i < spirv_get_size(at); i++)
            address_hashes[at[2]] = hash_mix(address_hashes[at[2]], address_hashes[at[i]]);
        const struct token *token = lowered_get_token(lowered, line);
        if (!token || (opcode != SpvOpStore && opcode != SpvOpFunctionCall))
            continue;
        uint64_t key[] = {line, opcode == SpvOpFunctionCall ? at[3] : address_hashes[at[1]]};
        void **slot = map_get_slot(&seen, key, sizeof key);
        if (*slot && is_in_operand_with_effects(&shader->syntax, token, opcode == SpvOpFunctionCall))
            return token;
        *slot = &seen;
    }
    return nullptr;
}

static bool is_initializer(const struct ast_node *node)
{
    while (node->parent && node->parent->kind == NODE_PARENTHESES)
        node = node->parent;
    return node->parent && token_is(node->first - 1, "=") && node->parent->kind != NODE_ASSIGN;
}

/* `line_counts` holds, by token, the number of OpLine instructions that refer to an earlier token. */
static bool has_code(const struct syntax *syntax, const uint32_t *line_counts, const struct token *first,
                     const struct token *end)
{
    return line_counts[end - syntax->tokens] > line_counts[first - syntax->tokens];
}

/* If the operands of `?:` differ in shape, glslang leaves the variable uninitialized. */
static bool is_dropped_select(const struct syntax *syntax, const uint32_t *line_counts,
                              const struct ast_node *select)
{
    return !has_code(syntax, line_counts, select->first, select->end) && is_initializer(select) &&
           !hlsl_may_be_folded(syntax, select) &&
           (!select->function ||
            has_code(syntax, line_counts, select->function->first, select->function->end));
}

/* If no overload matches, as in `normalize(dot(a, b))`, glslang substitutes zero. */
static bool is_dropped_call(const struct syntax *syntax, const uint32_t *line_counts,
                            const struct ast_node *call)
{
    if (has_code(syntax, line_counts, call->first, call->end) ||
        token_is_in(call->token, "asfloat asint asuint") || hlsl_may_be_folded(syntax, call))
        return false;
    /* Unreachable code is dropped too, but together with its whole statement. */
    for (const struct ast_node *node = call, *parent; (parent = node->parent); node = parent) {
        if (parent->kind == NODE_TERNARY && hlsl_may_be_folded(syntax, node_get_child(parent, 0)))
            return false;
        if (parent->kind >= NODE_VARIABLE)
            return !parent->function || has_code(syntax, line_counts, parent->first, node->end);
    }
    return false;
}

const struct token *hlsl_find_dropped_code(const struct hlsl_shader *shader)
{
    const struct lowered *lowered = &shader->lowered;
    const struct syntax *syntax = &shader->syntax;
    uint32_t *line_counts = arena_new(shader->arena, uint32_t, lowered->unit.tokens.count + 1);
    each_instruction (at, lowered->words, lowered->word_count)
        if (spirv_get_opcode(at) == SpvOpLine && lowered_get_token(lowered, at[2]))
            line_counts[lowered_get_token(lowered, at[2]) - syntax->tokens + 1]++;
    for (size_t i = 0; i < lowered->unit.tokens.count; i++)
        line_counts[i + 1] += line_counts[i];
    array_each (token, &lowered->unit.tokens) {
        const struct ast_node *select = syntax_find_node(syntax, token, NODE_TERNARY),
                              *call = hlsl_get_intrinsic_call(shader, token);
        if ((select && is_dropped_select(syntax, line_counts, select)) ||
            (call && is_dropped_call(syntax, line_counts, call)))
            return token;
    }
    return nullptr;
}
