/* Creates the textures of a scene and binds them to the samplers and images of a GL program. */
#include "driver/render/gl.h"

struct gl_format gl_get_format(enum render_number_kind kind)
{
    static const struct gl_format formats[] = {{GL_RGBA32F, GL_RGBA, GL_FLOAT},
                                               {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
                                               {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT}};
    return formats[kind];
}

/* An image must have the format that the shader declares. Macros widen these, so that no rounding hides or
 * adds a difference. The single-channel 32-bit formats stay, because atomic operations need them. */
static const char *const narrow_formats[] = {
    [NUMBER_FLOAT] =
        "rgba8 rgba16f rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 r16 r8 rgba16_snorm "
        "rgba8_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm",
    [NUMBER_INT] = "rgba16i rgba8i rg32i rg16i rg8i r16i r8i",
    [NUMBER_UINT] = "rgba16ui rgb10_a2ui rgba8ui rg32ui rg16ui rg8ui r16ui r8ui",
};

/* A timed program keeps the most common format, whose bandwidth is realistic. */
static bool keeps_rgba8(const struct gl_program *program)
{
    return program->timed_stage != STAGE_NOT_TIMED;
}

const char *gl_print_image_formats(const struct gl_program *program, const char *code)
{
    static const char *const wide_formats[] = {"rgba32f", "rgba32i", "rgba32ui"};
    struct text text = {.arena = program->arena};
    if (!strstr(code, "image"))
        return "";
    token_array tokens = lex_text(program->arena, code, false);
    array_each (layout, &tokens) {
        const struct token *end = token_is(layout, "layout") ? token_find_closing(layout + 1) : layout;
        for (const struct token *token = layout; token < end; token++)
            for (size_t kind = 0; kind < COUNT_OF(narrow_formats); kind++)
                if (token_is_in(token, narrow_formats[kind]) &&
                    !(keeps_rgba8(program) && token_is(token, "rgba8")))
                    text_printf(&text, "#define %.*s %s\n", (int)token->length, token->text,
                                wide_formats[kind]);
    }
    return text_get_string(&text);
}

/* Returns whether the declaration of `image` has one of `formats`, which are separated by `|`. */
static bool has_declared_format(const struct gl_program *program, struct arena *arena,
                                const struct gl_variable *image, const char *formats)
{
    const char *pattern =
        arena_printf(arena, "\\b(%s)\\b[^;]*\\b%s\\b", formats, scene_get_input_key(arena, image->name));
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (program->texts[stage] && source_find_match(arena, program->texts[stage], pattern))
            return true;
    return false;
}

static struct gl_format select_format(const struct gl_program *program, struct arena *arena,
                                      const struct gl_variable *uniform)
{
    static const GLenum single_channel_formats[] = {GL_R32F, GL_R32I, GL_R32UI};
    const struct gl_type *type = &uniform->type;
    struct gl_format format = gl_get_format(type->shape.kind);
    if (type->shadow)
        return (struct gl_format){GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
    if (type->image && has_declared_format(program, arena, uniform, "r32f|r32i|r32ui"))
        return (struct gl_format){single_channel_formats[type->shape.kind],
                                  format.type == GL_FLOAT ? GL_RED : GL_RED_INTEGER, format.type};
    bool is_narrow = keeps_rgba8(program) && format.type == GL_FLOAT &&
                     (type->image ? has_declared_format(program, arena, uniform, "rgba8")
                                  : type->target != GL_TEXTURE_BUFFER);
    return is_narrow ? (struct gl_format){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE} : format;
}

static struct scene_texture describe_texture(struct render_scene *scene, const struct gl_variable *uniform)
{
    GLenum target = uniform->type.target;
    struct scene_texture texture = {.name = uniform->name, .kind = uniform->type.shape.kind, .layers = 1};
    scene_describe_texture(scene, &texture);
    if (target == GL_TEXTURE_CUBE_MAP || target == GL_TEXTURE_CUBE_MAP_ARRAY) {
        texture.width = texture.height = MIN(texture.height, 256);
        texture.layers = 6;
    } else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY) {
        texture.layers = 4;
    } else if (target == GL_TEXTURE_1D || target == GL_TEXTURE_BUFFER) {
        texture.height = 1;
    }
    if (target == GL_TEXTURE_RECTANGLE)
        texture.wrap = TEXTURE_CLAMP;
    if (uniform->type.image || uniform->type.shadow ||
        (target != GL_TEXTURE_2D && target != GL_TEXTURE_2D_ARRAY && target != GL_TEXTURE_CUBE_MAP))
        texture.levels = 1;
    return texture;
}

static void upload_level(struct render_scene *scene, const struct scene_texture *texture, GLenum target,
                         struct gl_format format, unsigned level)
{
    GLsizei width = (GLsizei)MAX(texture->width >> level, 1),
            height = (GLsizei)MAX(texture->height >> level, 1);
    unsigned channels = format.layout == GL_RGBA || format.layout == GL_RGBA_INTEGER ? 4 : 1;
    bool is_byte = format.type == GL_UNSIGNED_BYTE;
    size_t layer_size = (size_t)width * (size_t)height * channels * (is_byte ? 1 : 4);
    const void *texels = is_byte ? scene_generate_byte_texels(scene, texture, level)
                                 : scene_generate_texels(scene, texture, level, channels);
    if (target == GL_TEXTURE_1D)
        glTexSubImage1D(target, (GLint)level, 0, width, format.layout, format.type, texels);
    else if (target == GL_TEXTURE_CUBE_MAP)
        for (unsigned face = 0; face < 6; face++)
            glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, (GLint)level, 0, 0, width, height,
                            format.layout, format.type, (const char *)texels + face * layer_size);
    else if (texture->layers > 1)
        glTexSubImage3D(target, (GLint)level, 0, 0, 0, width, height, (GLsizei)texture->layers, format.layout,
                        format.type, texels);
    else
        glTexSubImage2D(target, (GLint)level, 0, 0, width, height, format.layout, format.type, texels);
}

