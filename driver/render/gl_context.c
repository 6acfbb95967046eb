#include "driver/render/gl_context.h"

#include "passes/support/text.h"

#include <dlfcn.h>
#include <epoxy/egl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICE_COUNT = 32 };

/* Initializing a driver takes longer than most comparisons, so each process does it once. The arrays are
 * indexed by whether the API is ES. */
static struct {
    EGLDisplay display;
    EGLContext contexts[2];
    struct renderer renderers[2];
    bool es;
} egl_state;

static const char *const api_names[2] = {"OpenGL", "OpenGL ES"};

static void ignore_call(void)
{
}

/* libepoxy aborts when a context lacks a function. The driver's own stub raises a GL error instead. */
static epoxy_resolver_stub_t resolve_missing_function(const char *name)
{
    epoxy_resolver_stub_t function = eglGetProcAddress(name);
    return function ? function : ignore_call;
}

/* libepoxy also aborts when it cannot load a library, so each is loaded here first. */
static void load_libraries(struct arena *arena, bool es)
{
    renderer_load_library(arena, "libEGL.so.1", "libegl1");
    if (es)
        renderer_load_library(arena, "libGLESv2.so.2", "libgles2");
    else if (!dlopen("libOpenGL.so.0", RTLD_LAZY))
        renderer_load_library(arena, "libGL.so.1", "libgl1");
    epoxy_set_resolver_failure_handler(resolve_missing_function);
}

