/* Joins regenerated GLSL code with the declarations of the source. */
#ifndef SHADERHONE_GLSL_ASSEMBLE_H
#define SHADERHONE_GLSL_ASSEMBLE_H

#include "driver/frontend/glsl/glsl.h"
#include "passes/support/text.h"

/* The replacement for the source's functions and private globals. Any string may be null. */
struct glsl_code {
    const char *extensions;   /* #extension lines that the code needs and the source lacks */
    const char *declarations; /* added or requalified interface variables, with explicit precisions */
    /* Private globals, constants, new structs, helpers and main. It may access a bool member of a block as
     * the uint that SPIR-V stores; glsl_assemble_file adds the conversions. */
    const char *code;
    /* The variables, blocks (by block name) and "Block.member"s whose declarations are dropped. A requalified
     * variable is listed here and declared again in `declarations`. */
    const char *const *removed;
    size_t removed_count;
};

/* Returns the whole output file. `linked` lists the stages, possibly including this one, that must all run
 * their new code or all run their original code, because the varyings between them changed. */
const char *glsl_assemble_file(const struct lowered *lowered, const struct glsl_code *code,
                               const struct lowered *const *linked, size_t linked_count);

/* Compiles `output` in each dialect that accepts the input, and with WebGL 1's rules if the input obeys them.
 * Returns the first error, or null. */
const char *glsl_find_output_error(const struct lowered *lowered, const char *output);

/* Adds the conversions between bool and uint to the `count` tokens of `code`, by changing their text. */
void glsl_convert_booleans(const struct lowered *lowered, struct token *code, size_t count);

/* Appends the source's declarations for every variant that shares `code`. */
void glsl_print_declarations(struct text *text, const struct lowered *lowered, const struct glsl_code *code,
                             const struct token *code_tokens);

#endif
