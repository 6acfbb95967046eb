/* Prints the vertex layout and its repacking functions for the generated C header. */
#include "driver/backend/vertex/code.h"

#include <ctype.h>
#include <string.h>

/* In these formats, argument 1 is the prefix. */
static const char common_code[] =
    "\n#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n\n"
    "/* One attribute of the packed buffers, as glVertexAttribPointer (or IPointer, if integer) takes it. "
    "*/\n"
    "struct %1$s_attribute {\n"
    "    const char *name;\n"
    "    int location; /* -1 if the linker chooses */\n"
    "    int size;\n"
    "    unsigned type;\n"
    "    int normalized, integer, per_instance;\n"
    "    size_t offset;\n"
    "};\n\n"
    "/* One of the shader's original attributes: 32-bit floats, or 32-bit integers for an integer attribute. "
    "*/\n"
    "struct %1$s_stream {\n"
    "    const void *data;\n"
    "    size_t stride;       /* in bytes; 0 means tightly packed */\n"
    "    unsigned components; /* 1 to 4; the missing ones are 0, 0, 0, 1 */\n"
    "    unsigned divisor;    /* the step rate: 0 for each vertex, else once for so many instances */\n"
    "};\n\n"
    "static inline void %1$s_read(const struct %1$s_stream *stream, size_t index, uint32_t one, void "
    "*value)\n"
    "{\n"
    "    const uint32_t missing[4] = {0, 0, 0, one};\n"
    "    size_t stride = stream->stride ? stream->stride : 4 * (size_t)stream->components;\n"
    "    const unsigned char *from = (const unsigned char *)stream->data + index * stride;\n"
    "    for (unsigned i = 0; i < 4; i++)\n"
    "        memcpy((unsigned char *)value + 4 * i, i < stream->components ? from + 4 * i : (const void "
    "*)&missing[i], 4);\n"
    "}\n\n"
    "static inline int %1$s_fits(const struct %1$s_stream *stream, const struct %1$s_stream *first)\n"
    "{\n"
    "    return stream->data && stream->components >= 1 && stream->components <= 4 && stream->divisor == "
    "first->divisor;\n"
    "}\n";

static const char quantize_code[] =
    "\nstatic inline int32_t %1$s_quantize(double number, double scale, double low, double high)\n"
    "{\n"
    "    number *= scale;\n"
    "    number = number > low ? (number < high ? number : high) : low;\n"
    "    return (int32_t)(number + (number < 0 ? -0.5 : 0.5));\n"
    "}\n";

static const char half_code[] =
    "\nstatic inline uint32_t %1$s_half(float number)\n"
    "{\n"
    "    uint32_t bits;\n"
    "    memcpy(&bits, &number, 4);\n"
    "    uint32_t sign = bits >> 16 & 0x8000, size = bits & 0x7fffffff;\n"
    "    if (size >= 0x477ff000)\n"
    "        return sign | (size > 0x7f800000 ? 0x7e00 : 0x7c00);\n"
    "    if (size < 0x38800000)\n"
    "        return sign | (uint32_t)((double)(sign ? -number : number) * 16777216 + 0.5);\n"
    "    return sign | (size - 0x38000000 + 0x1000) >> 13;\n"
    "}\n";

static const char octahedral_code[] =
    "\nstatic inline float %1$s_octahedral(const float *v, int lane)\n"
    "{\n"
    "    const float a[3] = {v[0] < 0 ? -v[0] : v[0], v[1] < 0 ? -v[1] : v[1], v[2] < 0 ? -v[2] : v[2]};\n"
    "    float size = a[0] + a[1] + a[2];\n"
    "    if (!(size > 0))\n"
    "        return 0;\n"
    "    return v[2] >= 0 ? v[lane] / size : (1 - a[1 - lane] / size) * (v[lane] < 0 ? -1.0f : 1.0f);\n"
    "}\n";

