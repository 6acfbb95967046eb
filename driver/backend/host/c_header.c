/* Prints the generated C header. */
#include "driver/backend/emit/lookup.h"
#include "driver/backend/host/code.h"

#include <inttypes.h>

static const char *const field_types[] = {"float", "int32_t", "uint32_t", "int32_t"};

static const char *print_input(struct host_writer *writer, uint32_t slot, const char *const *indices,
                               unsigned component)
{
    const struct host_input *input = &writer->plan->inputs.items[slot];
    const char *name = writer->input_names[slot];
    if (input->is_table)
        return arena_printf(writer->arena, "%s%s[%s]", writer->prefix, name,
                            host_print_flat_index(writer, input, 0, indices, component));
    struct text text = {.arena = writer->arena};
    text_printf(&text, "uniforms->%s", name);
    for (unsigned i = 0; i < input->dimension_count; i++)
        text_printf(&text, "[%s]", indices[i]);
    if (host_count_components(input) > 1)
        text_printf(&text, "[%u]", component);
    return input->kind == IR_BOOL ? arena_printf(writer->arena, "(%s != 0)", text_get_string(&text))
                                  : text_get_string(&text);
}

static const char *print_output(struct host_writer *writer, uint32_t slot, const char *element,
                                unsigned component)
{
    const struct host_output *output = &writer->plan->outputs.items[slot];
    return arena_printf(writer->arena, "derived->%s%s%s[%s][%u]", output->block ? output->block : "",
                        output->block ? "." : "", output->name, element, component);
}

static void print_uniforms_struct(struct host_writer *writer, struct text *out)
{
    bool has_fields = false;
    text_printf(out,
                "/* The uniforms that the shaders declare and the derived ones come from. Matrices are "
                "column-major. */\ntypedef struct %suniforms {\n",
                writer->prefix);
    for (size_t i = 0; i < writer->plan->inputs.count; i++) {
        const struct host_input *input = &writer->plan->inputs.items[i];
        if (input->is_table)
            continue;
        text_printf(out, "    %s %s", field_types[input->kind], writer->input_names[i]);
        for (unsigned d = 0; d < input->dimension_count; d++)
            text_printf(out, "[%u]", input->dimensions[d]);
        if (host_count_components(input) > 1)
            text_printf(out, "[%u]", host_count_components(input));
        text_printf(out, "; /* %s */\n",
                    host_get_type_name(writer->arena, input->kind, input->rows, input->columns));
        has_fields = true;
    }
    text_printf(out, "%s} %suniforms;\n\n", has_fields ? "" : "    char none;\n", writer->prefix);
}

static void print_output_field(struct text *out, const struct host_output *output)
{
    text_printf(out, "    %s %s[%u][4];\n", field_types[output->kind], output->name, output->length);
}

static bool starts_block(const struct host_output *output)
{
    return output->block && output->offset == 0;
}

static void print_block_struct(struct host_writer *writer, struct text *out, const struct host_output *first)
{
    const char *name = arena_printf(writer->arena, "%s%s", writer->prefix, first->block);
    text_printf(out, "/* The bytes of the uniform block %s. */\ntypedef struct %s {\n", first->block, name);
    for (uint32_t offset = 0, previous = 1; offset != previous;) {
        previous = offset;
        array_each (output, &writer->plan->outputs) {
            if (!output->block || strcmp(output->block, first->block) != 0 || output->offset != offset)
                continue;
            print_output_field(out, output);
            offset += 16 * output->length;
        }
    }
    text_printf(out, "} %s;\nenum { %s_set = %u, %s_binding = %u };\n\n", name, name, first->set, name,
                first->binding);
}

static void print_derived_struct(struct host_writer *writer, struct text *out)
{
    array_each (output, &writer->plan->outputs)
        if (starts_block(output))
            print_block_struct(writer, out, output);
    text_printf(out, "/* The new uniforms: arrays of vec4 or ivec4. */\ntypedef struct %sderived {\n",
                writer->prefix);
    array_each (output, &writer->plan->outputs) {
        if (starts_block(output))
            text_printf(out, "    %s%s %s;\n", writer->prefix, output->block, output->block);
        else if (!output->block)
            print_output_field(out, output);
    }
    text_printf(out, "%s} %sderived;\n\n", writer->plan->outputs.count ? "" : "    char none;\n",
                writer->prefix);
}

static void print_initializers(struct host_writer *writer, struct text *out)
{
    struct text copies = {.arena = writer->arena};
    for (size_t i = 0; i < writer->plan->inputs.count; i++) {
        const struct host_input *input = &writer->plan->inputs.items[i];
        const char *name = writer->input_names[i];
        if (input->is_table)
            text_printf(out, "static const %s %s%s[] = {%s};\n\n", field_types[input->kind], writer->prefix,
                        name, host_print_initializer(writer, input));
        else if (input->initial)
            text_printf(&copies,
                        "    static const %1$s initial%2$zu[] = {%3$s};\n"
                        "    memcpy(&uniforms->%4$s, initial%2$zu, sizeof initial%2$zu);\n",
                        field_types[input->kind], i, host_print_initializer(writer, input), name);
    }
    text_printf(out,
                "/* Sets each uniform to its initializer in the shader, or else to zero. */\n"
                "static inline void %1$sinitialize(%1$suniforms *uniforms)\n{\n"
                "    memset(uniforms, 0, sizeof *uniforms);\n%2$s}\n\n",
                writer->prefix, text_get_string(&copies));
}

