/* Draws or dispatches one scene, and reads back everything that the program wrote. */
#include "driver/render/gl.h"

enum { MAX_TARGET_COUNT = 8, CAPTURE_BUFFER_SIZE = 1 << 18 };

/* Returns whether gl_FragData[`index`] is written. The driver lists all elements, but an unwritten one is
 * undefined. */
static bool writes_frag_data(const struct gl_program *program, int index)
{
    const char *text = program->texts[STAGE_FRAGMENT];
    return index == 0 || strstr(text, arena_printf(program->arena, "gl_FragData[%d]", index));
}

/* Stores the shape of each color target in `targets`. A target that is not written has 0 rows. */
static void list_targets(const struct gl_program *program, struct render_shape targets[MAX_TARGET_COUNT])
{
    memset(targets, 0, MAX_TARGET_COUNT * sizeof *targets);
    array_each (output, &program->outputs) {
        bool array = has_prefix(output->name, "gl_FragData[");
        int location = array ? output->name[strlen("gl_FragData[")] - '0' : output->location;
        if (are_strings_equal(output->name, "gl_FragColor"))
            location = 0;
        else if (!array && has_prefix(output->name, "gl_"))
            continue;
        if (location >= 0 && location < MAX_TARGET_COUNT && (!array || writes_frag_data(program, location))) {
            unsigned rows = MIN(targets[location].rows + output->type.shape.rows, 4);
            targets[location] = (struct render_shape){output->type.shape.kind, rows, 1, 4};
        }
    }
    /* A driver need not list the built-in outputs. */
    const char *code = program->texts[STAGE_FRAGMENT];
    if (!targets[0].rows && code &&
        (source_has_word(code, "gl_FragColor") || source_has_word(code, "gl_FragData")))
        targets[0] = (struct render_shape){NUMBER_FLOAT, 4, 1, 4};
}

static void attach_renderbuffer(const struct gl_program *program, struct render_scene *scene,
                                GLenum attachment, GLenum format)
{
    void **shared = scene_find_shared_object(
        scene, arena_printf(scene->arena, "target 0x%x, API %d, format 0x%x, size %u", attachment,
                            program->source.api, format, scene->target_size));
    if (!*shared) {
        GLuint buffer = gl_create_object(scene->arena, glGenRenderbuffers, glDeleteRenderbuffers);
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, format, (GLsizei)scene->target_size,
                              (GLsizei)scene->target_size);
        *shared = arena_copy(scene->arena, &buffer, sizeof buffer);
    }
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, *(const GLuint *)*shared);
}

/* Returns the number of targets up to the last one that is written. */
static int count_targets(const struct render_shape targets[MAX_TARGET_COUNT])
{
    int count = MAX_TARGET_COUNT;
    while (count > 0 && !targets[count - 1].rows)
        count--;
    return count;
}

GLuint gl_set_targets(const struct gl_program *program, struct render_scene *scene)
{
    static const float clear_color[4] = {RENDER_CLEAR_VALUE, RENDER_CLEAR_VALUE, RENDER_CLEAR_VALUE,
                                         RENDER_CLEAR_VALUE};
    struct render_shape targets[MAX_TARGET_COUNT];
    GLenum buffers[MAX_TARGET_COUNT];
    list_targets(program, targets);
    GLuint framebuffer = gl_create_object(scene->arena, glGenFramebuffers, glDeleteFramebuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_renderbuffer(program, scene, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    for (unsigned i = 0; i < MAX_TARGET_COUNT; i++) {
        bool narrow = scene->is_timed && targets[i].kind == NUMBER_FLOAT;
        buffers[i] = targets[i].rows ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
        if (targets[i].rows)
            attach_renderbuffer(program, scene, buffers[i],
                                narrow ? GL_RGBA8 : gl_get_format(targets[i].kind).internal);
    }
    glDrawBuffers(MAX(count_targets(targets), 1), buffers);
    glReadBuffer(GL_NONE);
    glClearBufferfv(GL_DEPTH, 0, &(float){1});
    for (int i = 0; i < MAX_TARGET_COUNT; i++) {
        if (targets[i].rows && targets[i].kind == NUMBER_FLOAT)
            glClearBufferfv(GL_COLOR, i, clear_color);
        else if (targets[i].rows && targets[i].kind == NUMBER_INT)
            glClearBufferiv(GL_COLOR, i, (const GLint[4]){});
        else if (targets[i].rows)
            glClearBufferuiv(GL_COLOR, i, (const GLuint[4]){});
    }
    gl_check_error(scene->arena, "creating the render targets");
    return framebuffer;
}

static bool writes_depth(const struct gl_program *program)
{
    return program->texts[STAGE_FRAGMENT] && strstr(program->texts[STAGE_FRAGMENT], "gl_FragDepth");
}

static void read_targets(const struct gl_program *program, const struct render_scene *scene,
                         struct render_readback *readback)
{
    GLsizei size = (GLsizei)scene->target_size;
    struct render_shape targets[MAX_TARGET_COUNT];
    void *pixels = arena_alloc(scene->arena, (size_t)size * (size_t)size, 16);
    list_targets(program, targets);
    readback->is_bottom_up = true;
    bool has_mediump_outputs =
        program->es && program->source.stages[STAGE_FRAGMENT].lowered->dialect.version == 100;
    for (int i = 0; i < MAX_TARGET_COUNT; i++) {
        if (!targets[i].rows)
            continue;
        struct gl_format format = gl_get_format(targets[i].kind);
        glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)i);
        glReadPixels(0, 0, size, size, format.layout, format.type, pixels);
        readback_add_target(readback, i, targets[i], pixels, scene->target_size)->may_be_half =
            has_mediump_outputs;
    }
    if (!program->can_read_depth) {
        if (writes_depth(program))
            arena_fail(scene->arena, "comparing gl_FragDepth needs GL_NV_read_depth, which the driver lacks");
        return;
    }
    glReadPixels(0, 0, size, size, GL_DEPTH_COMPONENT, GL_FLOAT, pixels);
    readback_add_target(readback, -1, (struct render_shape){NUMBER_FLOAT, 1, 1, 4}, pixels,
                        scene->target_size);
}

