/* Converts single components to and from their stored bits. */
#ifndef SHADERHONE_VERTEX_CONVERT_H
#define SHADERHONE_VERTEX_CONVERT_H

#include "passes/program/vertex_formats.h"

#include <stddef.h>

enum { VERTEX_BATCH = 64 };

/* Loads one `component` of `count` elements, at most VERTEX_BATCH, that are `stride` bytes apart at any
 * alignment. */
void vertex_load_components(enum vertex_format format, unsigned component, const uint8_t *elements,
                            size_t stride, size_t count, double *numbers);
/* Rounds to nearest and clamps to the range of `format`. NaN becomes the lowest value, except in a float
 * format. The component's bits must be zero before the call. */
void vertex_store_components(enum vertex_format format, unsigned component, const double *numbers,
                             size_t count, uint8_t *elements, size_t stride);

#endif
