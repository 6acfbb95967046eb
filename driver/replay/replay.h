/* Replays the frames of a capture on this machine's renderer. WebGL captures run on OpenGL ES, and RenderDoc
 * captures in RenderDoc. Every function reports an error through arena_fail on the replay's arena. */
#ifndef SHADERHONE_REPLAY_H
#define SHADERHONE_REPLAY_H

#include "driver/render/image.h"
#include "passes/ir/dialect.h"

struct replay_source {
    const char *data; /* null if the stage is absent; otherwise followed by a zero byte */
    size_t size;
    const char *entry; /* for SPIR-V; otherwise null */
};

/* A distinct set of stages, as the application gave them to the driver. */
struct replay_program {
    const char *name; /* from replay_intern_program */
    bool is_spirv;
    struct replay_source sources[STAGE_COUNT];
};

/* A draw call or a dispatch. */
struct replay_draw {
    size_t program; /* an index into `programs` */
    double seconds;
    int64_t pixel_count; /* the pixels that passed the depth and stencil tests, or -1 if unknown */
};

struct replay_draws {
    struct replay_draw *items;
    size_t count, capacity;
};

/* A scalar, vector or column-major matrix: a loose uniform, or a member of a block or of the push constants.
 * `name` is the path that GL reports, such as "lights[1].color". Each array element is a separate uniform. */
struct replay_uniform {
    const char *name;
    unsigned count;
    double values[16];
};

enum replay_filter { REPLAY_FILTER_NONE, REPLAY_FILTER_NEAREST, REPLAY_FILTER_LINEAR };
enum replay_wrap { REPLAY_WRAP_REPEAT, REPLAY_WRAP_CLAMP, REPLAY_WRAP_MIRROR, REPLAY_WRAP_BORDER };
enum replay_texel_type { REPLAY_TEXEL_UNORM, REPLAY_TEXEL_SNORM, REPLAY_TEXEL_FLOAT, REPLAY_TEXEL_INTEGER };

/* The texture and the sampler state behind a sampler uniform. */
struct replay_sampler {
    const char *name;
    unsigned width, height, depth, level_count;
    enum replay_texel_type texel_type;
    enum replay_filter min_filter, mag_filter, mip_filter;
    enum replay_wrap wrap[3];
    double anisotropy;
    bool is_comparison;
};

/* What one draw's program reads, in all its stages. */
struct replay_inputs {
    ARRAY(struct replay_uniform) uniforms;
    ARRAY(struct replay_sampler) samplers;
};

/* The variant with the captured programs. */
enum { REPLAY_ORIGINAL };

struct replay {
    struct arena *arena;
    const struct replay_backend *backend;
    const char *api; /* "WebGL 1", "WebGL 2", "OpenGL", "OpenGL ES" or "Vulkan" */
    const char *renderer;
    bool is_software;
    size_t frame_count;
    ARRAY(struct replay_program) programs; /* those that any frame draws with, in order of first use */
};

/* `frame` is less than `frame_count`. A result is allocated in `result_arena`. Each call starts from the
 * captured state of its frame, so the calls may come in any order. Changing the frame is slow. */
struct replay_backend {
    /* Compiles a variant and returns its index. `sources` has one element for each of `replay->programs`; a
     * stage whose `data` is null keeps its source. Fails if a program does not compile or link. */
    size_t (*add_variant)(struct replay *replay, const struct replay_program *sources);
    /* Returns the image that the frame presents. */
    struct render_image (*render_frame)(struct replay *replay, struct arena *result_arena, size_t frame,
                                        size_t variant);
    /* Runs the frame `count` times, and stores the GPU time of each run in `seconds`. */
    void (*time_frame)(struct replay *replay, size_t frame, size_t variant, double *seconds, size_t count);
    /* Returns the draws of the frame in order, each timed by itself. */
    struct replay_draws (*time_draws)(struct replay *replay, struct arena *result_arena, size_t frame,
                                      size_t variant);
    /* Returns the inputs of `count` draws, whose ascending indices in the frame are `draws`. */
    struct replay_inputs *(*read_inputs)(struct replay *replay, struct arena *result_arena, size_t frame,
                                         const size_t *draws, size_t count);
    /* Returns the image that the application showed when the frame was captured, if the capture has it. */
    struct render_image (*get_captured_image)(struct replay *replay, struct arena *result_arena,
                                              size_t frame);
};

/* Opens a file that `shaderhone capture` wrote, or a RenderDoc capture. Destroying `arena` closes it. */
struct replay *replay_open(struct arena *arena, const char *path);

/* For back ends: returns the index of the program with the sources of `program`. If there is none, names
 * `program` and appends it. The name is 12 hexadecimal digits of a hash of the sources. */
size_t replay_intern_program(struct replay *replay, struct replay_program program);

#endif
