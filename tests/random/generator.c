/* Generates random declarations, statements and functions. */
#include "tests/random/generator.h"

struct random_shader_writer {
    struct random_generator generator;
    struct text text;
    int indent;
};

static const struct {
    const char *name;
    char type;
} uniforms[] = {{"gain", 'f'},  {"bias", 'f'},  {"offset", '2'}, {"eye", '3'},   {"axis", '3'}, {"tint", '4'},
                {"basis", 'm'}, {"model", 'M'}, {"view", 'M'},   {"count", 'i'}, {"flag", 'b'}},
  attributes[] = {{"aPosition", '3'}, {"aUv", '2'}, {"aUv2", '2'}, {"aWeight", 'f'}, {"aColor", '4'}},
  varyings[] = {{"vNormal", '3'}, {"vPlace", '3'}, {"vUv", '2'}, {"vFog", 'f'}, {"vColor", '4'}};

[[gnu::format(printf, 2, 3)]]
static void write_line(struct random_shader_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    writer->indent -= *format == '}';
    text_printf(&writer->text, "%*s", 4 * writer->indent, "");
    text_vprintf(&writer->text, format, arguments);
    text_add(&writer->text, "\n");
    writer->indent += has_suffix(format, "{");
    va_end(arguments);
}

static const char *generate_any_expression(struct random_shader_writer *writer, char type)
{
    return generate_expression(&writer->generator, type, RANDOM_VARYING,
                               1 + (int)generator_draw_integer(&writer->generator, 3));
}

static const char *create_name(struct random_shader_writer *writer, const char *prefix)
{
    return arena_printf(writer->generator.arena, "%s%d", prefix, writer->generator.name_count++);
}

static void add_variable(struct random_shader_writer *writer, const char *name, char type,
                         enum random_uniformity uniformity, bool writable)
{
    array_push(writer->generator.arena, &writer->generator.variables,
               (struct random_variable){name, type, uniformity, writable});
}

static const char *write_array(struct random_shader_writer *writer, char type);

static const char *declare_variable(struct random_shader_writer *writer, char type)
{
    if (type == 'A')
        return write_array(writer, 'f');
    const char *name = create_name(writer, "t");
    bool lowered = writer->generator.lowers_precision && strchr("f234", type) &&
                   generator_draw_bool(&writer->generator, 30);
    write_line(writer, "%s%s %s = %s;", lowered ? "mediump " : "", generator_get_type_name(type), name,
               generate_any_expression(writer, type));
    add_variable(writer, name, type, RANDOM_VARYING, true);
    return name;
}

static const char *get_writable_variable(struct random_shader_writer *writer, char type)
{
    const struct random_variable *variable =
        generator_draw_variable(&writer->generator, type, RANDOM_VARYING, true);
    return variable ? variable->name : declare_variable(writer, type);
}

static void write_assignment(struct random_shader_writer *writer)
{
    static const struct {
        char variable, value;
        const char *text;
    } forms[] = {{'f', 'f', " ="},      {'f', 'f', " +="},   {'f', 'f', " *="},       {'2', '2', " -="},
                 {'3', '3', " ="},      {'3', '3', " +="},   {'3', 'f', " *="},       {'4', '4', " +="},
                 {'4', '3', ".rgb *="}, {'4', '2', ".wy ="}, {'3', 'f', ".y ="},      {'m', '3', "[1] ="},
                 {'i', 'i', " +="},     {'b', 'b', " ="},    {'S', 'f', ".weight ="}, {'S', 'S', " ="},
                 {'A', 'f', "[1] +="}};
    unsigned form = generator_draw_integer(&writer->generator, COUNT_OF(forms));
    const char *name = get_writable_variable(writer, forms[form].variable);
    const char *target = forms[form].text;
    if (writer->generator.counter && strchr("3A", forms[form].variable) && forms[form].value == 'f' &&
        generator_draw_bool(&writer->generator, 50))
        target = arena_printf(writer->generator.arena, "[%s] =", writer->generator.counter);
    write_line(writer, "%s%s %s;", name, target, generate_any_expression(writer, forms[form].value));
}

static const char *get_color_name(const struct random_shader_writer *writer)
{
    return generator_is_modern(&writer->generator) ? "color" : "gl_FragColor";
}

static void write_early_exit(struct random_shader_writer *writer)
{
    if (generator_draw_bool(&writer->generator, 50))
        write_line(writer, "if (vFog < 0.4) discard;");
    else
        write_line(writer, "{ %s = %s; return; }", get_color_name(writer),
                   generate_any_expression(writer, '4'));
    writer->generator.has_exited_lanes = true;
}

