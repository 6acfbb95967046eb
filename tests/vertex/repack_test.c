/* Repacking through the library, the generated header and the generated module. */
#include "driver/backend/vertex/vertex.h"
#include "tests/check.h"
#include "tests/render/environment.h"
#include "tests/vertex/mesh.h"

#include <stdlib.h>

enum { SIDE = 13, SIZE = 64, PIXEL_FLOATS = SIZE * SIZE * 4 };

static struct arena *arena;

/* The streams are in one buffer of 32-bit numbers, in the order of the layout's sources. */
struct vertex_sample {
    const void *numbers;
    size_t stride, count;
    struct vertex_stream streams[16];
    const char *types[16];
    size_t stream_count;
};

static const char *format_number(size_t number)
{
    return arena_printf(arena, "%zu", number);
}

/* Runs the generated code. Returns its output, or null if it rejected the streams. */
static const void *run_generated(const char *directory, bool javascript, const struct vertex_sample *sample)
{
    system_write_file(arena, arena_printf(arena, "%s/in", directory), sample->numbers,
                      sample->count * sample->stride);
    struct render_string_list command = {};
    if (javascript)
        string_list_add(arena, &command, "node",
                        arena_printf(arena, "%s/repack.mjs", mesh_get_fixture_directory()), "mesh.mjs",
                        nullptr);
    else
        string_list_add(arena, &command, "./repack", nullptr);
    string_list_add(arena, &command, "in", "out", format_number(sample->stride / 4), nullptr);
    for (size_t i = 0; i < sample->stream_count; i++) {
        const struct vertex_stream *stream = &sample->streams[i];
        if (javascript)
            string_list_add(arena, &command, stream->name, sample->types[i], nullptr);
        string_list_add(
            arena, &command,
            format_number((size_t)((const char *)stream->data - (const char *)sample->numbers) / 4),
            format_number(stream->components), format_number(stream->divisor), nullptr);
    }
    struct command_result result = system_run_command(arena, directory, &command);
    CHECK_THAT(!result.status || result.status == 3 || strstr(result.errors, "step rates"), "%s",
               result.errors);
    return result.status ? nullptr
                         : system_read_file(arena, arena_printf(arena, "%s/out", directory), nullptr);
}

static void compile_header(const char *directory, const char *compiler)
{
    struct render_string_list command = string_list_split(arena, compiler, " ");
    string_list_add(arena, &command, "-Wall", "-Wextra", "-Werror", "-pedantic", "-I.",
                    arena_printf(arena, "%s/repack.c", mesh_get_fixture_directory()), "-o", "repack", "-lm",
                    nullptr);
    struct command_result result = system_run_command(arena, directory, &command);
    CHECK_THAT(result.status == 0, "%s", result.errors);
}

static int compare_streams(const void *a, const void *b)
{
    return strcmp(((const struct vertex_stream *)a)->name, ((const struct vertex_stream *)b)->name);
}

static struct vertex_sample get_mesh_sample(const struct mesh *mesh)
{
    struct vertex_sample sample = {mesh->streams[0].data, mesh->streams[0].stride, mesh->vertex_count,
                                   .stream_count = MESH_VERTEX_STREAMS};
    for (size_t i = 0; i < sample.stream_count; i++) {
        const shaderhone_stream *stream = &mesh->streams[i];
        sample.streams[i] = (struct vertex_stream){stream->name, stream->data, stream->stride,
                                                   .components = stream->components};
        sample.types[i] = "float";
    }
    qsort(sample.streams, sample.stream_count, sizeof *sample.streams, compare_streams);
    return sample;
}

static const float *render_image(struct mesh_drawing drawing)
{
    float *pixels = arena_new(arena, float, PIXEL_FLOATS);
    mesh_draw(&drawing);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_FLOAT, pixels);
    gl_check_error(arena, "drawing");
    return pixels;
}

static double get_max_difference(const float *a, const float *b)
{
    double max = 0;
    for (size_t i = 0; i < PIXEL_FLOATS; i++)
        max = isnan(a[i] - b[i]) ? INFINITY : fmax(max, fabsf(a[i] - b[i]));
    return max;
}

