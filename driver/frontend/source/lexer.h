/* The lexer for GLSL and HLSL. Each token records its position in the source files. */
#ifndef SHADERHONE_LEXER_H
#define SHADERHONE_LEXER_H

#include "driver/frontend/source/source.h"
#include "passes/support/map.h"

#include <string.h>

enum token_kind {
    TOKEN_END,
    TOKEN_NAME, /* identifiers and keywords */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_PUNCTUATION, /* operators, brackets and any stray byte */
    TOKEN_COMMENT,     /* only from a lexer that keeps comments */
    TOKEN_DIRECTIVE,   /* only from the preprocessor: a whole #extension or #pragma line */
};

/* An interned name, so that names compare by address and can index side tables. */
struct symbol {
    const char *name;
    uint32_t index;
    struct macro *macro;
    bool is_resolved; /* the preprocessor has determined whether it is a macro */
};

struct token {
    const char *text;      /* not zero-terminated */
    struct symbol *symbol; /* of a name, if the lexer has a symbol table */
    uint32_t length;
    uint32_t line;
    uint32_t start, end; /* byte offsets in the file's text; of the whole macro call if `from_macro` */
    uint16_t file;
    uint8_t kind;
    bool starts_line : 1;
    bool follows_space : 1;
    bool from_macro : 1;
    bool in_argument : 1;  /* written in the arguments of a macro call; `start` and `end` are unchanged */
    bool configurable : 1; /* from a macro that another build may define differently */
    bool in_configurable_call : 1; /* in the arguments of such a macro */
    bool no_expand : 1;            /* a macro's name inside the expansion of that macro */
};

typedef ARRAY(struct token) token_array;

/* Create it with lexer_create, and then optionally set `symbols` or `keep_comments`. */
struct lexer {
    struct arena *arena;
    const char *text, *cursor;
    struct map *symbols;
    uint32_t line;
    uint16_t file;
    bool starts_line;
    bool keep_comments;
    uint32_t open_comment_line; /* the first line of an unterminated comment, or 0 */
};

struct lexer lexer_create(struct arena *arena, const char *text, uint32_t file);
struct token lexer_read_token(struct lexer *lexer);
/* Returns whether the line has no more tokens, and if so moves to its end. */
bool lexer_is_at_line_end(struct lexer *lexer);
/* Skips the rest of the line, and then every line that does not start with '#'. */
void lexer_skip_to_directive(struct lexer *lexer);

/* Returns the tokens of the zero-terminated `text`, without symbols. An uncounted TOKEN_END follows them. */
token_array lex_text(struct arena *arena, const char *text, bool keep_comments);

struct symbol *symbol_intern(struct map *symbols, const char *name, size_t length);

static inline bool token_is(const struct token *token, const char *text)
{
    return token->length == strlen(text) && !memcmp(token->text, text, strlen(text));
}

/* Advances `*cursor` and returns true if its token is `text`. */
static inline bool token_accept(const struct token **cursor, const char *text)
{
    bool found = token_is(*cursor, text);
    *cursor += found;
    return found;
}

static inline void token_set_text(struct token *token, const char *text)
{
    token->text = text;
    token->length = (uint32_t)strlen(text);
}

/* Returns whether `token` is one of `words`, which are separated by single spaces. */
bool token_is_in(const struct token *token, const char *words);
bool token_starts_with(const struct token *token, const char *prefix);
bool token_equals(const struct token *a, const struct token *b);
/* Returns 1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0. */
int token_get_nesting(const struct token *token);
/* Returns the first name in [first, end) that is one of `words`, or null. */
const struct token *find_name_token(const struct token *first, const struct token *end, const char *words);
/* Returns the bracket that closes `open`, or the TOKEN_END, or `open` itself if it is no opening bracket. */
const struct token *token_find_closing(const struct token *open);
/* Returns the token after token_find_closing(token), but never passes the TOKEN_END. */
const struct token *token_skip_group(const struct token *token);
struct source_location get_token_location(const struct sources *sources, const struct token *token);

struct text;
/* Appends `token`, after a space if the source has one or the token would merge with the preceding text. */
void text_add_token(struct text *text, const struct token *token);

#endif
