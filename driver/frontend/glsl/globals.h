/* The global declarations of a preprocessed shader. The parser accepts any tokens, valid GLSL or not. */
#ifndef SHADERHONE_GLSL_GLOBALS_H
#define SHADERHONE_GLSL_GLOBALS_H

#include "driver/frontend/source/preprocess.h"

#define PRECISION_WORDS "lowp mediump highp"

enum glsl_item_kind {
    ITEM_DIRECTIVE,
    ITEM_PRECISION,
    ITEM_QUALIFIER, /* layout(...) in; or invariant name; */
    ITEM_INTERFACE, /* variables and blocks, shared variables and specialization constants too */
    ITEM_STRUCT,
    ITEM_CONSTANT,
    ITEM_PRIVATE,
    ITEM_FUNCTION,
};

/* The tokens from a name to the comma or semicolon after its array sizes and initializer. */
struct declarator {
    const struct token *name, *end;
};

struct glsl_item {
    enum glsl_item_kind kind;
    const struct token *first, *end;
    const struct token *type, *type_end; /* after the qualifiers */
    const struct token *tag;             /* the name of the struct or block that it defines, or null */
    bool is_block;
    ARRAY(struct declarator) declarators;
    ARRAY(struct glsl_item) members;
};

struct glsl_item_link {
    size_t item;
    struct glsl_item_link *next;
};

struct glsl_globals {
    struct arena *arena;
    struct map symbols;
    ARRAY(struct glsl_item) items;
    struct glsl_item_link **declarations; /* by symbol: the items that declare it */
    bool *live;                           /* by item: reachable from main */
    bool *retained;                       /* by item: needed by a struct or by the interface */
};

struct glsl_globals glsl_read_globals(struct arena *arena, const struct preprocessed *unit);

/* Returns the list of items that declare `name`, latest first, or null. */
const struct glsl_item_link *globals_find_name(const struct glsl_globals *globals, const char *name,
                                               size_t length);
/* Extends `marks`, which is indexed by item, to every item that a marked one refers to. */
void globals_mark_dependencies(const struct glsl_globals *globals, bool *marks);
/* Returns the qualifier of the last global precision statement for `type`, or an empty token. */
const struct token *globals_get_precision(const struct glsl_globals *globals, const char *type);
/* Returns whether `item` defines a named struct, alone or as the type of its variables. */
bool item_defines_struct(const struct glsl_item *item);
/* Returns the first qualifier of `item`, inside a layout or not, that is one of `words`, or null. */
const struct token *item_find_qualifier(const struct glsl_item *item, const char *words);

#endif
