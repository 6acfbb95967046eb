/* The parts that the C and JavaScript repacking code have in common. */
#ifndef SHADERHONE_VERTEX_CODE_H
#define SHADERHONE_VERTEX_CODE_H

#include "driver/backend/vertex/vertex.h"

enum { HELPER_QUANTIZE = 1, HELPER_HALF = 2, HELPER_OCTAHEDRAL = 4 };

/* Returns the HELPER_ functions that vertex_print_component calls for `layout`. */
unsigned vertex_find_helpers(const struct vertex_layout *layout);
/* Returns the expression to store for component `index` of `attribute`, which reads the array `value`. The
 * helpers' names start with `prefix`. `round` names the function that rounds to a float, and is "" in C. */
const char *vertex_print_component(struct arena *arena, const struct vertex_layout *layout,
                                   const struct vertex_attribute *attribute, unsigned index,
                                   const char *value, const char *prefix, const char *round);

#endif
