/* Runs glslang without the front end's adaptations and repairs. */
#ifndef SHADERHONE_TESTS_STOCK_COMPILER_H
#define SHADERHONE_TESTS_STOCK_COMPILER_H

#include "tests/render/program.h"

enum spirv_rules {
    SPIRV_VULKAN,
    SPIRV_VULKAN_RELAXED, /* allows default-block uniforms, and assigns locations and bindings */
    SPIRV_NO_RULES,       /* accepts any desktop or ES shader */
};

/* The compile functions return SPIR-V, or fail `arena` with the compiler's log. */
struct raw_file glslang_compile_glsl(struct arena *arena, const char *text, enum stage stage,
                                     enum spirv_rules rules);
struct raw_file glslang_compile_hlsl(struct arena *arena, const char *text, enum stage stage,
                                     const char *entry);
/* Compiles `stage` of a program that is not for GL. */
struct raw_file glslang_compile_stage(struct arena *arena, const struct render_program *program,
                                      enum stage stage, const struct render_string_list *options);
const char *glslang_preprocess_glsl(struct arena *arena, const char *text, enum stage stage);
/* Returns null if the ES 100 shader `text` satisfies WebGL 1's restrictions on loops and indices, or else the
 * compiler's log. */
const char *glslang_check_webgl_limits(struct arena *arena, const char *text, enum stage stage);

#endif
