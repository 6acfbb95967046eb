/* Writes and reads the manifest's "attributes" and "vertex_layout". docs/attributes.md describes them. */
#include "driver/backend/vertex/vertex.h"

#include <math.h>
#include <string.h>

enum { MAX_SOURCES = 256, MAX_STRIDE = 2048 };

static const char *const step_names[STEP_COUNT] = {"vertex", "instance"};
static const char *const kind_names[] = {[IR_FLOAT] = "float", [IR_INT] = "int", [IR_UINT] = "uint"};
static const char component_letters[] = "xyzw";

static json_t *check_json(struct arena *arena, json_t *value)
{
    if (!value)
        arena_fail(arena, "cannot write the vertex layout: a name is not UTF-8, or out of memory");
    return value;
}

static json_t *describe_components(struct arena *arena, const struct vertex_layout *layout,
                                   const struct vertex_attribute *attribute)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < attribute->count; i++) {
        struct vertex_component component = attribute->components[i];
        json_array_append_new(
            list, json_string(arena_printf(arena, "%s.%c", layout->sources.items[component.source].name,
                                           component_letters[component.component])));
    }
    return list;
}

static json_t *describe_attribute(struct arena *arena, const struct vertex_layout *layout,
                                  const struct vertex_attribute *attribute)
{
    const struct format_info *format = &vertex_formats[attribute->format];
    unsigned count = format_pad_components(attribute->format, attribute->count);
    const char *channels = "";
    for (unsigned i = 0; i < count; i++)
        channels = arena_printf(arena, "%s%c%u", channels, "RGBA"[i], format_get_bits(attribute->format, i));
    const char *vulkan = format->bits == 10
                             ? "VK_FORMAT_A2B10G10R10_UNORM_PACK32"
                             : arena_printf(arena, "VK_FORMAT_%s_%s", channels, format->vulkan_suffix);
    return json_pack("{ss sb so* ss* si so ss s{si ss sb sb} ss ss}", "name", attribute->name, "packed",
                     attribute->packed, "location",
                     attribute->location < 0 ? nullptr : json_integer(attribute->location), "semantic",
                     attribute->semantic, "offset", (int)attribute->offset, "components",
                     describe_components(arena, layout, attribute), "format", format->name, "gl", "size",
                     (int)count, "type", format->gl_type, "normalized", format->kind == CLASS_NORMALIZED,
                     "integer", format->kind == CLASS_INTEGER, "vulkan", vulkan, "dxgi",
                     arena_printf(arena, "DXGI_FORMAT_%s_%s", channels, format->dxgi_suffix));
}

static json_t *describe_source(const struct vertex_source *source)
{
    bool coded = vertex_source_is_encoded(source);
    return json_pack(
        "{ss ss si so* ss* so* so* so* so*}", "name", source->name, "type", kind_names[source->kind], "size",
        source->components, "location", source->location < 0 ? nullptr : json_integer(source->location),
        "semantic", source->semantic, "alone", source->needs_own_slot ? json_true() : nullptr, "octahedral",
        source->octahedral ? json_true() : nullptr, "scale", coded ? json_real(source->scale) : nullptr,
        "bias", coded ? json_real(source->bias) : nullptr);
}

static json_t *describe_bits(uint32_t bits)
{
    json_t *list = bits ? json_array() : nullptr;
    ir_each_component (bit, bits)
        json_array_append_new(list, json_integer(bit));
    return list;
}

void vertex_write_layout(struct arena *arena, const struct vertex_layout *layout, json_t *manifest)
{
    json_t *packed = check_json(arena, json_array());
    json_object_set_new(manifest, "attributes", packed);
    if (!layout)
        return;
    json_t *sources = json_array(), *removed = json_array(), *buffers = json_array();
    json_object_set_new(
        manifest, "vertex_layout",
        check_json(arena, json_pack("{so so so so* so*}", "buffers", buffers, "sources", sources, "removed",
                                    removed, "reserved_locations", describe_bits(layout->reserved_locations),
                                    "reserved_texcoords", describe_bits(layout->reserved_texcoords))));
    array_each (source, &layout->sources)
        json_array_append_new(
            source->used ? sources : removed,
            check_json(arena, source->used ? describe_source(source) : json_string(source->name)));
    for (enum vertex_step step = 0; step < STEP_COUNT; step++) {
        if (!layout->strides[step])
            continue;
        json_t *attributes = json_array();
        json_array_append_new(
            buffers, check_json(arena, json_pack("{ss si so}", "step", step_names[step], "stride",
                                                 (int)layout->strides[step], "attributes", attributes)));
        array_each (attribute, &layout->attributes) {
            if (attribute->step != step)
                continue;
            json_array_append_new(attributes,
                                  check_json(arena, describe_attribute(arena, layout, attribute)));
            if (attribute->packed)
                json_array_append_new(
                    packed, check_json(arena, json_pack("{ss so}", "name", attribute->name, "components",
                                                        describe_components(arena, layout, attribute))));
        }
    }
}

