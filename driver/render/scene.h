/* The inputs of one draw call. Each input is a function of the scene's seed and the input's name, so two
 * programs get the same values regardless of their layouts and APIs. */
#ifndef SHADERHONE_RENDER_SCENE_H
#define SHADERHONE_RENDER_SCENE_H

#include "driver/render/source.h"
#include "passes/support/map.h"

enum render_number_kind { NUMBER_FLOAT, NUMBER_INT, NUMBER_UINT, NUMBER_BOOL };

enum { MAX_SHAPE_COMPONENTS = 16, RENDER_TARGET_SIZE = 32 };

/* The type of a scalar, vector or matrix. `bytes` is the size of one component. */
struct render_shape {
    enum render_number_kind kind;
    unsigned rows, columns, bytes;
};

enum scene_distribution {
    INPUTS_TYPICAL,  /* between 0 and 1 */
    INPUTS_SIGNED,   /* between -2 and 2 */
    INPUTS_ZEROS,    /* many values and components are zero, some are one */
    INPUTS_EXTREME,  /* some values are huge or tiny, between 2^-30 and 2^30 */
    INPUTS_INFINITE, /* some scalars and components are infinite */
    INPUTS_UNSET,    /* no uniform is set in round 0, and half of them in later rounds */
};

/* Replaces one generated component of the uniforms, attributes, varyings and textures that have `key`. */
struct scene_override {
    const char *key; /* from scene_get_input_key */
    unsigned component;
    double value;
    bool is_exact; /* an equality depends on it, so it gets neither jitter nor variation */
};

struct scene_overrides {
    struct scene_override *items;
    size_t count, capacity;
};

struct render_scene {
    struct arena *arena;
    uint64_t seed;
    unsigned round; /* over four rounds, each input takes the special values of its distribution once */
    enum scene_distribution uniform_distribution, vertex_distribution;
    /* The relative noise that is added to every float input, and its seed. The original program's response to
     * it estimates how much rounding can change the output. */
    double jitter;
    uint64_t jitter_seed;
    /* The jitter also replaces zeros by tiny values and infinities by huge ones. */
    bool jitters_special_values;
    const struct scene_overrides *overrides; /* may be null */
    /* Null, or the set of keys of the inputs that may decide a trip count. They are never huge or infinite.
     */
    const struct map *loop_inputs;
    bool may_hang; /* the renderer has no limit on loops, so the floats in `loop_inputs` are always typical */
    const struct map *index_inputs; /* null, or the set of keys of the inputs that are always typical */
    unsigned target_size;
    unsigned grid_side;        /* the mesh has this many points along each axis */
    unsigned dispatch_size[2]; /* in invocations */
    bool skips_dispatch;       /* the readback then holds the initial contents */
    bool is_timed;             /* vertex inputs vary smoothly, as across a real surface */
    unsigned texture_size;     /* if timed: the width and height of textures whose size no fact states */
    bool noise;                /* if timed: neighboring texels are uncorrelated */
    /* If timed: textures and targets by description. Variants share them, since addresses affect speed. */
    struct map *shared_objects;
    /* Only the last part of a name seeds its values, since a translation renames blocks and structs. */
    bool short_names;
    const struct render_assumptions *assumptions;
    const struct render_block_layout *block; /* the block that scene_fill_block is filling */
    bool derived_nan;                        /* a derived uniform is NaN */
    struct map fixed;                        /* uniform name to struct scene_fixed_uniform */
    struct map packed; /* attribute name to a list of strings: the source of each component, as in "uv0.x" */
    struct map encodings; /* attribute name to struct scene_encoding */
    struct map tables;    /* texture name to struct scene_table */
    struct map shapes;    /* attribute name to its shape, for the attributes generated so far */
    struct map textures;  /* the set of names of the textures described so far, if `short_names` */
    struct text log;      /* the uniforms that were set, in the input format of `shaderhone eval` */
};

/* The encoding of a compressed attribute, from a manifest. */
struct scene_encoding {
    double scale, bias;
    bool octahedral;
};

/* A lookup texture from a manifest. */
struct scene_table {
    unsigned width;
    float *texels;
};

struct scene_fixed_uniform {
    size_t count;
    bool facts_override;
    double values[MAX_SHAPE_COMPONENTS];
};

/* Returns a scene with typical inputs and no facts. */
struct render_scene scene_create(struct arena *arena, uint64_t seed);

/* Returns the last identifier of `name`, which is the same in the IR and in each API's reflection. */
const char *scene_get_input_key(struct arena *arena, const char *name);
/* Returns text such as "mode = 7, uv.y = 0.5". */
const char *scene_describe_overrides(struct arena *arena, const struct scene_overrides *overrides);
/* Returns the address of the pointer to the shared object with `description`. The pointer is null if the
 * object must be created. The address is valid until the next call. */
