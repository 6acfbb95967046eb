/* Inserts, moves and deletes whole lines, preserving the indentation and line ends of the file. */
#include "driver/diff/proposal.h"

#include <ctype.h>

/* Returns the length of the line end at `text`, or 0. */
static unsigned get_line_end_length(const char *text)
{
    return text[0] == '\r' && text[1] == '\n' ? 2 : *text == '\r' || *text == '\n';
}

static size_t find_indent_start(const char *text, size_t at)
{
    while (at && isblank((unsigned char)text[at - 1]))
        at--;
    return at;
}

static bool starts_line(const char *text, size_t at)
{
    return !at || get_line_end_length(text + at - 1);
}

/* Returns the offset of the next line if only blanks and a line comment lie between `at` and it; else 0. */
static size_t find_next_line(const char *text, size_t at)
{
    const char *rest = text + at + strspn(text + at, " \t"), *end = rest + strcspn(rest, "\r\n");
    if ((rest != end && strncmp(rest, "//", 2) != 0) || !*end || end[-1] == '\\')
        return 0;
    return (size_t)(end - text) + get_line_end_length(end);
}

struct text_edit *edit_delete(struct proposer *proposer, const struct token *first, const struct token *end)
{
    struct text_edit *edit = edit_replace(proposer, first, end, "");
    if (!edit)
        return nullptr;
    const char *text = get_file_text(proposer, first);
    edit->start = (uint32_t)get_start_offset(proposer, first);
    edit->end += (uint32_t)strspn(text + edit->end, " \t");
    size_t line = find_indent_start(text, edit->start);
    if (starts_line(text, line) && get_line_end_length(text + edit->end)) {
        edit->start = (uint32_t)line;
        edit->end += get_line_end_length(text + edit->end);
    }
    return edit;
}

static const char *detect_line_end(const char *text)
{
    text += strcspn(text, "\r\n");
    return *text != '\r' ? "\n" : text[1] == '\n' ? "\r\n" : "\r";
}

/* Returns the start of the line comments directly above `line`, which belong to its statement. */
static size_t skip_comments_above(const char *text, size_t line)
{
    while (line) {
        size_t previous = line - (line > 1 && text[line - 1] == '\n' && text[line - 2] == '\r' ? 2 : 1);
        while (!starts_line(text, previous))
            previous--;
        const char *word = text + previous + strspn(text + previous, " \t");
        if (strncmp(word, "//", 2) != 0 || memmem(word, (size_t)(text + line - word), "*/", 2))
            break;
        line = previous;
    }
    return line;
}

static void append_lines(struct text *output, const char *lines, const char *indent, const char *line_end)
{
    for (const char *line = lines; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        text_printf(output, "%s%.*s%s", length ? indent : "", (int)length, line, line_end);
        line += length;
    }
}

struct text_edit *edit_insert(struct proposer *proposer, const struct token *before, const char *lines)
{
    const struct token *previous = before > proposer->syntax->tokens ? before - 1 : nullptr;
    if (before->in_argument || (previous && previous->file == before->file && previous->end > before->start))
        return nullptr;
    const char *text = get_file_text(proposer, before);
    size_t start = get_start_offset(proposer, before), at = find_indent_start(text, start);
    struct text output = {.arena = proposer->arena};
    if (starts_line(text, at)) {
        append_lines(&output, lines, arena_copy(proposer->arena, text + at, start - at),
                     detect_line_end(text));
        at = previous && previous->file == before->file ? skip_comments_above(text, at) : at;
    } else {
        at = start;
        append_lines(&output, lines, "",
                     strstr(lines, "//") || strchr(lines, '#') ? detect_line_end(text) : " ");
    }
    return create_edit(proposer, before->file, at, at, text_get_string(&output));
}

struct text_edit *edit_whole_lines(struct proposer *proposer, const struct token *first,
                                   const struct token *end)
{
    const char *text = get_file_text(proposer, first), *source = get_source_text(proposer, first, end);
    size_t start = find_indent_start(text, get_start_offset(proposer, first)),
           stop = find_next_line(text, end[-1].end);
    if (!source || strchr(source, '#') || !starts_line(text, start) || !stop)
        return nullptr;
    return create_edit(proposer, first->file, start, stop,
                       arena_copy(proposer->arena, text + start, stop - start));
}

const char *unindent_lines(const struct proposer *proposer, const char *lines)
{
    struct text output = {.arena = proposer->arena};
    for (size_t indent = strspn(lines, " \t"); *lines; lines += get_line_end_length(lines)) {
        lines += MIN(indent, strspn(lines, " \t"));
        size_t length = strcspn(lines, "\r\n");
        text_printf(&output, "%s%.*s", output.size ? "\n" : "", (int)length, lines);
        lines += length;
    }
    return text_get_string(&output);
}

static const char *get_indent(const struct proposer *proposer, const struct token *token)
{
    const char *text = get_file_text(proposer, token);
    size_t end = get_start_offset(proposer, token), start = find_indent_start(text, end);
    return arena_copy(proposer->arena, text + start, end - start);
}

const char *get_indent_unit(const struct proposer *proposer, const struct token *at)
{
    const struct ast_function *function = proposer->syntax->token_functions[at - proposer->syntax->tokens];
    const char *inner = get_indent(proposer, function->body->first + 1);
    size_t step = strlen(inner) - MIN(strlen(inner), strlen(get_indent(proposer, function->first)));
    return strchr(get_indent(proposer, at), '\t') ? "\t" : step == 2 ? "  " : "    ";
}