static void set_sampler_state(const struct scene_texture *texture, const struct gl_type *type)
{
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER};
    GLint filter = texture->nearest ? GL_NEAREST : GL_LINEAR;
    GLint mipmap_filter = texture->nearest ? GL_NEAREST_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_NEAREST;
    glTexParameteri(type->target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(type->target, GL_TEXTURE_MIN_FILTER, texture->levels > 1 ? mipmap_filter : filter);
    glTexParameteri(type->target, GL_TEXTURE_WRAP_S, wraps[texture->wrap]);
    glTexParameteri(type->target, GL_TEXTURE_WRAP_T, wraps[texture->wrap]);
    glTexParameteri(type->target, GL_TEXTURE_WRAP_R, wraps[texture->wrap]);
    if (type->shadow)
        glTexParameteri(type->target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

/* Allocates a multisampled texture and clears it to one color, since it does not accept uploads. */
static void fill_multisampled_texture(struct render_scene *scene, const struct scene_texture *texture,
                                      GLuint name, GLenum target, struct gl_format format)
{
    GLsizei width = (GLsizei)texture->width, height = (GLsizei)texture->height;
    if (target == GL_TEXTURE_2D_MULTISAMPLE)
        glTexStorage2DMultisample(target, 4, format.internal, width, height, GL_TRUE);
    else
        glTexStorage3DMultisample(target, 4, format.internal, width, height, 1, GL_TRUE);
    glBindFramebuffer(GL_FRAMEBUFFER,
                      gl_create_object(scene->arena, glGenFramebuffers, glDeleteFramebuffers));
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name, 0);
    glClearBufferfv(GL_COLOR, 0, scene_generate_texels(scene, texture, 0, 4));
}

static GLuint create_texture(struct render_scene *scene, const struct gl_variable *uniform,
                             struct scene_texture texture, struct gl_format format)
{
    GLenum target = uniform->type.target;
    GLsizei width = (GLsizei)texture.width, height = (GLsizei)texture.height,
            levels = (GLsizei)texture.levels;
    GLuint name = gl_create_object(scene->arena, glGenTextures, glDeleteTextures);
    glBindTexture(target, name);
    if (target == GL_TEXTURE_BUFFER) {
        GLuint buffer = gl_create_object(scene->arena, glGenBuffers, glDeleteBuffers);
        glBindBuffer(target, buffer);
        glBufferData(target, (GLsizeiptr)width * 16, scene_generate_texels(scene, &texture, 0, 4),
                     GL_STATIC_DRAW);
        glTexBuffer(target, format.internal, buffer);
        return name;
    }
    if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        fill_multisampled_texture(scene, &texture, name, target, format);
        return name;
    }
    if (target == GL_TEXTURE_1D)
        glTexStorage1D(target, levels, format.internal, width);
    else if (texture.layers > 1 && target != GL_TEXTURE_CUBE_MAP)
        glTexStorage3D(target, levels, format.internal, width, height, (GLsizei)texture.layers);
    else
        glTexStorage2D(target, levels, format.internal, width, height);
    for (unsigned level = 0; level < texture.levels; level++)
        upload_level(scene, &texture, target, format, level);
    set_sampler_state(&texture, &uniform->type);
    return name;
}

