#include "driver/render/source.h"

#include "driver/frontend/source/lexer.h"

#include <ctype.h>
#include <regex.h>

enum { MAX_GROUP_COUNT = 10 };

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static void compile_pattern(struct arena *arena, regex_t *expression, const char *pattern)
{
    if (regcomp(expression, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        arena_fail(arena, "invalid regular expression: %s", pattern);
}

const char *source_find_match(struct arena *arena, const char *text, const char *pattern)
{
    regex_t expression;
    regmatch_t groups[2];
    compile_pattern(arena, &expression, pattern);
    bool found = regexec(&expression, text, COUNT_OF(groups), groups, 0) == 0;
    const regmatch_t *match = &groups[found && expression.re_nsub == 1 && groups[1].rm_so >= 0];
    regfree(&expression);
    return found ? arena_copy(arena, text + match->rm_so, (size_t)(match->rm_eo - match->rm_so)) : nullptr;
}

const char *source_replace_matches(struct arena *arena, const char *text, const char *pattern,
                                   const char *replacement)
{
    regex_t expression;
    compile_pattern(arena, &expression, pattern);
    struct text result = {.arena = arena};
    regoff_t offset = 0, size = (regoff_t)strlen(text);
    for (;;) {
        regmatch_t groups[MAX_GROUP_COUNT] = {{offset, size}};
        if (regexec(&expression, text, MAX_GROUP_COUNT, groups, REG_STARTEND) != 0 ||
            groups[0].rm_eo == offset)
            break;
        text_add_bytes(&result, text + offset, (size_t)(groups[0].rm_so - offset));
        for (const char *cursor = replacement; *cursor; cursor++) {
            const regmatch_t *group = *cursor == '\\' ? &groups[*++cursor - '0'] : nullptr;
            if (!group)
                text_add_bytes(&result, cursor, 1);
            else if (group->rm_so >= 0)
                text_add_bytes(&result, text + group->rm_so, (size_t)(group->rm_eo - group->rm_so));
        }
        offset = groups[0].rm_eo;
    }
    regfree(&expression);
    text_add(&result, text + offset);
    return text_get_string(&result);
}

bool source_has_word(const char *text, const char *word)
{
    for (const char *cursor = strstr(text, word); cursor && *cursor; cursor = strstr(cursor + 1, word))
        if ((cursor == text || !is_word_character(cursor[-1])) && !is_word_character(cursor[strlen(word)]))
            return true;
    return false;
}

/* Returns the #version directive of `text` as one token, which is empty if there is none. */
static struct token find_version_directive(struct arena *arena, const char *text)
{
    struct lexer lexer = lexer_create(arena, text, 0);
    struct token hash = lexer_read_token(&lexer), last = lexer_read_token(&lexer);
    if (!token_is(&hash, "#") || !token_is(&last, "version"))
        return (struct token){};
    while (!lexer_is_at_line_end(&lexer))
        last = lexer_read_token(&lexer);
    return (struct token){.start = hash.start, .end = last.end};
}

const char *source_get_version_line(struct arena *arena, const char *text)
{
    struct token directive = find_version_directive(arena, text);
    return arena_copy(arena, text + directive.start, directive.end - directive.start);
}

const char *source_insert_preamble(struct arena *arena, const char *text, const char *preamble)
{
    uint32_t end = find_version_directive(arena, text).end;
    return *preamble
               ? arena_printf(arena, "%.*s%s%s%s", (int)end, text, end ? "\n" : "", preamble, text + end)
               : text;
}

/* Returns the form that the top-level `statement` takes in the generated vertex stage, or null to omit it. */
static const char *mirror_statement(struct arena *arena, const char *statement, enum stage stage)
{
    const char *code = source_replace_matches(arena, statement, "\\([^()]*\\)", " ");
    const char *head = arena_copy(arena, code, strcspn(code, "{="));
    if (!source_has_word(head, "in") && !source_has_word(head, "varying")) {
        bool needed = source_has_word(head, "struct") || source_has_word(head, "const") ||
                      source_has_word(head, "precision");
        return needed && !source_has_word(head, "uniform") ? statement : nullptr;
    }
    if (source_find_match(arena, code, "\\bin[[:space:]]*;|\\bgl_|\\bpatch\\b"))
        return nullptr;
    statement = source_replace_matches(arena, statement, "\\bin\\b", "out");
    if (strchr(statement, '}'))
        return source_replace_matches(arena, statement, "\\}[^};]*;", "};");
    return stage == STAGE_FRAGMENT ? statement
                                   : source_replace_matches(arena, statement, "(\\w) *\\[\\w*\\]", "\\1");
}

const char *source_mirror_inputs(struct arena *arena, const char *code, enum stage stage)
{
    struct text result = {.arena = arena}, statement = {.arena = arena};
    int depth = 0;
    bool in_function = false;
    char previous = 0;
    for (const char *cursor = code; *cursor; cursor++) {
        if (*cursor == '#') {
            text_printf(&result, "%s%.*s\n", result.size ? "\n" : "", (int)strcspn(cursor, "\n"), cursor);
            cursor += strcspn(cursor, "\n") - 1;
            continue;
        }
        text_add_bytes(&statement, cursor, 1);
        in_function |= *cursor == '{' && depth == 0 && previous == ')';
        depth += (*cursor == '{') - (*cursor == '}');
        previous = isspace((unsigned char)*cursor) ? previous : *cursor;
        if (depth > 0 || *cursor != (in_function ? '}' : ';'))
            continue;
        const char *mirrored =
            in_function ? nullptr : mirror_statement(arena, text_get_string(&statement), stage);
        text_add(&result, mirrored ? mirrored : "");
        statement = (struct text){.arena = arena};
        in_function = false;
    }
    return arena_printf(arena, "%s\n", text_get_string(&result));
}
