/* A browser clamps each array index, and engines rely on that. The sources are not preprocessed, so an array
 * is known only by its name. It is left alone unless all declarations of that name have the same size. */
#include "driver/replay/webgl/dialect.h"

#include "driver/frontend/source/lexer.h"
#include "passes/support/text.h"

enum { MAX_SIZE_TOKEN_COUNT = 32 };

struct index_clamper {
    struct arena *arena;
    token_array tokens;
    struct map sizes; /* from a declared name to the text of its size, or to "" if it must not be clamped */
    bool *is_declarator; /* for each token */
};

/* Returns the text between the bracket `open` and its partner, or "" if it is no simple expression. */
static const char *format_subscript(struct arena *arena, const struct token *open)
{
    struct text text = {.arena = arena};
    for (const struct token *token = open + 1; !token_is(token, "]"); token++) {
        if (token->kind == TOKEN_END || token_is_in(token, "[ #") || token - open > MAX_SIZE_TOKEN_COUNT)
            return "";
        text_add_token(&text, token);
    }
    return text_get_string(&text);
}

static void add_declarator(struct index_clamper *clamper, const struct token *name, const struct token *type)
{
    bool is_sampler = memmem(type->text, type->length, "sampler", strlen("sampler"));
    const char *size =
        token_is(name + 1, "[") && !is_sampler ? format_subscript(clamper->arena, name + 1) : "";
    const char **slot = (const char **)map_get_slot(&clamper->sizes, name->text, name->length);
    *slot = *slot && strcmp(*slot, size) != 0 ? "" : size;
    clamper->is_declarator[name - clamper->tokens.items] = true;
}

/* A declarator is a name after another name or after a closing bracket, or after a comma of such a
 * declaration. */
static void find_declarators(struct index_clamper *clamper)
{
    const struct token *previous = nullptr, *type = nullptr;
    int depth = 0, declaration_depth = 0;
    bool is_directive = false;
    array_each (token, &clamper->tokens) {
        is_directive = token->starts_line ? token_is(token, "#") : is_directive;
        if (is_directive)
            continue;
        depth += token_get_nesting(token);
        if (depth < declaration_depth || token_is(token, ";"))
            type = nullptr;
        bool follows_type =
            previous && (previous->kind == TOKEN_NAME ? !token_is_in(previous, "return else do case")
                                                      : token_is(previous, "]"));
        if (token->kind == TOKEN_NAME && follows_type) {
            type = previous;
            declaration_depth = depth;
        }
        if (token->kind == TOKEN_NAME && type &&
            (follows_type || (token_is(previous, ",") && depth == declaration_depth)))
            add_declarator(clamper, token, type);
        previous = token;
    }
}

const char *webgl_clamp_indices(struct arena *arena, const char *source, bool has_integer_clamp)
{
    struct index_clamper clamper = {arena, lex_text(arena, source, false), .sizes.arena = arena};
    clamper.is_declarator = arena_new(arena, bool, clamper.tokens.count + 1);
    find_declarators(&clamper);
    struct text text = {.arena = arena};
    string_array open_sizes = {}; /* for each open bracket, the size that its index is clamped to, or null */
    size_t offset = 0;
    for (size_t i = 1; i < clamper.tokens.count; i++) {
        const struct token *token = &clamper.tokens.items[i], *name = token - 1;
        const char *size = nullptr;
        if (token_is(token, "[")) {
            bool is_literal = token[1].kind == TOKEN_NUMBER && token_is(token + 2, "]");
            size = is_literal || clamper.is_declarator[i - 1]
                       ? nullptr
                       : map_get(&clamper.sizes, name->text, name->length);
            array_push(arena, &open_sizes, size);
        } else if (token_is(token, "]") && open_sizes.count) {
            size = open_sizes.items[--open_sizes.count];
        }
        if (!size || !*size)
            continue;
        text_add_bytes(&text, source + offset, token->start - offset);
        offset = token->end;
        if (token_is(token, "["))
            text_add(&text, has_integer_clamp ? "[clamp(int(" : "[int(clamp(float(");
        else
            text_printf(&text, has_integer_clamp ? "), 0, int(%s) - 1)]" : "), 0.0, float(%s) - 1.0))]",
                        size);
    }
    text_add(&text, source + offset);
    return text_get_string(&text);
}