void gl_create_textures(struct gl_program *program, struct render_scene *scene)
{
    struct arena *arena = scene->arena;
    GLint sampler_unit = 0, image_unit = 0;
    array_each (uniform, &program->uniforms) {
        if (!uniform->type.target)
            continue;
        struct scene_texture texture = describe_texture(scene, uniform);
        uniform->format = select_format(program, arena, uniform);
        if (uniform->format.internal == GL_RGBA32F && !uniform->type.image && !program->can_filter_floats)
            arena_fail(arena, "sampling %s needs GL_OES_texture_float_linear, which the driver lacks",
                       uniform->name);
        void **shared = scene_find_shared_object(
            scene,
            arena_printf(arena, "%s, API %d, type 0x%x, format 0x%x", scene_format_texture(arena, &texture),
                         program->source.api, uniform->type.name, uniform->format.internal));
        if (!*shared)
            *shared = arena_copy(arena, &(GLuint){create_texture(scene, uniform, texture, uniform->format)},
                                 sizeof(GLuint));
        uniform->object = *(const GLuint *)*shared;
        /* In ES, only the shader can set the unit of an image. */
        if (uniform->type.image && program->es)
            uniform->unit = (GLint)uniform->initial[0];
        else
            glUniform1i(uniform->location,
                        uniform->unit = uniform->type.image ? image_unit++ : sampler_unit++);
    }
    gl_check_error(arena, "creating textures");
}

void gl_bind_textures(const struct gl_program *program)
{
    array_each (uniform, &program->uniforms) {
        if (uniform->type.image) {
            glBindImageTexture((GLuint)uniform->unit, uniform->object, 0, GL_TRUE, 0, GL_READ_WRITE,
                               uniform->format.internal);
        } else if (uniform->type.target) {
            glActiveTexture(GL_TEXTURE0 + (GLenum)uniform->unit);
            glBindTexture(uniform->type.target, uniform->object);
        }
    }
}

static void read_image_buffer(const struct gl_variable *uniform, size_t texel_count, const char *name,
                              struct render_readback *readback)
{
    GLint buffer = 0;
    glBindTexture(GL_TEXTURE_BUFFER, uniform->object);
    glGetTexLevelParameteriv(GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING, &buffer);
    glBindBuffer(GL_TEXTURE_BUFFER, (GLuint)buffer);
    const void *texels =
        glMapBufferRange(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)texel_count * 16, GL_MAP_READ_BIT);
    gl_check_error(readback->arena, "reading an image buffer");
    readback_add_vectors(readback, name, (struct render_shape){uniform->type.shape.kind, 4, 1, 4}, texels,
                         texel_count, 16);
    glUnmapBuffer(GL_TEXTURE_BUFFER);
}

void gl_read_images(const struct gl_program *program, struct render_scene *scene,
                    struct render_readback *readback)
{
    array_each (uniform, &program->uniforms) {
        if (!uniform->type.image)
            continue;
        struct scene_texture texture = describe_texture(scene, uniform);
        const char *name = arena_printf(readback->arena, "image %s", uniform->name);
        if (uniform->type.target == GL_TEXTURE_BUFFER) {
            read_image_buffer(uniform, texture.width, name, readback);
            continue;
        }
        struct gl_format format = gl_get_format(texture.kind);
        struct render_shape shape = {texture.kind, uniform->format.internal == format.internal ? 4 : 1, 1, 4};
        size_t count = (size_t)texture.width * texture.height;
        void *texels = arena_alloc(scene->arena, count, 16);
        glBindFramebuffer(GL_FRAMEBUFFER,
                          gl_create_object(scene->arena, glGenFramebuffers, glDeleteFramebuffers));
        for (unsigned layer = 0; layer < texture.layers; layer++) {
            if (uniform->type.target == GL_TEXTURE_2D)
                glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, uniform->object,
                                       0);
            else if (texture.layers > 1)
                glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, uniform->object, 0,
                                          (GLint)layer);
            else
                glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, uniform->object, 0);
            glReadPixels(0, 0, (GLsizei)texture.width, (GLsizei)texture.height, format.layout, format.type,
                         texels);
            readback_add_vectors(readback, name, shape, texels, count, 16)->width = texture.width;
        }
    }
}