static void write_statements(struct random_shader_writer *writer, int count, int depth);

static void write_block(struct random_shader_writer *writer, int depth)
{
    size_t outer = writer->generator.variables.count;
    write_statements(writer, 1 + (int)generator_draw_integer(&writer->generator, 3), depth - 1);
    generator_leave_scope(&writer->generator, outer);
}

static void write_branch(struct random_shader_writer *writer, int depth)
{
    bool divergent = writer->generator.divergent, uniform = generator_draw_bool(&writer->generator, 35);
    write_line(writer, "if (%s) {",
               generate_expression(&writer->generator, 'b', uniform ? RANDOM_UNIFORM : RANDOM_VARYING, 2));
    writer->generator.divergent |= !uniform;
    write_block(writer, depth);
    if (writer->generator.loop_depth > 0 && generator_draw_bool(&writer->generator, 50))
        write_line(writer, "%s;", generator_draw_bool(&writer->generator, 50) ? "break" : "continue");
    else if (writer->generator.result && generator_draw_bool(&writer->generator, 50))
        write_line(writer, "return %s;", generate_any_expression(writer, writer->generator.result));
    else if (writer->generator.stage == STAGE_FRAGMENT && !writer->generator.result &&
             generator_draw_bool(&writer->generator, 12))
        write_early_exit(writer);
    if (generator_draw_bool(&writer->generator, 50)) {
        write_line(writer, "} else {");
        write_block(writer, depth);
    }
    write_line(writer, "}");
    writer->generator.divergent = divergent;
}

static void write_loop(struct random_shader_writer *writer, int depth)
{
    struct random_generator *generator = &writer->generator;
    const char *counter = create_name(writer, "i"), *outer = generator->counter;
    bool divergent = generator->divergent;
    unsigned form = generator_draw_integer(generator, generator->version == 100 ? 2 : 5);
    if (form >= 3)
        write_line(writer, "int %s = -1;", counter);
    if (form == 0)
        write_line(writer, "for (int %s = 0; %s < 3; %s++) {", counter, counter, counter);
    else if (form == 1)
        write_line(writer, "for (int %s = 2; %s >= 1; %s -= 1) {", counter, counter, counter);
    else if (form == 2)
        write_line(writer, "for (int %s = 0; %s < count && %s < 3; ++%s) {", counter, counter, counter,
                   counter);
    else if (form == 3)
        write_line(writer, "while (++%s < 3 && %s) {", counter,
                   generate_expression(generator, 'b', RANDOM_VARYING, 0));
    else
        write_line(writer, "do { %s++; {", counter);
    generator->counter = counter;
    generator->divergent = true;
    generator->loop_depth++;
    write_block(writer, depth);
    generator->loop_depth--;
    generator->divergent = divergent;
    generator->counter = outer;
    generator_leave_scope(generator, generator->variables.count);
    if (form == 4)
        write_line(writer, "} } while (%s < 2);", counter);
    else
        write_line(writer, "}");
}

/* Writes a sum over a float counter, with more iterations than write_loop and with loop-invariant factors. */
static void write_sum(struct random_shader_writer *writer)
{
    struct random_generator *generator = &writer->generator;
    char type = generator_draw_letter(generator, "f334");
    const char *total = get_writable_variable(writer, type), *counter = create_name(writer, "s");
    size_t outer = generator->variables.count;
    bool divergent = generator->divergent;
    write_line(writer, "for (float %s = -0.5; %s < 1.0; %s += 0.25) {", counter, counter, counter);
    generator->divergent = true;
    add_variable(writer, counter, 'f', RANDOM_UNIFORM, false);
    const char *factor = generate_expression(generator, 'f', RANDOM_UNIFORM, 1);
    const char *term = generate_expression(generator, type, RANDOM_VARYING, 2);
    if (generator_draw_bool(generator, 30))
        write_line(writer, "if (%s) continue;", generate_expression(generator, 'b', RANDOM_VARYING, 1));
    write_line(writer, "%s += 0.2 * %s * sin(%s * %s + 0.3) * %s;", total, factor, term, counter,
               generate_expression(generator, type, RANDOM_UNIFORM, 1));
    generator_leave_scope(generator, outer);
    generator->divergent = divergent;
    write_line(writer, "}");
}

