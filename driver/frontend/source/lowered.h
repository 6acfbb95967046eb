/* A GLSL, HLSL or SPIR-V shader, and the result of lowering it to SPIR-V. */
#ifndef SHADERHONE_LOWERED_H
#define SHADERHONE_LOWERED_H

#include "driver/frontend/source/compiler.h"
#include "driver/frontend/source/preprocess.h"

struct lower_request {
    struct raw_file file;
    enum stage stage;
    const char *entry_point; /* HLSL only */
    bool has_explicit_api;   /* otherwise the API is inferred from the source */
    enum api api;
    bool keep_layouts; /* for translation: keeps block offsets even if bools then become uints */
    struct preprocess_options preprocess; /* defines and includes */
};

enum lower_status {
    LOWER_OK,
    LOWER_PASS_THROUGH, /* no error was found, but the shader cannot be regenerated; see `cause` */
    LOWER_FAILED,       /* the diagnostics contain at least one error */
};

struct lowered {
    enum lower_status status;
    struct sources sources; /* files and diagnostics; filled for every status */
    const char *cause;
    struct source_location cause_location;

    enum stage stage;
    struct dialect dialect;
    bool valid_for_vulkan; /* GL was assumed, but the file would be valid for Vulkan too */
    /* A macro that only the driver defines was tested, so some drivers may compile the original code. */
    bool tests_driver_macros;
    /* The default precisions that regenerated code may assume: highp if true, otherwise mediump. */
    bool highp_float, highp_int;
    bool lacks_float_default; /* an ES fragment shader that qualifies each float separately */

    struct preprocessed unit; /* tokens and pragmas */
    const uint32_t *words;    /* SPIR-V; null if glslang failed, which LOWER_PASS_THROUGH also allows */
    size_t word_count;

    struct glsl_shader *glsl; /* private to the GLSL front end and back end */
};

/* Returns the token at `spirv_line` of an OpLine, or null. glslang receives one token per line. */
const struct token *lowered_get_token(const struct lowered *lowered, uint32_t spirv_line);
/* Returns the source location of the token at `spirv_line`, or the whole main file if there is none. */
struct source_location get_lowered_location(const struct lowered *lowered, uint32_t spirv_line);
/* The diagnostics must contain an error. */
const struct diagnostic *lowered_get_first_error(const struct lowered *lowered);
/* Sets `cause` and `cause_location`. */
void lowered_set_cause(struct lowered *lowered, const struct token *token, const char *cause);
/* Returns the names that the source declares after a token for which `matches` holds, in the form of
 * write_options.narrow_names. */
const struct map *lowered_find_declared_names(const struct lowered *lowered,
                                              bool (*matches)(const struct token *));

/* Compiles `first_line` (#version, or "") and `tokens`, which are lowered->unit.tokens or a copy with changed
 * texts that contain no line break. Sets `words`, or reports errors and returns false. */
bool lowered_compile_tokens(struct lowered *lowered, const struct compiler_options *options,
                            const char *first_line, const struct token *tokens);

#endif
