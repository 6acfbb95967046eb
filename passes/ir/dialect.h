/* The language and version that the output is written in. */
#ifndef SHADERHONE_DIALECT_H
#define SHADERHONE_DIALECT_H

/* In the order of SpvExecutionModel. */
enum stage {
    STAGE_VERTEX,
    STAGE_TESS_CONTROL,
    STAGE_TESS_EVALUATION,
    STAGE_GEOMETRY,
    STAGE_FRAGMENT,
    STAGE_COMPUTE,
    STAGE_COUNT
};

enum api { API_GL, API_GLES, API_VULKAN, API_DIRECT3D };

/* Information from the source text that its SPIR-V lacks. */
struct source_info {
    /* Whether a macro, or a global declaration that the output may keep, has this name. */
    bool (*uses_name)(const void *data, const char *name);
    const void *data;
    /* Sets of names; each may be null. */
    const struct map *external_samplers; /* variables and members */
    const struct map *std140_blocks;     /* blocks whose types have no offsets */
};

struct dialect {
    enum api api;
    int version;         /* GLSL's #version, or ten times the shader model */
    bool es;             /* the ES profile, which Vulkan GLSL may use too */
    bool unversioned;    /* no #version: the result must suit ES 100 and desktop 110 alike */
    bool lacks_highp;    /* an ES 100 fragment shader that may run where highp does not exist */
    bool flow_hints;     /* the output may use [branch], [flatten] and their GLSL forms */
    bool fixed_output;   /* the output is the unchanged source, so no pass may rely on changing this stage */
    bool may_be_model_2; /* HLSL for Shader Model 2 or 4_0_level_9, which have no dynamic branches */
    const struct source_info *source; /* null for SPIR-V input */
};

/* Whether the version is at least the argument for the dialect's language. An argument of 0 means never. */
static inline bool dialect_has_version(const struct dialect *dialect, int desktop, int es, int shader_model)
{
    int minimum = dialect->api == API_DIRECT3D ? shader_model : dialect->es ? es : desktop;
    return minimum && dialect->version >= minimum;
}

#endif