static const char *replace_punctuation(struct arena *arena, const char *name)
{
    char *identifier = arena_copy(arena, name, strlen(name));
    for (char *at = identifier; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
    return identifier;
}

/* Returns the enumerator for the source at `index`, which differs from those of earlier sources. */
static const char *get_stream_name(struct arena *arena, const struct vertex_layout *layout,
                                   const char *prefix, size_t index)
{
    const char *name = replace_punctuation(arena, layout->sources.items[index].name);
    for (size_t i = 0; i < index; i++)
        if (!strcmp(name, replace_punctuation(arena, layout->sources.items[i].name)))
            return arena_printf(arena, "%s_stream_%s_%zu", prefix, name, index);
    return arena_printf(arena, "%s_stream_%s", prefix, name);
}

static void print_tables(struct text *out, const struct vertex_layout *layout, const char *prefix)
{
    text_add(out, "\n/* Where each original attribute goes in `streams`. */\nenum {\n");
    for (size_t i = 0; i < layout->sources.count; i++)
        if (layout->sources.items[i].used)
            text_printf(out, "    %s,\n", get_stream_name(out->arena, layout, prefix, i));
    text_printf(out,
                "    %1$s_streams\n};\n\nenum {\n    %1$s_attribute_count = %2$zu,\n"
                "    %1$s_vertex_stride = %3$u,\n    %1$s_instance_stride = %4$u\n};\n\n"
                "static inline const struct %1$s_attribute *%1$s_attributes(void)\n{\n"
                "    static const struct %1$s_attribute table[] = {\n",
                prefix, layout->attributes.count, layout->strides[STEP_VERTEX],
                layout->strides[STEP_INSTANCE]);
    array_each (attribute, &layout->attributes) {
        const struct format_info *format = &vertex_formats[attribute->format];
        text_printf(out, "        {\"%s\", %d, %u, 0x%04X /* %s */, %d, %d, %d, %u},\n", attribute->name,
                    attribute->location, format_pad_components(attribute->format, attribute->count),
                    format->gl_value, format->gl_type, format->kind == CLASS_NORMALIZED,
                    format->kind == CLASS_INTEGER, attribute->step == STEP_INSTANCE, attribute->offset);
    }
    text_add(out, "    };\n    return table;\n}\n");
}

static void print_attribute(struct text *out, const struct vertex_layout *layout, const char *prefix,
                            const struct vertex_attribute *attribute)
{
    static const char *const value_types[] = {"float", "int32_t", "uint32_t"};
    enum ir_kind kind = layout->sources.items[attribute->components[0].source].kind;
    unsigned bits = vertex_formats[attribute->format].bits;
    const char *type =
        bits == 32 ? value_types[kind] : arena_printf(out->arena, "uint%u_t", bits == 10 ? 32 : bits);
    text_printf(out, "        { /* %s */\n            %s value[4];\n            %s stored[%u] = {0};\n",
                attribute->name, value_types[kind], type,
                bits == 10 ? 1 : format_pad_components(attribute->format, attribute->count));
    for (unsigned i = 0; i < attribute->count; i++) {
        unsigned source = attribute->components[i].source;
        if (i == 0 || attribute->components[i - 1].source != source)
            text_printf(out, "            %s_read(&streams[%s], i, %s, value);\n", prefix,
                        get_stream_name(out->arena, layout, prefix, source),
                        kind == IR_FLOAT ? "0x3f800000" : "1");
        const char *stored = vertex_print_component(out->arena, layout, attribute, i, "value", prefix, "");
        if (bits == 10)
            text_printf(out, "            stored[0] |= (uint32_t)%s << %u;\n", stored, 10 * i);
        else if (bits == 32)
            text_printf(out, "            stored[%u] = %s;\n", i, stored);
        else
            text_printf(out, "            stored[%u] = (%s)%s;\n", i, type, stored);
    }
    text_printf(out, "            memcpy(to + %u, stored, sizeof stored);\n        }\n", attribute->offset);
}

static void print_function(struct text *out, const struct vertex_layout *layout, const char *prefix,
                           enum vertex_step step)
{
    const char *step_name = step == STEP_VERTEX ? "vertex" : "instance";
    text_printf(out,
                "\n/* Writes count * %1$s_%2$s_stride bytes. Returns 0, having written nothing, if a stream "
                "that it needs\n * is missing, or if their step rates differ. */\n"
                "static inline int %1$s_repack_%3$s(const struct %1$s_stream *streams, size_t count, "
                "void *out)\n{\n",
                prefix, step_name, step == STEP_VERTEX ? "vertices" : "instances");
    for (size_t i = 0, count = 0; i < layout->sources.count; i++) {
        if (!layout->sources.items[i].used || layout->sources.items[i].step != step)
            continue;
        const char *name = get_stream_name(out->arena, layout, prefix, i);
        if (!count)
            text_printf(out, "    const struct %s_stream *first = &streams[%s];\n    if (", prefix, name);
        text_printf(out, "%s!%s_fits(&streams[%s], first)", count++ ? " ||\n        " : "", prefix, name);
    }
    text_printf(out,
                ")\n        return 0;\n    for (size_t i = 0; i < count; i++) {\n"
                "        unsigned char *to = (unsigned char *)out + i * %s_%s_stride;\n",
                prefix, step_name);
    array_each (attribute, &layout->attributes)
        if (attribute->step == step)
            print_attribute(out, layout, prefix, attribute);
    text_add(out, "    }\n    return 1;\n}\n");
}

void vertex_write_c(struct text *out, const struct vertex_layout *layout, const char *prefix)
{
    if (!layout || !layout->attributes.count)
        return;
    text_printf(out, common_code, prefix);
    print_tables(out, layout, prefix);
    unsigned helpers = vertex_find_helpers(layout);
    if (helpers & HELPER_QUANTIZE)
        text_printf(out, quantize_code, prefix);
    if (helpers & HELPER_HALF)
        text_printf(out, half_code, prefix);
    if (helpers & HELPER_OCTAHEDRAL)
        text_printf(out, octahedral_code, prefix);
    for (enum vertex_step step = 0; step < STEP_COUNT; step++)
        if (layout->strides[step])
            print_function(out, layout, prefix, step);
}
