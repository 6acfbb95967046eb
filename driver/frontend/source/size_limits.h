/* Limits on the size of a shader. Beyond them glslang overflows its stack or runs for minutes. */
#ifndef SHADERHONE_SIZE_LIMITS_H
#define SHADERHONE_SIZE_LIMITS_H

#include "driver/frontend/source/lexer.h"

enum {
    LIMIT_SOURCE_MIB = 32, /* counting a file each time it is included */
    LIMIT_INCLUDE_DEPTH = 64,
    LIMIT_INCLUSIONS = 10000,
    LIMIT_MACRO_DEPTH = 200,      /* macro calls in the arguments of macro calls */
    LIMIT_MACRO_TOKENS = 2000000, /* copied by all expansions together */
    LIMIT_TOKENS = 1000000,       /* after preprocessing */
    LIMIT_BRACKET_DEPTH = 1024,
    LIMIT_STATEMENT_DEPTH = 512, /* blocks, and each `else if` */
    LIMIT_SPIRV_DEPTH = 256,     /* branches and loops in a SPIR-V input or output */
    LIMIT_OPERATORS = 4096,      /* in one expression */
    LIMIT_LIST_ITEMS = 16384,    /* in one constructor or initializer */
    LIMIT_COPIED_ELEMENTS = 16384,
};

/* Calls sources_fail if the preprocessed `tokens` exceed a limit. */
void check_size_limits(struct sources *sources, const struct token *tokens, size_t symbol_count);

#endif
