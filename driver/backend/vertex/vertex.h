/* The vertex layout for the application: in the manifest, in generated code, and as a repacking function. */
#ifndef SHADERHONE_VERTEX_H
#define SHADERHONE_VERTEX_H

#include "passes/program/vertex_layout.h"
#include "passes/support/text.h"

#include <jansson.h>

/* Sets "attributes", and "vertex_layout" unless `layout` is null. */
void vertex_write_layout(struct arena *arena, const struct vertex_layout *layout, json_t *manifest);
/* Returns null if `manifest` has no layout. Calls arena_fail with the cause if the layout is invalid. */
struct vertex_layout *vertex_read_layout(struct arena *arena, const json_t *manifest);

/* Append the layout and its repacking functions, or nothing if `layout` is null. The C code includes what it
 * needs, is valid C99 and C++, and starts its names with `prefix`, an identifier. */
void vertex_write_c(struct text *out, const struct vertex_layout *layout, const char *prefix);
void vertex_write_javascript(struct text *out, const struct vertex_layout *layout);

/* One of the source's attributes, in the application's format. */
struct vertex_stream {
    const char *name;
    const void *data; /* the first element; any alignment */
    size_t stride;    /* 0 means tightly packed */
    enum vertex_format format;
    unsigned components; /* missing components default to 0, 0, 0, 1 */
    unsigned divisor;    /* 0 for per-vertex data, or else the number of instances for each element */
};

/* Writes count * layout->strides[step] bytes to `out`, ignoring unneeded streams. Calls arena_fail before
 * writing anything if a stream is missing, has the wrong type, or has a different step rate. */
void vertex_repack_buffer(struct arena *arena, const struct vertex_layout *layout, enum vertex_step step,
                          const struct vertex_stream *streams, size_t stream_count, size_t count, void *out);

#endif
