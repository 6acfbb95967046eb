#include "passes/program/vertex_formats.h"

const struct format_info vertex_formats[FORMAT_COUNT] = {
    [FORMAT_FLOAT32] = {"float32", CLASS_FLOAT, 32, true, "GL_FLOAT", 0x1406, "SFLOAT", "FLOAT"},
    [FORMAT_FLOAT16] = {"float16", CLASS_FLOAT, 16, true, "GL_HALF_FLOAT", 0x140B, "SFLOAT", "FLOAT"},
    [FORMAT_UNORM8] = {"unorm8", CLASS_NORMALIZED, 8, false, "GL_UNSIGNED_BYTE", 0x1401, "UNORM", "UNORM"},
    [FORMAT_SNORM8] = {"snorm8", CLASS_NORMALIZED, 8, true, "GL_BYTE", 0x1400, "SNORM", "SNORM"},
    [FORMAT_UNORM16] = {"unorm16", CLASS_NORMALIZED, 16, false, "GL_UNSIGNED_SHORT", 0x1403, "UNORM",
                        "UNORM"},
    [FORMAT_SNORM16] = {"snorm16", CLASS_NORMALIZED, 16, true, "GL_SHORT", 0x1402, "SNORM", "SNORM"},
    [FORMAT_UINT8] = {"uint8", CLASS_INTEGER, 8, false, "GL_UNSIGNED_BYTE", 0x1401, "UINT", "UINT"},
    [FORMAT_SINT8] = {"sint8", CLASS_INTEGER, 8, true, "GL_BYTE", 0x1400, "SINT", "SINT"},
    [FORMAT_UINT16] = {"uint16", CLASS_INTEGER, 16, false, "GL_UNSIGNED_SHORT", 0x1403, "UINT", "UINT"},
    [FORMAT_SINT16] = {"sint16", CLASS_INTEGER, 16, true, "GL_SHORT", 0x1402, "SINT", "SINT"},
    [FORMAT_UINT32] = {"uint32", CLASS_INTEGER, 32, false, "GL_UNSIGNED_INT", 0x1405, "UINT", "UINT"},
    [FORMAT_SINT32] = {"sint32", CLASS_INTEGER, 32, true, "GL_INT", 0x1404, "SINT", "SINT"},
    [FORMAT_UNORM10] = {"unorm10", CLASS_NORMALIZED, 10, false, "GL_UNSIGNED_INT_2_10_10_10_REV", 0x8368,
                        "UNORM", "UNORM"},
    /* Direct3D lacks this format, so it is only read from the application's buffers. */
    [FORMAT_SNORM10] = {"snorm10", CLASS_NORMALIZED, 10, true, "GL_INT_2_10_10_10_REV", 0x8D9F, "SNORM", ""},
};

unsigned format_pad_components(enum vertex_format format, unsigned count)
{
    unsigned bits = vertex_formats[format].bits;
    return bits == 32 ? count : bits == 16 && count <= 2 ? 2 : 4;
}

unsigned format_get_size(enum vertex_format format, unsigned count)
{
    unsigned bits = vertex_formats[format].bits;
    return bits == 10 ? 4 : count * bits / 8;
}
