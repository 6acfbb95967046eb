/* The names that generated code may not declare. */
#ifndef SHADERHONE_PASSES_NAMES_H
#define SHADERHONE_PASSES_NAMES_H

#include "passes/ir/dialect.h"

enum name_class {
    NAME_FREE,
    NAME_FUNCTION, /* a built-in function, or main; only a struct member may have this name safely */
    NAME_RESERVED, /* a keyword, type, predefined macro or reserved prefix, or too long for WebGL */
};

/* Covers all versions of the dialect's language, since drivers also reserve the words of other versions. */
enum name_class classify_name(const struct dialect *dialect, const char *name);

/* Whether a pass may declare `name` at global scope: it is NAME_FREE, and the source text does not use it
 * there. The caller checks the module's variables. */
bool is_global_name_free(const struct dialect *dialect, const char *name);

#endif
