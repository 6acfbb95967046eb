/* Draws scene.h. The arguments are "gl" or "gles", and optionally one of these behaviors:
 *
 *   exit, crash, stall   does that after 3 frames
 *   fixed-function       calls glBegin
 *   multisample          has 4 samples in each pixel
 *   separable            uses program pipelines, a dispatch and an indirect multi-draw instead
 *   ignore-sigterm       also starts a process in a new session */
#define GL_GLEXT_PROTOTYPES
#include "tests/renderdoc/window.h"

#include <EGL/egl.h>
#include <GL/gl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { POSITION_LOCATION = 3, MATERIAL_BINDING = 2, TEXTURE_UNIT = 5 };

static const char vertex_source[] =
    "in vec2 corner; /* caf\xe9 */\n"
    "uniform vec4 rectangle;\n"
    "out vec2 uv;\n"
    "void main() {\n"
    "    uv = corner;\n"
    "    gl_Position = vec4(rectangle.xy + corner * rectangle.zw, 0.0, 1.0);\n"
    "}\n";
static const char texture_source[] =
    "struct Light { vec3 color; int kind; };\n"
    "uniform Light lights[2];\n"
    "uniform float red, weights[2];\n"
    "uniform mat2x3 basis;\n"
    "uniform sampler2D image;\n"
    "in vec2 uv;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    float blue = lights[0].color.x + lights[1].color.y * float(lights[1].kind) + basis[1].z;\n"
    "    result = vec4(red, texture(image, uv).g * (weights[0] + weights[1]), blue, 1.0);\n"
    "}\n";
static const char block_source[] =
    "layout(std140) uniform Material { vec4 color; mat2 matrix; float scales[2]; } material;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    float one = pow(material.scales[0] + material.scales[1], 2.0) * material.matrix[0].x;\n"
    "    result = material.color * one;\n"
    "}\n";

static GLuint compile_shader(GLenum type, bool is_es, const char *source)
{
    GLuint shader = glCreateShader(type);
    /* A string may end in the middle of a line. */
    const char *strings[] = {"#version ", is_es ? "300 es\nprecision highp float;\n" : "330\n", source};
    glShaderSource(shader, 3, strings, nullptr);
    glCompileShader(shader);
    return shader;
}

static GLuint link_program(GLuint vertex_shader, GLuint fragment_shader)
{
    GLuint program = glCreateProgram();
    glAttachShader(program, vertex_shader);
    glAttachShader(program, fragment_shader);
    glBindAttribLocation(program, POSITION_LOCATION, "corner");
    glLinkProgram(program);
    glDetachShader(program, fragment_shader);
    glDeleteShader(fragment_shader);
    return program;
}

static void create_resources(void)
{
    GLuint vertex_array, buffers[2], texture;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof(float[8]), (float[]){0, 0, 1, 0, 0, 1, 1, 1}, GL_STATIC_DRAW);
    glVertexAttribPointer(POSITION_LOCATION, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(POSITION_LOCATION);
    glBindBufferBase(GL_UNIFORM_BUFFER, MATERIAL_BINDING, buffers[1]);
    glBufferData(GL_UNIFORM_BUFFER, sizeof SCENE_MATERIAL, SCENE_MATERIAL, GL_STATIC_DRAW);

    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + TEXTURE_UNIT);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 (GLubyte[]){0, 255, 0, 255, 0, 255, 0, 255});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_MIRRORED_REPEAT);
}

static void create_programs(bool is_es, GLuint programs[2])
{
    GLuint vertex_shader = compile_shader(GL_VERTEX_SHADER, is_es, vertex_source);
    programs[1] = link_program(vertex_shader, compile_shader(GL_FRAGMENT_SHADER, is_es, block_source));
    glUniformBlockBinding(programs[1], glGetUniformBlockIndex(programs[1], "Material"), MATERIAL_BINDING);
    GLuint program = link_program(vertex_shader, compile_shader(GL_FRAGMENT_SHADER, is_es, texture_source));
    programs[0] = program;
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "image"), TEXTURE_UNIT);
    glUniform1fv(glGetUniformLocation(program, "weights"), 2, (float[]){0.25f, 0.75f});
    glUniform3f(glGetUniformLocation(program, "lights[1].color"), 1, 2, 3);
    glUniform1i(glGetUniformLocation(program, "lights[1].kind"), -3);
    glUniformMatrix2x3fv(glGetUniformLocation(program, "basis"), 1, GL_FALSE, (float[]){1, 2, 3, 4, 5, 6});
}

