#include "driver/frontend/source/include_guard.h"

void directive_read_line(struct lexer *lexer, token_array *line)
{
    line->count = 0;
    while (!lexer_is_at_line_end(lexer))
        array_push(lexer->arena, line, lexer_read_token(lexer));
    for (size_t i = 0; i < MAX_DIRECTIVE_LOOKAHEAD; i++)
        array_push(lexer->arena, line, (struct token){.text = ""});
    line->count -= MAX_DIRECTIVE_LOOKAHEAD;
}

bool directive_is_pragma_once(const token_array *line)
{
    return token_is(line->items, "pragma") && token_is(line->items + 1, "once");
}

/* Returns the NAME in `ifndef NAME`, `if !defined NAME` or `if !defined(NAME)`, or null. */
static const char *get_negated_macro(struct arena *arena, const token_array *line)
{
    const struct token *words = line->items, *name = nullptr;
    if (token_is(words, "ifndef"))
        name = words + 1;
    else if (token_is(words, "if") && token_is(words + 1, "!") && token_is(words + 2, "defined"))
        name = line->count == 4                               ? words + 3
               : line->count == 6 && token_is(words + 3, "(") ? words + 4
                                                              : nullptr;
    return name ? arena_copy(arena, name->text, name->length) : nullptr;
}

struct include_guard include_guard_find(struct arena *arena, const char *text)
{
    struct lexer lexer = lexer_create(arena, text, 0);
    struct include_guard guard = {.is_balanced = true};
    token_array line = {};
    size_t depth = 0, outer_item_count = 0;
    bool defines_macro = false, guard_has_pragma_once = false;
    for (struct token token; (token = lexer_read_token(&lexer)).kind != TOKEN_END;) {
        if (!token.starts_line || !token_is(&token, "#")) {
            outer_item_count += !depth;
            continue;
        }
        directive_read_line(&lexer, &line);
        if (directive_is_pragma_once(&line)) {
            guard.has_pragma_once |= depth == 0;
            guard_has_pragma_once |= depth == 1;
            continue;
        }
        if (!depth && !outer_item_count++)
            guard.macro = get_negated_macro(arena, &line);
        if (token_is_in(line.items, "if ifdef ifndef")) {
            depth++;
        } else if (token_is_in(line.items, "elif else endif")) {
            guard.is_balanced &= depth > 0;
            outer_item_count += depth == 1 && !token_is(line.items, "endif");
            depth -= depth && token_is(line.items, "endif");
        } else if (depth == 1 && guard.macro && token_is(line.items, "define")) {
            defines_macro |= token_is(line.items + 1, guard.macro);
        }
    }
    guard.is_balanced &= !depth && !lexer.open_comment_line;
    guard.macro = defines_macro && outer_item_count == 1 ? guard.macro : nullptr;
    guard.has_pragma_once |= guard.macro && guard_has_pragma_once;
    return guard;
}
