/* Prints the vertex layout and its repacking functions for the generated ES module. */
#include "driver/backend/vertex/code.h"

static const char common_code[] =
    "\n/**\n"
    " * One of the shader's original attributes.\n"
    " * @typedef {object} VertexStream\n"
    " * @property {ArrayLike<number>} data the numbers as the shader sees them\n"
    " * @property {number} components 1 to 4; the missing ones are 0, 0, 0, 1\n"
    " * @property {number} [stride] in elements of `data`; by default `components`\n"
    " * @property {number} [offset] likewise, of the first one\n"
    " * @property {number} [divisor] the step rate: 0 for each vertex, else once for so many instances\n"
    " */\n\n"
    "/** @param {Record<string, VertexStream>} streams @param {string[]} names @param {number} count */\n"
    "function checkStreams(streams, names, count) {\n"
    "  for (const name of names) {\n"
    "    const stream = streams[name];\n"
    "    if (!stream || !(stream.components >= 1 && stream.components <= 4))\n"
    "      throw new Error(`the attribute '${name}' needs a stream of 1 to 4 components`);\n"
    "    if ((stream.divisor || 0) !== (streams[names[0]].divisor || 0))\n"
    "      throw new Error(`'${names[0]}' and '${name}' have different step rates and cannot share a "
    "buffer`);\n"
    "    const last = (stream.offset || 0) + (count - 1) * (stream.stride || stream.components);\n"
    "    if (count > 0 && last + stream.components > stream.data.length)\n"
    "      throw new Error(`the stream '${name}' holds fewer than ${count} elements`);\n"
    "  }\n"
    "}\n\n"
    "/** @param {VertexStream} stream @param {number} index @param {Float32Array | Float64Array} value */\n"
    "function readStream(stream, index, value) {\n"
    "  const first = (stream.offset || 0) + index * (stream.stride || stream.components);\n"
    "  for (let i = 0; i < 4; i++) value[i] = i < stream.components ? stream.data[first + i] : i === 3 ? 1 : "
    "0;\n"
    "}\n";

static const char quantize_code[] =
    "\n/** @param {number} number @param {number} scale @param {number} low @param {number} high */\n"
    "function vertex_quantize(number, scale, low, high) {\n"
    "  const scaled = number * scale > low ? Math.min(number * scale, high) : low;\n"
    "  return Math.trunc(scaled + (scaled < 0 ? -0.5 : 0.5));\n"
    "}\n";

static const char half_code[] =
    "\nconst vertexBits = new DataView(new ArrayBuffer(4));\n\n"
    "/** @param {number} number */\n"
    "function vertex_half(number) {\n"
    "  vertexBits.setFloat32(0, number);\n"
    "  const bits = vertexBits.getUint32(0), sign = bits >>> 16 & 0x8000, size = bits & 0x7fffffff;\n"
    "  if (size >= 0x477ff000) return sign | (size > 0x7f800000 ? 0x7e00 : 0x7c00);\n"
    "  if (size < 0x38800000) return sign | Math.abs(number) * 16777216 + 0.5;\n"
    "  return sign | size - 0x38000000 + 0x1000 >> 13;\n"
    "}\n";

static const char octahedral_code[] =
    "\n/** @param {Float32Array} v @param {number} lane */\n"
    "function vertex_octahedral(v, lane) {\n"
    "  const size = Math.fround(Math.fround(Math.abs(v[0]) + Math.abs(v[1])) + Math.abs(v[2]));\n"
    "  if (!(size > 0)) return 0;\n"
    "  if (v[2] >= 0) return Math.fround(v[lane] / size);\n"
    "  return Math.fround(1 - Math.fround(Math.abs(v[1 - lane]) / size)) * (v[lane] < 0 ? -1 : 1);\n"
    "}\n";

static const char *print_bool(bool value)
{
    return value ? "true" : "false";
}

