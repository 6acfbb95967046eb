/* Draws two programs with the same generated inputs, and decides whether the second can replace the first.
 * docs/generated-inputs.md describes the inputs and the tolerances. */
#ifndef SHADERHONE_RENDER_COMPARE_H
#define SHADERHONE_RENDER_COMPARE_H

#include "driver/render/image.h"
#include "driver/render/program.h"
#include "driver/render/renderer.h"

enum render_coverage {
    RENDER_ALL_SCENES,
    RENDER_RANDOM_SCENES, /* no scenes for branches, and no stage is drawn alone */
    RENDER_TYPICAL_SCENES,
    RENDER_INTERFACE_ONLY,
};

enum render_strictness {
    RENDER_DEFAULT_STRICTNESS,
    /* Rejects a finite difference where the original is discontinuous at a zero or infinite input, as when
     * `clamp` absorbs a NaN. */
    RENDER_STRICT,
    /* Also accepts, in a typical scene, a difference that input jitter of a few ULP can cause. */
    RENDER_LENIENT,
};

/* A zero-initialized struct gives the defaults. */
struct render_comparison_settings {
    double max_error; /* 0 means 1/255, or 1e-4 if `exact` */
    bool exact, link, reorder_position;
    bool needs_images;
    enum render_coverage coverage;
    enum render_strictness strictness;
    unsigned round_count;       /* how often each kind of scene is drawn, with new seeds; 0 means 4 */
    bool is_translation;        /* names may have changed, although the language and the version have not */
    const char *fixed_uniforms; /* lines of `NAME V1 V2 ...` that apply to every scene and override facts */
    const double *pixel; /* if not null, the RGBA value that color target 0 must have in the first scene */
};

enum render_outcome {
    RENDER_SAME,
    RENDER_DIFFERENT,  /* the interface or the output differs, or the second program does not compile */
    RENDER_UNDRAWABLE, /* the first program cannot be drawn, or there is no renderer */
    RENDER_EMPTY,      /* no difference was found, but no scene had visible output */
};

struct render_verdict {
    enum render_outcome outcome;
    const char *detail;              /* the difference or the cause; "" for RENDER_SAME */
    const struct renderer *renderer; /* null if none was opened */
    bool lacks_renderer;             /* RENDER_UNDRAWABLE because no loader, driver or device is available */
    /* The largest difference in the scene that differed, or else in the typical scenes. It is relative for
     * values above 1, and always finite. */
    double max_difference;
    unsigned scene_count; /* the scenes that were drawn */
    const char *inputs;   /* the uniforms of the scene that differed, as `NAME V1 V2 ...` lines, or null */
    /* If `needs_images`: the scene that differed, or else the first with visible output. They have the same
     * size, and `pixels` is null if nothing was drawn. */
    struct render_image before_image, after_image;
};

/* Returns every error in the verdict, instead of failing `arena`. */
struct render_verdict render_verify_program(struct arena *arena, const struct render_program *before,
                                            const struct render_program *after,
                                            const struct render_options *options,
                                            const struct render_comparison_settings *settings);

#endif
