#include "driver/frontend/source/verbatim.h"

#include "driver/frontend/source/resolve.h"

static bool is_legal_notice(const char *start, const char *end)
{
    static const char *const keywords[] = {"Copyright", "COPYRIGHT", "copyright", "SPDX-License"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (memmem(start, (size_t)(end - start), keywords[i], strlen(keywords[i])))
            return true;
    return false;
}

/* Appends the notices of `source` that are not yet in `seen`. Comments on consecutive lines count as one. */
static void add_notices(struct text *text, struct map *seen, const char *source, bool keep_leading)
{
    bool has_legal_notice = is_legal_notice(source, source + strlen(source));
    struct lexer lexer = lexer_create(text->arena, source, 0);
    lexer.keep_comments = true;
    uint32_t version_line = 0;
    for (struct token token = lexer_read_token(&lexer);
         token.kind != TOKEN_END && (keep_leading || has_legal_notice);) {
        if (token.kind != TOKEN_COMMENT) {
            struct token previous = token;
            token = lexer_read_token(&lexer);
            if (token_is(&previous, "#") && token_is(&token, "version"))
                version_line = previous.line;
            keep_leading &= previous.line == version_line;
            continue;
        }
        const char *start = token.text, *end = start;
        for (uint32_t line = token.line; token.kind == TOKEN_COMMENT && token.line <= line + 1;) {
            end = token.text + token.length;
            line = lexer.line;
            token = lexer_read_token(&lexer);
        }
        void **slot = keep_leading || is_legal_notice(start, end)
                          ? map_get_slot(seen, start, (size_t)(end - start))
                          : nullptr;
        if (slot && !*slot) {
            *slot = seen;
            text_add_with_line_feeds(text, start, end);
            text_add(text, "\n\n");
        }
    }
}

void verbatim_print_notices(struct text *text, const struct lowered *lowered)
{
    struct map seen = {.arena = text->arena};
    for (size_t i = 0; i < lowered->sources.files.count; i++)
        add_notices(text, &seen, lowered->sources.files.items[i].text, i == 0);
}

void verbatim_print_guard(struct text *text, const struct preprocessed *const *units, size_t count)
{
    struct map seen = {.arena = text->arena};
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < units[i]->undefined.count; k++) {
            const char *name = units[i]->undefined.items[k], *separator = seen.count ? " ||" : "#if";
            void **slot = map_get_slot(&seen, name, strlen(name));
            if (!*slot)
                text_printf(text, "%s defined(%s)", separator, name);
            *slot = text;
        }
    if (seen.count)
        text_add(text,
                 "\n#error This shader was optimized with the macros above undefined. Run shaderhone again "
                 "with -D.\n#endif\n");
}
