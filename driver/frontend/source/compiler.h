/* The C interface to glslang. */
#ifndef SHADERHONE_COMPILER_H
#define SHADERHONE_COMPILER_H

#include "passes/ir/dialect.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct compiler_options {
    enum stage stage;
    bool
        vulkan; /* applies Vulkan's rules and targets SPIR-V 1.3, as HLSL always does; else no SPIR-V rules */

    bool hlsl;
    const char *entry_point; /* null means main */
    bool dx9;
    bool semantics;     /* keeps semantics as UserSemantic decorations (hlsl_functionality1) */
    bool dx_position_w; /* glslang's setDxPositionW */
    bool hlsl_offsets;  /* packs constant buffers as Direct3D does */

    bool skip_codegen; /* only parses and links */
    bool webgl_limits; /* applies WebGL 1's rules for loops and indices */
};

/* The caller frees `words` and `log`. */
struct compiler_output {
    uint32_t *words; /* null on failure */
    size_t word_count;
    char *log; /* null only if memory is exhausted */
    bool linked;
};

/* Compiles the preprocessed `text` to SPIR-V with names and lines, without optimizing or validating it. */
struct compiler_output compiler_run(const struct compiler_options *options, const char *text);
/* Returns whether glslang predefines `macro` in a shader that starts with `version_line`. */
bool compiler_defines_macro(const struct compiler_options *options, const char *version_line,
                            const char *macro);

#ifdef __cplusplus
}
#endif

#endif