static void check_image(const char *options, size_t stride, double tolerance)
{
    struct mesh mesh = mesh_create_sphere(arena, SIDE);
    struct vertex_sample sample = get_mesh_sample(&mesh);
    struct packed_program program = mesh_pack_program(arena, options);
    CHECK_INT(shaderhone_manifest_stride(program.manifest, false), stride);
    size_t size;
    char *from_library = mesh_repack(arena, &mesh, &program, false, &size);
    compile_header(program.directory, "cc -std=c99");
    const void *from_header = run_generated(program.directory, false, &sample);
    REQUIRE(from_header);

    mesh_set_target(arena, SIZE);
    const float *expected = render_image(mesh_prepare_drawing(arena, &mesh));
    CHECK_NEAR(get_max_difference(
                   expected, render_image(mesh_prepare_packed_drawing(arena, &mesh, &program, from_library))),
               0, tolerance);
    CHECK_NEAR(get_max_difference(
                   expected, render_image(mesh_prepare_packed_drawing(arena, &mesh, &program, from_header))),
               0, tolerance);
    /* Checks that the image depends on the first attribute, the color. */
    for (size_t at = 0; at < size; at += stride)
        memset(from_library + at, 0, 4);
    CHECK(get_max_difference(expected, render_image(mesh_prepare_packed_drawing(arena, &mesh, &program,
                                                                                from_library))) > 0.02);
}

static void test_lossless_packing_keeps_image(void)
{
    check_image("", 80, 1e-5);
}

static void test_compressed_packing_keeps_image(void)
{
    check_image("--link --facts mesh.facts", 52, 1.0 / 255);
}

static void test_library_rejects_invalid_streams(void)
{
    struct packed_program program = mesh_pack_program(arena, "");
    const char *causes[] = {"different step rates", "no stream for the attribute 'uv1'", "components", "uv1"};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        struct mesh mesh = mesh_create_sphere(arena, 2);
        shaderhone_stream *uv1 = &mesh.streams[4];
        uv1->divisor = i == 0;
        uv1->name = i == 1 ? "uv9" : uv1->name;
        uv1->components = i == 2 ? 5 : uv1->components;
        uv1->size = i == 3 ? uv1->stride : uv1->size;
        float out[4 * 20] = {7};
        CHECK(!shaderhone_manifest_repack(program.manifest, false, mesh.streams, MESH_STREAMS, 4, out));
        CHECK_CONTAINS(shaderhone_manifest_error(program.manifest), causes[i]);
        CHECK(out[0] == 7);
    }
}

static struct vertex_layout make_layout_with_all_formats(void)
{
    static const struct vertex_source sources[] = {
        {"plain", IR_FLOAT, 4, 0xd, .format = FORMAT_FLOAT32},
        {"half", IR_FLOAT, 3, 7, .format = FORMAT_FLOAT16},
        {"bytes", IR_FLOAT, 4, 15, .format = FORMAT_UNORM8},
        {"signed_bytes", IR_FLOAT, 2, 3, .format = FORMAT_SNORM8},
        {"scaled", IR_FLOAT, 2, 3, .format = FORMAT_UNORM16, .scale = 5.3f, .bias = -1.1f},
        {"input.direction", IR_FLOAT, 3, 3, .format = FORMAT_UNORM16, .octahedral = true, .scale = 2,
         .bias = -1},
        {"input_direction", IR_FLOAT, 1, 1, .format = FORMAT_SNORM16},
        {"tens", IR_FLOAT, 3, 7, .format = FORMAT_UNORM10},
        {"small", IR_UINT, 2, 3, .format = FORMAT_UINT8},
        {"negative", IR_INT, 3, 7, .format = FORMAT_SINT16},
        {"wide", IR_UINT, 1, 1, .format = FORMAT_UINT32},
    };
    struct vertex_layout layout = {};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        array_push(arena, &layout.sources, sources[i]);
        layout.sources.items[i].location = -1;
        layout.sources.items[i].scale += sources[i].scale == 0;
    }
    vertex_plan_layout(arena, &layout, "packed");
    return layout;
}

