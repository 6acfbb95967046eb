/* A compiled and linked program, behind an interface that is the same for GL and Vulkan. */
#ifndef SHADERHONE_RENDER_DRAWABLE_H
#define SHADERHONE_RENDER_DRAWABLE_H

#include "driver/render/prepare.h"
#include "driver/render/readback.h"
#include "driver/render/renderer.h"

/* As the timed stage, selects a drawable whose results are read back. */
constexpr enum stage STAGE_NOT_TIMED = STAGE_COUNT;

/* One property that an application can query through the API, such as the type of "uniform light.color". */
struct render_interface_item {
    const char *kind, *name, *description;
    bool is_varying; /* it connects two stages, so optimizing them together may change it */
};

/* A draw call or dispatch with all its resources. */
struct render_workload {
    /* Runs it `repeat_count` times in a row, and returns the total seconds that the renderer took. */
    double (*run)(struct render_workload *workload, unsigned repeat_count);
};

struct render_drawable {
    ARRAY(struct render_interface_item) interface;
    unsigned local_size[3]; /* of a compute stage */
    bool has_storage_images;
    /* Only for a drawable that is not timed. */
    void (*draw)(struct render_drawable *drawable, struct render_scene *scene,
                 struct render_readback *readback);
    /* Only for a timed drawable, and only once. The scene's arena owns the result. */
    struct render_workload *(*create_workload)(struct render_drawable *drawable, struct render_scene *scene);
};

/* Opens the renderer for the API of `program`, or fails `arena`. */
const struct renderer *render_open_renderer(struct arena *arena, const struct prepared_program *program);
/* Compiles and links `program`, or fails `arena` with the compiler's log. `arena` owns the result. */
struct render_drawable *render_create_drawable(struct arena *arena, const struct prepared_program *program,
                                               enum stage timed_stage);
/* Returns whether a dispatch of `drawable` should cover a rectangle. Otherwise it covers one row, because
 * work groups that differ only in an index that the shader ignores would write the same addresses. */
bool render_is_dispatch_2d(const struct render_drawable *drawable);
/* Returns the number of work groups along `axis` that covers the dispatch size of `scene`. */
unsigned render_count_groups(const struct render_drawable *drawable, const struct render_scene *scene,
                             unsigned axis);

struct render_drawable *gl_create_drawable(struct arena *arena, const struct prepared_program *source,
                                           enum stage timed_stage);
struct render_drawable *vulkan_create_drawable(struct arena *arena, const struct prepared_program *source,
                                               enum stage timed_stage);

#endif
