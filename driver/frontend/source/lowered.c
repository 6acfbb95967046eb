#include "driver/frontend/source/lowered.h"

#include "driver/frontend/source/size_limits.h"
#include "passes/support/text.h"

#include <stdlib.h>

enum { FIRST_TOKEN_LINE = 2 };

const struct token *lowered_get_token(const struct lowered *lowered, uint32_t spirv_line)
{
    const token_array *tokens = &lowered->unit.tokens;
    bool is_in_range = spirv_line >= FIRST_TOKEN_LINE && spirv_line - FIRST_TOKEN_LINE < tokens->count;
    return is_in_range ? &tokens->items[spirv_line - FIRST_TOKEN_LINE] : nullptr;
}

struct source_location get_lowered_location(const struct lowered *lowered, uint32_t spirv_line)
{
    const struct token *token = lowered_get_token(lowered, spirv_line);
    return token ? get_token_location(&lowered->sources, token)
                 : (struct source_location){.file = lowered->sources.files.items[0].raw.name};
}

void lowered_set_cause(struct lowered *lowered, const struct token *token, const char *cause)
{
    lowered->cause = cause;
    lowered->cause_location = get_token_location(&lowered->sources, token);
}

/* glslang stops at an unknown byte, and then reports the rest of the shader as missing. */
static bool is_stray_byte(const struct token *token)
{
    unsigned char byte = (unsigned char)*token->text;
    return token->kind == TOKEN_PUNCTUATION && token->length &&
           (byte >= 0x7f || byte < ' ' || strchr("#\\@`", byte));
}

static const char *print_token_lines(struct sources *sources, const char *first_line,
                                     const struct token *tokens)
{
    size_t size = strlen(first_line) + 2;
    for (const struct token *token = tokens; token->kind != TOKEN_END; token++) {
        size += token->length + 1;
        if (is_stray_byte(token))
            sources_fail(sources, get_token_location(sources, token),
                         "stray character (byte 0x%02x) outside a comment", (unsigned char)*token->text);
        if (size > (size_t)LIMIT_SOURCE_MIB << 20)
            sources_fail(sources, get_token_location(sources, token), "over the limit of %d MiB of source",
                         LIMIT_SOURCE_MIB);
    }
    char *text = arena_alloc(sources->arena, size, 1), *cursor = stpcpy(text, first_line);
    *cursor++ = '\n';
    for (const struct token *token = tokens; token->kind != TOKEN_END; token++) {
        cursor = mempcpy(cursor, token->text, token->length);
        *cursor++ = '\n';
    }
    return text;
}

/* In HLSL's "';' : Expected", the quoted token is missing. In all other messages it is the one found. */
static const char *reword_message(struct arena *arena, const char *message)
{
    const char *ending = strstr(message, " : Expected");
    if (!ending || strcmp(ending, " : Expected") != 0)
        return message;
    return arena_printf(arena, "expected %.*s", (int)(ending - message), message);
}

/* A log line is "ERROR: 0:LINE: 'token' : text", or "ERROR: text" if it concerns the whole shader. */
static void report_log_line(struct lowered *lowered, char *line)
{
    bool is_error = !strncmp(line, "ERROR: ", 7);
    if ((!is_error && strncmp(line, "WARNING: ", 9) != 0) || strstr(line, "compilation terminated") ||
        strstr(line, "compilation errors.") || strstr(line, "HLSL parsing failed"))
        return;
    char *message = strchr(line, ' ') + 1;
    size_t line_number = 0;
    if (!strncmp(message, "0:", 2)) {
        line_number = strtoul(message + 2, &message, 10);
        message += strspn(message, ": ");
    }
    if (!strncmp(message, "'' :", 4))
        message += 4 + strspn(message + 4, " ");
    for (size_t end = strlen(message); end && message[end - 1] == ' ';)
        message[--end] = 0;
    /* The end of the input lies past the last token. */
    size_t last_line = lowered->unit.tokens.count + FIRST_TOKEN_LINE - 1;
    sources_report(&lowered->sources, is_error ? DIAGNOSTIC_ERROR : DIAGNOSTIC_WARNING,
                   get_lowered_location(lowered, (uint32_t)MIN(line_number, last_line)), "%s",
                   reword_message(lowered->sources.arena, message));
}

/* Joins each message that ends in a colon with the list on the following lines. */
static void join_lists(char *log)
{
    bool in_list = false;
    for (char *end = log; (end = strchr(end, '\n')); end++) {
        bool continues = end[1] && end[1] != '\n' && strncmp(end + 1, "ERROR: ", 7) != 0 &&
                         strncmp(end + 1, "WARNING: ", 9) != 0;
        const char *last = end - (end > log && end[-1] == ' ');
        in_list = continues && (in_list || (last > log && last[-1] == ':'));
        if (in_list)
            *end = ' ';
    }
}

bool lowered_compile_tokens(struct lowered *lowered, const struct compiler_options *options,
                            const char *first_line, const struct token *tokens)
{
    struct sources *sources = &lowered->sources;
    struct compiler_output output = compiler_run(options, print_token_lines(sources, first_line, tokens));
    arena_defer(sources->arena, free, output.words);
    arena_defer(sources->arena, free, output.log);
    if (!output.log)
        arena_fail(sources->arena, "out of memory in glslang");
    lowered->words = output.words;
    lowered->word_count = output.word_count;

    size_t initial_count = sources->diagnostics.count;
    join_lists(output.log);
    for (char *rest = output.log, *line; (line = strsep(&rest, "\n"));)
        report_log_line(lowered, line);
    if (!output.words && !sources_have_error(sources, initial_count))
        sources_report(sources, DIAGNOSTIC_ERROR, get_lowered_location(lowered, 0),
                       "glslang rejected the shader");
    return output.words != nullptr;
}

const struct diagnostic *lowered_get_first_error(const struct lowered *lowered)
{
    const struct diagnostic *diagnostic = lowered->sources.diagnostics.items;
    while (diagnostic->severity != DIAGNOSTIC_ERROR)
        diagnostic++;
    return diagnostic;
}

const struct map *lowered_find_declared_names(const struct lowered *lowered,
                                              bool (*matches)(const struct token *token))
{
    struct arena *arena = lowered->sources.arena;
    struct map *names = arena_copy(arena, &(struct map){.arena = arena}, sizeof *names);
    const struct token *first = lowered->unit.tokens.items;
    bool in_declaration = false;
    for (const struct token *token = first; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_NAME) {
            in_declaration &= !token_is_in(token, "; { =");
        } else if (matches(token)) {
            in_declaration = !token_is_in(token + 1, "( )");
            if (token > first && token_is_in(token - 1, "precision typedef") &&
                !token_starts_with(token + 1, "sampler"))
                *map_get_slot(names, "*", 1) = names;
        } else if (in_declaration) {
            *map_get_slot(names, token->text, token->length) = names;
        }
    }
    return names;
}