/* Writes fetches of adjacent texels, as in a blur or shadow filter. The coordinate is clamped, because an
 * infinite coordinate has no adjacent texels. */
static void write_taps(struct random_shader_writer *writer)
{
    static const char *const weights[] = {"0.11", "0.1 * weights[x + 1]", "(x == 0 ? 0.2 : 0.1)"};
    static const char *const taps[] = {
        "textureLod(other, at + vec2(x, y) / vec2(size), 0.0)",
        "textureLod(other, (floor(at * vec2(size)) + 0.5 + vec2(x, y)) / vec2(size), 0.0)",
        "texelFetch(other, clamp(ivec2(at * vec2(size)) + ivec2(x, y), ivec2(0), size - 1), 0)"};
    struct random_generator *generator = &writer->generator;
    const char *total = create_name(writer, "t");
    const char *tap = taps[generator_draw_integer(generator, COUNT_OF(taps))];
    const char *weight = weights[generator_draw_integer(generator, COUNT_OF(weights))];
    const char *coordinate = generate_expression(generator, '2', RANDOM_AFFINE, 1);
    write_line(
        writer,
        "vec4 %s = vec4(0.0); { vec2 at = clamp(%s, -64.0, 64.0); ivec2 size = textureSize(other, 0); {",
        total, coordinate);
    write_line(writer, "for (int y = 0; y < %u; y++) for (int x = -1; x <= 1; x++) {",
               1 + generator_draw_integer(generator, 3));
    write_line(writer, "%s += %s%s * %s;", total, tap, generator_draw_bool(generator, 40) ? ".gggg" : "",
               weight);
    write_line(writer, "}");
    write_line(writer, "} }");
    add_variable(writer, total, '4', RANDOM_VARYING, true);
}

static void write_switch(struct random_shader_writer *writer, int depth)
{
    bool divergent = writer->generator.divergent;
    write_line(writer, "switch (%s) {", generate_any_expression(writer, 'i'));
    writer->generator.divergent = true;
    for (int label = 0; label < 3; label++) {
        write_line(writer, "%s: {", label == 2 ? "default" : label ? "case 2" : "case 1");
        write_block(writer, depth);
        if (label == 2 || generator_draw_bool(&writer->generator, 70))
            write_line(writer, "break;");
        write_line(writer, "}");
    }
    write_line(writer, "}");
    writer->generator.divergent = divergent;
}

static const char *write_array(struct random_shader_writer *writer, char type)
{
    const char *name = create_name(writer, "list"), *counter = create_name(writer, "i"),
               *outer = writer->generator.counter;
    writer->generator.counter = counter;
    write_line(writer, "%s %s[3]; for (int %s = 0; %s < 3; %s++) %s[%s] = %s;", generator_get_type_name(type),
               name, counter, counter, counter, name, counter, generate_any_expression(writer, type));
    writer->generator.counter = outer;
    generator_leave_scope(&writer->generator, writer->generator.variables.count);
    if (type == 'f')
        add_variable(writer, name, 'A', RANDOM_VARYING, true);
    const char *index = outer ? outer : generator_is_modern(&writer->generator) ? "clamp(count, 0, 2)" : "1";
    add_variable(writer, arena_printf(writer->generator.arena, "%s[%s]", name, index), type, RANDOM_VARYING,
                 true);
    add_variable(writer, arena_printf(writer->generator.arena, "%s[2]", name), type, RANDOM_VARYING, true);
    return name;
}

static void write_call(struct random_shader_writer *writer)
{
    struct random_function function =
        writer->generator.functions
            .items[generator_draw_integer(&writer->generator, (unsigned)writer->generator.functions.count)];
    size_t last = strlen(function.parameters) - 1;
    const char *output = get_writable_variable(writer, function.parameters[last]),
               *name = create_name(writer, "t");
    struct text arguments = {.arena = writer->generator.arena};
    for (size_t i = 0; i < last; i++)
        text_printf(&arguments, "%s, ", generate_any_expression(writer, function.parameters[i]));
    write_line(writer, "%s %s = %s(%s%s);", generator_get_type_name(function.result), name, function.name,
               text_get_string(&arguments), output);
    add_variable(writer, name, function.result, RANDOM_VARYING, true);
}

