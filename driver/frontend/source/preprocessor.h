/* The state shared by the three parts of the preprocessor: directives, macros and #if expressions. */
#ifndef SHADERHONE_PREPROCESSOR_H
#define SHADERHONE_PREPROCESSOR_H

#include "driver/frontend/source/preprocess.h"

struct macro {
    token_array body;
    ARRAY(struct symbol *) parameters;
    bool takes_arguments, variadic;
    bool configurable; /* from -D or the compiler, or defined in a struct conditional_region */
    bool expanding;
};

/* Tokens that are read before the next token of the file. */
struct macro_expansion {
    const struct token *at, *end;
    struct macro *macro;
    bool isolated; /* an argument or the operands of a directive: reading stops at `end` */
};

struct open_file {
    struct lexer lexer;
    size_t outer_conditionals;
    struct line_mapping lines;
    bool has_line_directive;
};

struct conditional {
    struct token directive;
    const struct symbol *guard; /* the operand of #ifndef */
    struct conditional_region branch;
    bool taken, seen_else, configurable, within_region;
};

struct preprocessor {
    struct arena *arena;
    struct sources *sources;
    const struct preprocess_options *options;
    struct preprocessed *result;
    ARRAY(struct open_file) files;
    ARRAY(struct conditional) conditionals;
    ARRAY(struct macro_expansion) expansions;
    token_array line;      /* of the directive being read */
    struct map once_files; /* indices of files with #pragma once */
    size_t included_bytes, copied_tokens, macro_depth;
    bool started;
    bool is_build_dependent; /* the current condition has used a macro that another build may change */
};

#define PREPROCESSOR_FAIL(state, token, ...) \
    sources_fail((state)->sources, get_token_location((state)->sources, token), __VA_ARGS__)

/* Returns the next token of the files that is not part of a directive or of a skipped branch. */
struct token preprocessor_read_token(struct preprocessor *state);

bool preprocessor_is_in_region(const struct preprocessor *state);
/* Records the first construct on which the language's compilers disagree. */
void preprocessor_record_ambiguity(struct preprocessor *state, const struct token *token, const char *reason);
/* Returns the replacement text of `name`, which is __LINE__ or __FILE__. */
const char *preprocessor_expand_location(struct preprocessor *state, const struct token *name);

/* Defines a macro from `tokens`, the operands of #define, which end in a TOKEN_END. */
void macro_define(struct preprocessor *state, const struct token *tokens);
/* Defines a macro from the text of a -D option. */
void macro_define_option(struct preprocessor *state, const char *option);
/* Returns the macro of `symbol`, or null. At its first use, the compiler may predefine it. */
struct macro *macro_find(struct preprocessor *state, struct symbol *symbol);
/* Returns the next token after macro expansion. */
struct token macro_read_token(struct preprocessor *state);
/* Expands `tokens` in isolation. If `is_condition`, the operand of `defined` is not expanded. */
token_array macro_expand(struct preprocessor *state, const struct token *tokens, size_t count,
                         bool is_condition);

/* Returns whether `symbol` is a macro. If it was never defined or undefined, adds it to result->undefined. */
bool condition_test_macro(struct preprocessor *state, struct symbol *symbol);
bool condition_evaluate(struct preprocessor *state, const struct token *directive, const struct token *tokens,
                        size_t count);
/* Evaluates the integer expression at `*tokens`, whose macros are already expanded, and advances past it. */
int64_t condition_read_integer(struct preprocessor *state, const struct token *directive,
                               const struct token **tokens);

#endif
