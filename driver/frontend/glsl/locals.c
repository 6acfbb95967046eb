/* A local that a loop declares starts at zero in each iteration, but SPIR-V declares all locals at the start
 * of their function. So a marker is added to the source, and converted to an OpLifetimeStart for the IR
 * reader. */
#include "driver/frontend/glsl/locals.h"

#include "driver/frontend/source/instructions.h"
#include "passes/support/text.h"

#define MARKER "shaderhone_declared"

static bool is_in_loop_body(const struct ast_node *node)
{
    for (; node->parent; node = node->parent)
        if (node->parent->kind == NODE_LOOP &&
            !(token_is(node->parent->token, "for") && node == node_get_child(node->parent, 0)))
            return true;
    return false;
}

static void append_text(struct arena *arena, struct token *token, const char *text)
{
    token_set_text(token, arena_printf(arena, "%.*s %s", (int)token->length, token->text, text));
}

bool mark_loop_locals(const struct syntax *syntax, struct token *tokens)
{
    struct arena *arena = syntax->arena;
    bool has_markers = false;
    for (size_t i = 0; syntax->tokens[i].kind != TOKEN_END; i++) {
        const struct ast_node *variable = syntax->innermost[i];
        if (!variable || variable->kind != NODE_VARIABLE || variable->token != &syntax->tokens[i] ||
            variable->children.count || !variable->uses.count || !is_in_loop_body(variable))
            continue;
        const struct ast_node *declaration = variable->parent;
        const struct token *type = declaration->token;
        if (declaration->parent->kind == NODE_BLOCK && !count_uses_before(variable, declaration->end)) {
            /* glslang creates a variable at its first use, so the marker's OpVariable is the next one. */
            append_text(
                arena, &tokens[declaration->end - 1 - syntax->tokens],
                arena_printf(arena, "{ %s; bool " MARKER " = true; }", variable->token->symbol->name));
            has_markers = true;
        } else if (is_numeric_type(type) && !token_is(type + 1, "[") &&
                   variable->end == variable->token + 1) {
            append_text(arena, &tokens[i], arena_printf(arena, "= %s(0)", type->symbol->name));
        }
    }
    return has_markers;
}

void convert_local_markers(struct lowered *lowered)
{
    enum { ID_BOUND = 3 };
    struct arena *arena = lowered->sources.arena;
    uint32_t *words = arena_copy(arena, lowered->words, lowered->word_count * sizeof *words);
    uint32_t *marked = arena_new(arena, uint32_t, words[ID_BOUND]); /* by the marker's id */
    uint32_t previous_variable = 0;
    each_instruction (instruction, words, lowered->word_count) {
        if (spirv_get_opcode(instruction) == SpvOpName && !strcmp((const char *)(instruction + 2), MARKER)) {
            marked[instruction[1]] = instruction[1];
        } else if (spirv_get_opcode(instruction) == SpvOpVariable) {
            marked[instruction[2]] = marked[instruction[2]] ? previous_variable : 0;
            previous_variable = instruction[2];
        } else if (spirv_get_opcode(instruction) == SpvOpStore && marked[instruction[1]]) {
            instruction[0] += SpvOpLifetimeStart - SpvOpStore;
            instruction[1] = marked[instruction[1]];
            instruction[2] = 0;
        }
    }
    lowered->words = words;
}
