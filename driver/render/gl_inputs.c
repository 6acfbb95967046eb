/* Uploads the uniforms, buffers and vertices of a scene for a GL program. */
#include "driver/render/gl.h"

#include <stdlib.h>

static void set_double_uniform(GLint location, struct render_shape shape, const double *values)
{
    void (*const vectors[])(GLint, GLsizei, const GLdouble *) = {glUniform1dv, glUniform2dv, glUniform3dv,
                                                                 glUniform4dv};
    void (*const matrices[3][3])(GLint, GLsizei, GLboolean, const GLdouble *) = {
        {glUniformMatrix2dv, glUniformMatrix2x3dv, glUniformMatrix2x4dv},
        {glUniformMatrix3x2dv, glUniformMatrix3dv, glUniformMatrix3x4dv},
        {glUniformMatrix4x2dv, glUniformMatrix4x3dv, glUniformMatrix4dv}};
    if (shape.columns > 1)
        matrices[shape.columns - 2][shape.rows - 2](location, 1, GL_FALSE, values);
    else
        vectors[shape.rows - 1](location, 1, values);
}

static void set_uniform(GLint location, struct render_shape shape, const double *values)
{
    void (*const floats[])(GLint, GLsizei, const GLfloat *) = {glUniform1fv, glUniform2fv, glUniform3fv,
                                                               glUniform4fv};
    void (*const ints[])(GLint, GLsizei, const GLint *) = {glUniform1iv, glUniform2iv, glUniform3iv,
                                                           glUniform4iv};
    void (*const uints[])(GLint, GLsizei, const GLuint *) = {glUniform1uiv, glUniform2uiv, glUniform3uiv,
                                                             glUniform4uiv};
    void (*const matrices[3][3])(GLint, GLsizei, GLboolean, const GLfloat *) = {
        {glUniformMatrix2fv, glUniformMatrix2x3fv, glUniformMatrix2x4fv},
        {glUniformMatrix3x2fv, glUniformMatrix3fv, glUniformMatrix3x4fv},
        {glUniformMatrix4x2fv, glUniformMatrix4x3fv, glUniformMatrix4fv}};
    if (shape.bytes == 8) {
        set_double_uniform(location, shape, values);
        return;
    }
    union {
        GLfloat floats[MAX_SHAPE_COMPONENTS];
        GLint ints[MAX_SHAPE_COMPONENTS];
        GLuint uints[MAX_SHAPE_COMPONENTS];
    } data;
    for (int i = 0; i < MAX_SHAPE_COMPONENTS; i++)
        number_store(&data.uints[i], shape, values[i]);
    if (shape.columns > 1)
        matrices[shape.columns - 2][shape.rows - 2](location, 1, GL_FALSE, data.floats);
    else if (shape.kind == NUMBER_FLOAT)
        floats[shape.rows - 1](location, 1, data.floats);
    else if (shape.kind == NUMBER_UINT)
        uints[shape.rows - 1](location, 1, data.uints);
    else
        ints[shape.rows - 1](location, 1, data.ints);
}

static void upload_generated_varyings(const struct gl_program *program, struct render_scene *scene)
{
    ARRAY(float) table = {};
    array_each (varying, &program->generated_varyings) {
        struct render_shape shape = varying->type.shape;
        for (unsigned column = 0; column < shape.columns; column++)
            for (unsigned point = 0; point < MESH_POINTS; point++) {
                double values[MAX_SHAPE_COMPONENTS] = {};
                scene_generate_vertex(scene, varying->name, shape, point, values);
                for (unsigned row = 0; row < 4; row++)
                    array_push(scene->arena, &table,
                               row < shape.rows ? (float)values[column * shape.rows + row] : 0);
            }
    }
    if (table.count)
        glUniform4fv(glGetUniformLocation(program->name, "harness_values"), (GLsizei)(table.count / 4),
                     table.items);
}

/* Returns 16 typical values that are valid for any fixed-function parameter, and well-conditioned as a
 * matrix. */
static const float *generate_state_values(const struct render_scene *scene, unsigned key)
{
    struct render_scene typical = {
        .arena = scene->arena, .seed = hash_mix(scene->seed, key), .shapes.arena = scene->arena};
    double values[MAX_SHAPE_COMPONENTS];
    float *floats = arena_new(scene->arena, float, MAX_SHAPE_COMPONENTS);
    scene_generate_vertex(&typical, "state", (struct render_shape){NUMBER_FLOAT, 4, 4, 4}, 0, values);
    for (int i = 0; i < MAX_SHAPE_COMPONENTS; i++)
        floats[i] = (float)values[i] * (i % 5 == 0 ? 1 : 0.4f) + (i > 0 && i % 5 == 0 ? 0.6f : 0);
    return floats;
}

static void set_fixed_function_state(const struct render_scene *scene)
{
    static const GLenum light[] = {GL_AMBIENT,
                                   GL_DIFFUSE,
                                   GL_SPECULAR,
                                   GL_POSITION,
                                   GL_SPOT_EXPONENT,
                                   GL_CONSTANT_ATTENUATION,
                                   GL_SPOT_DIRECTION,
                                   GL_SPOT_CUTOFF,
                                   GL_LINEAR_ATTENUATION,
                                   GL_QUADRATIC_ATTENUATION};
    static const GLenum material[] = {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_SHININESS};
    unsigned key = 0;
    glMatrixMode(GL_TEXTURE);
    for (unsigned unit = 0; unit < 8; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glLoadMatrixf(generate_state_values(scene, key++));
    }
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(generate_state_values(scene, key++));
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixf(generate_state_values(scene, key++));
    for (unsigned i = 0; i < 8 * COUNT_OF(light); i++)
        glLightfv(GL_LIGHT0 + i % 8, light[i / 8], generate_state_values(scene, key++));
    for (size_t i = 0; i < COUNT_OF(material); i++)
        glMaterialfv(GL_FRONT_AND_BACK, material[i], generate_state_values(scene, key++));
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, generate_state_values(scene, key++));
    glFogfv(GL_FOG_COLOR, generate_state_values(scene, key++));
    glFogfv(GL_FOG_DENSITY, generate_state_values(scene, key++));
    glFogfv(GL_FOG_START, generate_state_values(scene, key));
    glFogf(GL_FOG_END, 9);
}

