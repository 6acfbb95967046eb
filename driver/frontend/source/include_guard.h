/* Finds the include guard of a file, without evaluating any condition. */
#ifndef SHADERHONE_INCLUDE_GUARD_H
#define SHADERHONE_INCLUDE_GUARD_H

#include "driver/frontend/source/lexer.h"

struct include_guard {
    const char *macro;    /* of an #ifndef and #define around the whole file, or null */
    bool has_pragma_once; /* outside every other conditional */
    bool is_balanced;     /* every conditional and comment that starts in the file ends in it */
};

struct include_guard include_guard_find(struct arena *arena, const char *text);

/* Replaces the contents of `line` with the tokens up to the end of the line. Uncounted TOKEN_ENDs follow, so
 * that the first MAX_DIRECTIVE_LOOKAHEAD items can always be read. */
void directive_read_line(struct lexer *lexer, token_array *line);
enum { MAX_DIRECTIVE_LOOKAHEAD = 4 };

/* Returns whether `line`, the tokens after a '#', is `pragma once`. */
bool directive_is_pragma_once(const token_array *line);

#endif
