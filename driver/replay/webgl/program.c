#include "driver/replay/webgl/program.h"

#include "driver/replay/webgl/dialect.h"

enum { LOG_SIZE = 2048 };

static void delete_program(GLsizei, const GLuint *name)
{
    glDeleteProgram(*name);
}

static void attach_shader(struct arena *arena, GLuint program, const char *name, GLenum stage,
                          const char *source)
{
    GLuint shader = glCreateShader(stage);
    GLint is_compiled = 0;
    char log[LOG_SIZE] = "";
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, nullptr, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (!is_compiled)
        arena_fail(arena, "the %s shader of %s does not compile: %s",
                   stage == GL_VERTEX_SHADER ? "vertex" : "fragment", name, log);
}

static void link_sources(struct webgl_dialect *dialect, GLuint object, const struct webgl_program *program,
                         const char *name, const char *sources[2])
{
    webgl_convert_sources(dialect, sources);
    attach_shader(dialect->arena, object, name, GL_VERTEX_SHADER, sources[0]);
    attach_shader(dialect->arena, object, name, GL_FRAGMENT_SHADER, sources[1]);
    array_each (attribute, &program->attributes)
        glBindAttribLocation(object, attribute->value, webgl_convert_name(dialect, attribute->name));
    if (program->feedback_varyings.count)
        glTransformFeedbackVaryings(object, (GLsizei)program->feedback_varyings.count,
                                    program->feedback_varyings.items, program->feedback_mode);
    glLinkProgram(object);
    GLint is_linked = 0;
    char log[LOG_SIZE] = "";
    glGetProgramiv(object, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(object, sizeof log, nullptr, log);
    if (!is_linked)
        arena_fail(dialect->arena, "%s does not link: %s", name, log);
}

/* Returns the index of `name` in `names`. The driver may keep a sampler or a block that the browser has
 * removed, so any other name gets `*spare_index`, which is then incremented. */
static GLuint find_binding(const struct webgl_dialect *dialect, const string_array *names, const char *name,
                           size_t *spare_index)
{
    for (size_t i = 0; i < names->count; i++)
        if (!strcmp(webgl_convert_name(dialect, names->items[i]), name))
            return (GLuint)i;
    return (GLuint)(*spare_index)++;
}

static void assign_bindings(const struct webgl_dialect *dialect, struct gl_program *reflection,
                            const struct webgl_program *program)
{
    size_t spare_unit = program->samplers.count, spare_binding = program->blocks.count;
    array_each (uniform, &reflection->uniforms)
        if (uniform->type.target)
            glUniform1i(uniform->location,
                        (GLint)find_binding(dialect, &program->samplers, uniform->name, &spare_unit));
    array_each (block, &reflection->blocks) {
        block->binding = find_binding(dialect, &program->blocks, block->layout.name, &spare_binding);
        glUniformBlockBinding(reflection->name, glGetUniformBlockIndex(reflection->name, block->layout.name),
                              block->binding);
    }
}

static void match_uniforms(const struct webgl_dialect *dialect, struct webgl_executable *executable,
                           const struct webgl_program *program, const char *name)
{
    struct arena *arena = dialect->arena;
    struct map variables = {.arena = arena};
    array_each (variable, &executable->reflection.uniforms) {
        size_t size = strlen(variable->name);
        size -= size > 3 && !strcmp(variable->name + size - 3, "[0]") ? 3 : 0;
        *map_get_slot(&variables, variable->name, size) = variable;
    }
    executable->uniforms = arena_new(arena, const struct gl_variable *, program->uniforms.count + 1);
    for (size_t i = 0; i < program->uniforms.count; i++) {
        const struct webgl_variable *captured = &program->uniforms.items[i];
        const char *native_name = webgl_convert_name(dialect, captured->name);
        const struct gl_variable *variable = executable->uniforms[i] =
            map_get(&variables, native_name, strlen(native_name));
        if (variable && (variable->type.name != captured->value || variable->type.target))
            arena_fail(arena, "the uniform %s of %s does not have the type that the application set",
                       captured->name, name);
    }
}

const struct webgl_executable *webgl_link_program(struct arena *arena, const struct webgl_program *program,
                                                  const char *name, const char *vertex, const char *fragment)
{
    struct webgl_dialect dialect = {arena, &program->extensions,
                                    .has_native_extension = epoxy_has_gl_extension};
    GLuint object = glCreateProgram();
    gl_defer_deletion(arena, object, delete_program);
    link_sources(&dialect, object, program, name, (const char *[]){vertex, fragment});
    glUseProgram(object);
    struct webgl_executable *executable = arena_new(arena, struct webgl_executable, 1);
    executable->reflection =
        (struct gl_program){.arena = arena, .name = object, .es = !epoxy_is_desktop_gl()};
    executable->is_upgraded = dialect.is_upgraded;
    executable->draw_id_location = glGetUniformLocation(object, WEBGL_DRAW_ID);
    gl_reflect_program(&executable->reflection);
    assign_bindings(&dialect, &executable->reflection, program);
    match_uniforms(&dialect, executable, program, name);
    return executable;
}

void webgl_set_uniform(const struct gl_variable *uniform, const union webgl_argument *words,
                       size_t word_count)
{
    struct render_shape shape = uniform->type.shape;
    GLsizei count = (GLsizei)(word_count / shape.rows / shape.columns);
    if (shape.columns > 1) {
        PFNGLUNIFORMMATRIX2FVPROC setters[3][3] = {
            {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
            {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
            {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv}};
        setters[shape.columns - 2][shape.rows - 2](uniform->location, count, false, &words->f);
    } else if (shape.kind == NUMBER_FLOAT) {
        PFNGLUNIFORM1FVPROC setters[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
        setters[shape.rows - 1](uniform->location, count, &words->f);
    } else if (shape.kind == NUMBER_UINT) {
        PFNGLUNIFORM1UIVPROC setters[] = {glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv};
        setters[shape.rows - 1](uniform->location, count, &words->u);
    } else {
        PFNGLUNIFORM1IVPROC setters[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
        setters[shape.rows - 1](uniform->location, count, &words->i);
    }
}