/* Tries each version from the highest down, because some drivers return exactly the one that is requested. */
static EGLContext create_context(bool es)
{
    static const EGLint versions[2][9] = {{46, 45, 44, 43, 42, 41, 40, 33}, {32, 31, 30}};
    EGLContext context = EGL_NO_CONTEXT;
    if (!eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return context;
    for (const EGLint *version = versions[es]; *version && !context; version++) {
        EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                               *version / 10,
                               EGL_CONTEXT_MINOR_VERSION,
                               *version % 10,
                               es ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
                               EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                               EGL_NONE};
        context = eglCreateContext(egl_state.display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    return context;
}

static void describe_renderer(struct renderer *renderer, bool es)
{
    static const char *const software_names[] = {"llvmpipe", "softpipe", "swrast", "SwiftShader"};
    snprintf(renderer->name, sizeof renderer->name, "%s", glGetString(GL_RENDERER));
    snprintf(renderer->version, sizeof renderer->version, "%s%s", es ? "" : "OpenGL ",
             glGetString(GL_VERSION));
    renderer->is_software = false;
    for (size_t i = 0; i < COUNT_OF(software_names); i++)
        renderer->is_software |= strstr(renderer->name, software_names[i]) != nullptr;
}

static bool make_context_current(bool es)
{
    if (egl_state.contexts[es] && eglGetCurrentContext() == egl_state.contexts[es])
        return true;
    bool is_new = !egl_state.contexts[es];
    if (is_new && !(egl_state.contexts[es] = create_context(es)))
        return false;
    eglMakeCurrent(egl_state.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    if (!eglMakeCurrent(egl_state.display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl_state.contexts[es])) {
        egl_state.contexts[es] = EGL_NO_CONTEXT;
        return false;
    }
    egl_state.es = es;
    if (is_new)
        describe_renderer(&egl_state.renderers[es], es);
    return true;
}

/* Other drivers ignore these variables. */
static void configure_mesa(bool is_software)
{
    /* Real shaders read uninitialized variables, and rely on the 0 that WebGL and most drivers give them. */
    setenv("glsl_zero_init", "true", false);
    setenv("MESA_DEBUG", "silent", false);
    setenv("EGL_LOG_LEVEL", "fatal", false);
    if (!is_software)
        return;
    /* llvmpipe implements the parts of GLSL 4.60 that shaders use, but reports 4.50. */
    setenv("MESA_GL_VERSION_OVERRIDE", "4.6COMPAT", false);
    setenv("MESA_GLSL_VERSION_OVERRIDE", "460", false);
}

/* Makes a context of `device` current if it is allowed. Otherwise appends its name to `rejected_names`. */
static bool try_device(EGLDeviceEXT device, bool es, struct text *rejected_names)
{
    egl_state.display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (egl_state.display && eglInitialize(egl_state.display, nullptr, nullptr)) {
        const struct renderer *renderer = &egl_state.renderers[es];
        if (make_context_current(es)) {
            if (renderer_is_allowed(renderer->name, renderer->is_software))
                return true;
            text_printf(rejected_names, "%s'%s'", rejected_names->size ? ", " : "", renderer->name);
            eglMakeCurrent(egl_state.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
            eglDestroyContext(egl_state.display, egl_state.contexts[es]);
        }
        eglTerminate(egl_state.display);
    }
    egl_state = (typeof(egl_state)){};
    return false;
}

static bool is_software_device(EGLDeviceEXT device)
{
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static void select_device(struct arena *arena, bool es)
{
    EGLDeviceEXT devices[MAX_DEVICE_COUNT];
    EGLint count = 0;
    configure_mesa(false);
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(MAX_DEVICE_COUNT, devices, &count);
    struct text rejected_names = {.arena = arena};
    for (int is_software = 0; is_software <= 1; is_software++)
        for (EGLint i = 0; i < count; i++) {
            if (is_software_device(devices[i]) != is_software || !renderer_is_allowed(nullptr, is_software))
                continue;
            configure_mesa(is_software);
            if (try_device(devices[i], es, &rejected_names))
                return;
        }
    renderer_fail_selection(arena, es ? "OpenGL ES 3" : "OpenGL 3.3", text_get_string(&rejected_names));
}

const struct renderer *gl_activate_context(struct arena *arena, bool es)
{
    if (!egl_state.contexts[es])
        load_libraries(arena, es);
    if (!egl_state.display)
        select_device(arena, es);
    if (!make_context_current(es))
        arena_fail(arena, "%s has no %s context (EGL error 0x%x)", egl_state.renderers[!es].name,
                   es ? "OpenGL ES 3" : "OpenGL 3.3 compatibility", eglGetError());
    return &egl_state.renderers[es];
}

void gl_reset_state(void)
{
    static const GLenum capabilities[] = {GL_BLEND,
                                          GL_CULL_FACE,
                                          GL_DEPTH_TEST,
                                          GL_POLYGON_OFFSET_FILL,
                                          GL_RASTERIZER_DISCARD,
                                          GL_SAMPLE_ALPHA_TO_COVERAGE,
                                          GL_SAMPLE_COVERAGE,
                                          GL_SCISSOR_TEST,
                                          GL_STENCIL_TEST};
    static const GLenum pixel_offsets[] = {
        GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_PIXELS,   GL_PACK_SKIP_ROWS,     GL_UNPACK_IMAGE_HEIGHT,
        GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS};
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        glDisable(capabilities[i]);
    for (size_t i = 0; i < COUNT_OF(pixel_offsets); i++)
        glPixelStorei(pixel_offsets[i], 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glBlendEquation(GL_FUNC_ADD);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    if (egl_state.es)
        glDepthRangef(0, 1);
    else
        glDepthRange(0, 1);
    glFrontFace(GL_CCW);
    /* There is one flag for each kind of error, and a lost context never stops reporting. */
    for (int i = 0; i < 8 && glGetError() != GL_NO_ERROR; i++)
        continue;
}

void gl_release_context(void)
{
    if (egl_state.display)
        eglMakeCurrent(egl_state.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

void gl_require_version(struct arena *arena, int desktop_version, int es_version, const char *feature)
{
    int version = egl_state.es ? es_version : desktop_version;
    const struct renderer *renderer = &egl_state.renderers[egl_state.es];
    if (epoxy_gl_version() < version)
        arena_fail(arena, "%s needs %s %d.%d, but %s has %s", feature, api_names[egl_state.es], version / 10,
                   version % 10, renderer->name, renderer->version);
}

struct gl_deferred_object {
    GLuint name;
    void (*destroy)(GLsizei, const GLuint *);
    bool es;
};

static void release_object(void *data)
{
    const struct gl_deferred_object *object = data;
    bool was_es = egl_state.es;
    make_context_current(object->es);
    object->destroy(1, &object->name);
    make_context_current(was_es);
}

void gl_defer_deletion(struct arena *arena, GLuint name, void (*destroy)(GLsizei, const GLuint *))
{
    struct gl_deferred_object object = {name, destroy, egl_state.es};
    arena_defer(arena, release_object, arena_copy(arena, &object, sizeof object));
}

GLuint gl_create_object(struct arena *arena, void (*create)(GLsizei, GLuint *),
                        void (*destroy)(GLsizei, const GLuint *))
{
    GLuint name = 0;
    create(1, &name);
    gl_defer_deletion(arena, name, destroy);
    return name;
}

void gl_check_error(struct arena *arena, const char *operation)
{
    GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        arena_fail(arena, "GL error 0x%x while %s", error, operation);
}
