/* Creates the objects of a frame and writes their contents. A command that may run between draws uses only
 * the spare texture unit and the copy binding for buffers, so that it leaves the bindings of the draws as
 * they are. */
#include "driver/replay/webgl/player.h"

enum { ATTRIBUTE_ARGUMENT_COUNT = 9, ATTACHMENT_ARGUMENT_COUNT = 4, MAX_DRAW_BUFFER_COUNT = 8 };

static const char fill_source[] = "#version 300 es\n"
                                  "uniform highp sampler2D source;\n"
                                  "uniform int bit;\n"
                                  "out highp vec4 color;\n"
                                  "void main() {\n"
                                  "    color = texelFetch(source, ivec2(gl_FragCoord.xy), 0);\n"
                                  "    gl_FragDepth = color.r;\n"
                                  "    if (bit != 0 && (int(color.r * 255.0 + 0.5) & bit) == 0) discard;\n"
                                  "}\n";

static GLuint create_object(struct webgl_player *player, uint32_t object, void (*create)(GLsizei, GLuint *),
                            void (*destroy)(GLsizei, const GLuint *))
{
    return player->objects[object] = gl_create_object(player->frame_arena, create, destroy);
}

static const union webgl_argument *get_definition(const struct webgl_player *player, uint32_t object)
{
    return player->frame->objects.items[object].arguments;
}

/* Returns the target of the texture `object`. */
static GLenum bind_texture(const struct webgl_player *player, uint32_t object)
{
    GLenum target = get_definition(player, object)[1].u;
    glBindTexture(target, player->objects[object]);
    return target;
}

static bool has_layers(GLenum target)
{
    return target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY;
}

static GLenum get_face_target(GLenum target, uint32_t layer)
{
    return target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : target;
}

static void create_texture(struct webgl_player *player, const union webgl_argument *a)
{
    create_object(player, a[0].u, glGenTextures, glDeleteTextures);
    GLenum target = bind_texture(player, a[0].u);
    if (has_layers(target))
        glTexStorage3D(target, a[3].i, a[2].u, a[4].i, a[5].i, a[6].i);
    else
        glTexStorage2D(target, a[3].i, a[2].u, a[4].i, a[5].i);
    if (glGetError())
        arena_fail(player->arena,
                   "%s has no texture of format 0x%x with %d by %d texels, which the capture needs",
                   glGetString(GL_RENDERER), a[2].u, a[4].i, a[5].i);
    for (GLenum channel = 0; channel < 4; channel++)
        glTexParameteri(target, GL_TEXTURE_SWIZZLE_R + channel, a[7 + channel].i);
}

static void attach_image(const struct webgl_player *player, GLenum point, uint32_t object, GLint level,
                         uint32_t layer)
{
    GLenum target = get_definition(player, object)[1].u;
    if (player->frame->objects.items[object].opcode == WEBGL_CREATE_RENDERBUFFER)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, player->objects[object]);
    else if (has_layers(target))
        glFramebufferTextureLayer(GL_FRAMEBUFFER, point, player->objects[object], level, (GLint)layer);
    else
        glFramebufferTexture2D(GL_FRAMEBUFFER, point, get_face_target(target, layer), player->objects[object],
                               level);
}

