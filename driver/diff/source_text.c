/* Maps tokens to their source text, creates edits of that text, and generates unused identifiers. */
#include "driver/diff/proposal.h"

#include <ctype.h>

const char *get_file_text(const struct proposer *proposer, const struct token *token)
{
    return proposer->lowered->sources.files.items[token->file].text;
}

/* Returns whether a macro expansion repeats a part of tokens [first, end) outside that range. The tokens of
 * one macro call are adjacent, and an argument may appear among them twice. */
static bool is_expanded_twice(const struct syntax *syntax, const struct token *first, const struct token *end)
{
    uint32_t start = first->start, stop = end[-1].end;
    for (int step = -1; step <= 1; step += 2)
        for (const struct token *other = step < 0 ? first : end - 1; other > syntax->tokens || step > 0;) {
            other += step;
            if (!other->from_macro)
                break;
            bool overlaps = other->file == first->file && other->start < stop && other->end > start;
            if (overlaps && (other->start >= start || other->end <= stop))
                return true;
        }
    return false;
}

const char *get_source_text(const struct proposer *proposer, const struct token *first,
                            const struct token *end)
{
    uint32_t start = first->start, stop = end[-1].end;
    for (const struct token *token = first; token < end; token++)
        if (token->file != first->file || token->start < start || token->end > stop)
            return nullptr;
    if (is_expanded_twice(proposer->syntax, first, end))
        return nullptr;
    return arena_copy(proposer->arena, get_file_text(proposer, first) + start, stop - start);
}

struct text_edit *create_edit(struct proposer *proposer, uint32_t file, size_t start, size_t end,
                              const char *text)
{
    struct text_edit edit = {file, (uint32_t)start, (uint32_t)end, text, .serial = proposer->next_serial++};
    return arena_copy(proposer->arena, &edit, sizeof edit);
}

struct text_edit *edit_replace(struct proposer *proposer, const struct token *first, const struct token *end,
                               const char *text)
{
    const char *old = get_source_text(proposer, first, end);
    if (!old || strstr(old, "//") || strstr(old, "/*") || strchr(old, '#'))
        return nullptr;
    return create_edit(proposer, first->file, first->start, end[-1].end, text);
}

bool submit_proposal(struct proposer *proposer, struct edit_proposal proposal, struct text_edit *edit)
{
    if (!edit)
        return false;
    array_push(proposer->arena, &proposal.edits, edit);
    array_push(proposer->arena, &proposer->proposals, proposal);
    return true;
}

size_t get_start_offset(const struct proposer *proposer, const struct token *token)
{
    const char *text = get_file_text(proposer, token);
    bool has_previous = token > proposer->syntax->tokens && token[-1].file == token->file;
    size_t limit = has_previous ? MIN(token[-1].end, token->start) : 0, start = token->start;
    for (size_t at = start; at > limit; start = isblank((unsigned char)text[at]) ? start : at) {
        unsigned char before = (unsigned char)text[--at];
        if (!isblank(before) && !isalnum(before) && before != '_')
            break;
    }
    return start;
}

const char *print_declarator(const struct proposer *proposer, const struct ast_node *variable)
{
    const struct token *name = variable->token, *first = name, *type_end = name, *end = name + 1;
    if (variable->parent) {
        first = variable->parent->first;
        type_end = node_get_child(variable->parent, 0)->token;
    }
    while (!variable->parent && !token_is_in(first - 1, ", ("))
        first--;
    while (token_is_in(first, "const in out inout"))
        first++;
    while (token_is(end, "["))
        end = token_find_closing(end) + 1;
    const char *type = get_source_text(proposer, first, type_end),
               *rest = get_source_text(proposer, name, end);
    size_t start = get_start_offset(proposer, first);
    return type && rest ? arena_printf(proposer->arena, "%.*s%s %s", (int)(first->start - start),
                                       get_file_text(proposer, first) + start, type, rest)
                        : nullptr;
}

void collect_identifiers(const struct sources *sources, struct map *names)
{
    array_each (file, &sources->files) {
        struct lexer lexer = lexer_create(sources->arena, file->text, 0);
        for (struct token token; (token = lexer_read_token(&lexer)).kind != TOKEN_END;) {
            void **slot = token.kind == TOKEN_NAME ? map_get_slot(names, token.text, token.length) : nullptr;
            if (slot && !*slot)
                *slot = "";
        }
    }
}

const char *make_unused_name(struct proposer *proposer, const char *stem)
{
    const char *name = stem;
    for (unsigned number = 2; map_get(&proposer->names, name, strlen(name)); number++)
        name = arena_printf(proposer->arena, "%s%u", stem, number);
    *map_get_slot(&proposer->names, name, strlen(name)) = "";
    return name;
}

const char *add_name_suffix(struct arena *arena, const char *base, const char *suffix)
{
    struct text name = {.arena = arena};
    text_add(&name, base);
    bool has_underscores = strlen(base) > 2 && strchr(base + 2, '_');
    for (; *suffix; suffix++) {
        if (has_underscores && isupper((unsigned char)*suffix) && name.bytes[name.size - 1] != '_')
            text_add(&name, "_");
        text_printf(&name, "%c", has_underscores ? tolower((unsigned char)*suffix) : *suffix);
    }
    return text_get_string(&name);
}