const char *indent_lines(const struct proposer *proposer, const struct token *at, const char *lines)
{
    struct text output = {.arena = proposer->arena};
    append_lines(&output, lines, get_indent(proposer, at), detect_line_end(get_file_text(proposer, at)));
    return text_get_string(&output);
}

const char *enclose_lines(const struct proposer *proposer, const struct token *at, const char *head,
                          const char *lines)
{
    struct text output = {.arena = proposer->arena};
    text_printf(&output, "%s {\n", head);
    append_lines(&output, unindent_lines(proposer, lines), get_indent_unit(proposer, at), "\n");
    text_add(&output, "}");
    return indent_lines(proposer, at, text_get_string(&output));
}

struct text_edit *edit_insert_uniform(struct proposer *proposer, const struct ast_function *function,
                                      const char *lines)
{
    const struct syntax *syntax = proposer->syntax;
    const char *text = get_file_text(proposer, function->first);
    for (const struct token *token = function->first; token-- > syntax->tokens;) {
        const struct ast_function *other = syntax->token_functions[token - syntax->tokens];
        token = other ? other->first : token;
        if (other || !token_is(token, "uniform") || token->file != function->first->file ||
            !builds_include(proposer, token, function->first))
            continue;
        const struct token *last = token;
        while (last < function->first && !token_is(last, ";"))
            last = token_find_closing(last) + 1;
        if (last >= function->first || last->from_macro || last->file != token->file)
            break;
        size_t at = find_next_line(text, last->end), line = find_indent_start(text, token->start);
        if (!at)
            break;
        struct text output = {.arena = proposer->arena};
        append_lines(&output, lines,
                     starts_line(text, line) ? arena_copy(proposer->arena, text + line, token->start - line)
                                             : "",
                     detect_line_end(text));
        return create_edit(proposer, token->file, at, at, text_get_string(&output));
    }
    return edit_insert(proposer, function->first, lines);
}

const char *unindent_lines_after(const struct proposer *proposer, const struct text_edit *lines,
                                 const struct token *after)
{
    size_t indent = strspn(lines->text, " \t");
    return unindent_lines(proposer, arena_printf(proposer->arena, "%.*s;%s", (int)indent, lines->text,
                                                 lines->text + (after->end - lines->start))) +
           1;
}

/* Returns `lines` followed by `directive`, an #elif or #else. `#ifdef X` and `#else` become `#ifndef X`. */
static const char *add_branch_directive(struct arena *arena, const char *lines, const char *directive)
{
    token_array before = lex_text(arena, lines, false);
    if (before.count != 3 || !token_is_in(before.items + 1, "ifdef ifndef") ||
        !token_is(lex_text(arena, directive, false).items + 1, "else"))
        return arena_printf(arena, "%s%s", lines, directive);
    return arena_printf(arena, "#%s %s", token_is(before.items + 1, "ifdef") ? "ifndef" : "ifdef",
                        before.items[2].text);
}

struct directive_pair get_conditionals(const struct proposer *proposer, const struct token *outside,
                                       const struct token *inside)
{
    struct arena *arena = proposer->arena;
    if (outside->file != inside->file || outside->start > inside->start)
        return (struct directive_pair){};
    const char *text =
        arena_copy(arena, get_file_text(proposer, outside) + outside->start, inside->start - outside->start);
    token_array tokens = lex_text(arena, text, false);
    ARRAY(const char *) open = {};
    array_each (hash, &tokens) {
        if (!hash->starts_line || !token_is(hash, "#"))
            continue;
        const struct token *last = hash;
        while (last[1].kind != TOKEN_END && !last[1].starts_line)
            last++;
        const char *line = arena_printf(arena, "%.*s\n", (int)(last->end - hash->start), text + hash->start);
        bool continues = token_is_in(hash + 1, "elif else endif");
        if ((continues && !open.count) || token_is_in(hash + 1, "define undef include"))
            return (struct directive_pair){};
        if (token_is_in(hash + 1, "if ifdef ifndef"))
            array_push(arena, &open, line);
        else if (token_is(hash + 1, "endif"))
            open.count--;
        else if (continues)
            open.items[open.count - 1] = add_branch_directive(arena, open.items[open.count - 1], line);
    }
    struct directive_pair pair = {"", ""};
    array_each (lines, &open)
        pair = (struct directive_pair){arena_printf(arena, "%s%s", pair.opening, *lines),
                                       arena_printf(arena, "%s#endif\n", pair.closing)};
    return pair;
}

bool require_extension(struct proposer *proposer, const char *extension, struct edit_proposal *proposal)
{
    const struct lowered *lowered = proposer->lowered;
    for (const struct token *token = lowered->unit.tokens.items; token < proposal->at; token++)
        if (token->kind == TOKEN_DIRECTIVE &&
            memmem(token->text, token->length, extension, strlen(extension)) &&
            builds_include(proposer, token, proposal->at))
            return true;
    struct text_edit **edit =
        (struct text_edit **)map_get_slot(&proposer->extension_edits, extension, strlen(extension));
    const char *text = lowered->sources.files.items[0].text;
    struct lexer lexer = lexer_create(proposer->arena, text, 0);
    lexer_read_token(&lexer);
    struct token word = lexer_read_token(&lexer), last = word;
    while (!lexer_is_at_line_end(&lexer))
        last = lexer_read_token(&lexer);
    size_t at = token_is(&word, "version") ? find_next_line(text, last.end) : 0;
    if (!at)
        return false;
    if (!*edit)
        *edit = create_edit(
            proposer, 0, at, at,
            arena_printf(proposer->arena, "#extension %s : require%s", extension, detect_line_end(text)));
    array_push(proposer->arena, &proposal->edits, *edit);
    return true;
}
