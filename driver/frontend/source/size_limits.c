#include "driver/frontend/source/size_limits.h"

#include <stdlib.h>

/* The counts since a bracket opened. */
struct bracket_level {
    uint32_t outer_operators, operators; /* their sum is the depth of the syntax tree */
    uint32_t outer_statements, statements;
    uint32_t items;
    bool is_list; /* its commas are separators, not operators */
};

static void check_limit(struct sources *sources, const struct token *token, size_t count, int limit,
                        const char *description)
{
    if (count > (size_t)limit)
        sources_fail(sources, get_token_location(sources, token), "over the limit of %d %s", limit,
                     description);
}

static struct bracket_level enter_bracket(const struct bracket_level *outer, const struct token *open,
                                          bool follows_name)
{
    bool is_block = token_is(open, "{");
    return (struct bracket_level){
        .outer_operators = outer->outer_operators + outer->operators,
        .outer_statements = outer->outer_statements + MAX(outer->statements, is_block),
        .is_list = is_block || follows_name,
    };
}

static void count_punctuation(struct bracket_level *level, const struct token *token)
{
    bool ends_statement = token_is(token, ";") || token_is(token, "}");
    if (ends_statement) {
        level->operators = level->items = 0;
        if (!token_is(token + 1, "else"))
            level->statements = 0;
    } else if (token_is(token, ",") && level->is_list) {
        level->operators = 0;
        level->items++;
    } else if (!token_is(token, ")") && !token_is(token, ".")) {
        level->operators++;
    } else if (token_is(token, ".") && token[1].kind != TOKEN_END && token_is(token + 2, ".")) {
        level->operators++; /* one member of a long chain */
    }
}

static void check_nesting(struct sources *sources, const struct token *tokens)
{
    struct bracket_level *levels = arena_new(sources->arena, struct bracket_level, LIMIT_BRACKET_DEPTH + 1),
                         *level = levels;
    level->is_list = true;
    for (const struct token *token = tokens; token->kind != TOKEN_END; token++) {
        int nesting = token_get_nesting(token);
        if (nesting > 0) {
            check_limit(sources, token, (size_t)(level - levels) + 1, LIMIT_BRACKET_DEPTH, "nested brackets");
            bool follows_name =
                token > tokens && (token_is(token - 1, "]") ||
                                   (token[-1].symbol && !token_is_in(token - 1, "return if while")));
            level[1] = enter_bracket(level, token, follows_name);
            level++;
        } else if (token->kind == TOKEN_PUNCTUATION) {
            level -= nesting < 0 && level > levels;
            count_punctuation(level, token);
        } else if (token_is(token, "if") || token_is(token, "for") || token_is(token, "while")) {
            level->statements++;
        }
        check_limit(sources, token, level->outer_operators + level->operators, LIMIT_OPERATORS,
                    "operators in one expression");
        check_limit(sources, token, level->outer_statements + level->statements, LIMIT_STATEMENT_DEPTH,
                    "nested statements");
        check_limit(sources, token, level->items, LIMIT_LIST_ITEMS, "items in one list");
    }
}

/* A large array costs nothing while it is only indexed, but glslang copies an array element by element. */
static void check_array_copies(struct sources *sources, const struct token *tokens, size_t symbol_count)
{
    size_t *element_counts = arena_new(sources->arena, size_t, symbol_count);
    for (const struct token *token = tokens + 1; token[-1].kind && token->kind; token++) {
        if (!token->symbol)
            continue;
        bool indexed = token_is(token + 1, "[");
        if (token[-1].symbol && !token_is_in(token - 1, "return else do"))
            element_counts[token->symbol->index] =
                indexed && token[2].kind == TOKEN_NUMBER ? strtoul(token[2].text, nullptr, 0) : 0;
        else if (!indexed && !token_is(token + 1, "."))
            check_limit(sources, token, element_counts[token->symbol->index], LIMIT_COPIED_ELEMENTS,
                        "elements in an array that is used as a whole");
    }
}

void check_size_limits(struct sources *sources, const struct token *tokens, size_t symbol_count)
{
    check_nesting(sources, tokens);
    check_array_copies(sources, tokens, symbol_count);
}
