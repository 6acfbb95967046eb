/* vertex-bench repack|draw [SIDE]
 * `repack` compares the library's vertex repacking with memcpy. `draw` times a vertex-bound scene on the
 * first GPU, before and after packing. The mesh has SIDE by SIDE vertices; the default is 1000. */
#include "tests/vertex/mesh.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUND_COUNT = 15, TARGET_SIZE = 64 };

static const struct {
    const char *name, *options;
} packings[] = {{"lossless", ""}, {"compressed", "--link --facts mesh.facts"}};

static double get_cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void time_repacking(struct arena *arena, const struct mesh *mesh)
{
    const shaderhone_stream *source = &mesh->streams[0];
    void *destination = memset(arena_alloc(arena, source->size, 1), 1, source->size);
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        struct packed_program program = mesh_pack_program(arena, packings[i].options);
        double copy_time = INFINITY, repack_time = INFINITY;
        for (int round = 0; round < ROUND_COUNT; round++) {
            double start = get_cpu_milliseconds();
            memcpy(destination, source->data, source->size);
            double copied = get_cpu_milliseconds();
            if (!shaderhone_manifest_repack(program.manifest, false, mesh->streams, MESH_STREAMS,
                                            mesh->vertex_count, destination))
                arena_fail(arena, "%s", shaderhone_manifest_error(program.manifest));
            copy_time = fmin(copy_time, copied - start);
            repack_time = fmin(repack_time, get_cpu_milliseconds() - copied);
        }
        printf("%-10s %zu vertices, %zu to %zu bytes each: memcpy %.2f ms, repacking %.2f ms, %.2f of its "
               "speed\n",
               packings[i].name, mesh->vertex_count, source->stride,
               shaderhone_manifest_stride(program.manifest, false), copy_time, repack_time,
               copy_time / repack_time);
    }
}

static void time_draw_calls(struct arena *arena, const struct mesh *mesh)
{
    mesh_set_target(arena, TARGET_SIZE);
    struct mesh_drawing draw_calls[1 + COUNT_OF(packings)] = {mesh_prepare_drawing(arena, mesh)};
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        struct packed_program program = mesh_pack_program(arena, packings[i].options);
        size_t size;
        draw_calls[1 + i] = mesh_prepare_packed_drawing(arena, mesh, &program,
                                                        mesh_repack(arena, mesh, &program, false, &size));
    }
    GLuint query = gl_create_object(arena, glGenQueries, glDeleteQueries);
    double best[COUNT_OF(draw_calls)];
    for (int round = 0; round < ROUND_COUNT; round++)
        for (size_t i = 0; i < COUNT_OF(draw_calls); i++) {
            GLuint64 nanoseconds;
            glBeginQuery(GL_TIME_ELAPSED, query);
            mesh_draw(&draw_calls[i]);
            glEndQuery(GL_TIME_ELAPSED);
            glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
            best[i] = fmin(round ? best[i] : INFINITY, (double)nanoseconds / 1e6);
        }
    gl_check_error(arena, "timing");
    printf("%s, %d instances of %zu vertices\n", glGetString(GL_RENDERER), MESH_INSTANCES,
           mesh->vertex_count);
    for (size_t i = 0; i < COUNT_OF(draw_calls); i++)
        printf("%-10s %.3f ms, %.2fx\n", i ? packings[i - 1].name : "original", best[i], best[0] / best[i]);
}

static int run_benchmark(struct arena *arena, int argc, char **argv)
{
    long side = argc > 2 ? strtol(argv[2], nullptr, 10) : 1000;
    if (argc < 2 || side < 2 || side > 4000 ||
        (!are_strings_equal(argv[1], "repack") && !are_strings_equal(argv[1], "draw")))
        arena_fail(arena, "usage: vertex-bench repack|draw [SIDE]");
    struct mesh mesh = mesh_create_sphere(arena, (unsigned)side);
    (are_strings_equal(argv[1], "draw") ? time_draw_calls : time_repacking)(arena, &mesh);
    return 0;
}

int main(int argc, char **argv)
{
    return system_run_main(argc, argv, run_benchmark);
}
