#include "passes/program/vertex_layout.h"

#include <math.h>
#include <string.h>

int vertex_find_source(const struct vertex_layout *layout, const char *name)
{
    for (size_t i = 0; i < layout->sources.count; i++)
        if (strcmp(layout->sources.items[i].name, name) == 0)
            return (int)i;
    return -1;
}

void vertex_source_make_lossless(struct vertex_source *source, unsigned components)
{
    source->format = source->kind == IR_FLOAT ? FORMAT_FLOAT32
                     : source->kind == IR_INT ? FORMAT_SINT32
                                              : FORMAT_UINT32;
    source->used = (uint8_t)components;
    source->octahedral = false;
    source->scale = 1;
    source->bias = 0;
}

/* Projects `value` onto an octahedron, whose lower half is folded outwards into a square. */
static float encode_octahedral(unsigned component, const float value[4])
{
    float norm = fabsf(value[0]) + fabsf(value[1]) + fabsf(value[2]);
    if (!(norm > 0))
        return 0;
    if (value[2] >= 0)
        return value[component] / norm;
    return (1 - fabsf(value[1 - component]) / norm) * (value[component] < 0 ? -1.0f : 1.0f);
}

float vertex_encode_component(const struct vertex_source *source, unsigned component, const float value[4])
{
    return ((source->octahedral ? encode_octahedral(component, value) : value[component]) - source->bias) /
           source->scale;
}
