/* The state of one GLSL shader that lowering and assembling share. */
#ifndef SHADERHONE_GLSL_SHADER_H
#define SHADERHONE_GLSL_SHADER_H

#include "driver/frontend/glsl/globals.h"
#include "driver/frontend/glsl/glsl.h"
#include "driver/frontend/source/verbatim.h"

#define FTRANSFORM_INPUT "gl_ftransform"

/* A macro that some drivers define and others do not. */
struct driver_macro {
    const char *name;
    bool assumed_defined;
};

/* Bit i of a variant's index is set if driver macro i is the opposite of `assumed_defined`. */
enum { MAX_VARIED_MACROS = 5, VARIANT_COUNT = 1 << MAX_VARIED_MACROS };
typedef uint32_t variant_set;

/* The shader as preprocessed with one combination of driver macros. */
struct glsl_variant {
    struct preprocessed unit;
    struct glsl_globals globals;
};

/* A bool or bvec in a block with explicit offsets, which SPIR-V stores as uint. */
struct boolean_member {
    const struct token *instance; /* null in a nameless block */
    const struct token *name;
    int components;
};

struct glsl_shader {
    struct lower_request request;
    const char *profile;  /* the word after the version, or "" */
    uint32_t version_end; /* the offset of the text after #version */
    ARRAY(struct driver_macro) driver_macros;
    bool tests_version; /* __VERSION__ was used, and the file has no #version */
    unsigned variant;   /* the one being preprocessed */
    struct glsl_globals globals;
    ARRAY(struct boolean_member) boolean_members;

    /* Filled by variants_get_condition. */
    struct glsl_variant *variants;
    variant_set same_code; /* the variants whose code equals the lowered code */
};

/* environment.c */
void environment_read_version(struct lowered *lowered);
const char *glsl_get_version_line(const struct lowered *lowered);
struct compiler_options glsl_get_compiler_options(const struct lowered *lowered);
struct preprocessed environment_preprocess(struct lowered *lowered, unsigned variant);
bool environment_allows_vulkan(const struct dialect *dialect);
bool environment_needs_vulkan(const struct preprocessed *unit);
/* Returns whether a shader that is valid for GL is valid for Vulkan too. */
bool environment_suits_vulkan(const struct lowered *lowered);
/* Returns the extension that the directive `token` enables, or null. */
const char *get_enabled_extension(struct arena *arena, const struct token *token);

/* adapt.c: rewrites what glslang would reject or miscompile, and compiles the result. If `use_placeholders`,
 * gl_Max* constants become variables. */
bool adapt_and_compile(struct lowered *lowered, bool use_placeholders);
bool is_driver_constant(const struct token *token);

/* booleans.c: adapts `tokens`, a copy of the shader's. Returns a bool that cannot be regenerated, or null. */
const struct token *adapt_block_bools(struct lowered *lowered, struct token *tokens);

/* source_info.c */
const struct source_info *describe_glsl_source(const struct lowered *lowered);

/* variants.c */
/* Like glsl_get_condition. A `linked` stage may share new uniforms and varyings, whose precisions must match.
 */
const char *variants_get_condition(const struct lowered *lowered, bool linked);
/* Returns an expression that is true in the `required` variants and false in all others except the `optional`
 * ones, or null if it is always true. */
const char *variants_print_expression(const struct lowered *lowered, variant_set required,
                                      variant_set optional);
/* Returns whether desktop GLSL without precision qualifiers may have to compile the regenerated code. */
bool variants_include_desktop(const struct lowered *lowered);

#endif
