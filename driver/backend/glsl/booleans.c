/* In a block with fixed offsets, SPIR-V stores a bool as a uint, but the source's declaration stays a bool.
 */
#include "driver/backend/glsl/assemble.h"
#include "driver/frontend/glsl/shader.h"

static struct token *skip_indices(struct token *token)
{
    while (token_is(token, "[") && token_find_closing(token)->kind != TOKEN_END)
        token += token_find_closing(token) + 1 - token;
    return token;
}

/* Returns the name of `member` in the path that starts at `first`, or null if the path leads elsewhere. */
static struct token *follow_path(struct token *first, const struct boolean_member *member)
{
    if (!token_equals(first, member->instance ? member->instance : member->name))
        return nullptr;
    if (!member->instance)
        return first;
    struct token *dot = skip_indices(first + 1);
    return token_is(dot, ".") && token_equals(dot + 1, member->name) ? dot + 1 : nullptr;
}

static void wrap_in_constructor(struct arena *arena, struct token *first, struct token *last,
                                const char *type)
{
    token_set_text(first, arena_printf(arena, "%s(%.*s", type, (int)first->length, first->text));
    token_set_text(last, arena_printf(arena, "%.*s)", (int)last->length, last->text));
}

static void convert_access(struct arena *arena, struct token *first, struct token *name, int components)
{
    static const char *const bool_types[] = {"bool", "bvec2", "bvec3", "bvec4"};
    static const char *const uint_types[] = {"uint", "uvec2", "uvec3", "uvec4"};
    struct token *end = skip_indices(name + 1);
    if (end != name + 1) {
        components = 1;
    } else if (token_is(end, ".") && end[1].kind == TOKEN_NAME) {
        components = (int)MIN(end[1].length, 4);
        end += 2;
    }
    if (token_is(end, "=")) {
        struct token *last = end;
        while (last[1].kind != TOKEN_END && !token_is(last + 1, ";"))
            last++;
        wrap_in_constructor(arena, end + 1, last, bool_types[components - 1]);
    } else if (token_is(end, "!=") && token_is(end + 1, "0u") && token_is_in(first - 1, "( = , ? : && ||")) {
        end[0].length = end[1].length = 0;
    } else {
        wrap_in_constructor(arena, first, end - 1, uint_types[components - 1]);
    }
}

void glsl_convert_booleans(const struct lowered *lowered, struct token *code, size_t count)
{
    /* Iterates backwards, so that a conversion around a value never hides a path inside it. */
    for (struct token *token = code + count; token > code; token--) {
        if (token->kind != TOKEN_NAME || token_is(token - 1, "."))
            continue;
        array_each (member, &lowered->glsl->boolean_members) {
            struct token *name = follow_path(token, member);
            if (name) {
                convert_access(lowered->sources.arena, token, name, member->components);
                break;
            }
        }
    }
}
