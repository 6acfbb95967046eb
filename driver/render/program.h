/* The programs that are compared or timed, as the user wrote them. */
#ifndef SHADERHONE_RENDER_PROGRAM_H
#define SHADERHONE_RENDER_PROGRAM_H

#include "driver/frontend/source/preprocess.h"
#include "passes/ir/dialect.h"

enum render_language { RENDER_GLSL, RENDER_HLSL, RENDER_SPIRV };

struct render_shader {
    const char *path; /* the name for messages and for the include callback */
    const char *text; /* the bytes of the file, in any encoding; null if the stage is absent */
    size_t size;
    const char *entry; /* for HLSL and SPIR-V; null selects `main`, or the module's first entry point */
};

struct render_program {
    const char *stem; /* its file name selects the sections of a facts file */
    enum render_language language;
    struct render_shader shaders[STAGE_COUNT];
    /* What --host, --pack-attributes or --lookup-textures wrote with these shaders. */
    const struct raw_file *manifests;
    size_t manifest_count;
    bool has_explicit_api; /* `api` overrides that of the options */
    enum api api;
};

/* What applies to all programs of a comparison or a benchmark. A zero-initialized struct gives the defaults.
 */
struct render_options {
    struct preprocess_options preprocess; /* defines and includes */
    bool has_explicit_api;                /* otherwise the API of GLSL is inferred from the source */
    enum api api;
    const struct raw_file *facts;
    size_t fact_count;
    /* Lines of `NAME V1 V2 ...`, or null. They give the uniforms of the first scene and of the timed scene.
     */
    const char *uniforms;
    const char *const *kept_varyings; /* null-terminated, or null; the application captures these */
    /* If not null, returns the SPIR-V of HLSL `text` in place of the front end, or fails `arena`. */
    struct raw_file (*compile_hlsl)(struct arena *arena, const char *text, enum stage stage,
                                    const char *entry);
};

#endif