void gl_set_uniforms(struct gl_program *program, struct render_scene *scene)
{
    array_each (uniform, &program->uniforms) {
        double values[MAX_SHAPE_COMPONENTS];
        if (uniform->type.target)
            continue;
        bool is_set = scene_generate_uniform(scene, uniform->name, uniform->type.shape, values);
        set_uniform(uniform->location, uniform->type.shape, is_set ? values : uniform->initial);
    }
    array_each (block, &program->blocks) {
        block->buffer = gl_create_object(scene->arena, glGenBuffers, glDeleteBuffers);
        glBindBufferBase(block->target, block->binding, block->buffer);
        glBufferData(block->target, (GLsizeiptr)scene_get_buffer_size(scene, &block->layout),
                     scene_fill_block(scene, &block->layout), GL_STATIC_DRAW);
    }
    upload_generated_varyings(program, scene);
    if (!program->es)
        set_fixed_function_state(scene);
    gl_check_error(scene->arena, "setting uniforms");
}

static void set_builtin_attribute_pointer(const char *name, GLsizei stride, const void *offset)
{
    if (are_strings_equal(name, "gl_Vertex")) {
        glEnableClientState(GL_VERTEX_ARRAY);
        glVertexPointer(4, GL_FLOAT, stride, offset);
    } else if (are_strings_equal(name, "gl_Normal")) {
        glEnableClientState(GL_NORMAL_ARRAY);
        glNormalPointer(GL_FLOAT, stride, offset);
    } else if (are_strings_equal(name, "gl_Color")) {
        glEnableClientState(GL_COLOR_ARRAY);
        glColorPointer(4, GL_FLOAT, stride, offset);
    } else if (has_prefix(name, "gl_MultiTexCoord")) {
        glClientActiveTexture(GL_TEXTURE0 + (GLenum)(name[strlen(name) - 1] - '0'));
        glEnableClientState(GL_TEXTURE_COORD_ARRAY);
        glTexCoordPointer(4, GL_FLOAT, stride, offset);
    }
}

static void set_attribute_pointer(const struct gl_variable *attribute, GLsizei stride, size_t start)
{
    struct render_shape shape = attribute->type.shape;
    for (unsigned column = 0; column < shape.columns; column++) {
        const void *offset = (const void *)(start + (size_t)column * shape.rows * shape.bytes);
        GLuint location = (GLuint)attribute->location + column;
        if (has_prefix(attribute->name, "gl_")) {
            set_builtin_attribute_pointer(attribute->name, stride, offset);
            continue;
        }
        glEnableVertexAttribArray(location);
        if (shape.bytes == 8)
            glVertexAttribLPointer(location, (GLint)shape.rows, GL_DOUBLE, stride, offset);
        else if (shape.kind == NUMBER_FLOAT)
            glVertexAttribPointer(location, (GLint)shape.rows, GL_FLOAT, GL_FALSE, stride, offset);
        else
            glVertexAttribIPointer(location, (GLint)shape.rows,
                                   shape.kind == NUMBER_INT ? GL_INT : GL_UNSIGNED_INT, stride, offset);
    }
}

static size_t get_attribute_size(const struct gl_variable *attribute)
{
    return (size_t)attribute->type.shape.rows * attribute->type.shape.columns * attribute->type.shape.bytes;
}

static void write_grid_point(const struct gl_program *program, struct render_scene *scene, unsigned point,
                             char *destination)
{
    array_each (attribute, &program->attributes) {
        struct render_shape shape = attribute->type.shape;
        double values[MAX_SHAPE_COMPONENTS] = {point % MESH_POINTS};
        if (are_strings_equal(attribute->name, "harness_corner")) {
            float position[4];
            mesh_get_position(scene, point, position);
            for (int i = 0; i < 4; i++)
                values[i] = position[i];
        } else if (!are_strings_equal(attribute->name, "harness_point")) {
            scene_generate_vertex(scene, attribute->name, shape, point, values);
        }
        for (unsigned i = 0; i < shape.rows * shape.columns; i++)
            number_store(destination + (size_t)i * shape.bytes, shape, values[i]);
        destination += get_attribute_size(attribute);
    }
}

GLuint gl_set_mesh(const struct gl_program *program, struct render_scene *scene)
{
    size_t stride = 0, start = 0, point_count = (size_t)scene->grid_side * scene->grid_side;
    array_each (attribute, &program->attributes)
        stride += get_attribute_size(attribute);
    char *points = arena_alloc(scene->arena, point_count, stride + 1);
    for (unsigned point = 0; point < point_count; point++)
        write_grid_point(program, scene, point, points + point * stride);

    GLuint array = gl_create_object(scene->arena, glGenVertexArrays, glDeleteVertexArrays);
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, gl_create_object(scene->arena, glGenBuffers, glDeleteBuffers));
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh_count_vertices(scene) * stride),
                 mesh_expand_points(scene, points, stride), GL_STATIC_DRAW);
    array_each (attribute, &program->attributes) {
        set_attribute_pointer(attribute, (GLsizei)stride, start);
        start += get_attribute_size(attribute);
    }
    gl_check_error(scene->arena, "setting vertices");
    return array;
}
