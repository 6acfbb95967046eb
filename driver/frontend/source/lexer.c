#include "driver/frontend/source/lexer.h"

#include "passes/support/text.h"

struct token_text {
    const char *bytes;
    size_t length;
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_character(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || is_digit(c);
}

/* LF, CRLF and a lone CR each end one line. */
static size_t get_break_length(const char *at)
{
    return *at == '\n' ? 1 : *at == '\r' ? 1 + (size_t)(at[1] == '\n') : 0;
}

static size_t get_continuation_length(const char *at)
{
    return *at == '\\' && get_break_length(at + 1) ? 1 + get_break_length(at + 1) : 0;
}

/* Skips a line break or continuation of `length` bytes. Returns false if `length` is 0. */
static bool skip_break(struct lexer *lexer, size_t length)
{
    lexer->cursor += length;
    lexer->line += length > 0;
    return length > 0;
}

static bool starts_comment(const char *at)
{
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

static void skip_comment(struct lexer *lexer)
{
    bool is_block = lexer->cursor[1] == '*';
    uint32_t first_line = lexer->line;
    lexer->cursor += 2;
    for (;;) {
        lexer->cursor += strcspn(lexer->cursor, is_block ? "*\r\n" : "\\\r\n");
        if (!*lexer->cursor) {
            lexer->open_comment_line = is_block ? first_line : 0;
            return;
        }
        if (!is_block && *lexer->cursor != '\\')
            return;
        if (is_block && lexer->cursor[0] == '*' && lexer->cursor[1] == '/') {
            lexer->cursor += 2;
            return;
        }
        if (!skip_break(lexer,
                        is_block ? get_break_length(lexer->cursor) : get_continuation_length(lexer->cursor)))
            lexer->cursor++;
    }
}

/* Skips spaces, comments and continuations up to a line break. Returns whether it skipped a space or a
 * comment. */
static bool skip_whitespace(struct lexer *lexer)
{
    for (bool has_space = false;;) {
        char c = *lexer->cursor;
        if (c == ' ' || c == '\t' || c == '\f' || c == '\v') {
            lexer->cursor++;
            has_space = true;
        } else if (starts_comment(lexer->cursor) && !lexer->keep_comments) {
            skip_comment(lexer);
            has_space = true;
        } else if (!skip_break(lexer, get_continuation_length(lexer->cursor))) {
            return has_space;
        }
    }
}

bool lexer_is_at_line_end(struct lexer *lexer)
{
    struct lexer lookahead = *lexer;
    skip_whitespace(&lookahead);
    if (*lookahead.cursor && !get_break_length(lookahead.cursor))
        return false;
    *lexer = lookahead;
    return true;
}

void lexer_skip_to_directive(struct lexer *lexer)
{
    for (;;) {
        lexer->cursor += strcspn(lexer->cursor, "/\\\r\n");
        if (!*lexer->cursor)
            return;
        if (starts_comment(lexer->cursor)) {
            skip_comment(lexer);
        } else if (skip_break(lexer, get_break_length(lexer->cursor))) {
            lexer->starts_line = true;
            skip_whitespace(lexer);
            if (*lexer->cursor == '#')
                return;
        } else if (!skip_break(lexer, get_continuation_length(lexer->cursor))) {
            lexer->cursor++;
        }
    }
}

static bool continues_number(const char *start, const char *at)
{
    if (is_name_character(*at) || *at == '.')
        return true;
    if (*at == '#') /* HLSL's 1.#INF */
        return at[-1] == '.' && at[1] == 'I';
    bool is_hexadecimal = start[0] == '0' && (start[1] | 0x20) == 'x';
    return (*at == '+' || *at == '-') && (at[-1] | 0x20) == 'e' && !is_hexadecimal;
}

static const char *find_word_end(const char *start, const char *at, enum token_kind kind)
{
    if (kind == TOKEN_NAME)
        while (is_name_character(*at))
            at++;
    else
        while (continues_number(start, at))
            at++;
    return at;
}

/* Reads a name or a number, and returns its text, which is a joined copy if a continuation splits it. */
static struct token_text read_word(struct lexer *lexer, enum token_kind kind)
{
    const char *start = lexer->cursor;
    lexer->cursor = find_word_end(start, start + 1, kind);
    struct text joined = {.arena = lexer->arena};
    for (size_t gap;
         (gap = get_continuation_length(lexer->cursor)) && is_name_character(lexer->cursor[gap]);) {
        if (!joined.size)
            text_add_bytes(&joined, start, (size_t)(lexer->cursor - start));
        skip_break(lexer, gap);
        const char *part = lexer->cursor;
        lexer->cursor = find_word_end(start, part, kind);
        text_add_bytes(&joined, part, (size_t)(lexer->cursor - part));
    }
    return joined.size ? (struct token_text){joined.bytes, joined.size}
                       : (struct token_text){start, (size_t)(lexer->cursor - start)};
}

/* Reads a string, and returns its text, which is a joined copy if it has continuations, as root signatures
 * often do. */
static struct token_text read_string(struct lexer *lexer)
{
    struct text joined = {.arena = lexer->arena};
    const char *part = lexer->cursor++;
    while (*lexer->cursor && *lexer->cursor != '"' && !get_break_length(lexer->cursor)) {
        const char *at = lexer->cursor;
        if (skip_break(lexer, get_continuation_length(at))) {
            text_add_bytes(&joined, part, (size_t)(at - part));
            part = lexer->cursor;
        } else {
            lexer->cursor += at[0] == '\\' && (at[1] == '"' || at[1] == '\\') ? 2 : 1;
        }
    }
    lexer->cursor += *lexer->cursor == '"';
    if (!joined.size)
        return (struct token_text){part, (size_t)(lexer->cursor - part)};
    text_add_bytes(&joined, part, (size_t)(lexer->cursor - part));
    return (struct token_text){joined.bytes, joined.size};
}

static size_t get_punctuation_length(const char *at)
{
    switch (at[0]) {
    case '<':
    case '>': return at[1] == at[0] ? 2 + (size_t)(at[2] == '=') : 1 + (size_t)(at[1] == '=');
    case '+':
    case '-':
    case '&':
    case '|':
    case '^': return 1 + (size_t)(at[1] == at[0] || at[1] == '=');
    case '*':
    case '/':
    case '%':
    case '=':
    case '!': return 1 + (size_t)(at[1] == '=');
    case '#':
    case ':': return 1 + (size_t)(at[1] == at[0]);
    case '.': return at[1] == '.' && at[2] == '.' ? 3 : 1;
    default: return 1;
    }
}

struct lexer lexer_create(struct arena *arena, const char *text, uint32_t file)
{
    return (struct lexer){
        .arena = arena, .text = text, .cursor = text, .line = 1, .file = (uint16_t)file, .starts_line = true};
}

struct token lexer_read_token(struct lexer *lexer)
{
    bool has_space = skip_whitespace(lexer);
    while (skip_break(lexer, get_break_length(lexer->cursor))) {
        lexer->starts_line = has_space = true;
        skip_whitespace(lexer);
    }
    const char *start = lexer->cursor;
    uint32_t line = lexer->line;
    enum token_kind kind;
    struct token_text text = {start, 0};
    if (is_name_character(*start) || (start[0] == '.' && is_digit(start[1]))) {
        kind = is_digit(*start) || *start == '.' ? TOKEN_NUMBER : TOKEN_NAME;
        text = read_word(lexer, kind);
    } else if (starts_comment(start)) {
        kind = TOKEN_COMMENT;
        skip_comment(lexer);
        text.length = (size_t)(lexer->cursor - start);
    } else if (*start == '"') {
        kind = TOKEN_STRING;
        text = read_string(lexer);
    } else {
        kind = *start ? TOKEN_PUNCTUATION : TOKEN_END;
        lexer->cursor += text.length = *start ? get_punctuation_length(start) : 0;
    }
    bool starts_line = lexer->starts_line;
    lexer->starts_line = false;
    /* A single initializer lets the compiler write the result in place, which is much faster. */
    return (struct token){
        .text = text.bytes,
        .symbol = kind == TOKEN_NAME && lexer->symbols
                      ? symbol_intern(lexer->symbols, text.bytes, text.length)
                      : nullptr,
        .length = (uint32_t)text.length,
        .line = line,
        .start = (uint32_t)(start - lexer->text),
        .end = (uint32_t)(lexer->cursor - lexer->text),
        .file = lexer->file,
        .kind = kind,
        .starts_line = starts_line,
        .follows_space = has_space,
    };
}

token_array lex_text(struct arena *arena, const char *text, bool keep_comments)
{
    struct lexer lexer = lexer_create(arena, text, 0);
    lexer.keep_comments = keep_comments;
    token_array tokens = {};
    do
        array_push(arena, &tokens, lexer_read_token(&lexer));
    while (tokens.items[tokens.count - 1].kind != TOKEN_END);
    tokens.count--;
    return tokens;
}

struct symbol *symbol_intern(struct map *symbols, const char *name, size_t length)
{
    void **slot = map_get_slot(symbols, name, length);
    if (!*slot) {
        struct symbol *symbol = arena_new(symbols->arena, struct symbol, 1);
        symbol->name = arena_copy(symbols->arena, name, length);
        symbol->index = (uint32_t)symbols->count - 1;
        *slot = symbol;
    }
    return *slot;
}

bool token_is_in(const struct token *token, const char *words)
{
    size_t length = token->length;
    if (!length)
        return false;
    for (const char *at = words; (at = strchr(at, *token->text)) && *at; at++)
        if ((at == words || at[-1] == ' ') && strcspn(at, " ") == length && !memcmp(at, token->text, length))
            return true;
    return false;
}

bool token_starts_with(const struct token *token, const char *prefix)
{
    return token->length >= strlen(prefix) && !memcmp(token->text, prefix, strlen(prefix));
}

bool token_equals(const struct token *a, const struct token *b)
{
    return a->length == b->length && !memcmp(a->text, b->text, a->length);
}

int token_get_nesting(const struct token *token)
{
    if (token->kind != TOKEN_PUNCTUATION)
        return 0;
    char c = *token->text;
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

const struct token *find_name_token(const struct token *first, const struct token *end, const char *words)
{
    for (const struct token *token = first; token < end; token++)
        if (token->kind == TOKEN_NAME && token_is_in(token, words))
            return token;
    return nullptr;
}

const struct token *token_find_closing(const struct token *open)
{
    const struct token *token = open;
    for (int depth = token_get_nesting(token); depth > 0 && token->kind != TOKEN_END;)
        depth += token_get_nesting(++token);
    return token;
}

const struct token *token_skip_group(const struct token *token)
{
    token = token_find_closing(token);
    return token + (token->kind != TOKEN_END);
}

struct source_location get_token_location(const struct sources *sources, const struct token *token)
{
    const struct source_file *file = &sources->files.items[token->file];
    /* Columns end here, since scanning the single line of a minified shader makes long reports quadratic. */
    enum { MAX_COLUMN = 4096 };
    uint32_t column = 1;
    for (size_t i = MIN(token->start, file->size); i && column && !get_break_length(file->text + i - 1); i--)
        column = (column + 1) % MAX_COLUMN;
    return (struct source_location){file->raw.name, token->line, column};
}

void text_add_token(struct text *text, const struct token *token)
{
    if (text->size && token->length) {
        const char boundary[] = {text->bytes[text->size - 1], token->text[0], 0, 0};
        bool merges = (is_name_character(boundary[0]) && is_name_character(boundary[1])) ||
                      get_punctuation_length(boundary) > 1 || starts_comment(boundary);
        if (boundary[0] != ' ' && boundary[0] != '\n' && (token->follows_space || merges))
            text_add(text, " ");
    }
    text_add_bytes(text, token->text, token->length);
}
