#include "driver/backend/vertex/code.h"

#include <math.h>

unsigned vertex_find_helpers(const struct vertex_layout *layout)
{
    unsigned helpers = 0;
    array_each (attribute, &layout->attributes)
        if (vertex_formats[attribute->format].bits < 32)
            helpers |= attribute->format == FORMAT_FLOAT16 ? HELPER_HALF : HELPER_QUANTIZE;
    array_each (source, &layout->sources)
        helpers |= source->octahedral ? HELPER_OCTAHEDRAL : 0;
    return helpers;
}

static const char *print_float(struct arena *arena, float number, const char *round)
{
    struct text text = {.arena = arena};
    text_add_float(&text, number);
    return *round ? arena_printf(arena, "%s(%s)", round, text.bytes) : arena_printf(arena, "%sf", text.bytes);
}

const char *vertex_print_component(struct arena *arena, const struct vertex_layout *layout,
                                   const struct vertex_attribute *attribute, unsigned index,
                                   const char *value, const char *prefix, const char *round)
{
    struct vertex_component component = attribute->components[index];
    const struct vertex_source *source = &layout->sources.items[component.source];
    const struct format_info *format = &vertex_formats[attribute->format];
    const char *number =
        source->octahedral ? arena_printf(arena, "%s_octahedral(%s, %u)", prefix, value, component.component)
                           : arena_printf(arena, "%s[%u]", value, component.component);
    if (vertex_source_is_encoded(source))
        number = arena_printf(arena, "%s(%s(%s %c %s) / %s)", round, round, number,
                              source->bias < 0 ? '+' : '-', print_float(arena, fabsf(source->bias), round),
                              print_float(arena, source->scale, round));
    if (format->bits == 32)
        return number;
    if (format->kind == CLASS_FLOAT)
        return arena_printf(arena, "%s_half(%s)", prefix, number);
    long high = (long)format_get_max(attribute->format, index);
    bool is_integer = format->kind == CLASS_INTEGER;
    return arena_printf(arena, "%s_quantize(%s, %ld, %ld, %ld)", prefix, number, is_integer ? 1 : high,
                        format->is_signed ? -high - is_integer : 0, high);
}
