/* The values that a draw call or dispatch wrote, and their comparison. */
#ifndef SHADERHONE_RENDER_READBACK_H
#define SHADERHONE_RENDER_READBACK_H

#include "driver/render/image.h"
#include "driver/render/scene.h"

/* The value of every channel of a float color target where no fragment was written. */
constexpr float RENDER_CLEAR_VALUE = 0.3125f;

enum readback_plane_kind { PLANE_FLOATS, PLANE_INTEGERS, PLANE_POSITIONS };

/* The contents of one color target, depth target, storage image or captured output, or all floats or all
 * integers of one buffer. */
struct readback_plane {
    const char *name;
    enum readback_plane_kind kind;
    unsigned components;
    unsigned width; /* of a target or an image; otherwise 0 */
    bool is_target; /* a color or depth target */
    bool is_bottom_up;
    bool may_be_half; /* a mediump output, which the driver may round to half precision */
    double precision; /* the step between the values that its format can store, relative above 1 */
    ARRAY(double) values;
};

struct render_readback {
    struct arena *arena;
    bool is_bottom_up; /* the first row of a target is the one that is displayed lowest */
    ARRAY(struct readback_plane) planes;
};

/* Returns the plane called `name`, or null. */
struct readback_plane *readback_find_plane(const struct render_readback *readback, const char *name);
/* Appends `count` vectors of `shape`, which lie `stride` bytes apart in `data`, to the plane called `name`.
 * Creates the plane if necessary, and returns it. */
struct readback_plane *readback_add_vectors(struct render_readback *readback, const char *name,
                                            struct render_shape shape, const void *data, size_t count,
                                            size_t stride);
/* Adds the `size` by `size` pixels of color target `index`, or of the depth target if `index` is negative. */
struct readback_plane *readback_add_target(struct render_readback *readback, int index,
                                           struct render_shape shape, const void *pixels, unsigned size);
void readback_add_block(struct render_readback *readback, const struct render_block_layout *block,
                        const void *bytes, size_t size);

struct readback_limits {
    double tolerance, position_tolerance;
    double outlier_fraction; /* of the pixels that may differ, since a comparison in the shader may flip */
    /* Readbacks of the original program with jittered inputs. A value may also differ by 8 times the largest
     * change that the jitter caused in it. */
    const struct render_readback *jittered;
    size_t jittered_count;
    /* Null, or a readback that differs from the original's where that is undefined. A NaN is accepted there.
     */
    const struct render_readback *poisoned;
    bool strict_colors; /* jitter widens only the position tolerance, so that a changed hash is detected */
};

struct readback_difference {
    const char *description; /* null if the readbacks match */
    const char *plane;       /* the name of the plane that differs */
    /* The largest difference in that plane, or else the largest one within the tolerance. It is relative for
     * values above 1, and a value that is no longer finite counts as 1. */
    double max_difference;
    size_t unexplained_count; /* of the pixels that were accepted only as outliers */
};

/* Values that are not finite in `before` are ignored. */
struct readback_difference readback_compare_planes(const struct render_readback *before,
                                                   const struct render_readback *after,
                                                   const struct readback_limits *limits);
/* Returns the first plane that shows the work of the last stage: a color plane with a finite value that was
 * written, or else another plane if there are no color planes.
 */
const struct readback_plane *readback_find_visible_plane(const struct render_readback *readback);
/* Stores opaque images of `before` and `after`, magnified to about `size` pixels a side. Both use the same
 * scale, on which all finite values fit. `after` may be null. */
void readback_create_images(struct arena *arena, const struct readback_plane *before,
                            const struct readback_plane *after, unsigned size,
                            struct render_image *images[2]);

#endif
