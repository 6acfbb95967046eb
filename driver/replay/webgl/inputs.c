/* Reads the uniforms and the sampler state of a draw from the driver. */
#include "driver/replay/webgl/player.h"

/* Returns `name` as the application wrote it. */
static const char *restore_name(struct arena *arena, const struct webgl_executable *executable,
                                const char *name)
{
    struct text text = {.arena = arena};
    for (const char *prefix; executable->is_upgraded && (prefix = strstr(name, "webgl_"));
         name = prefix + strlen("webgl_"))
        text_add_bytes(&text, name, (size_t)(prefix - name));
    text_add(&text, name);
    return text_get_string(&text);
}

static struct replay_uniform read_loose_uniform(GLuint program, const struct gl_variable *variable)
{
    struct render_shape shape = variable->type.shape;
    struct replay_uniform uniform = {.count = shape.rows * shape.columns};
    union webgl_argument words[COUNT_OF(uniform.values)] = {};
    if (shape.kind == NUMBER_FLOAT)
        glGetUniformfv(program, variable->location, &words->f);
    else if (shape.kind == NUMBER_UINT)
        glGetUniformuiv(program, variable->location, &words->u);
    else
        glGetUniformiv(program, variable->location, &words->i);
    for (unsigned i = 0; i < uniform.count; i++)
        uniform.values[i] = number_load(&words[i], shape);
    return uniform;
}

static void read_block(struct arena *arena, const struct gl_block *block, struct replay_inputs *inputs)
{
    GLint buffer = 0;
    GLint64 start = 0, size = 0;
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, block->binding, &buffer);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_START, block->binding, &start);
    glBindBuffer(GL_COPY_READ_BUFFER, (GLuint)buffer);
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    const char *bytes =
        size > start ? glMapBufferRange(GL_COPY_READ_BUFFER, start, size - start, GL_MAP_READ_BIT) : nullptr;
    if (!bytes)
        return;
    array_each (field, &block->layout.fields) {
        struct replay_uniform uniform = {field->name, .count = field->shape.rows * field->shape.columns};
        if (block_get_component_offset(field, uniform.count - 1) + field->shape.bytes >
            (size_t)(size - start))
            continue;
        for (unsigned i = 0; i < uniform.count; i++)
            uniform.values[i] = number_load(bytes + block_get_component_offset(field, i), field->shape);
        array_push(arena, &inputs->uniforms, uniform);
    }
    glUnmapBuffer(GL_COPY_READ_BUFFER);
}

static GLenum get_sampler_enum(GLuint sampler, GLenum name)
{
    GLint value = 0;
    glGetSamplerParameteriv(sampler, name, &value);
    return (GLenum)value;
}

static unsigned get_level_parameter(GLenum target, GLint level, GLenum name)
{
    GLint value = 0;
    glGetTexLevelParameteriv(target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target, level,
                             name, &value);
    return (unsigned)value;
}

static enum replay_texel_type get_texel_type(GLenum target, GLint level)
{
    GLenum type = get_level_parameter(target, level, GL_TEXTURE_RED_TYPE);
    type = type ? type : get_level_parameter(target, level, GL_TEXTURE_DEPTH_TYPE);
    return type == GL_UNSIGNED_NORMALIZED              ? REPLAY_TEXEL_UNORM
           : type == GL_SIGNED_NORMALIZED              ? REPLAY_TEXEL_SNORM
           : type == GL_INT || type == GL_UNSIGNED_INT ? REPLAY_TEXEL_INTEGER
                                                       : REPLAY_TEXEL_FLOAT;
}

/* Describes the texture that is bound to `target` of the active unit, as `object` samples it. */
static struct replay_sampler read_sampler(GLenum target, GLuint object)
{
    GLint first = 0, last = 0;
    GLfloat anisotropy = 1;
    glGetTexParameteriv(target, GL_TEXTURE_BASE_LEVEL, &first);
    glGetTexParameteriv(target, GL_TEXTURE_MAX_LEVEL, &last);
    if (epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glGetSamplerParameterfv(object, GL_TEXTURE_MAX_ANISOTROPY, &anisotropy);
    GLenum filter = get_sampler_enum(object, GL_TEXTURE_MIN_FILTER);
    bool is_linear =
        filter == GL_LINEAR || filter == GL_LINEAR_MIPMAP_NEAREST || filter == GL_LINEAR_MIPMAP_LINEAR;
    bool blends_levels = filter == GL_NEAREST_MIPMAP_LINEAR || filter == GL_LINEAR_MIPMAP_LINEAR;
    struct replay_sampler sampler = {
        .width = get_level_parameter(target, first, GL_TEXTURE_WIDTH),
        .height = get_level_parameter(target, first, GL_TEXTURE_HEIGHT),
        .depth = get_level_parameter(target, first, GL_TEXTURE_DEPTH),
        .level_count = (unsigned)(last - first + 1),
        .texel_type = get_texel_type(target, first),
        .min_filter = is_linear ? REPLAY_FILTER_LINEAR : REPLAY_FILTER_NEAREST,
        .mag_filter = get_sampler_enum(object, GL_TEXTURE_MAG_FILTER) == GL_LINEAR ? REPLAY_FILTER_LINEAR
                                                                                   : REPLAY_FILTER_NEAREST,
        .mip_filter = filter == GL_NEAREST || filter == GL_LINEAR ? REPLAY_FILTER_NONE
                      : blends_levels                             ? REPLAY_FILTER_LINEAR
                                                                  : REPLAY_FILTER_NEAREST,
        .anisotropy = anisotropy,
        .is_comparison = get_sampler_enum(object, GL_TEXTURE_COMPARE_MODE) != GL_NONE,
    };
    for (size_t i = 0; i < COUNT_OF(sampler.wrap); i++) {
        GLenum wrap = get_sampler_enum(
            object, (const GLenum[]){GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}[i]);
        sampler.wrap[i] = wrap == GL_REPEAT          ? REPLAY_WRAP_REPEAT
                          : wrap == GL_CLAMP_TO_EDGE ? REPLAY_WRAP_CLAMP
                                                     : REPLAY_WRAP_MIRROR;
    }
    return sampler;
}

struct replay_inputs player_read_inputs(const struct webgl_player *player, struct arena *arena)
{
    const struct webgl_executable *executable = player->executables[player->program];
    const struct webgl_program *program = &player->capture->programs.items[player->program];
    struct replay_inputs inputs = {};
    array_each (variable, &executable->reflection.uniforms) {
        struct replay_uniform uniform = read_loose_uniform(executable->reflection.name, variable);
        uniform.name = restore_name(arena, executable, variable->name);
        if (!variable->type.target && variable->location != executable->draw_id_location)
            array_push(arena, &inputs.uniforms, uniform);
        if (!variable->type.target || uniform.values[0] >= (double)program->samplers.count)
            continue;
        GLint object = 0;
        glActiveTexture(GL_TEXTURE0 + (GLenum)uniform.values[0]);
        glGetIntegerv(GL_SAMPLER_BINDING, &object);
        /* An incomplete texture has no sampler, and is reported with a size of 0. */
        struct replay_sampler sampler =
            object ? read_sampler(variable->type.target, (GLuint)object) : (struct replay_sampler){};
        sampler.name = uniform.name;
        array_push(arena, &inputs.samplers, sampler);
    }
    glActiveTexture(GL_TEXTURE0 + player->spare_unit);
    array_each (block, &executable->reflection.blocks)
        if (block->binding < program->blocks.count)
            read_block(arena, block, &inputs);
    return inputs;
}
