/* The OpenGL back end. */
#ifndef SHADERHONE_RENDER_GL_H
#define SHADERHONE_RENDER_GL_H

#include "driver/render/drawable.h"
#include "driver/render/gl_context.h"

struct gl_type {
    GLenum name;
    struct render_shape shape;
    GLenum target; /* the texture target of a sampler or image type; otherwise 0 */
    bool shadow, image;
};

struct gl_format {
    GLenum internal, layout, type;
};

/* A uniform, input or output. Each element of an array is a separate variable. */
struct gl_variable {
    const char *name;
    struct gl_type type;
    GLint location;
    double initial[MAX_SHAPE_COMPONENTS];
    size_t offset; /* in bytes, within a transform feedback vertex */
    GLuint object; /* the texture of a sampler or image */
    GLint unit;
    struct gl_format format;
};

struct gl_variables {
    struct gl_variable *items;
    size_t count, capacity;
};

struct gl_block {
    struct render_block_layout layout;
    GLenum target;
    GLuint binding, buffer;
};

struct gl_program {
    struct render_drawable drawable;
    struct arena *arena;
    GLuint name;
    struct prepared_program source;
    bool es;
    bool can_read_depth, can_filter_floats;
    enum stage timed_stage;
    const char *texts[STAGE_COUNT]; /* the preprocessed code of the stages of `source` */
    struct gl_variables uniforms, attributes, outputs, captured;
    struct gl_variables generated_varyings; /* the varyings that a generated vertex stage supplies */
    ARRAY(struct gl_block) blocks;
    size_t captured_stride;
    GLenum primitive, captured_primitive;
};

/* Links `source` without generated code, and fails `arena` if it does not link. */
void gl_check_linkage(struct arena *arena, const struct prepared_program *source);
/* Lists the variables of `interface`, which is GL_PROGRAM_INPUT or GL_PROGRAM_OUTPUT. If `per_vertex`, the
 * outermost array dimension is dropped. */
struct gl_variables gl_list_variables(struct arena *arena, GLuint program, GLenum interface, bool per_vertex);
void gl_reflect_program(struct gl_program *program);
/* Adds `variables` to the interface items of `program`, under `kind`. */
void gl_describe_variables(struct gl_program *program, const char *kind,
                           const struct gl_variables *variables);

/* Each of these sets one kind of input for the current program. The scene's arena owns the new GL objects. */
void gl_set_uniforms(struct gl_program *program, struct render_scene *scene);
void gl_create_textures(struct gl_program *program, struct render_scene *scene);
void gl_bind_textures(const struct gl_program *program);
/* Binds and returns a vertex array with the mesh. */
GLuint gl_set_mesh(const struct gl_program *program, struct render_scene *scene);
/* Binds and returns a cleared framebuffer with a depth target and a color target for each output. */
GLuint gl_set_targets(const struct gl_program *program, struct render_scene *scene);
void gl_set_pipeline_state(const struct gl_program *program, const struct render_scene *scene);

void gl_dispatch_scene(const struct gl_program *program, const struct render_scene *scene);
void gl_draw_scene(struct render_drawable *drawable, struct render_scene *scene,
                   struct render_readback *readback);
struct render_workload *gl_create_workload(struct render_drawable *drawable, struct render_scene *scene);
/* Returns the lines that make every image of `code` declare the format that gl_create_textures gives it. */
const char *gl_print_image_formats(const struct gl_program *program, const char *code);
void gl_read_images(const struct gl_program *program, struct render_scene *scene,
                    struct render_readback *readback);

/* Returns the format with four 32-bit channels of type `kind`. */
struct gl_format gl_get_format(enum render_number_kind kind);

#endif