static void create_framebuffer(struct webgl_player *player, const struct webgl_command *command)
{
    const union webgl_argument *a = command->arguments;
    glBindFramebuffer(GL_FRAMEBUFFER, create_object(player, a[0].u, glGenFramebuffers, glDeleteFramebuffers));
    for (const union webgl_argument *item = a + 3; item < a + command->count;
         item += ATTACHMENT_ARGUMENT_COUNT)
        attach_image(player, item[0].u, item[1].u, item[2].i, item[3].u);
    GLenum buffers[MAX_DRAW_BUFFER_COUNT] = {};
    GLsizei count = 1;
    for (GLsizei i = 0; i < MAX_DRAW_BUFFER_COUNT; i++)
        if (a[1].u >> i & 1) {
            buffers[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
            count = i + 1;
        }
    glDrawBuffers(count, buffers);
    glReadBuffer(a[2].u);
    GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        arena_fail(player->arena,
                   "%s cannot draw to the attachments of a framebuffer of the capture: status 0x%x",
                   glGetString(GL_RENDERER), status);
}

static void create_vertex_array(struct webgl_player *player, const struct webgl_command *command)
{
    const union webgl_argument *a = command->arguments;
    glBindVertexArray(create_object(player, a[0].u, glGenVertexArrays, glDeleteVertexArrays));
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, player->objects[a[1].u]);
    for (const union webgl_argument *item = a + 2; item < a + command->count;
         item += ATTRIBUTE_ARGUMENT_COUNT) {
        const void *offset = (const void *)(uintptr_t)item[7].u;
        glBindBuffer(GL_ARRAY_BUFFER, player->objects[item[1].u]);
        if (item[5].u)
            glVertexAttribIPointer(item[0].u, item[2].i, item[3].u, item[6].i, offset);
        else
            glVertexAttribPointer(item[0].u, item[2].i, item[3].u, !!item[4].u, item[6].i, offset);
        glVertexAttribDivisor(item[0].u, item[8].u);
        glEnableVertexAttribArray(item[0].u);
    }
}

static void upload_texels(const struct webgl_player *player, const union webgl_argument *a)
{
    GLenum target = bind_texture(player, a[0].u);
    const void *data = player->capture->file->blobs.items[a[9].u].data;
    if (has_layers(target))
        glTexSubImage3D(target, a[1].i, a[3].i, a[4].i, a[2].i, a[5].i, a[6].i, 1, a[7].u, a[8].u, data);
    else
        glTexSubImage2D(get_face_target(target, a[2].u), a[1].i, a[3].i, a[4].i, a[5].i, a[6].i, a[7].u,
                        a[8].u, data);
}

static void upload_compressed(const struct webgl_player *player, const union webgl_argument *a)
{
    GLenum target = bind_texture(player, a[0].u), format = get_definition(player, a[0].u)[2].u;
    struct capture_blob blob = player->capture->file->blobs.items[a[8].u];
    if (has_layers(target))
        glCompressedTexSubImage3D(target, a[1].i, a[2].i, a[3].i, a[4].i, a[5].i, a[6].i, a[7].i, format,
                                  (GLsizei)blob.size, blob.data);
    else
        glCompressedTexSubImage2D(get_face_target(target, a[4].u), a[1].i, a[2].i, a[3].i, a[5].i, a[6].i,
                                  format, (GLsizei)blob.size, blob.data);
}

static void copy_texels(const struct webgl_player *player, const union webgl_argument *a)
{
    GLenum target = bind_texture(player, a[0].u);
    if (has_layers(target))
        glCopyTexSubImage3D(target, a[1].i, a[3].i, a[4].i, a[2].i, a[5].i, a[6].i, a[7].i, a[8].i);
    else
        glCopyTexSubImage2D(get_face_target(target, a[2].u), a[1].i, a[3].i, a[4].i, a[5].i, a[6].i, a[7].i,
                            a[8].i);
}