static void print_tables(struct text *out, const struct vertex_layout *layout)
{
    text_printf(out, "\nexport const vertexStride = %u;\nexport const instanceStride = %u;\n\n",
                layout->strides[STEP_VERTEX], layout->strides[STEP_INSTANCE]);
    text_add(out, "/** As vertexAttribPointer (or IPointer, if integer) takes them; a location of -1 is the "
                  "linker's choice. */\n"
                  "export const attributes = [\n");
    array_each (attribute, &layout->attributes) {
        const struct format_info *format = &vertex_formats[attribute->format];
        text_printf(out,
                    "  {name: '%s', location: %d, size: %u, type: 0x%04X, normalized: %s, integer: %s, "
                    "perInstance: %s, offset: %u},\n",
                    attribute->name, attribute->location,
                    format_pad_components(attribute->format, attribute->count), format->gl_value,
                    print_bool(format->kind == CLASS_NORMALIZED), print_bool(format->kind == CLASS_INTEGER),
                    print_bool(attribute->step == STEP_INSTANCE), attribute->offset);
    }
    text_add(out, "];\n");
}

static void print_attribute(struct text *out, const struct vertex_layout *layout,
                            const struct vertex_attribute *attribute)
{
    unsigned bits = vertex_formats[attribute->format].bits;
    const char *value = vertex_formats[attribute->format].kind == CLASS_INTEGER ? "whole" : "value";
    for (unsigned i = 0; i < attribute->count; i++) {
        unsigned source = attribute->components[i].source, offset = attribute->offset + i * bits / 8;
        if (i == 0 || attribute->components[i - 1].source != source)
            text_printf(out, "    readStream(streams['%s'], i, %s);\n", layout->sources.items[source].name,
                        value);
        const char *stored =
            vertex_print_component(out->arena, layout, attribute, i, value, "vertex", "Math.fround");
        if (bits == 10)
            text_printf(out, "    view.setUint32(to + %u, view.getUint32(to + %u, true) | %s << %u, true);\n",
                        attribute->offset, attribute->offset, stored, 10 * i);
        else
            text_printf(out, "    view.set%s%u(to + %u, %s%s);\n",
                        attribute->format == FORMAT_FLOAT32 ? "Float" : "Uint", bits, offset, stored,
                        bits == 8 ? "" : ", true");
    }
}

static void print_function(struct text *out, const struct vertex_layout *layout, enum vertex_step step)
{
    const char *step_name = step == STEP_VERTEX ? "vertex" : "instance", *separator = "";
    text_printf(out,
                "\n/**\n * Returns count * %sStride bytes. Throws if a stream is missing or short, or if "
                "step rates differ.\n"
                " * @param {Record<string, VertexStream>} streams by the original attribute's name\n"
                " * @param {number} count\n */\n"
                "export function repack%s(streams, count) {\n  checkStreams(streams, [",
                step_name, step == STEP_VERTEX ? "Vertices" : "Instances");
    bool has_floats = false, has_integers = false;
    array_each (source, &layout->sources)
        if (source->used && source->step == step) {
            text_printf(out, "%s'%s'", separator, source->name);
            separator = ", ";
            *(source->kind == IR_FLOAT ? &has_floats : &has_integers) = true;
        }
    text_printf(out,
                "], count);\n  const view = new DataView(new ArrayBuffer(count * %sStride));\n%s%s"
                "  for (let i = 0, to = 0; i < count; i++, to += %sStride) {\n",
                step_name, has_floats ? "  const value = new Float32Array(4);\n" : "",
                has_integers ? "  const whole = new Float64Array(4);\n" : "", step_name);
    array_each (attribute, &layout->attributes)
        if (attribute->step == step)
            print_attribute(out, layout, attribute);
    text_add(out, "  }\n  return view.buffer;\n}\n");
}

void vertex_write_javascript(struct text *out, const struct vertex_layout *layout)
{
    if (!layout || !layout->attributes.count)
        return;
    print_tables(out, layout);
    text_add(out, common_code);
    unsigned helpers = vertex_find_helpers(layout);
    text_add(out, helpers & HELPER_QUANTIZE ? quantize_code : "");
    text_add(out, helpers & HELPER_HALF ? half_code : "");
    text_add(out, helpers & HELPER_OCTAHEDRAL ? octahedral_code : "");
    for (enum vertex_step step = 0; step < STEP_COUNT; step++)
        if (layout->strides[step])
            print_function(out, layout, step);
}
