/* Compiles Vulkan GLSL to SPIR-V, and reflects the interface of a module. */
#ifndef SHADERHONE_RENDER_SPIRV_H
#define SHADERHONE_RENDER_SPIRV_H

#include "driver/render/drawable.h"
#include "driver/render/vulkan_device.h"

#include <spirv/unified1/spirv.h>

/* The part of an input or output that occupies one location: a vector, or a column of a matrix. */
struct spirv_slot {
    const char *name;
    struct render_shape shape; /* of the whole vector or matrix */
    unsigned column, location, component;
};

/* A whole input or output variable. */
struct spirv_io_variable {
    const char *name; /* the HLSL semantic, if there is one */
    uint32_t *location;
    size_t first_slot, slot_count;
};

struct spirv_io_list {
    ARRAY(struct spirv_io_variable) variables;
    ARRAY(struct spirv_slot) slots;
};

struct spirv_resource {
    const char *name;
    VkDescriptorType type;
    unsigned count; /* the array length, or 0 if the resource is not an array */
    uint32_t *set, *binding;
    struct render_block_layout layout;
    VkImageViewType view;
    enum render_number_kind kind;
    SpvImageFormat format;
    unsigned attachment_index;
    bool shadow, is_multisampled;
};

/* Locations, sets and bindings point into `words`, so that they can be renumbered. */
struct spirv_shader {
    uint32_t *words; /* null if the stage is absent */
    size_t word_count;
    const char *entry;
    struct spirv_io_list inputs, outputs;
    ARRAY(struct spirv_resource) resources;
    struct render_block_layout push_constants;
    VkPrimitiveTopology topology; /* the input primitive of a geometry stage */
    unsigned patch_size, local_size[3];
    bool writes_depth;
};

/* Returns the SPIR-V of Vulkan GLSL `text`, or fails `arena` with glslang's log. */
struct raw_file spirv_compile_glsl(struct arena *arena, const char *text, enum stage stage);
/* Copies and reflects the valid `module`. If `entry` is null, its first entry point is used. Push constants
 * that exceed the limit of the open device become a uniform block. */
struct spirv_shader spirv_load_module(struct arena *arena, struct raw_file module, const char *entry,
                                      enum stage stage);
/* Renumbers the locations of the reflected `shaders` so that varyings with the same name or semantic match.
 */
void spirv_match_varyings(struct spirv_shader shaders[STAGE_COUNT]);

#endif
