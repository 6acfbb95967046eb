#include "tests/vertex/mesh.h"

#include <math.h>
#include <stdlib.h>

enum { VERTEX_FLOATS = 20, INSTANCE_FLOATS = 3 };

static const struct {
    const char *name;
    unsigned offset, components;
} members[MESH_STREAMS] = {
    {"position", 0, 3}, {"normal", 3, 3}, {"colour", 6, 3}, {"uv0", 9, 2},
    {"uv1", 11, 2},     {"uv2", 13, 2},   {"sway", 15, 2},  {"occlusion", 17, 1},
    {"wetness", 18, 1}, {"snow", 19, 1},  {"shift", 0, 2},  {"size", 2, 1},
};

static const float instances[MESH_INSTANCES][INSTANCE_FLOATS] = {
    {-0.5f, -0.5f, 0.45f}, {0.5f, -0.5f, 0.4f}, {-0.5f, 0.5f, 0.35f}, {0.5f, 0.5f, 0.3f}};

const char *mesh_get_fixture_directory(void)
{
    return getenv("MESH_FIXTURES") ? getenv("MESH_FIXTURES") : MESH_FIXTURES;
}

static void fill_vertex(float *vertex, float u, float v)
{
    float longitude = 6.2831853f * u, latitude = 3.1415926f * v;
    vertex[0] = vertex[3] = sinf(latitude) * cosf(longitude);
    vertex[1] = vertex[4] = cosf(latitude);
    vertex[2] = vertex[5] = sinf(latitude) * sinf(longitude);
    for (int i = 6; i < VERTEX_FLOATS; i++)
        vertex[i] = 0.5f + 0.5f * sinf((float)i * u + (float)(VERTEX_FLOATS - i) * v);
}

struct mesh mesh_create_sphere(struct arena *arena, unsigned side)
{
    struct mesh mesh = {.vertex_count = (size_t)side * side};
    float *vertices = arena_new(arena, float, mesh.vertex_count *VERTEX_FLOATS);
    for (unsigned y = 0; y < side; y++)
        for (unsigned x = 0; x < side; x++)
            fill_vertex(vertices + ((size_t)y * side + x) * VERTEX_FLOATS, (float)x / (float)(side - 1),
                        (float)y / (float)(side - 1));
    mesh.index_count = (size_t)(side - 1) * (side - 1) * 6;
    mesh.indices = arena_new(arena, uint32_t, mesh.index_count);
    for (size_t i = 0; i < mesh.index_count; i++)
        mesh.indices[i] = mesh_get_point_index((unsigned)i, side);
    for (unsigned i = 0; i < MESH_STREAMS; i++) {
        bool per_instance = i >= MESH_VERTEX_STREAMS;
        size_t stride = sizeof(float) * (per_instance ? INSTANCE_FLOATS : VERTEX_FLOATS);
        mesh.streams[i] = (shaderhone_stream){
            .name = members[i].name,
            .data = (per_instance ? instances[0] : vertices) + members[i].offset,
            .size = stride * (per_instance ? MESH_INSTANCES : mesh.vertex_count) -
                    sizeof(float) * members[i].offset,
            .stride = stride,
            .components = members[i].components,
            .divisor = per_instance,
        };
    }
    return mesh;
}

struct render_program mesh_load_shaders(struct arena *arena)
{
    return render_load_program(arena, arena_printf(arena, "%s/mesh", mesh_get_fixture_directory()));
}

static void release_program(void *data)
{
    const struct packed_program *program = data;
    shaderhone_manifest_close(program->manifest);
    json_decref(program->json);
}

struct packed_program mesh_pack_program(struct arena *arena, const char *options)
{
    struct render_string_list words =
        string_list_split(arena, arena_printf(arena, "--api gl --host --pack-attributes %s", options), " ");
    struct render_program original = mesh_load_shaders(arena);
    struct packed_program program = {.directory = system_create_temp_directory(arena)};
    program.shaders = render_optimize_program(arena, &original, &words, program.directory, nullptr);
    size_t size = 0;
    const char *text = system_read_file(arena, arena_printf(arena, "%s/mesh.json", program.directory), &size);
    if (!text)
        arena_fail(arena, "the tool wrote no manifest");
    program.manifest = shaderhone_manifest_open(text, size);
    program.json = json_loadb(text, size, 0, nullptr);
    arena_defer(arena, release_program, arena_copy(arena, &program, sizeof program));
    return program;
}

void *mesh_repack(struct arena *arena, const struct mesh *mesh, const struct packed_program *program,
                  bool per_instance, size_t *size)
{
    size_t count = per_instance ? MESH_INSTANCES : mesh->vertex_count;
    *size = count * shaderhone_manifest_stride(program->manifest, per_instance);
    void *packed = arena_alloc(arena, *size, 1);
    if (!shaderhone_manifest_repack(program->manifest, per_instance, mesh->streams, MESH_STREAMS, count,
                                    packed))
        arena_fail(arena, "%s", shaderhone_manifest_error(program->manifest));
    return packed;
}

void mesh_set_target(struct arena *arena, int size)
{
    static const GLenum targets[][2] = {{GL_RGBA32F, GL_COLOR_ATTACHMENT0},
                                        {GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT}};
    gl_activate_context(arena, false);
    glBindFramebuffer(GL_FRAMEBUFFER, gl_create_object(arena, glGenFramebuffers, glDeleteFramebuffers));
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        GLuint buffer = gl_create_object(arena, glGenRenderbuffers, glDeleteRenderbuffers);
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, targets[i][0], size, size);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, targets[i][1], GL_RENDERBUFFER, buffer);
    }
    glViewport(0, 0, size, size);
    glEnable(GL_DEPTH_TEST);
}

