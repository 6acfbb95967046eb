/* A sphere with many small attributes, drawn from its original layout or from a packed one. */
#ifndef SHADERHONE_TESTS_MESH_H
#define SHADERHONE_TESTS_MESH_H

#include "driver/render/gl_context.h"
#include "driver/render/scene.h"
#include "tests/render/program.h"

#include <jansson.h>
#include <shaderhone.h>

enum { MESH_STREAMS = 12, MESH_VERTEX_STREAMS = 10, MESH_INSTANCES = 4 };

struct mesh {
    size_t vertex_count, index_count;
    uint32_t *indices;
    /* The per-vertex streams, then the per-instance ones. Each kind is in one interleaved buffer. */
    shaderhone_stream streams[MESH_STREAMS];
};

/* The optimized shaders and their manifest. */
struct packed_program {
    const char *directory;
    struct render_program shaders;
    shaderhone_manifest *manifest;
    json_t *json;
};

/* Returns the fixture directory, which the environment variable MESH_FIXTURES overrides. */
const char *mesh_get_fixture_directory(void);
struct mesh mesh_create_sphere(struct arena *arena, unsigned side);
struct render_program mesh_load_shaders(struct arena *arena);
struct packed_program mesh_pack_program(struct arena *arena, const char *options);
/* Repacks through the public library. `size` receives the number of bytes. */
void *mesh_repack(struct arena *arena, const struct mesh *mesh, const struct packed_program *program,
                  bool per_instance, size_t *size);

struct mesh_drawing {
    GLuint program, array;
    GLsizei index_count;
};

/* Binds a float color target and a depth buffer. */
void mesh_set_target(struct arena *arena, int size);
struct mesh_drawing mesh_prepare_drawing(struct arena *arena, const struct mesh *mesh);
/* Sets up the attributes from the manifest alone, as an application would. */
struct mesh_drawing mesh_prepare_packed_drawing(struct arena *arena, const struct mesh *mesh,
                                                const struct packed_program *program, const void *vertices);
void mesh_draw(const struct mesh_drawing *drawing);

#endif