void **scene_find_shared_object(struct render_scene *scene, const char *description);
/* Returns a deterministic pseudo-random number in [0, 1) for `hash` and `key`. */
double scene_hash_to_fraction(uint64_t hash, uint64_t key);
/* Fixes uniform values from `lines` of the form `NAME v1 v2 ...`. If `facts_override`, facts take precedence
 * over these values. */
void scene_fix_uniforms(struct render_scene *scene, const char *lines, bool facts_override);
/* Stores the value of uniform `name` in `values`, in column-major order. Returns false, and stores zeros, if
 * the scene leaves the uniform unset. */
bool scene_generate_uniform(struct render_scene *scene, const char *name, struct render_shape shape,
                            double values[MAX_SHAPE_COMPONENTS]);
/* Stores in `values` the value at `vertex` of an attribute, or of a varying that a generated stage supplies.
 */
void scene_generate_vertex(struct render_scene *scene, const char *name, struct render_shape shape,
                           unsigned vertex, double values[MAX_SHAPE_COMPONENTS]);

/* The mesh is a triangle list that covers the render target. By default its grid has MESH_SIDE points a side.
 */
enum {
    MESH_SIDE = 5,
    MESH_POINTS = MESH_SIDE * MESH_SIDE,
    MESH_VERTICES = (MESH_SIDE - 1) * (MESH_SIDE - 1) * 6
};
/* Returns the index of the grid point of `vertex`, in a grid of `side` by `side` points. */
unsigned mesh_get_point_index(unsigned vertex, unsigned side);
/* Stores the clip-space position of grid point `point`. It has perspective unless the scene is timed or needs
 * texel centers. */
void mesh_get_position(const struct render_scene *scene, unsigned point, float position[4]);
unsigned mesh_count_vertices(const struct render_scene *scene);
/* Returns the vertices of the mesh, given `stride` bytes for each grid point in `points`. */
const void *mesh_expand_points(struct render_scene *scene, const void *points, size_t stride);

enum scene_texture_wrap { TEXTURE_REPEAT, TEXTURE_CLAMP, TEXTURE_MIRROR, TEXTURE_BORDER };

struct scene_texture {
    const char *name;
    enum render_number_kind kind;
    unsigned width, height, layers, levels;
    bool nearest;
    enum scene_texture_wrap wrap;
};

/* Sets all members of `texture` except `kind` and `layers`; `name` changes only in a translation. They do not
 * depend on the seed, because llvmpipe recompiles a shader for each sampler state. */
void scene_describe_texture(struct render_scene *scene, struct scene_texture *texture);
/* Returns the texels of mip level `level`, layer by layer. Each has `channels` floats or 32-bit integers. */
const void *scene_generate_texels(struct render_scene *scene, const struct scene_texture *texture,
                                  unsigned level, unsigned channels);

/* Returns the same texels as RGBA8. */
const uint8_t *scene_generate_byte_texels(struct render_scene *scene, const struct scene_texture *texture,
                                          unsigned level);
const char *scene_format_texture(struct arena *arena, const struct scene_texture *texture);

/* One vector or matrix in a buffer. */
struct render_block_field {
    const char *name;
    struct render_shape shape;
    size_t offset, matrix_stride;
    bool row_major;
};

struct render_block_layout {
    const char *name, *instance; /* `instance` may be null */
    bool writable;
    size_t size;
    ARRAY(struct render_block_field) fields;
    size_t array_offset, array_stride; /* of the runtime-sized array; the stride is 0 if there is none */
};

/* The number of elements of a runtime-sized array that have fields. */
enum { RUNTIME_ARRAY_LENGTH = 256 };

/* Returns the size of the buffer for `block`. A runtime-sized array gets an element for each invocation of a
 * dispatch, by repeating its first RUNTIME_ARRAY_LENGTH elements. */
size_t scene_get_buffer_size(const struct render_scene *scene, const struct render_block_layout *block);
/* Returns a buffer with the layout of `block`, filled with the values of `scene`. */
void *scene_fill_block(struct render_scene *scene, const struct render_block_layout *block);
/* These convert one component of `shape` at `address` from and to a double. */
void number_store(void *address, struct render_shape shape, double value);
double number_load(const void *address, struct render_shape shape);
/* Returns the GLSL type of one column of `shape`, such as "float" or "ivec3". */
const char *shape_get_column_type(struct arena *arena, struct render_shape shape);
/* Returns the byte offset of `component`, which is an index in column-major order. */
size_t block_get_component_offset(const struct render_block_field *field, unsigned component);
/* Appends `field` to `block`, and grows the block to a multiple of 16 bytes that contains the field. */
void block_add_field(struct arena *arena, struct render_block_layout *block, struct render_block_field field);

#endif
