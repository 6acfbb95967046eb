/* Rewrites SPIRV-Cross's output for a WRITE_CODE module to fit the source's declarations. It drops the
 * declarations that SPIRV-Cross generated for the interface, and replaces ids with names and qualifiers. */
#ifndef SHADERHONE_CODE_H
#define SHADERHONE_CODE_H

#include "driver/backend/emit/lookup.h"
#include "driver/frontend/source/lowered.h"
#include "passes/ir/write/write.h"
#include "passes/support/text.h"

#define HIDDEN_BUILTIN_CAUSE "the declaration of '%s' hides a built-in function that the new code calls"

/* The parts that differ between GLSL and HLSL. */
struct code_language {
    const void *data;
    const struct lowered *lowered;
    /* Returns whether the source's declarations define `name`. */
    bool (*is_declared)(const void *data, const char *name);
    /* Returns whether `name` is unavailable for another reason, such as a macro. */
    bool (*is_reserved)(const void *data, const char *name);
    /* Appends `type` with the qualifiers of the `symbol` that it declares. */
    void (*print_type)(const void *data, struct text *text, const char *type,
                       const struct spirv_symbol *symbol);
    /* Returns a replacement for a `token` of SPIRV-Cross's output, or null. */
    const char *(*replace_token)(const void *data, const struct token *token);
    /* By id: the expression for an interface variable, or "" if its members are globals. Null uses the names.
     */
    const char *const *variable_expressions;
    struct map *used_names; /* a name set, which the entry points of one file share */
};

struct rewritten_code {
    const char *prelude;            /* the globals, and the comment that precedes the entry point */
    const char *body;               /* of the entry point, without its braces */
    ARRAY(const char *) extensions; /* that SPIRV-Cross requires unconditionally */
};

/* `printed` is SPIRV-Cross's output for `spirv`, in which the function `entry_name` holds the code. */
struct rewritten_code code_rewrite(ir_module *module, const struct spirv *spirv, const char *printed,
                                   const char *entry_name, const struct code_language *language);

/* text.c */
/* Returns the first function that `printed` calls and for which `is_hidden` holds, or null. */
const char *code_find_hidden_builtin(struct arena *arena, const char *printed,
                                     bool (*is_hidden)(const void *data, const char *name), const void *data);
/* Reduces `name` to letters, digits and single underscores, without a reserved prefix. May return a keyword.
 */
const char *code_make_identifier(struct arena *arena, const char *name);
/* Returns `semantic` without its trailing number, which it stores in `index`. */
const char *code_split_semantic(struct arena *arena, const char *semantic, unsigned long *index);
/* Appends `number` in its shortest exact form. Without its suffix, an HLSL literal takes the precision of the
 * other operand. */
void code_print_number(struct text *text, const struct token *number, bool keep_suffix);

#endif