static void print_block_copy(struct host_writer *writer, struct text *out, size_t slot)
{
    const struct host_input *input = &writer->plan->inputs.items[slot];
    const struct host_layout *layout = &input->layout;
    struct text to = {.arena = writer->arena}, from = {.arena = writer->arena};
    int indent = 4;
    text_printf(&to, "uniforms->%s", writer->input_names[slot]);
    text_printf(&from, "bytes + %u", layout->offset);
    for (unsigned d = 0; d < input->dimension_count; d++, indent += 4) {
        text_printf(out, "%1$*2$sfor (size_t i%3$u = 0; i%3$u < %4$u; i%3$u++)\n", "", indent, d,
                    input->dimensions[d]);
        text_printf(&to, "[i%u]", d);
        text_printf(&from, " + i%u * %u", d, layout->array_strides[d]);
    }
    if (layout->row_stride == 4 && (input->columns == 1 || layout->column_stride == 4u * input->rows)) {
        text_printf(out, "%*smemcpy(&%s, %s, %u);\n", indent, "", text_get_string(&to),
                    text_get_string(&from), 4 * host_count_components(input));
        return;
    }
    text_printf(
        out, "%*sfor (size_t k = 0; k < %u; k++)\n%*smemcpy(&%s[k], %s + k / %u * %u + k %% %u * %u, 4);\n",
        indent, "", host_count_components(input), indent + 4, "", text_get_string(&to),
        text_get_string(&from), input->rows, layout->column_stride, input->rows, layout->row_stride);
}

static const char *get_block_name(struct host_writer *writer, size_t slot)
{
    const struct host_input *input = &writer->plan->inputs.items[slot];
    const char *block = input->layout.block;
    return block ? host_make_identifier(writer->arena, host_qualify_name(writer->arena, input, block)) : "";
}

static void print_block_readers(struct host_writer *writer, struct text *out)
{
    struct map printed = {.arena = writer->arena};
    for (size_t first = 0; first < writer->plan->inputs.count; first++) {
        const char *block = get_block_name(writer, first);
        if (!*block || (*name_set_add(&printed, block))++)
            continue;
        text_printf(out,
                    "/* Takes the members of the uniform block %s from the bytes that go to the GPU. */\n"
                    "static inline void %sread_%s(%suniforms *uniforms, const void *block)\n{\n"
                    "    const unsigned char *bytes = (const unsigned char *)block;\n",
                    block, writer->prefix, block, writer->prefix);
        for (size_t slot = first; slot < writer->plan->inputs.count; slot++)
            if (strcmp(get_block_name(writer, slot), block) == 0)
                print_block_copy(writer, out, slot);
        text_add(out, "}\n\n");
    }
}

/* Prints a macro instead of a function, so that the header needs no GL header. */
static void print_upload(struct host_writer *writer, struct text *out)
{
    if (writer->plan->outputs.count && writer->plan->outputs.items[0].block)
        return;
    text_printf(out,
                "/* Derives and sets the new uniforms of the GL program that is in use. */\n"
                "#define %1$supload(program, uniforms) \\\n    do { \\\n        %1$sderived derived_; \\\n"
                "        %1$sderive(uniforms, &derived_); \\\n",
                writer->prefix);
    array_each (output, &writer->plan->outputs)
        text_printf(out,
                    "        glUniform4%cv(glGetUniformLocation(program, \"%s\"), %u, derived_.%s[0]); \\\n",
                    output->kind == IR_FLOAT ? 'f' : 'i', output->name, output->length, output->name);
    text_printf(out, "%s    } while (0)\n\n",
                writer->plan->outputs.count ? "" : "        (void)(program); \\\n");
}

const char *host_print_c_header(struct arena *arena, struct host_plan *plan,
                                const struct vertex_layout *layout, const char *name)
{
    const char *stem = host_make_identifier(arena, name), *prefix = arena_printf(arena, "%s_", stem);
    struct host_writer writer = {arena,       plan,         HOST_LANGUAGE_C,   prefix,
                                 print_input, print_output, .out.arena = arena};
    struct text *out = &writer.out, header = {.arena = arena};
    const char *statements = host_print_statements(&writer);
    text_add(out, "#include <math.h>\n#include <stdint.h>\n#include <string.h>\n\n");
    print_uniforms_struct(&writer, out);
    print_derived_struct(&writer, out);
    print_initializers(&writer, out);
    print_block_readers(&writer, out);
    host_print_helpers(&writer);
    text_printf(out,
                "static inline void %1$sderive(const %1$suniforms *uniforms, %1$sderived *derived)\n{\n"
                "    memset(derived, 0, sizeof *derived);\n%2$s%3$s}\n\n",
                prefix, strstr(statements, "uniforms->") ? "" : "    (void)uniforms;\n", statements);
    print_upload(&writer, out);
    host_print_textures(&writer);
    vertex_write_c(out, layout, stem);

    text_printf(&header, "/* " GENERATED_MARK " Call %1$sderive whenever one of %1$suniforms changes.\n *\n",
                prefix);
    host_print_summary(&header, plan, " * ");
    /* Headers from separate runs may have the same stem. The guard depends on the content, so that including
     * the second is an error instead of a silent use of the first one's code. */
    text_printf(&header,
                " */\n#ifndef SHADERHONE_HOST_%1$s_%2$016" PRIX64 "_H\n"
                "#define SHADERHONE_HOST_%1$s_%2$016" PRIX64 "_H\n\n#ifdef SHADERHONE_HOST_%1$s_H\n"
                "#error \"Another generated header has the prefix %1$s. Generate both in one run, or use "
                "--host-name.\"\n#endif\n#define SHADERHONE_HOST_%1$s_H\n\n%3$s#endif\n",
                stem, hash_bytes(out->bytes, out->size), text_get_string(out));
    return text_get_string(&header);
}
