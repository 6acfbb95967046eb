/* How one component of a vertex attribute is stored. */
#ifndef SHADERHONE_FORMATS_H
#define SHADERHONE_FORMATS_H

#include "passes/ir/ir.h"

enum vertex_format {
    FORMAT_FLOAT32,
    FORMAT_FLOAT16,
    FORMAT_UNORM8,
    FORMAT_SNORM8,
    FORMAT_UNORM16,
    FORMAT_SNORM16,
    FORMAT_UINT8,
    FORMAT_SINT8,
    FORMAT_UINT16,
    FORMAT_SINT16,
    FORMAT_UINT32,
    FORMAT_SINT32,
    FORMAT_UNORM10, /* 10-10-10-2 in one word, x lowest */
    FORMAT_SNORM10,
    FORMAT_COUNT
};

enum format_class { CLASS_FLOAT, CLASS_NORMALIZED, CLASS_INTEGER };

struct format_info {
    const char *name;
    enum format_class kind;
    uint8_t bits;
    bool is_signed;
    const char *gl_type;
    unsigned gl_value;
    const char *vulkan_suffix, *dxgi_suffix;
};

extern const struct format_info vertex_formats[FORMAT_COUNT];

/* Returns `count` rounded up to a size that fills whole words and that every API supports. */
unsigned format_pad_components(enum vertex_format format, unsigned count);
unsigned format_get_size(enum vertex_format format, unsigned count);
/* Returns the kind that a shader reads `format` as. */
static inline enum ir_kind format_get_kind(enum vertex_format format)
{
    const struct format_info *info = &vertex_formats[format];
    return info->kind != CLASS_INTEGER ? IR_FLOAT : info->is_signed ? IR_INT : IR_UINT;
}
static inline unsigned format_get_bits(enum vertex_format format, unsigned component)
{
    return vertex_formats[format].bits == 10 && component == 3 ? 2 : vertex_formats[format].bits;
}

/* Returns the largest stored integer of `component`, which represents 1 if `format` is normalized. */
static inline uint32_t format_get_max(enum vertex_format format, unsigned component)
{
    return UINT32_MAX >> (32 - format_get_bits(format, component) + vertex_formats[format].is_signed);
}

#endif