static void draw_texture(struct webgl_player *player, uint32_t texture, GLenum aspect)
{
    if (!player->fill_program)
        player->fill_program = player_link_pass(player, fill_source);
    GLuint program = player->fill_program->reflection.name;
    GLint bit_location = glGetUniformLocation(program, "bit");
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "source"), (GLint)player->spare_unit);
    bind_texture(player, texture);
    glBindSampler(player->spare_unit, player->nearest_sampler);
    glEnable(aspect == GL_STENCIL ? GL_STENCIL_TEST : GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glStencilFunc(GL_ALWAYS, 0xff, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    for (GLint bit = 1; bit <= (aspect == GL_STENCIL ? 0x80 : 1); bit *= 2) {
        glStencilMask((GLuint)bit);
        glUniform1i(bit_location, aspect == GL_STENCIL ? bit : 0);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

/* Clears one `aspect` of an image, and then copies `texture` into it unless that is 0. */
static void fill_image(struct webgl_player *player, uint32_t image, GLint level, uint32_t layer,
                       GLenum aspect, uint32_t texture)
{
    GLenum point = aspect == GL_DEPTH     ? GL_DEPTH_ATTACHMENT
                   : aspect == GL_STENCIL ? GL_STENCIL_ATTACHMENT
                                          : GL_COLOR_ATTACHMENT0;
    player_begin_pass(player, player->spare_framebuffer, texture ? get_definition(player, texture)[4].i : 1,
                      texture ? get_definition(player, texture)[5].i : 1);
    glBindFramebuffer(GL_FRAMEBUFFER, player->spare_framebuffer);
    attach_image(player, point, image, level, layer);
    if (aspect == GL_STENCIL)
        glClearBufferiv(aspect, 0, &(GLint){0});
    else
        glClearBufferfv(aspect, 0, (const GLfloat[4]){aspect == GL_DEPTH});
    if (texture)
        draw_texture(player, texture, aspect);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, 0);
}

void player_run_object_command(struct webgl_player *player, const struct webgl_command *command)
{
    const union webgl_argument *a = command->arguments;
    switch (command->opcode) {
    case WEBGL_CREATE_BUFFER:
        glBindBuffer(GL_COPY_WRITE_BUFFER, create_object(player, a[0].u, glGenBuffers, glDeleteBuffers));
        glBufferData(GL_COPY_WRITE_BUFFER, a[1].u, nullptr, a[2].u);
        break;
    case WEBGL_CREATE_TEXTURE: create_texture(player, a); break;
    case WEBGL_CREATE_RENDERBUFFER:
        glBindRenderbuffer(GL_RENDERBUFFER,
                           create_object(player, a[0].u, glGenRenderbuffers, glDeleteRenderbuffers));
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, MIN(a[1].i, player->max_sample_count), a[2].u,
                                         a[3].i, a[4].i);
        break;
    case WEBGL_CREATE_SAMPLER:
        create_object(player, a[0].u, glGenSamplers, glDeleteSamplers);
        for (size_t i = 1; i < command->count; i += 2)
            glSamplerParameterf(player->objects[a[0].u], a[i].u, a[i + 1].f);
        break;
    case WEBGL_CREATE_FRAMEBUFFER: create_framebuffer(player, command); break;
    case WEBGL_CREATE_VERTEX_ARRAY: create_vertex_array(player, command); break;
    case WEBGL_UPLOAD_BYTES: {
        struct capture_blob blob = player->capture->file->blobs.items[a[2].u];
        glBindBuffer(GL_COPY_WRITE_BUFFER, player->objects[a[0].u]);
        glBufferSubData(GL_COPY_WRITE_BUFFER, a[1].u, (GLsizeiptr)blob.size, blob.data);
        break;
    }
    case WEBGL_UPLOAD_TEXELS: upload_texels(player, a); break;
    case WEBGL_UPLOAD_COMPRESSED: upload_compressed(player, a); break;
    case WEBGL_COPY_TEXELS: copy_texels(player, a); break;
    case WEBGL_FILL_IMAGE: fill_image(player, a[0].u, a[1].i, a[2].u, a[3].u, a[4].u); break;
    case WEBGL_CLEAR_IMAGE: fill_image(player, a[0].u, 0, 0, a[1].u, 0); break;
    case WEBGL_SET_TEXTURE_LEVELS: {
        GLenum target = bind_texture(player, a[0].u);
        glTexParameteri(target, GL_TEXTURE_BASE_LEVEL, a[1].i);
        glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, a[2].i);
        break;
    }
    case WEBGL_GENERATE_MIPMAP: glGenerateMipmap(bind_texture(player, a[0].u)); break;
    default:
        arena_fail(player->arena, "internal error: %s is not implemented",
                   webgl_get_command_name(command->opcode));
    }
}
