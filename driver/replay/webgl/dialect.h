/* Converts a WebGL shader to one that a native driver compiles with the same meaning. */
#ifndef SHADERHONE_WEBGL_DIALECT_H
#define SHADERHONE_WEBGL_DIALECT_H

#include "driver/support/collections.h"

/* The uniform that stands for gl_DrawID. */
#define WEBGL_DRAW_ID "webgl_DrawID"

struct webgl_dialect {
    struct arena *arena;
    const string_array *extensions; /* those that the page had enabled, in lower case */
    bool (*has_native_extension)(const char *name);
    /* Set by webgl_convert_sources: the sources became ES 3.00, because the driver lacks an extension of
     * ES 1.00. */
    bool is_upgraded;
};

/* Replaces the vertex and the fragment source in `sources`. Lines keep their numbers. */
void webgl_convert_sources(struct webgl_dialect *dialect, const char *sources[2]);
/* Returns the name that an attribute or a uniform has in the converted sources. */
const char *webgl_convert_name(const struct webgl_dialect *dialect, const char *name);
/* indices.c: returns `source` with the indices of its arrays clamped to their bounds. */
const char *webgl_clamp_indices(struct arena *arena, const char *source, bool has_integer_clamp);

#endif