/* Each vertex is three floats and three integers, so every fourth component takes its default. */
static struct vertex_sample make_edge_case_sample(const struct vertex_layout *layout)
{
    static const float edge_cases[] = {0, -0.0f, 1, -1, 0.5f, 1e-7f, -3e-5f, 65504, 65520, -1e30f, 2, -2};
    enum { COUNT = 150 };
    struct sample_vertex {
        float floats[3];
        int32_t integers[3];
    } *vertices = arena_new(arena, struct sample_vertex, COUNT);
    for (size_t i = 0; i < 3 * COUNT; i++) {
        double noise = scene_hash_to_fraction(1, i) * 2 - 1;
        vertices[i / 3].floats[i % 3] =
            i < 60 ? edge_cases[(i * 7 + i / 12) % COUNT_OF(edge_cases)] : (float)noise;
        vertices[i / 3].integers[i % 3] = (int32_t)(noise * (i % 2 ? 300 : 40000));
    }
    struct vertex_sample sample = {vertices, sizeof *vertices, COUNT, .stream_count = layout->sources.count};
    for (size_t i = 0; i < sample.stream_count; i++) {
        enum ir_kind kind = layout->sources.items[i].kind;
        sample.streams[i] =
            (struct vertex_stream){layout->sources.items[i].name,
                                   kind == IR_FLOAT ? (void *)vertices->floats : vertices->integers,
                                   sizeof *vertices,
                                   kind == IR_FLOAT ? FORMAT_FLOAT32
                                   : kind == IR_INT ? FORMAT_SINT32
                                                    : FORMAT_UINT32,
                                   3,
                                   0};
        sample.types[i] = kind == IR_FLOAT ? "float" : kind == IR_INT ? "int" : "uint";
    }
    return sample;
}

static void test_implementations_write_same_bytes(void)
{
    struct vertex_layout layout = make_layout_with_all_formats();
    struct vertex_sample sample = make_edge_case_sample(&layout);
    json_t *manifest = json_object();
    vertex_write_layout(arena, &layout, manifest);
    size_t size = sample.count * layout.strides[STEP_VERTEX];
    void *expected = memset(arena_alloc(arena, size, 1), 0xff, size);
    vertex_repack_buffer(arena, vertex_read_layout(arena, manifest), STEP_VERTEX, sample.streams,
                         sample.stream_count, sample.count, expected);
    json_decref(manifest);

    const char *directory = system_create_temp_directory(arena);
    struct text header = {.arena = arena}, module = {.arena = arena};
    vertex_write_c(&header, &layout, "mesh");
    vertex_write_javascript(&module, &layout);
    system_write_file(arena, arena_printf(arena, "%s/mesh.h", directory), header.bytes, header.size);
    system_write_file(arena, arena_printf(arena, "%s/mesh.mjs", directory), module.bytes, module.size);
    compile_header(directory, "c++ -x c++");
    for (int javascript = 0; javascript < 2; javascript++) {
        sample.streams[1].divisor = 0;
        const void *actual = run_generated(directory, javascript, &sample);
        CHECK_THAT(actual && memcmp(actual, expected, size) == 0, "%s differs",
                   javascript ? "JavaScript" : "C");
        sample.streams[1].divisor = 1;
        CHECK(!run_generated(directory, javascript, &sample));
    }
}

static void convert_vertex(enum vertex_format from, const void *data, unsigned components,
                           enum vertex_format to, void *out)
{
    struct vertex_layout layout = {};
    array_push(arena, &layout.sources,
               (struct vertex_source){"a", IR_FLOAT, 4, 15, .format = to, .scale = 1});
    vertex_plan_layout(arena, &layout, "packed");
    vertex_repack_buffer(arena, &layout, STEP_VERTEX,
                         &(struct vertex_stream){"a", data, 0, from, components, 0}, 1, 1, out);
}

