/* A program of a WebGL capture, linked in the current context. */
#ifndef SHADERHONE_WEBGL_PROGRAM_H
#define SHADERHONE_WEBGL_PROGRAM_H

#include "driver/render/gl.h"
#include "driver/replay/webgl/capture.h"

struct webgl_executable {
    struct gl_program reflection;
    bool is_upgraded;
    /* The first element of each of the captured uniforms, or null if the driver has removed it. */
    const struct gl_variable **uniforms;
    GLint draw_id_location;
};

/* Links `vertex` and `fragment` with the interface of `program`, and makes the result current. Fails `arena`
 * with a message that contains `name`. Destroying `arena` deletes the result. */
const struct webgl_executable *webgl_link_program(struct arena *arena, const struct webgl_program *program,
                                                  const char *name, const char *vertex, const char *fragment);
/* Sets as many elements of `uniform` of the current program as `word_count` words hold. */
void webgl_set_uniform(const struct gl_variable *uniform, const union webgl_argument *words,
                       size_t word_count);

#endif
