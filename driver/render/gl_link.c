/* Compiles and links a program together with generated code that makes its results observable. A vertex stage
 * that feeds the rasterizer is wrapped to cover the render target, and transform feedback captures its
 * original position. Nothing is captured from a timed program that has a fragment stage. */
#include "driver/render/gl.h"

#include "driver/frontend/source/instructions.h"

static const GLenum shader_types[STAGE_COUNT] = {
    GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER,
};

static void delete_program(GLsizei, const GLuint *name)
{
    glDeleteProgram(*name);
}

/* Returns the compiled shader, or 0 with the compiler's message in `log`. */
static GLuint compile_shader(enum stage stage, const char *text, char *log, GLsizei log_size)
{
    GLuint shader = glCreateShader(shader_types[stage]);
    GLint compiled = GL_FALSE;
    /* The appended GL_VERSION keeps Mesa's shader cache from confusing the ES and desktop compilations of one
     * text. */
    glShaderSource(shader, 3, (const char *[]){text, "\n// ", (const char *)glGetString(GL_VERSION)},
                   nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled)
        return shader;
    glGetShaderInfoLog(shader, log_size, nullptr, log);
    glDeleteShader(shader);
    return 0;
}

static GLuint link_stages(struct arena *arena, const char *const texts[STAGE_COUNT], bool separable,
                          const string_array *captured)
{
    char log[400] = "";
    GLuint program = glCreateProgram();
    gl_defer_deletion(arena, program, delete_program);
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (!texts[stage])
            continue;
        GLuint shader = compile_shader((enum stage)stage, texts[stage], log, sizeof log);
        if (!shader)
            arena_fail(arena, "the %s stage does not compile: %s", render_get_stage_title(stage), log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, separable);
    if (captured && captured->count)
        glTransformFeedbackVaryings(program, (GLsizei)captured->count, captured->items,
                                    GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    if (!linked)
        arena_fail(arena, "the stages do not link: %s", log);
    return program;
}

/* Returns `stage` with its built-in blocks redeclared, as some drivers require of a separable program. */
static const char *redeclare_built_in_blocks(const struct gl_program *program, enum stage stage)
{
    static const char members[] =
        "gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[]; }";
    struct arena *arena = program->arena;
    const char *code = program->texts[stage], *directives_end = code;
    for (const char *line = code; (line = strstr(line, "\n#extension")); line++)
        directives_end = strchrnul(line + 1, '\n');
    struct text text = {.arena = arena};
    text_printf(&text, "%s\n#extension GL_ARB_separate_shader_objects : enable\n%.*s\n",
                source_get_version_line(arena, program->source.stages[stage].text),
                (int)(directives_end - code), code);
    if (stage != STAGE_VERTEX)
        text_printf(&text, "in %s gl_in[];\n", members);
    text_printf(&text, "out %s%s;\n%s", members, stage == STAGE_TESS_CONTROL ? " gl_out[]" : "",
                directives_end);
    return text_get_string(&text);
}

struct separable_link {
    struct arena *arena;
    const char *texts[STAGE_COUNT];
    GLuint program;
};

static void try_separable_link(void *data)
{
    struct separable_link *link = data;
    link->program = link_stages(link->arena, link->texts, true, nullptr);
}

/* Links `stage` as a separable program, in which all inputs and outputs stay active and can be reflected. */
static GLuint link_separable_stage(const struct gl_program *program, const char *const texts[STAGE_COUNT],
                                   enum stage stage)
{
    struct arena *arena = program->arena;
    struct separable_link link = {.arena = arena};
    link.texts[stage] = texts[stage];
    const char *failure = arena_try(arena, try_separable_link, &link);
    if (!failure)
        return link.program;
    failure = arena_printf(arena, "%s", failure);
    if (program->es || stage == STAGE_FRAGMENT || !program->texts[stage])
        arena_fail(arena, "%s", failure);
    link.texts[stage] = redeclare_built_in_blocks(program, stage);
    if (arena_try(arena, try_separable_link, &link))
        arena_fail(arena, "%s", failure);
    return link.program;
}

void gl_check_linkage(struct arena *arena, const struct prepared_program *source)
{
    const char *texts[STAGE_COUNT];
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        texts[stage] = source->stages[stage].text;
    gl_activate_context(arena, source->api == API_GLES);
    link_stages(arena, texts, false, nullptr);
}

/* The keywords that declare harness variables in the dialect of a shader. */
struct gl_dialect_keywords {
    const char *input, *output, *precision, *version_line;
};

static struct gl_dialect_keywords get_keywords(const struct gl_program *program)
{
    const struct prepared_stage *first = &program->source.stages[render_get_first_stage(&program->source)];
    bool modern = first->lowered->dialect.version >= 130;
    return (struct gl_dialect_keywords){modern ? "in" : "attribute", modern ? "out" : "varying",
                                        program->es ? "highp " : "",
                                        source_get_version_line(program->arena, first->text)};
}

/* Returns the variable that a vertex stage with `declarations` must write so that a later stage reads it as
 * `name`, or null if there is none. */
static const char *find_matching_output(struct arena *arena, const char *declarations, const char *name)
{
    if (are_strings_equal(name, "gl_Color") || are_strings_equal(name, "gl_SecondaryColor"))
        return arena_printf(arena, "gl_Front%s", name + strlen("gl_"));
    if (has_prefix(name, "gl_"))
        return has_prefix(name, "gl_TexCoord") || are_strings_equal(name, "gl_FogFragCoord") ? name : nullptr;
    const char *dot = strchr(name, '.');
    const char *block = arena_printf(arena, "out +%.*s[[:space:]]*\\{", (int)strcspn(name, ".["), name);
    return dot && source_find_match(arena, declarations, block) ? dot + 1 : name;
}

/* Returns a vertex stage that supplies each input of the first stage in `texts` from a uniform array. */
static const char *generate_vertex_stage(struct gl_program *program, const char *const texts[STAGE_COUNT])
{
    struct arena *arena = program->arena;
    enum stage stage = render_get_first_stage(&program->source);
    struct gl_variables inputs = gl_list_variables(arena, link_separable_stage(program, texts, stage),
                                                   GL_PROGRAM_INPUT, stage != STAGE_FRAGMENT);
    gl_describe_variables(program, "input", &inputs);

    const char *declarations = source_mirror_inputs(arena, program->texts[stage], stage);
    struct text body = {.arena = arena};
    unsigned slots = 0;
    array_each (input, &inputs) {
        const char *target = find_matching_output(arena, declarations, input->name);
        struct render_shape shape = input->type.shape;
        for (unsigned column = 0; target && column < shape.columns; column++)
            text_printf(&body, "    %s%s = %s(harness_values[%u + int(harness_point)]);\n", target,
                        shape.columns > 1 ? arena_printf(arena, "[%u]", column) : "",
                        shape_get_column_type(arena, shape), MESH_POINTS * slots++);
        if (target)
            array_push(arena, &program->generated_varyings, *input);
    }
    struct gl_dialect_keywords keywords = get_keywords(program);
    return arena_printf(
        arena,
        "%s\n%s%s %svec4 harness_corner;\n%s %sfloat harness_point;\nuniform %svec4 harness_values[%u];\n"
        "void main()\n{\n%s    gl_Position = harness_corner;\n    gl_PointSize = 6.0;\n}\n",
        keywords.version_line, declarations, keywords.input, keywords.precision, keywords.input,
        keywords.precision, keywords.precision, MESH_POINTS * MAX(slots, 1), text_get_string(&body));
}

/* Returns the vertex stage `text`, wrapped so that it outputs its position for capture and rasterizes a fixed
 * mesh. Random matrices would put most triangles outside the viewport. */
static const char *wrap_vertex_stage(const struct gl_program *program, const char *text,
                                     string_array *captured)
{
    struct arena *arena = program->arena;
    struct gl_dialect_keywords keywords = get_keywords(program);
    bool is_timed = program->timed_stage != STAGE_NOT_TIMED;
    struct text result = {.arena = arena};
    text_printf(&result, "%s\n#undef main\n%s %svec4 harness_corner;\n",
                source_insert_preamble(arena, text, "#define main harness_main\n"), keywords.input,
                keywords.precision);
    bool writes_point_size = !is_timed && source_has_word(program->texts[STAGE_VERTEX], "gl_PointSize");
    if (!is_timed) {
        text_printf(&result, "%s %svec4 harness_position;\n", keywords.output, keywords.precision);
        array_push(arena, captured, "harness_position");
    }
    if (writes_point_size) {
        text_printf(&result, "%s %sfloat harness_point_size;\n", keywords.output, keywords.precision);
        array_push(arena, captured, "harness_point_size");
    }
    text_printf(&result, "void main()\n{\n%s    harness_main();\n",
                writes_point_size ? "    gl_PointSize = 1.0;\n" : "");
    if (writes_point_size)
        text_add(&result, "    harness_point_size = gl_PointSize;\n    gl_PointSize = 6.0;\n");
    /* A timed program must still compute its position, although nothing reads it. */
    text_add(&result, is_timed ? "    if (dot(gl_Position, vec4(1.0)) != 12345.678)\n"
                               : "    harness_position = gl_Position;\n");
    text_add(&result, "    gl_Position = harness_corner;\n}\n");
    return text_get_string(&result);
}

/* Returns whether `lowered` declares an output variable `name` that no live function uses. Its value is
 * undefined, and Mesa refuses to capture it. */
static bool is_unused_output(struct arena *arena, const struct lowered *lowered, const char *name)
{
    enum { OTHER, NAMED, OUTPUT };
    if (!lowered || !lowered->words || has_prefix(name, "gl_"))
        return false;
    const char *base_name = arena_copy(arena, name, strcspn(name, ".["));
    uint8_t *kinds = arena_new(arena, uint8_t, lowered->words[3]);
    bool is_declared = false;
    each_instruction (at, lowered->words, lowered->word_count) {
        SpvOp opcode = spirv_get_opcode(at);
        if (opcode == SpvOpName && are_strings_equal((const char *)(at + 2), base_name))
            kinds[at[1]] = NAMED;
        if (opcode == SpvOpVariable && kinds[at[2]] == NAMED && at[3] == SpvStorageClassOutput) {
            kinds[at[2]] = OUTPUT;
            is_declared = true;
        }
        /* The other instructions that take a pointer have it among their operands after the result. */
        bool takes_pointers =
            opcode == SpvOpAccessChain || opcode == SpvOpFunctionCall || opcode == SpvOpExtInst;
        for (size_t i = 3; takes_pointers && i < spirv_get_size(at); i++)
            if (at[i] < lowered->words[3] && kinds[at[i]] == OUTPUT && !(opcode == SpvOpExtInst && i == 4))
                return false;
        if (opcode == SpvOpStore && kinds[at[1]] == OUTPUT)
            return false;
    }
    return is_declared;
}

/* Appends all outputs of the last stage to `captured`, for a program that has no fragment stage. */
static void capture_outputs(struct gl_program *program, const char *const texts[STAGE_COUNT],
                            string_array *captured)
{
    struct arena *arena = program->arena;
    enum stage last = texts[STAGE_GEOMETRY]          ? STAGE_GEOMETRY
                      : texts[STAGE_TESS_EVALUATION] ? STAGE_TESS_EVALUATION
                                                     : STAGE_VERTEX;
    struct gl_variables outputs =
        gl_list_variables(arena, link_separable_stage(program, texts, last), GL_PROGRAM_OUTPUT, false);
    gl_describe_variables(program, "output", &outputs);
    array_each (output, &outputs)
        if (!are_strings_equal(output->name, "gl_ClipVertex") &&
            !is_unused_output(arena, program->source.stages[last].lowered, output->name))
            array_push(arena, captured, output->name);
}

static GLenum query_program_enum(GLuint program, GLenum query)
{
    GLint value = 0;
    glGetProgramiv(program, query, &value);
    return (GLenum)value;
}

static void choose_primitives(struct gl_program *program, const char *const texts[STAGE_COUNT])
{
    const char *fragment = program->texts[STAGE_FRAGMENT];
    GLenum last = GL_TRIANGLES;
    if (fragment && source_has_word(fragment, "gl_PointCoord") && program->timed_stage == STAGE_NOT_TIMED)
        last = GL_POINTS;
    program->primitive = last;
    if (texts[STAGE_TESS_EVALUATION]) {
        program->primitive = GL_PATCHES;
        last = query_program_enum(program->name, GL_TESS_GEN_POINT_MODE)
                   ? GL_POINTS
                   : query_program_enum(program->name, GL_TESS_GEN_MODE);
    } else if (texts[STAGE_GEOMETRY]) {
        program->primitive = query_program_enum(program->name, GL_GEOMETRY_INPUT_TYPE);
    }
    if (texts[STAGE_GEOMETRY])
        last = query_program_enum(program->name, GL_GEOMETRY_OUTPUT_TYPE);
    program->captured_primitive = last == GL_POINTS                              ? GL_POINTS
                                  : last == GL_LINE_STRIP || last == GL_ISOLINES ? GL_LINES
                                                                                 : GL_TRIANGLES;
}

static void complete_pipeline(struct gl_program *program, const char *texts[STAGE_COUNT],
                              string_array *captured)
{
    struct arena *arena = program->arena;
    const char *version_line = get_keywords(program).version_line;
    bool is_timed = program->timed_stage != STAGE_NOT_TIMED;
    bool vertex_is_last =
        !texts[STAGE_GEOMETRY] && !texts[STAGE_TESS_EVALUATION] && !texts[STAGE_TESS_CONTROL];
    if (!texts[STAGE_VERTEX])
        texts[STAGE_VERTEX] = generate_vertex_stage(program, texts);
    else if (vertex_is_last && (texts[STAGE_FRAGMENT] || is_timed))
        texts[STAGE_VERTEX] = wrap_vertex_stage(program, texts[STAGE_VERTEX], captured);
    if (texts[STAGE_TESS_CONTROL] && !texts[STAGE_TESS_EVALUATION])
        texts[STAGE_TESS_EVALUATION] = arena_printf(arena,
                                                    "%s\nlayout(triangles) in;\nvoid main() { gl_Position = "
                                                    "gl_in[0].gl_Position + gl_TessCoord.xyzz; }\n",
                                                    version_line);
    if (!texts[STAGE_FRAGMENT]) {
        capture_outputs(program, texts, captured);
        texts[STAGE_FRAGMENT] = arena_printf(arena, "%s\nvoid main() {}\n", version_line);
    } else if (!vertex_is_last && !is_timed) {
        array_push(arena, captured, "gl_Position");
    }
}

static void query_context(struct arena *arena, struct gl_program *program)
{
    program->can_read_depth = !program->es || epoxy_has_gl_extension("GL_NV_read_depth");
    program->can_filter_floats = !program->es || epoxy_has_gl_extension("GL_OES_texture_float_linear");
    if (program->es || !epoxy_has_gl_extension("GL_ARB_program_interface_query"))
        gl_require_version(arena, 43, 31, "listing the inputs of a shader");
    if (program->es && program->timed_stage == STAGE_NOT_TIMED &&
        !epoxy_has_gl_extension("GL_EXT_color_buffer_float"))
        gl_require_version(arena, 0, 32, "drawing to a float target");
}

struct render_drawable *gl_create_drawable(struct arena *arena, const struct prepared_program *source,
                                           enum stage timed_stage)
{
    struct gl_program *program = arena_new(arena, struct gl_program, 1);
    *program = (struct gl_program){{.draw = gl_draw_scene, .create_workload = gl_create_workload},
                                   arena,
                                   .source = *source,
                                   .es = source->api == API_GLES,
                                   .timed_stage = timed_stage};
    query_context(arena, program);
    gl_reset_state();
    const char *texts[STAGE_COUNT] = {};
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if ((program->texts[stage] = source->stages[stage].code))
            texts[stage] = source_insert_preamble(arena, source->stages[stage].text,
                                                  gl_print_image_formats(program, program->texts[stage]));
    string_array captured = {};
    if (!texts[STAGE_COMPUTE])
        complete_pipeline(program, texts, &captured);
    if (program->texts[STAGE_FRAGMENT] && render_get_first_stage(source) != STAGE_FRAGMENT &&
        timed_stage == STAGE_NOT_TIMED)
        for (const char *const *name = source->options->kept_varyings; name && *name; name++)
            array_push(arena, &captured, *name);
    program->name = link_stages(arena, texts, false, &captured);
    choose_primitives(program, texts);
    gl_reflect_program(program);
    gl_check_error(arena, "linking");
    return &program->drawable;
}