static void test_formats_match_api_definitions(void)
{
    const struct {
        enum vertex_format format;
        const void *data;
        unsigned components;
        float expected[4];
    } cases[] = {
        {FORMAT_UNORM8, (uint8_t[]){0, 51, 255}, 3, {0, 0.2f, 1, 1}},
        {FORMAT_SNORM8, (int8_t[]){-128, -127, 127, 0}, 4, {-1, -1, 1, 0}},
        {FORMAT_UNORM16, (uint16_t[]){13107}, 1, {0.2f, 0, 0, 1}},
        {FORMAT_SINT16, (int16_t[]){-32768, 7}, 2, {-32768, 7, 0, 1}},
        {FORMAT_FLOAT16, (uint16_t[]){0x3c00, 0xc100, 0x0001, 0x7bff}, 4, {1, -2.5f, 0x1p-24f, 65504}},
        {FORMAT_UNORM10, (uint32_t[]){0xc00ffc00}, 4, {0, 1, 0, 1}},
        {FORMAT_SNORM10, (uint32_t[]){0x8007fe00}, 4, {-1, 1, 0, -1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float actual[4];
        convert_vertex(cases[i].format, cases[i].data, cases[i].components, FORMAT_FLOAT32, actual);
        for (int component = 0; component < 4; component++)
            CHECK_THAT(actual[component] == cases[i].expected[component], "case %zu has %g", i,
                       actual[component]);
    }
    uint16_t halves[4];
    convert_vertex(FORMAT_FLOAT32, (float[]){1.0006f, -0x1p-24f, 65519, 1e9f}, 4, FORMAT_FLOAT16, halves);
    CHECK(memcmp(halves, (uint16_t[]){0x3c01, 0x8001, 0x7bff, 0x7c00}, sizeof halves) == 0);
}

static void read_layout(void *manifest)
{
    vertex_read_layout(arena, manifest);
}

static void test_invalid_manifests_are_rejected(void)
{
    static const char *const corruptions[][3] = {
        {"\"offset\": 12", "\"offset\": 4000", "does not start"},
        {"\"stride\": ", "\"stride\": 1", "stride"},
        {"\"half.z\"", "\"half.x\"", "in order"},
        {"\"half.z\"", "\"whole.z\"", "names no source"},
        {"\"float16\"", "\"float17\"", "unknown"},
        {"\"uint8\"", "\"unorm8\"", "does not match"},
        {"\"name\": \"tens\"", "\"name\": \"te'ns\"", "identifier"},
        {"\"scale\": 2.0", "\"scale\": 0", "scale"},
    };
    struct vertex_layout layout = make_layout_with_all_formats();
    json_t *original = json_object();
    vertex_write_layout(arena, &layout, original);
    char text[8192] = {};
    json_dumpb(original, text, sizeof text - 1, 0);
    json_decref(original);
    for (size_t i = 0; i < COUNT_OF(corruptions); i++) {
        const char *at = strstr(strstr(text, "vertex_layout"), corruptions[i][0]);
        REQUIRE(at);
        json_t *manifest = json_loads(arena_printf(arena, "%.*s%s%s", (int)(at - text), text,
                                                   corruptions[i][1], at + strlen(corruptions[i][0])),
                                      0, nullptr);
        CHECK_CONTAINS(arena_try(arena, read_layout, manifest), corruptions[i][2]);
        json_decref(manifest);
    }
}

/* A depth pass that reads few attributes can share one buffer with a color pass. */
static void test_programs_share_a_packing(void)
{
    const char *directory = system_create_temp_directory(arena);
    struct render_string_list command = {};
    string_list_add(arena, &command, render_get_tool_path(arena), "optimize", "--api", "gl", "--host",
                    "--pack-attributes", "--share-packing", "-o", directory, "mesh.vert", "mesh.frag",
                    "depth.vert", "depth.frag", nullptr);
    struct command_result result = system_run_command(arena, mesh_get_fixture_directory(), &command);
    CHECK_THAT(result.status == 0, "%s", result.errors);
    json_t *color = json_load_file(arena_printf(arena, "%s/mesh.json", directory), 0, nullptr);
    json_t *depth = json_load_file(arena_printf(arena, "%s/depth.json", directory), 0, nullptr);
    CHECK(json_equal(json_object_get(color, "vertex_layout"), json_object_get(depth, "vertex_layout")));
    CHECK(json_array_size(json_object_get(depth, "attributes")) >= 5);
    json_decref(color);
    json_decref(depth);
}

static int run_tests(struct arena *test_arena, int, char **)
{
    arena = test_arena;
    RUN_TEST(test_formats_match_api_definitions);
    RUN_TEST(test_implementations_write_same_bytes);
    RUN_TEST(test_invalid_manifests_are_rejected);
    RUN_TEST(test_library_rejects_invalid_streams);
    RUN_TEST(test_programs_share_a_packing);
    RUN_TEST(test_lossless_packing_keeps_image);
    RUN_TEST(test_compressed_packing_keeps_image);
    return check_finish();
}

int main(int count, char **arguments)
{
    select_test_renderer();
    return system_run_main(count, arguments, run_tests);
}