void gl_set_pipeline_state(const struct gl_program *program, const struct render_scene *scene)
{
    struct render_shape targets[MAX_TARGET_COUNT];
    list_targets(program, targets);
    glViewport(0, 0, (GLsizei)scene->target_size, (GLsizei)scene->target_size);
    (!scene->is_timed || !count_targets(targets) || writes_depth(program) ? glEnable
                                                                          : glDisable)(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    /* A timed draw call blends, because a driver may skip one that a later opaque one covers. */
    (scene->is_timed ? glEnable : glDisable)(GL_BLEND);
    glBlendColor(0.5f, 0.5f, 0.5f, 0.5f);
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    if (!program->es) {
        glEnable(GL_PROGRAM_POINT_SIZE);
        glEnable(GL_POINT_SPRITE);
        (render_has_identifier(&program->source, "gl_ClipDistance") ? glEnable
                                                                    : glDisable)(GL_CLIP_DISTANCE0);
    }
    if (program->primitive != GL_PATCHES)
        return;
    GLint patch_size = render_has_identifier(&program->source, "quads") ? 4 : 3;
    if (program->texts[STAGE_TESS_CONTROL])
        glGetProgramiv(program->name, GL_TESS_CONTROL_OUTPUT_VERTICES, &patch_size);
    glPatchParameteri(GL_PATCH_VERTICES, patch_size);
}

void gl_dispatch_scene(const struct gl_program *program, const struct render_scene *scene)
{
    glDispatchCompute(render_count_groups(&program->drawable, scene, 0),
                      render_count_groups(&program->drawable, scene, 1), 1);
}

static void draw_with_capture(const struct gl_program *program, struct arena *arena,
                              struct render_readback *readback)
{
    /* A shader may write any of the four transform feedback buffers. Buffer 0 is bound last, and only it is
     * read. */
    for (GLuint index = 4; index-- > 0;) {
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, index,
                         gl_create_object(arena, glGenBuffers, glDeleteBuffers));
        glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, CAPTURE_BUFFER_SIZE, nullptr, GL_STREAM_READ);
    }
    GLuint query = gl_create_object(arena, glGenQueries, glDeleteQueries), primitives = 0;
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(program->captured_primitive);
    glDrawArrays(program->primitive, 0, MESH_VERTICES);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &primitives);

    GLenum kind = program->captured_primitive;
    size_t count = (size_t)primitives * (kind == GL_POINTS ? 1 : kind == GL_LINES ? 2 : 3);
    const char *vertices =
        glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, CAPTURE_BUFFER_SIZE, GL_MAP_READ_BIT);
    gl_check_error(arena, "drawing");
    array_each (variable, &program->captured) {
        bool position = are_strings_equal(variable->name, "gl_Position") ||
                        are_strings_equal(variable->name, "harness_position");
        struct readback_plane *plane = readback_add_vectors(
            readback, position ? "position" : variable->name, variable->type.shape,
            vertices + variable->offset, MIN(count, CAPTURE_BUFFER_SIZE / program->captured_stride),
            program->captured_stride);
        plane->kind = position ? PLANE_POSITIONS : plane->kind;
    }
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
}

static void read_blocks(const struct gl_program *program, const struct render_scene *scene,
                        struct render_readback *readback)
{
    array_each (block, &program->blocks) {
        if (!block->layout.writable)
            continue;
        glBindBuffer(block->target, block->buffer);
        size_t size = scene_get_buffer_size(scene, &block->layout);
        const void *bytes = glMapBufferRange(block->target, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
        gl_check_error(readback->arena, "reading a buffer");
        readback_add_block(readback, &block->layout, bytes, size);
        glUnmapBuffer(block->target);
    }
}

void gl_draw_scene(struct render_drawable *drawable, struct render_scene *scene,
                   struct render_readback *readback)
{
    struct gl_program *program = (struct gl_program *)drawable;
    gl_activate_context(scene->arena, program->es);
    glUseProgram(program->name);
    gl_set_uniforms(program, scene);
    gl_create_textures(program, scene);
    gl_bind_textures(program);
    if (program->texts[STAGE_COMPUTE]) {
        gl_dispatch_scene(program, scene);
    } else {
        gl_set_mesh(program, scene);
        gl_set_targets(program, scene);
        gl_set_pipeline_state(program, scene);
        (program->texts[STAGE_FRAGMENT] ? glDisable : glEnable)(GL_RASTERIZER_DISCARD);
        if (program->captured.count)
            draw_with_capture(program, scene->arena, readback);
        else
            glDrawArrays(program->primitive, 0, MESH_VERTICES);
        glDisable(GL_RASTERIZER_DISCARD);
        glDisable(GL_DEPTH_TEST);
        if (program->texts[STAGE_FRAGMENT])
            read_targets(program, scene, readback);
    }
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    read_blocks(program, scene, readback);
    gl_read_images(program, scene, readback);
    gl_check_error(scene->arena, "drawing");
}
