/* The process's OpenGL and OpenGL ES contexts. They have no default framebuffer, and share no objects. EGL
 * and GL are loaded at run time. Call GL only after gl_activate_context has succeeded. */
#ifndef SHADERHONE_RENDER_GL_CONTEXT_H
#define SHADERHONE_RENDER_GL_CONTEXT_H

#include "driver/render/renderer.h"

#include <epoxy/gl.h>

/* Makes the process's OpenGL ES context (if `es`) or desktop compatibility context current, and returns its
 * renderer. The first call selects the device. The context has the highest version that the driver offers,
 * and at least ES 3.0 or OpenGL 3.3. Fails `arena` if a library, the device or the context is missing. */
const struct renderer *gl_activate_context(struct arena *arena, bool es);
/* Restores the initial state of fixed-function stages and pixel transfers, and clears the error flags. */
void gl_reset_state(void);
/* Detaches the current context, if any, from the calling thread, so that another thread can activate it.
 * Deleting deferred objects attaches it again. */
void gl_release_context(void);
/* Fails `arena` with a message that names `feature`, unless the current context has the version for its API.
 * Versions are written as 43 for 4.3. */
void gl_require_version(struct arena *arena, int desktop_version, int es_version, const char *feature);
/* Returns an object made by `create`, such as glGenBuffers. Destroying `arena` calls `destroy` on it. */
GLuint gl_create_object(struct arena *arena, void (*create)(GLsizei, GLuint *),
                        void (*destroy)(GLsizei, const GLuint *));
/* Registers `destroy` to delete object `name` of the current context when `arena` is destroyed. */
void gl_defer_deletion(struct arena *arena, GLuint name, void (*destroy)(GLsizei, const GLuint *));
/* Fails `arena` if glGetError reports an error. `operation` completes the message, as in "drawing". */
void gl_check_error(struct arena *arena, const char *operation);

#endif
