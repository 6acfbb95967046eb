/* Writes the IR as SPIR-V. */
#ifndef SHADERHONE_WRITE_H
#define SHADERHONE_WRITE_H

#include "passes/ir/ir.h"

enum write_form {
    /* A valid module. */
    WRITE_MODULE,
    /* A whole shader for SPIRV-Cross to translate. Each temporary is an OpCopyObject, which SPIRV-Cross
     * prints as a variable at once. It would compile the shader again for each one that it discovered. */
    WRITE_SOURCE,
    /* Like WRITE_SOURCE, for code that is joined to existing declarations. The interface is written as
     * private variables, so that SPIRV-Cross renames, repacks and converts nothing. The caller inserts the
     * names and qualifiers into the text from `spirv.symbols`. */
    WRITE_CODE,
};

struct write_options {
    enum write_form form;
    bool hlsl; /* the source will be HLSL */
    /* Names of variables and members that may be declared lowp or min16float, which SPIR-V does not record.
     * The name "*" matches all. May be null. */
    const struct map *narrow_names;
};

/* The meaning of an id under WRITE_CODE. SPIRV-Cross prints an id as `_ID`, and a member's id as `mID`. */
enum symbol_kind {
    SYMBOL_NONE,
    SYMBOL_LOCAL,
    SYMBOL_VARIABLE,
    SYMBOL_SPEC,
    SYMBOL_STRUCT,
    SYMBOL_MEMBER,
    SYMBOL_PART,    /* a function with the next part of the entry point, which then only calls the parts */
    SYMBOL_BUILTIN, /* a stub for the built-in function `name`, or for a template with $0, $1... */
};

struct spirv_symbol {
    enum symbol_kind kind;
    enum ir_precision precision;
    bool precise;
    bool constant;    /* a constant table, which SPIRV-Cross may print as a variable */
    const char *name; /* may be null, and is not unique */
    const ir_type *type;
    const ir_variable *variable;
};

struct spirv {
    const uint32_t *words;
    size_t word_count;
    const struct spirv_symbol *symbols; /* by id */
    size_t symbol_count;
};

/* `module` must be clean. Calls arena_fail for code that cannot be written. */
struct spirv ir_write(ir_module *module, const struct write_options *options);

#endif