/* The first program is already in use when the frame starts. */
static void draw_frame(const GLuint programs[2], int frame)
{
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glUniform1f(glGetUniformLocation(programs[0], "red"), scene_get_red(frame));
    for (int draw = 0; draw < SCENE_DRAW_COUNT; draw++) {
        glUniform4fv(glGetUniformLocation(programs[draw > 0], "rectangle"), 1, SCENE_RECTANGLES[draw]);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        glUseProgram(programs[draw + 1 < SCENE_DRAW_COUNT]);
    }
}

static GLuint create_pipeline(GLenum type, GLbitfield stage_bit, const char *source, GLuint pipeline)
{
    if (!pipeline)
        glGenProgramPipelines(1, &pipeline);
    const char *strings[] = {"#version 430\n", source};
    glUseProgramStages(pipeline, stage_bit, glCreateShaderProgramv(type, 2, strings));
    return pipeline;
}

/* A compute shader writes the color that draws 1 and 2 read. */
[[noreturn]] static void draw_separable_frames(EGLSurface surface)
{
    GLuint compute = create_pipeline(GL_COMPUTE_SHADER, GL_COMPUTE_SHADER_BIT,
                                     "layout(local_size_x = 1) in;\n"
                                     "buffer Output { vec4 color; };\n"
                                     "void main() { color = vec4(0.2, 0.4, 0.6, 1.0); }\n",
                                     0);
    GLuint graphics = create_pipeline(GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT,
                                      "out gl_PerVertex { vec4 gl_Position; };\n"
                                      "void main() {\n"
                                      "    int i = gl_VertexID;\n"
                                      "    gl_Position = vec4((i & 1) + i / 4 - 1, (i >> 1 & 1) - 1, 0, 1);\n"
                                      "}\n",
                                      0);
    create_pipeline(GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT,
                    "buffer Input { vec4 color; };\nout vec4 result;\nvoid main() { result = color; }\n",
                    graphics);
    GLuint buffers[2];
    glGenBuffers(2, buffers);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffers[0]);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(float[4]), nullptr, GL_DYNAMIC_COPY);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffers[1]);
    glBufferData(GL_DRAW_INDIRECT_BUFFER, sizeof(GLuint[8]), (GLuint[]){4, 1, 0, 0, 4, 1, 4, 0},
                 GL_STATIC_DRAW);
    for (;; usleep(SCENE_FRAME_MICROSECONDS)) {
        glBindProgramPipeline(compute);
        glDispatchCompute(1, 1, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        glBindProgramPipeline(graphics);
        glMultiDrawArraysIndirect(GL_TRIANGLE_STRIP, nullptr, 2, 0);
        eglSwapBuffers(eglGetCurrentDisplay(), surface);
    }
}

static EGLSurface create_context(bool is_es, int sample_count)
{
    Display *x_display = XOpenDisplay(nullptr);
    EGLDisplay display = eglGetDisplay(x_display);
    const EGLint config_attributes[] = {
        EGL_RED_SIZE, 8, EGL_SAMPLES, sample_count, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT | EGL_OPENGL_ES3_BIT,
        EGL_NONE};
    EGLConfig config;
    EGLint count;
    if (!x_display || !eglInitialize(display, nullptr, nullptr) ||
        !eglChooseConfig(display, config_attributes, &config, 1, &count) || !count)
        return nullptr;
    eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, is_es ? 0 : 3,
                              EGL_NONE};
    EGLSurface surface = eglCreateWindowSurface(display, config, create_window(x_display), nullptr);
    EGLContext context = eglCreateContext(display, config, nullptr, version);
    return eglMakeCurrent(display, surface, surface, context) ? surface : nullptr;
}

int main(int argc, char **argv)
{
    bool is_es = argc > 1 && !strcmp(argv[1], "gles");
    const char *behavior = argc > 2 ? argv[2] : "";
    if (!strcmp(behavior, "ignore-sigterm")) {
        signal(SIGTERM, SIG_IGN);
        if (!fork() && setsid())
            return pause();
    }
    EGLSurface surface = create_context(is_es, strcmp(behavior, "multisample") ? 0 : 4);
    if (!surface) {
        fputs("cannot create a context\n", stderr);
        return 1;
    }
    if (!strcmp(behavior, "fixed-function"))
        glBegin(GL_TRIANGLES);
    GLuint programs[2];
    create_resources();
    if (!strcmp(behavior, "separable"))
        draw_separable_frames(surface);
    create_programs(is_es, programs);
    for (int frame = 0; frame < 3 || strcmp(behavior, "exit") != 0; frame++) {
        if (frame == 3 && !strcmp(behavior, "crash"))
            abort();
        if (frame == 3 && !strcmp(behavior, "stall"))
            pause();
        draw_frame(programs, frame);
        eglSwapBuffers(eglGetCurrentDisplay(), surface);
        usleep(SCENE_FRAME_MICROSECONDS);
    }
}
