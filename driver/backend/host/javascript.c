/* Prints the generated ES module. */
#include "driver/backend/host/code.h"

#include <string.h>

static void print_property(struct text *out, const char *name)
{
    if (strcmp(host_make_identifier(out->arena, name), name) == 0) {
        text_printf(out, "?.%s", name);
        return;
    }
    text_add(out, "?.[\"");
    for (; *name; name++)
        text_printf(out, "\\x%02x", (unsigned char)*name);
    text_add(out, "\"]");
}

/* Structs are objects. An array of scalars, vectors or matrices is one flat list, as in WebGL. */
static const char *print_path(struct host_writer *writer, const struct host_input *input,
                              const char *const *indices, unsigned component)
{
    struct text path = {.arena = writer->arena};
    unsigned dimension = 0;
    text_add(&path, "uniforms");
    for (const char *at = host_qualify_name(writer->arena, input, input->name); at[strspn(at, "[]")];) {
        if (strncmp(at, "[]", 2) == 0) {
            text_printf(&path, "?.[%s]", indices[dimension++]);
            at += 2;
            continue;
        }
        at += *at == '.';
        size_t size = 1 + strcspn(at + 1, ".[");
        print_property(&path, arena_copy(writer->arena, at, size));
        at += size;
    }
    if (dimension < input->dimension_count || host_count_components(input) > 1)
        text_printf(&path, "?.[%s]", host_print_flat_index(writer, input, dimension, indices, component));
    return text_get_string(&path);
}

static const char *print_input(struct host_writer *writer, uint32_t slot, const char *const *indices,
                               unsigned component)
{
    static const char *const prefixes[] = {"Math.fround(", "((", "((", "Boolean("};
    static const char *const suffixes[] = {")", ") | 0)", ") >>> 0)", ")"};
    const struct host_input *input = &writer->plan->inputs.items[slot];
    const char *initial = "0";
    if (input->initial)
        initial = arena_printf(writer->arena, "initial_%s[%s]", writer->input_names[slot],
                               host_print_flat_index(writer, input, 0, indices, component));
    if (input->is_table)
        return initial;
    return arena_printf(writer->arena, "%s%s ?? %s%s", prefixes[input->kind],
                        print_path(writer, input, indices, component), initial, suffixes[input->kind]);
}

static const char *print_output(struct host_writer *writer, uint32_t slot, const char *element,
                                unsigned component)
{
    return arena_printf(writer->arena, "derived.%s[%s * 4 + %u]", writer->plan->outputs.items[slot].name,
                        element, component);
}

static void print_uploader(struct host_plan *plan, struct text *out)
{
    text_add(out,
             "/**\n * Returns the function to call before each draw with this program, while it is in use.\n"
             " * @param {WebGLRenderingContext} gl\n * @param {WebGLProgram} program\n"
             " * @returns {(uniforms: Uniforms) => void}\n */\n"
             "export function createUploader(gl, program) {\n    const derived = createDerived();\n");
    array_each (output, &plan->outputs)
        text_printf(out, "    const %1$s = gl.getUniformLocation(program, \"%1$s\");\n", output->name);
    text_add(out, "    return (uniforms) => {\n        derive(uniforms, derived);\n");
    array_each (output, &plan->outputs)
        text_printf(out, "        gl.uniform4%cv(%s, derived.%s);\n", output->kind == IR_FLOAT ? 'f' : 'i',
                    output->name, output->name);
    text_add(out, "    };\n}\n");
}

const char *host_print_javascript(struct arena *arena, struct host_plan *plan,
                                  const struct vertex_layout *layout)
{
    struct host_writer writer = {arena,       plan,         HOST_LANGUAGE_JAVASCRIPT, "",
                                 print_input, print_output, .out.arena = arena};
    struct text *out = &writer.out;
    const char *statements = host_print_statements(&writer);
    text_add(out, "// " GENERATED_MARK " Call derive whenever one of its uniforms changes.\n//\n");
    host_print_summary(out, plan, "// ");
    text_add(out,
             "\n/**\n * The shaders' uniforms by name. A vector, a column-major matrix or an array of them "
             "is a flat list of\n"
             " * numbers, and a struct is an object. What is missing takes its initializer, or else zero.\n"
             " * @typedef {Record<string, any>} Uniforms\n */\n\n");
    host_print_helpers(&writer);
    for (size_t i = 0; i < plan->inputs.count; i++)
        if (plan->inputs.items[i].initial)
            text_printf(out, "const initial_%s = [%s];\n\n", writer.input_names[i],
                        host_print_initializer(&writer, &plan->inputs.items[i]));

    text_add(out, "/** The new uniforms: arrays of vec4 or ivec4. */\n"
                  "export function createDerived() {\n    return {\n");
    array_each (output, &plan->outputs)
        text_printf(out, "        %s: new %s32Array(%u),\n", output->name,
                    output->kind == IR_FLOAT ? "Float" : "Int", 4 * output->length);
    text_add(out, "    };\n}\n\n/** @param {Uniforms} uniforms */\n"
                  "export function derive(uniforms, derived = createDerived()) {\n");
    array_each (output, &plan->outputs)
        text_printf(out, "    derived.%s.fill(0);\n", output->name);
    text_printf(out, "%s    return derived;\n}\n\n", statements);
    host_print_textures(&writer);
    print_uploader(plan, out);
    vertex_write_javascript(out, layout);
    return text_get_string(out);
}
