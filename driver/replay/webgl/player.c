#include "driver/replay/webgl/player.h"

static void release_frame(void *player)
{
    player_load_frame(player, nullptr);
}

const struct renderer *player_activate(struct webgl_player *player)
{
    struct arena *arena = player->arena;
    const struct renderer *renderer = gl_activate_context(arena, player->es);
    if (player->spare_unit)
        return renderer;
    gl_require_version(arena, 43, 31, "replaying a WebGL capture");
    arena_defer(arena, release_frame, player);
    GLint unit_count = 0;
    glGetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &unit_count);
    glGetIntegerv(GL_MAX_SAMPLES, &player->max_sample_count);
    player->spare_unit = (GLuint)unit_count - 1;
    glActiveTexture(GL_TEXTURE0 + player->spare_unit);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    (player->capture->is_webgl2 ? glEnable : glDisable)(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    if (!player->es) {
        glEnable(GL_PROGRAM_POINT_SIZE);
        glEnable(GL_POINT_SPRITE);
    }
    player->spare_framebuffer = gl_create_object(arena, glGenFramebuffers, glDeleteFramebuffers);
    player->empty_vertex_array = gl_create_object(arena, glGenVertexArrays, glDeleteVertexArrays);
    player->nearest_sampler = gl_create_object(arena, glGenSamplers, glDeleteSamplers);
    glSamplerParameteri(player->nearest_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(player->nearest_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return renderer;
}

void player_load_frame(struct webgl_player *player, const struct webgl_frame *frame)
{
    if (player->frame == frame && frame)
        return;
    arena_destroy(player->frame_arena);
    player->frame_arena = nullptr;
    if (!(player->frame = frame))
        return;
    if (!(player->frame_arena = arena_create()))
        arena_fail(player->arena, "out of memory");
    player->objects = arena_new(player->frame_arena, GLuint, frame->objects.count);
    player->checks_errors = true;
    player_run_commands(player, &frame->setup);
}

const struct webgl_executable *player_link_pass(struct webgl_player *player, const char *fragment)
{
    return webgl_link_program(
        player->arena, &(struct webgl_program){}, "a program of the replay",
        "#version 300 es\n"
        "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
        fragment);
}

void player_begin_pass(const struct webgl_player *player, GLuint name, GLsizei width, GLsizei height)
{
    static const GLenum capabilities[] = {
        GL_BLEND,           GL_CULL_FACE,          GL_DEPTH_TEST,
        GL_DITHER,          GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE,
        GL_SAMPLE_COVERAGE, GL_SCISSOR_TEST,       GL_STENCIL_TEST};
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        glDisable(capabilities[i]);
    for (GLenum i = 0; i < 8 && (!player->es || epoxy_has_gl_extension("GL_EXT_clip_cull_distance")); i++)
        glDisable(GL_CLIP_DISTANCE0 + i);
    glColorMask(true, true, true, true);
    glDepthMask(true);
    glDepthRangef(0, 1);
    glStencilMask(0xff);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, name);
    glBindVertexArray(player->empty_vertex_array);
    glViewport(0, 0, width, height);
}

static void run_draw(const struct webgl_player *player, const union webgl_argument *a)
{
    GLint draw_id_location = player->executables[player->program]->draw_id_location;
    if (draw_id_location >= 0)
        glUniform1i(draw_id_location, a[5].i);
    if (player->before_draw)
        player->before_draw(player->draw_data);
    if (a[1].u)
        glDrawElementsInstanced(a[0].u, a[3].i, a[1].u, (const void *)(uintptr_t)a[2].u, a[4].i);
    else
        glDrawArraysInstanced(a[0].u, a[2].i, a[3].i, a[4].i);
    if (player->after_draw)
        player->after_draw(player->draw_data);
}

static void set_attribute(GLuint location, GLenum type, const union webgl_argument *words)
{
    if (type == GL_FLOAT)
        glVertexAttrib4fv(location, &words->f);
    else if (type == GL_INT)
        glVertexAttribI4iv(location, &words->i);
    else
        glVertexAttribI4uiv(location, &words->u);
}

static void clear_buffer(GLenum buffer, GLint index, GLenum type, const union webgl_argument *words)
{
    if (type == GL_FLOAT)
        glClearBufferfv(buffer, index, &words->f);
    else if (type == GL_INT)
        glClearBufferiv(buffer, index, &words->i);
    else
        glClearBufferuiv(buffer, index, &words->u);
}

static void run_command(struct webgl_player *player, const struct webgl_command *command)
{
    const union webgl_argument *a = command->arguments;
    const GLuint *objects = player->objects;
    switch (command->opcode) {
    case WEBGL_BIND_TEXTURE:
        glActiveTexture(GL_TEXTURE0 + a[0].u);
        glBindTexture(a[1].u, objects[a[2].u]);
        glBindSampler(a[0].u, objects[a[3].u]);
        glActiveTexture(GL_TEXTURE0 + player->spare_unit);
        break;
    case WEBGL_BIND_BUFFER_RANGE:
        if (a[4].u)
            glBindBufferRange(a[0].u, a[1].u, objects[a[2].u], a[3].u, a[4].u);
        else
            glBindBufferBase(a[0].u, a[1].u, objects[a[2].u]);
        break;
    case WEBGL_BIND_FRAMEBUFFER: glBindFramebuffer(a[0].u, objects[a[1].u]); break;
    case WEBGL_BIND_VERTEX_ARRAY: glBindVertexArray(objects[a[0].u]); break;
    case WEBGL_USE_PROGRAM:
        glUseProgram(player->executables[player->program = a[0].u]->reflection.name);
        break;
    case WEBGL_SET_UNIFORM: {
        const struct gl_variable *uniform = player->executables[player->program]->uniforms[a[0].u];
        if (uniform)
            webgl_set_uniform(uniform, a + 1, command->count - 1);
        break;
    }
    case WEBGL_SET_ATTRIBUTE: set_attribute(a[0].u, a[1].u, a + 2); break;
    case WEBGL_DRAW: run_draw(player, a); break;
    case WEBGL_CLEAR: glClear(a[0].u); break;
    case WEBGL_CLEAR_BUFFER: clear_buffer(a[0].u, a[1].i, a[2].u, a + 3); break;
    case WEBGL_CLEAR_DEPTH_STENCIL: glClearBufferfi(GL_DEPTH_STENCIL, 0, a[0].f, a[1].i); break;
    case WEBGL_BLIT:
        glBlitFramebuffer(a[0].i, a[1].i, a[2].i, a[3].i, a[4].i, a[5].i, a[6].i, a[7].i, a[8].u, a[9].u);
        break;
    case WEBGL_BEGIN_FEEDBACK: glBeginTransformFeedback(a[0].u); break;
    case WEBGL_PAUSE_FEEDBACK: glPauseTransformFeedback(); break;
    case WEBGL_RESUME_FEEDBACK: glResumeTransformFeedback(); break;
    case WEBGL_END_FEEDBACK: glEndTransformFeedback(); break;
    case WEBGL_ENABLE: glEnable(a[0].u); break;
    case WEBGL_DISABLE: glDisable(a[0].u); break;
    case WEBGL_ENABLE_I: glEnablei(a[0].u, a[1].u); break;
    case WEBGL_DISABLE_I: glDisablei(a[0].u, a[1].u); break;
    case WEBGL_BLEND_COLOR: glBlendColor(a[0].f, a[1].f, a[2].f, a[3].f); break;
    case WEBGL_BLEND_EQUATION: glBlendEquationSeparate(a[0].u, a[1].u); break;
    case WEBGL_BLEND_EQUATION_I: glBlendEquationSeparatei(a[0].u, a[1].u, a[2].u); break;
    case WEBGL_BLEND_FUNC: glBlendFuncSeparate(a[0].u, a[1].u, a[2].u, a[3].u); break;
    case WEBGL_BLEND_FUNC_I: glBlendFuncSeparatei(a[0].u, a[1].u, a[2].u, a[3].u, a[4].u); break;
    case WEBGL_COLOR_MASK: glColorMask(!!a[0].u, !!a[1].u, !!a[2].u, !!a[3].u); break;
    case WEBGL_COLOR_MASK_I: glColorMaski(a[0].u, !!a[1].u, !!a[2].u, !!a[3].u, !!a[4].u); break;
    case WEBGL_CLEAR_COLOR: glClearColor(a[0].f, a[1].f, a[2].f, a[3].f); break;
    case WEBGL_CLEAR_DEPTH: glClearDepthf(a[0].f); break;
    case WEBGL_CLEAR_STENCIL: glClearStencil(a[0].i); break;
    case WEBGL_CLIP_CONTROL: glClipControl(a[0].u, a[1].u); break;
    case WEBGL_CULL_FACE: glCullFace(a[0].u); break;
    case WEBGL_FRONT_FACE: glFrontFace(a[0].u); break;
    case WEBGL_DEPTH_FUNC: glDepthFunc(a[0].u); break;
    case WEBGL_DEPTH_MASK: glDepthMask(!!a[0].u); break;
    case WEBGL_DEPTH_RANGE: glDepthRangef(a[0].f, a[1].f); break;
    case WEBGL_LINE_WIDTH: glLineWidth(a[0].f); break;
    case WEBGL_POLYGON_OFFSET: glPolygonOffset(a[0].f, a[1].f); break;
    case WEBGL_POLYGON_OFFSET_CLAMP: glPolygonOffsetClamp(a[0].f, a[1].f, a[2].f); break;
    case WEBGL_SAMPLE_COVERAGE: glSampleCoverage(a[0].f, !!a[1].u); break;
    case WEBGL_SCISSOR: glScissor(a[0].i, a[1].i, a[2].i, a[3].i); break;
    case WEBGL_VIEWPORT: glViewport(a[0].i, a[1].i, a[2].i, a[3].i); break;
    case WEBGL_STENCIL_FUNC: glStencilFuncSeparate(a[0].u, a[1].u, a[2].i, a[3].u); break;
    case WEBGL_STENCIL_MASK: glStencilMaskSeparate(a[0].u, a[1].u); break;
    case WEBGL_STENCIL_OP: glStencilOpSeparate(a[0].u, a[1].u, a[2].u, a[3].u); break;
    default: player_run_object_command(player, command);
    }
}

void player_run_commands(struct webgl_player *player, const webgl_command_array *commands)
{
    array_each (command, commands) {
        run_command(player, command);
        GLenum error = player->checks_errors ? glGetError() : GL_NO_ERROR;
        if (!error)
            continue;
        struct text call = {.arena = player->arena};
        for (size_t i = 0; i < MIN(command->count, 10); i++)
            text_printf(&call, "%s0x%x", i ? ", " : "", command->arguments[i].u);
        arena_fail(player->arena, "%s cannot replay %s(%s) of frame %td: GL error 0x%x",
                   glGetString(GL_RENDERER), webgl_get_command_name(command->opcode), text_get_string(&call),
                   player->frame - player->capture->frames.items + 1, error);
    }
}