static void write_statements(struct random_shader_writer *writer, int count, int depth)
{
    for (int i = 0; i < count; i++) {
        unsigned percentile = generator_draw_integer(&writer->generator, depth > 0 ? 100 : 70);
        if (percentile < 25)
            declare_variable(writer, generator_draw_letter(&writer->generator, "fff23334mibS"));
        else if (percentile < 29)
            write_array(writer, generator_draw_letter(&writer->generator, "ff3"));
        else if (percentile < 37 && writer->generator.functions.count)
            write_call(writer);
        else if (percentile < 41 && generator_is_modern(&writer->generator))
            write_taps(writer);
        else if (percentile < 46 && writer->generator.loop_depth < 2)
            write_sum(writer);
        else if (percentile < 70)
            write_assignment(writer);
        else if (percentile < 86)
            write_branch(writer, depth);
        else if (percentile < 96 || !generator_is_modern(&writer->generator))
            write_loop(writer, depth);
        else
            write_switch(writer, depth);
    }
}

static void write_function(struct random_shader_writer *writer)
{
    struct random_generator *generator = &writer->generator;
    struct random_function function = {create_name(writer, "helper"),
                                       generator_draw_letter(generator, "ff334bS"),
                                       .writes_last = generator_draw_bool(generator, 40)};
    size_t outer = generator->variables.count;
    struct text parameters = {.arena = generator->arena};
    const char *start = "";
    for (unsigned i = 0, count = 1 + generator_draw_integer(generator, 3); i < count; i++) {
        char type = function.parameters[i] = generator_draw_letter(generator, "ff2334mSAA");
        const char *name = create_name(writer, "p"), *storage = "";
        /* GLSL 110 has no array outputs. */
        if (function.writes_last && i + 1 == count && !(type == 'A' && generator->version == 110))
            storage = type != 'A' && generator_draw_bool(generator, 50) ? "out " : "inout ";
        if (are_strings_equal(storage, "out "))
            start = arena_printf(generator->arena, "%s = %s; ", name,
                                 generate_expression(generator, type, RANDOM_UNIFORM, 1));
        text_printf(&parameters, "%s%s%s %s%s", i ? ", " : "", storage, generator_get_type_name(type), name,
                    type == 'A' ? "[3]" : "");
        add_variable(writer, name, type, RANDOM_VARYING, true);
    }
    write_line(writer, "%s %s(%s) { %s{", generator_get_type_name(function.result), function.name,
               text_get_string(&parameters), start);
    generator->result = function.result;
    generator->divergent = true;
    write_statements(writer, (int)generator_draw_integer(generator, 4), 2);
    write_line(writer, "return %s; } }", generate_any_expression(writer, function.result));
    writer->indent = 0;
    generator->result = 0;
    generator->divergent = false;
    generator_leave_scope(generator, outer);
    array_push(generator->arena, &generator->functions, function);
}

static void write_interface_variable(struct random_shader_writer *writer, const char *storage,
                                     size_t location, const char *name, char type)
{
    bool attribute = writer->generator.stage == STAGE_VERTEX && are_strings_equal(storage, "in");
    write_line(writer, "%s%s %s %s;",
               writer->generator.vulkan
                   ? arena_printf(writer->generator.arena, "layout(location = %zu) ", location)
                   : "",
               generator_is_modern(&writer->generator) ? storage
               : attribute                             ? "attribute"
                                                       : "varying",
               generator_get_type_name(type), name);
    if (are_strings_equal(storage, "in"))
        add_variable(writer, name, type, RANDOM_AFFINE, false);
}

