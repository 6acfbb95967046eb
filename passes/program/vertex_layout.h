/* The layout of a vertex shader's inputs after packing. */
#ifndef SHADERHONE_LAYOUT_H
#define SHADERHONE_LAYOUT_H

#include "passes/program/vertex_formats.h"

enum vertex_step { STEP_VERTEX, STEP_INSTANCE, STEP_COUNT };

/* An attribute of the source shader. Matrices and arrays are not packed, so they appear only if unused. */
struct vertex_source {
    const char *name;
    enum ir_kind kind;
    uint8_t components;
    uint8_t used; /* a bit for each component that is stored; 0 if the attribute is removed */
    enum vertex_step step;
    enum vertex_format format;
    bool octahedral;     /* a unit vector stored as two components, so `used` is 3 */
    float scale, bias;   /* original value = stored value * scale + bias */
    bool needs_own_slot; /* an integer of unknown width, which shares no slot */
    int location;        /* in the source, or -1 */
    const char *semantic;
};

struct vertex_component {
    uint16_t source;
    uint8_t component;
};

struct vertex_attribute {
    const char *name;
    bool packed;          /* new; otherwise it keeps the name and declaration of its only source */
    int location;         /* -1 if the linker chooses */
    const char *semantic; /* HLSL only */
    enum vertex_step step;
    enum vertex_format format;
    unsigned offset;
    unsigned count;
    struct vertex_component components[4];
};

/* One interleaved buffer for each step; a stride of 0 means that there is none. */
struct vertex_layout {
    ARRAY(struct vertex_source) sources;
    ARRAY(struct vertex_attribute) attributes;
    unsigned strides[STEP_COUNT];
    uint32_t reserved_locations, reserved_texcoords; /* a bit for each that other inputs take */
};

/* Returns the index of the source `name`, or -1. */
int vertex_find_source(const struct vertex_layout *layout, const char *name);
/* Returns the mask of the original components that can be decoded. */
static inline unsigned vertex_get_decoded_mask(const struct vertex_source *source)
{
    return source->octahedral ? 7 : source->used;
}
/* Whether `source` has an encoding in addition to its format. */
static inline bool vertex_source_is_encoded(const struct vertex_source *source)
{
    return source->octahedral || source->scale != 1 || source->bias != 0;
}
/* Makes `source` store the mask `components` at full width, without encoding. */
void vertex_source_make_lossless(struct vertex_source *source, unsigned components);

/* Fills the attributes and strides from the sources. Packed attributes are named `prefix` and a number. */
void vertex_plan_layout(struct arena *arena, struct vertex_layout *layout, const char *prefix);
/* Returns `prefix`, lengthened if `name` consists of it and a number. */
const char *make_prefix_unique(struct arena *arena, const char *prefix, const char *name);
/* Returns one layout for all `layouts`. Calls arena_fail if their sources differ in type or step. */
struct vertex_layout *vertex_merge_layouts(struct arena *arena, const struct vertex_layout *const *layouts,
                                           size_t count);

/* Returns the number to store for `component` of `source`, whose original value is `value`. */
float vertex_encode_component(const struct vertex_source *source, unsigned component, const float value[4]);

#endif