static void upload_buffer(struct arena *arena, GLenum target, const void *data, size_t size)
{
    glBindBuffer(target, gl_create_object(arena, glGenBuffers, glDeleteBuffers));
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

static struct mesh_drawing create_drawing(struct arena *arena, const struct mesh *mesh,
                                          const struct render_program *shaders)
{
    static const float transform[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0.2f, 0, 0, 0, 1};
    struct mesh_drawing drawing = {glCreateProgram(),
                                   gl_create_object(arena, glGenVertexArrays, glDeleteVertexArrays),
                                   (GLsizei)mesh->index_count};
    for (int is_fragment = 0; is_fragment < 2; is_fragment++) {
        GLuint shader = glCreateShader(is_fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &shaders->shaders[is_fragment ? STAGE_FRAGMENT : STAGE_VERTEX].text,
                       nullptr);
        glCompileShader(shader);
        glAttachShader(drawing.program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(drawing.program);
    glUseProgram(drawing.program);
    glUniformMatrix4fv(glGetUniformLocation(drawing.program, "transform"), 1, GL_FALSE, transform);
    glBindVertexArray(drawing.array);
    upload_buffer(arena, GL_ELEMENT_ARRAY_BUFFER, mesh->indices, mesh->index_count * sizeof *mesh->indices);
    gl_check_error(arena, "building the mesh's program");
    return drawing;
}

static void set_attribute_pointer(const struct mesh_drawing *drawing, const char *name, int size, GLenum type,
                                  bool normalized, size_t stride, size_t offset, bool per_instance)
{
    GLuint location = (GLuint)glGetAttribLocation(drawing->program, name);
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, size, type, normalized, (GLsizei)stride, (const void *)offset);
    glVertexAttribDivisor(location, per_instance);
}

struct mesh_drawing mesh_prepare_drawing(struct arena *arena, const struct mesh *mesh)
{
    struct render_program shaders = mesh_load_shaders(arena);
    struct mesh_drawing drawing = create_drawing(arena, mesh, &shaders);
    for (unsigned i = 0; i < MESH_STREAMS; i++) {
        const shaderhone_stream *stream = &mesh->streams[i];
        if (members[i].offset == 0)
            upload_buffer(arena, GL_ARRAY_BUFFER, stream->data, stream->size);
        set_attribute_pointer(&drawing, stream->name, (int)stream->components, GL_FLOAT, false,
                              stream->stride, sizeof(float) * members[i].offset, stream->divisor);
    }
    gl_check_error(arena, "setting the attributes up");
    return drawing;
}

static GLenum parse_gl_type(const char *name)
{
    static const struct {
        const char *name;
        GLenum type;
    } types[] = {{"GL_FLOAT", GL_FLOAT},
                 {"GL_HALF_FLOAT", GL_HALF_FLOAT},
                 {"GL_BYTE", GL_BYTE},
                 {"GL_UNSIGNED_BYTE", GL_UNSIGNED_BYTE},
                 {"GL_SHORT", GL_SHORT},
                 {"GL_UNSIGNED_SHORT", GL_UNSIGNED_SHORT},
                 {"GL_UNSIGNED_INT_2_10_10_10_REV", GL_UNSIGNED_INT_2_10_10_10_REV}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (are_strings_equal(types[i].name, name))
            return types[i].type;
    return GL_NONE;
}

struct mesh_drawing mesh_prepare_packed_drawing(struct arena *arena, const struct mesh *mesh,
                                                const struct packed_program *program, const void *vertices)
{
    struct mesh_drawing drawing = create_drawing(arena, mesh, &program->shaders);
    size_t buffer_index, attribute_index;
    json_t *buffer, *attribute;
    json_array_foreach (json_object_get(json_object_get(program->json, "vertex_layout"), "buffers"),
                        buffer_index, buffer) {
        bool per_instance = are_strings_equal(json_string_value(json_object_get(buffer, "step")), "instance");
        size_t stride = (size_t)json_integer_value(json_object_get(buffer, "stride")),
               size = stride * mesh->vertex_count;
        const void *data = per_instance ? mesh_repack(arena, mesh, program, true, &size) : vertices;
        upload_buffer(arena, GL_ARRAY_BUFFER, data, size);
        json_array_foreach (json_object_get(buffer, "attributes"), attribute_index, attribute) {
            const char *name, *type;
            int offset, components, normalized;
            if (json_unpack(attribute, "{ss si s{si ss sb}}", "name", &name, "offset", &offset, "gl", "size",
                            &components, "type", &type, "normalized", &normalized))
                arena_fail(arena, "an attribute of the manifest lacks its GL format");
            set_attribute_pointer(&drawing, name, components, parse_gl_type(type), normalized, stride,
                                  (size_t)offset, per_instance);
        }
    }
    gl_check_error(arena, "setting the packed attributes up");
    return drawing;
}

void mesh_draw(const struct mesh_drawing *drawing)
{
    glUseProgram(drawing->program);
    glBindVertexArray(drawing->array);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElementsInstanced(GL_TRIANGLES, drawing->index_count, GL_UNSIGNED_INT, nullptr, MESH_INSTANCES);
}
