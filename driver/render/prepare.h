/* Turns the files of a program into what a driver accepts. The front end decodes them, resolves their
 * includes and infers their API. GLSL then reaches the driver, or glslang, as the user wrote it. */
#ifndef SHADERHONE_RENDER_PREPARE_H
#define SHADERHONE_RENDER_PREPARE_H

#include "driver/frontend/source/lowered.h"
#include "driver/render/program.h"

struct prepared_stage {
    const struct lowered *lowered; /* null if the stage is absent */
    const char *text;              /* UTF-8, with the defines and includes resolved; "" for SPIR-V */
    const char *code;              /* preprocessed, without comments and #version; "" for SPIR-V */
    const uint32_t *words;         /* SPIR-V, if the API is Vulkan */
    size_t word_count;
    const char *entry; /* in `words`; null selects the first entry point */
};

struct prepared_program {
    const struct render_program *source;
    const struct render_options *options;
    enum api api; /* that draws it: API_GL, API_GLES or API_VULKAN */
    struct prepared_stage stages[STAGE_COUNT];
    bool is_translated;              /* it is compared with a program of another language, version or API */
    bool names_varyings_by_semantic; /* HLSL that is compared with its translation, which does so */
    ARRAY(struct render_manifest *) manifests;
};

/* Fails `arena` with the front end's first error. If `baseline` is not null, the program is a variant of it:
 * source that suits several APIs takes the API of `baseline`, and `baseline` may be adapted in turn. */
struct prepared_program render_prepare_program(struct arena *arena, const struct render_program *source,
                                               const struct render_options *options,
                                               struct prepared_program *baseline);
/* Returns `program` with only the stages from `first` to `last`. */
struct prepared_program render_select_stages(const struct prepared_program *program, enum stage first,
                                             enum stage last);
/* Returns the earliest stage of `program`, which must have one. */
enum stage render_get_first_stage(const struct prepared_program *program);
/* Returns whether the identifier `word` occurs in the code of any stage. */
bool render_has_identifier(const struct prepared_program *program, const char *word);
/* Returns "vertex", "fragment" and so on. */
const char *render_get_stage_title(enum stage stage);

#endif
