/* A renderer before and after --host: the same uniforms, one more call, and the same image.
 *
 *     host-example ORIGINAL_DIRECTORY OPTIMIZED_DIRECTORY */
#include "driver/render/gl_context.h"
#include "spotlight.h"
#include "tests/render/environment.h"
#include "tests/render/system.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 64, BYTES = SIZE * SIZE * 4 };

static const spotlight_uniforms scene = {
    .model = {1.2f, 0.2f, 0, 0, -0.2f, 0.9f, 0.1f, 0, 0, 0, 1, 0, 0.1f, 0, 0, 1},
    .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1},
    .projection = {1.5f, 0, 0, 0, 0, 1.5f, 0, 0, 0, 0, -1.2f, -1, 0, 0, -1.1f, 0},
    .lightPosition = {0.5f, 0.5f, 1.5f},
    .lightTarget = {0, -0.1f, 0},
    .lightColor = {1, 0.9f, 0.6f},
    .coneDegrees = 35,
};

static GLuint load_program(struct arena *arena, const char *directory)
{
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const char *text = system_read_file(
            arena, arena_printf(arena, "%s/spotlight.%s", directory, i ? "frag" : "vert"), nullptr);
        if (!text)
            arena_fail(arena, "%s has no spotlight shaders", directory);
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

static void draw_scene(GLuint program, bool derive, unsigned char *pixels)
{
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "model"), 1, GL_FALSE, scene.model);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, scene.view);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, scene.projection);
    glUniform3fv(glGetUniformLocation(program, "lightPosition"), 1, scene.lightPosition);
    glUniform3fv(glGetUniformLocation(program, "lightTarget"), 1, scene.lightTarget);
    glUniform3fv(glGetUniformLocation(program, "lightColor"), 1, scene.lightColor);
    glUniform1f(glGetUniformLocation(program, "coneDegrees"), scene.coneDegrees);
    if (derive)
        spotlight_upload(program, &scene); /* the one new call */

    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void set_up_target_and_mesh(struct arena *arena)
{
    static const float corners[] = {-3, -3, 0, 3, -3, 0, -3, 3, 0, 3, 3, 0};
    GLuint color = gl_create_object(arena, glGenRenderbuffers, glDeleteRenderbuffers);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIZE, SIZE);
    glBindFramebuffer(GL_FRAMEBUFFER, gl_create_object(arena, glGenFramebuffers, glDeleteFramebuffers));
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glViewport(0, 0, SIZE, SIZE);
    glBindVertexArray(gl_create_object(arena, glGenVertexArrays, glDeleteVertexArrays));
    glBindBuffer(GL_ARRAY_BUFFER, gl_create_object(arena, glGenBuffers, glDeleteBuffers));
    glBufferData(GL_ARRAY_BUFFER, sizeof(corners), corners, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
}

static int get_max_difference(const unsigned char *a, const unsigned char *b)
{
    int max = 0;
    for (int i = 0; i < BYTES; i++)
        max = i % 4 < 3 ? MAX(max, abs(a[i] - b[i])) : max;
    return max;
}

static int run_example(struct arena *arena, int count, char **arguments)
{
    if (count != 3)
        arena_fail(arena, "usage: host-example ORIGINAL_DIRECTORY OPTIMIZED_DIRECTORY");
    gl_activate_context(arena, true); /* an EGL context without a display */
    set_up_target_and_mesh(arena);
    GLuint optimized = load_program(arena, arguments[2]);
    unsigned char before[BYTES], without_call[BYTES], after[BYTES];
    draw_scene(load_program(arena, arguments[1]), false, before);
    draw_scene(optimized, false, without_call);
    draw_scene(optimized, true, after);
    gl_check_error(arena, "drawing");

    int with = get_max_difference(before, after), without = get_max_difference(before, without_call);
    printf("largest difference: %d with the call, %d without it\n", with, without);
    return with <= 1 && without > 100 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments)
{
    select_test_renderer();
    return system_run_main(count, arguments, run_example);
}
