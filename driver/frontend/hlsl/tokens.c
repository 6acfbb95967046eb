/* Helpers that scan, print and edit HLSL tokens. */
#include "driver/frontend/hlsl/shader.h"

const struct token *hlsl_find_comma(const struct token *first, const struct token *end)
{
    for (; first < end && !token_is(first, ","); first++) {
        if (token_get_nesting(first) > 0)
            first = token_find_closing(first);
        else if (token_is_in(first, "vector matrix") && token_is(first + 1, "<"))
            while (first < end && !token_is(first, ">"))
                first++;
    }
    return MIN(first, end);
}

int hlsl_count_arguments(const struct token *name)
{
    const struct token *close = token_find_closing(name + 1);
    int count = 0;
    for (const struct token *argument = name + 2; argument < close; count++)
        argument = hlsl_find_comma(argument, close) + 1;
    return count;
}

void hlsl_print_tokens(struct text *text, const struct token *first, const struct token *end)
{
    enum { MAX_INDENT = 16 };
    int depth = 0;
    for (const struct token *token = first; token < end; token++) {
        struct token copy = *token;
        depth -= depth && token_get_nesting(token) < 0;
        if (token > first &&
            (token->starts_line || token->kind == TOKEN_DIRECTIVE || token[-1].kind == TOKEN_DIRECTIVE))
            text_printf(text, "\n%*s", 4 * MIN(depth, MAX_INDENT), "");
        copy.follows_space &= token > first && !token->starts_line;
        text_add_token(text, &copy);
        depth += token_get_nesting(token) > 0;
    }
}

void hlsl_prepend_text(struct arena *arena, struct token *token, const char *text)
{
    token_set_text(token, arena_printf(arena, "%s%.*s", text, (int)token->length, token->text));
}

/* Brackets are matched in the original tokens, because those of the copy may no longer pair up. */
void hlsl_rewrite_call(const struct token *name, struct token *copy, const char *const *replacements)
{
    const struct token *close = token_find_closing(name + 1), *token = name + 1;
    int count = 1;
    while (replacements[count])
        count++;
    if (close->kind == TOKEN_END || hlsl_count_arguments(name) != count - 1)
        return;
    token_set_text(copy, replacements[0]);
    for (int i = 1; i < count; i++) {
        token = hlsl_find_comma(token + 1, close);
        token_set_text(copy + (token - name), replacements[i]);
    }
}