struct layout_reader {
    struct arena *arena;
    struct vertex_layout *layout;
};

static void check_layout(const struct layout_reader *reader, bool condition, const char *message)
{
    if (!condition)
        arena_fail(reader->arena, "the manifest's vertex layout is invalid: %s", message);
}

static void unpack_object(const struct layout_reader *reader, const json_t *object, const char *format, ...)
{
    json_error_t error;
    va_list arguments;
    va_start(arguments, format);
    int failed = json_vunpack_ex((json_t *)object, &error, 0, format, arguments);
    va_end(arguments);
    check_layout(reader, !failed, error.text);
}

/* Names are validated because a shared packing writes them into shaders and host code. */
static const char *copy_name(const struct layout_reader *reader, const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.[]";
    if (!name)
        return nullptr;
    check_layout(reader, name[0] && !name[strspn(name, allowed)], "a name is not an identifier");
    return arena_copy(reader->arena, name, strlen(name));
}

static unsigned find_name(const struct layout_reader *reader, const char *const *names, size_t count,
                          const char *name)
{
    for (unsigned i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    check_layout(reader, false, "a type, step or format is unknown");
    return 0;
}

static void add_source(const struct layout_reader *reader, struct vertex_source source)
{
    check_layout(reader, source.name && vertex_find_source(reader->layout, source.name) < 0,
                 "each source needs a unique name");
    check_layout(reader, reader->layout->sources.count < MAX_SOURCES, "there are too many sources");
    array_push(reader->arena, &reader->layout->sources, source);
}

static void read_source(const struct layout_reader *reader, const json_t *object)
{
    const char *name, *type, *semantic = nullptr;
    int size, location = -1, alone = 0, octahedral = 0;
    double scale = 1, bias = 0;
    unpack_object(reader, object, "{ss ss si s?i s?s s?b s?b s?F s?F}", "name", &name, "type", &type, "size",
                  &size, "location", &location, "semantic", &semantic, "alone", &alone, "octahedral",
                  &octahedral, "scale", &scale, "bias", &bias);
    struct vertex_source source = {
        .name = copy_name(reader, name),
        .kind = find_name(reader, kind_names, COUNT_OF(kind_names), type),
        .components = (uint8_t)size,
        .octahedral = octahedral,
        .scale = (float)scale,
        .bias = (float)bias,
        .needs_own_slot = alone,
        .location = location,
        .semantic = copy_name(reader, semantic),
    };
    check_layout(reader, size >= 1 && size <= 4, "a source's size is not 1 to 4");
    check_layout(reader,
                 isnormal(source.scale) && isfinite(source.bias) &&
                     (source.kind == IR_FLOAT || !vertex_source_is_encoded(&source)),
                 "a source's scale or bias is out of range");
    add_source(reader, source);
}

static void read_component(const struct layout_reader *reader, struct vertex_attribute *attribute,
                           const char *text)
{
    size_t length = text ? strlen(text) : 0;
    const char *letter =
        length > 2 && text[length - 2] == '.' ? strchr(component_letters, text[length - 1]) : nullptr;
    int index = letter ? vertex_find_source(reader->layout, arena_copy(reader->arena, text, length - 2)) : -1;
    check_layout(reader, index >= 0, "a component names no source");
    struct vertex_source *source = &reader->layout->sources.items[index];
    unsigned component = (unsigned)(letter - component_letters);
    bool is_adjacent = attribute->count && attribute->components[attribute->count - 1].source == index;
    check_layout(reader,
                 (is_adjacent || !source->used) && source->used < 1u << component &&
                     component < (source->octahedral ? 2 : source->components),
                 "a source's components are not stored together and in order");
    check_layout(reader, source->kind == format_get_kind(attribute->format),
                 "a format does not match its source's type");
    source->used |= 1u << component;
    source->step = attribute->step;
    source->format = attribute->format;
    attribute->components[attribute->count++] =
        (struct vertex_component){(uint16_t)index, (uint8_t)component};
}

static void read_attribute(const struct layout_reader *reader, const json_t *object, enum vertex_step step,
                           unsigned *end)
{
    const char *name, *format, *semantic = nullptr, *format_names[FORMAT_SNORM10];
    int packed, offset, location = -1;
    json_t *components;
    unpack_object(reader, object, "{ss sb s?i s?s si so ss}", "name", &name, "packed", &packed, "location",
                  &location, "semantic", &semantic, "offset", &offset, "components", &components, "format",
                  &format);
    for (size_t i = 0; i < COUNT_OF(format_names); i++)
        format_names[i] = vertex_formats[i].name;
    struct vertex_attribute attribute = {
        .name = copy_name(reader, name),
        .packed = packed,
        .location = location,
        .semantic = copy_name(reader, semantic),
        .step = step,
        .format = find_name(reader, format_names, COUNT_OF(format_names), format),
        .offset = *end,
    };
    size_t count = json_array_size(components);
    check_layout(reader, count >= 1 && count <= 4, "an attribute needs 1 to 4 components");
    check_layout(reader, offset == (int)*end, "an attribute does not start where the one before it ends");
    for (size_t i = 0; i < count; i++)
        read_component(reader, &attribute, json_string_value(json_array_get(components, i)));
    *end += format_get_size(attribute.format, format_pad_components(attribute.format, attribute.count));
    array_push(reader->arena, &reader->layout->attributes, attribute);
}

static void read_buffer(const struct layout_reader *reader, const json_t *object)
{
    const char *step_name;
    int stride;
    json_t *attributes;
    unpack_object(reader, object, "{ss si so}", "step", &step_name, "stride", &stride, "attributes",
                  &attributes);
    enum vertex_step step = find_name(reader, step_names, STEP_COUNT, step_name);
    check_layout(reader, !reader->layout->strides[step], "two buffers have the same step");
    for (size_t i = 0; i < json_array_size(attributes); i++)
        read_attribute(reader, json_array_get(attributes, i), step, &reader->layout->strides[step]);
    check_layout(reader, stride == (int)reader->layout->strides[step] && stride <= MAX_STRIDE,
                 "a stride is not the size of its attributes");
}

static uint32_t read_bits(const json_t *list)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < json_array_size(list); i++)
        bits |= 1u << (json_integer_value(json_array_get(list, i)) & 31);
    return bits;
}