static void write_declarations(struct random_shader_writer *writer, bool block)
{
    struct random_generator *generator = &writer->generator;
    write_line(writer, "#version %d%s", generator->version,
               generator->es && generator->version > 100 ? " es" : "");
    if (generator->es)
        write_line(writer, "precision highp float; precision highp int; precision highp sampler2D;");
    write_line(writer, "struct Light { vec3 direction; float weight; };");
    if (block)
        write_line(writer, "layout(std140%s) uniform Scene {",
                   generator->vulkan ? ", set = 0, binding = 0" : "");
    for (size_t i = 0; i < COUNT_OF(uniforms); i++) {
        write_line(writer, "%s%s %s;", block ? "" : "uniform ", generator_get_type_name(uniforms[i].type),
                   uniforms[i].name);
        add_variable(writer, uniforms[i].name, uniforms[i].type, RANDOM_UNIFORM, false);
    }
    write_line(writer, "%sfloat weights[3];", block ? "" : "uniform ");
    add_variable(writer, "weights", 'A', RANDOM_UNIFORM, false);
    write_line(writer, "%sLight lights[3];", block ? "" : "uniform ");
    if (block)
        write_line(writer, "};");
    if (generator_is_modern(generator))
        write_line(writer, "const float table[4] = float[4](0.5, -0.25, 0.0, 1.5);");
    if (generator->stage == STAGE_FRAGMENT) {
        add_variable(writer, "(gl_FragCoord.xy * 0.03)", '2', RANDOM_VARYING, false);
        add_variable(writer, "gl_FrontFacing", 'b', RANDOM_VARYING, false);
    }
    write_line(writer, "%suniform sampler2D image;",
               generator->vulkan ? "layout(set = 0, binding = 1) " : "");
    write_line(writer, "%suniform sampler2D other;",
               generator->vulkan ? "layout(set = 0, binding = 2) " : "");
    for (size_t i = 0; i < COUNT_OF(attributes) && generator->stage == STAGE_VERTEX; i++)
        write_interface_variable(writer, "in", i, attributes[i].name, attributes[i].type);
    for (size_t i = 0; i < COUNT_OF(varyings); i++)
        write_interface_variable(writer, generator->stage == STAGE_VERTEX ? "out" : "in", i, varyings[i].name,
                                 varyings[i].type);
    if (generator->stage == STAGE_FRAGMENT && generator_is_modern(generator))
        write_interface_variable(writer, "out", 0, "color", '4');
}

/* Writes the color output. It sums most of the locals, so that few statements are dead code. */
static void write_color(struct random_shader_writer *writer)
{
    write_line(writer, "vec4 sum = %s;", generate_any_expression(writer, '4'));
    array_each (variable, &writer->generator.variables) {
        const char *components = variable->type == '2' ? ".zw" : variable->type == '3' ? ".rgb" : "";
        if (variable->writable && strchr("f234", variable->type) &&
            generator_draw_bool(&writer->generator, 80))
            write_line(writer, "sum%s += %s;", components, variable->name);
    }
    if (generator_draw_bool(&writer->generator, 15))
        write_line(writer, "if (vFog < 0.3 && %s) discard;", generate_any_expression(writer, 'b'));
    write_line(writer, "%s = %s;", get_color_name(writer),
               generator_draw_bool(&writer->generator, 30) ? "clamp(0.2 * sum, 0.0, 1.0)" : "sum");
}

static void write_outputs(struct random_shader_writer *writer)
{
    for (size_t i = 0; i < COUNT_OF(varyings); i++)
        write_line(
            writer, "%s = %s;", varyings[i].name,
            generate_expression(&writer->generator, varyings[i].type,
                                generator_draw_bool(&writer->generator, 50) ? RANDOM_AFFINE : RANDOM_VARYING,
                                (int)generator_draw_integer(&writer->generator, 3)));
    write_line(writer, "gl_Position = view * model * vec4(%s, 1.0);",
               generator_draw_bool(&writer->generator, 40) ? "aPosition"
                                                           : generate_any_expression(writer, '3'));
}

void generate_program(struct arena *arena, uint64_t seed, const char *texts[STAGE_COUNT])
{
    static const int versions[] = {100, 100, 300, 300, 310, 110, 120, 330, 430, 450};
    struct random_generator initial = {.arena = arena, .state = seed << 32};
    initial.version = versions[generator_draw_integer(&initial, COUNT_OF(versions))];
    initial.es = initial.version == 100 || initial.version == 300 || initial.version == 310;
    initial.vulkan = initial.version == 450;
    initial.lowers_precision = initial.es && generator_draw_bool(&initial, 25);
    bool block = initial.vulkan || (generator_is_modern(&initial) && generator_draw_bool(&initial, 30));
    memset(texts, 0, STAGE_COUNT * sizeof *texts);
    for (int i = 0; i < 2; i++) {
        struct random_shader_writer writer = {initial, {.arena = arena}, 0};
        writer.generator.stage = i ? STAGE_FRAGMENT : STAGE_VERTEX;
        writer.generator.state += (uint64_t)i << 24;
        write_declarations(&writer, block);
        for (unsigned count = generator_draw_integer(&writer.generator, 2 + (unsigned)i); count > 0; count--)
            write_function(&writer);
        write_line(&writer, "void main() {");
        write_statements(&writer, (int)generator_draw_integer(&writer.generator, i ? 7 : 4) + i, 2);
        (i ? write_color : write_outputs)(&writer);
        write_line(&writer, "}");
        texts[writer.generator.stage] = text_get_string(&writer.text);
    }
}
