/* The Vulkan back end. */
#ifndef SHADERHONE_RENDER_VULKAN_H
#define SHADERHONE_RENDER_VULKAN_H

#include "driver/render/spirv.h"

enum { VULKAN_MAX_TARGETS = 8, VULKAN_MAX_INPUT_ATTACHMENTS = 16 };

/* The storage buffer of the generated stages. It holds the position of each mesh vertex, followed by the
 * values that are captured. */
#define VULKAN_HARNESS_BLOCK "harness_block"

enum vulkan_pipeline_use {
    VULKAN_FOR_READBACK,   /* 32-bit color targets */
    VULKAN_FOR_TIMING,     /* 8-bit color targets with blending */
    VULKAN_FOR_STATISTICS, /* 8-bit color targets, and the compiler's statistics */
};

struct vulkan_pipeline {
    VkPipeline handle;
    VkPipelineLayout layout;
    VkDescriptorSetLayout set_layout;
    /* Its attachments are the color targets, the depth target, and the input attachments that are not null.
     */
    VkRenderPass render_pass;
    struct render_shape targets[VULKAN_MAX_TARGETS]; /* a target that is not written has 0 rows */
    VkFormat target_formats[VULKAN_MAX_TARGETS];
    unsigned target_count;
    const struct spirv_resource *input_attachments[VULKAN_MAX_INPUT_ATTACHMENTS];
};

/* vulkan_pipeline.c */
/* Builds a pipeline from the reflected `shaders`, and moves each of their resources to a separate binding in
 * set 0. The vertex inputs are 32-bit values, interleaved in one buffer. The viewport is dynamic. */
struct vulkan_pipeline vulkan_build_pipeline(struct arena *arena, struct spirv_shader shaders[STAGE_COUNT],
                                             enum vulkan_pipeline_use use);
/* Returns the format with `channels` 32-bit channels of type `kind`. */
VkFormat vulkan_get_format(enum render_number_kind kind, unsigned channels);

/* vulkan_memory.c. The arena of a command list owns everything that is created through it. */
struct vulkan_commands {
    struct arena *arena;
    VkCommandPool pool;
    VkCommandBuffer buffer;
};

struct vulkan_commands vulkan_create_commands(struct arena *arena);
/* Discards what `commands` recorded before, and starts recording. */
void vulkan_begin_commands(const struct vulkan_commands *commands);
/* Makes all earlier writes visible to all later commands and to the host. */
void vulkan_record_barrier(const struct vulkan_commands *commands);
/* Records a barrier, and ends the recording. */
void vulkan_end_commands(const struct vulkan_commands *commands);
/* Runs `commands` and waits for them. They may be submitted again. */
void vulkan_submit_commands(const struct vulkan_commands *commands);

struct vulkan_buffer {
    VkBuffer handle;
    char *bytes; /* null if it is in the device's own memory */
};

/* Returns a buffer with a copy of `bytes`, which may be null. */
struct vulkan_buffer vulkan_create_host_buffer(struct arena *arena, const void *bytes, size_t size);
struct vulkan_buffer vulkan_create_device_buffer(const struct vulkan_commands *commands, const void *bytes,
                                                 size_t size);

struct vulkan_image {
    /* The caller sets these. */
    struct scene_texture texture;
    VkFormat format;
    VkImageViewType view_type;
    VkImageUsageFlags usage;
    bool is_multisampled;

    VkImage handle;
    VkImageView view;
    VkImageLayout layout; /* after the commands that are recorded so far */
};

void vulkan_create_image(struct arena *arena, struct vulkan_image *image);
void vulkan_change_layout(const struct vulkan_commands *commands, struct vulkan_image *image,
                          VkImageLayout layout);
/* Copies `size` bytes of `texels` in `texel_format` to mip level `level`, converting them if necessary. */
void vulkan_upload_level(const struct vulkan_commands *commands, struct vulkan_image *image, unsigned level,
                         VkFormat texel_format, const void *texels, size_t size);
/* Returns where mip level 0 will be, as 32-bit `channel_count` channels, once the commands have run. */
const void *vulkan_download_image(const struct vulkan_commands *commands, struct vulkan_image *image,
                                  unsigned channel_count);

/* vulkan_resources.c */
/* A storage buffer or storage image, which a shader may write. */
struct vulkan_storage_resource {
    const struct spirv_resource *resource;
    const char *name;
    struct vulkan_image *image; /* null for a buffer */
    const void *bytes;          /* of a buffer, or the download of an image */
    size_t size;                /* of a storage buffer */
    size_t texel_count;         /* of an image or a texel buffer */
};

struct vulkan_bindings {
    VkDescriptorSet set;
    ARRAY(struct vulkan_storage_resource) written;
    VkImageView input_attachments[VULKAN_MAX_INPUT_ATTACHMENTS];
};

/* Creates every resource of `shaders` with the contents of `scene`, and records the uploads. */
struct vulkan_bindings vulkan_bind_resources(const struct vulkan_commands *commands,
                                             const struct spirv_shader shaders[STAGE_COUNT],
                                             const struct vulkan_pipeline *pipeline,
                                             struct render_scene *scene);
/* Returns a buffer in the device's memory if `scene` is timed, or else one that the host can read. */
struct vulkan_buffer vulkan_create_scene_buffer(const struct vulkan_commands *commands,
                                                const struct render_scene *scene, const void *bytes,
                                                size_t size);
VkFormat vulkan_get_texture_format(const struct spirv_resource *resource, bool is_timed);
/* The first records the copy of `written` to the host, and the second reads it after the commands have run.
 */
void vulkan_download_resource(const struct vulkan_commands *commands,
                              struct vulkan_storage_resource *written);
void vulkan_read_resource(const struct vulkan_storage_resource *written, struct render_readback *readback);

/* vulkan_link.c and vulkan_draw.c */
struct vulkan_program {
    struct render_drawable drawable;
    struct arena *arena;
    enum stage timed_stage;
    struct spirv_shader shaders[STAGE_COUNT];
    struct vulkan_pipeline pipeline;
    bool captures, has_fragment_stage;
    size_t captured_outputs; /* not counting the position */
};

void vulkan_draw_scene(struct render_drawable *drawable, struct render_scene *scene,
                       struct render_readback *readback);
struct render_workload *vulkan_create_workload(struct render_drawable *drawable, struct render_scene *scene);

#endif