struct vertex_layout *vertex_read_layout(struct arena *arena, const json_t *manifest)
{
    const json_t *object = json_object_get(manifest, "vertex_layout");
    if (!object)
        return nullptr;
    struct layout_reader reader = {arena, arena_new(arena, struct vertex_layout, 1)};
    json_t *sources, *buffers, *removed = json_object_get(object, "removed");
    unpack_object(&reader, object, "{so so}", "sources", &sources, "buffers", &buffers);
    check_layout(&reader, json_is_array(sources) && json_is_array(buffers),
                 "its sources and buffers must be lists");
    for (size_t i = 0; i < json_array_size(sources); i++)
        read_source(&reader, json_array_get(sources, i));
    for (size_t i = 0; i < json_array_size(buffers); i++)
        read_buffer(&reader, json_array_get(buffers, i));
    array_each (source, &reader.layout->sources)
        check_layout(&reader, source->octahedral ? source->used == 3 : source->used,
                     "a source is not stored");
    for (size_t i = 0; i < json_array_size(removed); i++)
        add_source(&reader, (struct vertex_source){
                                .name = copy_name(&reader, json_string_value(json_array_get(removed, i))),
                                .components = 1,
                                .scale = 1,
                                .location = -1});
    reader.layout->reserved_locations = read_bits(json_object_get(object, "reserved_locations"));
    reader.layout->reserved_texcoords = read_bits(json_object_get(object, "reserved_texcoords"));
    return reader.layout;
}
