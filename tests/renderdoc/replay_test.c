#include "driver/render/source.h"
#include "driver/render/spirv.h"
#include "driver/replay/capture_file.h"
#include "tests/renderdoc/fixture.h"
#include "tests/renderdoc/scene.h"

#include <ctype.h>
#include <signal.h>
#include <unistd.h>

enum { TEXTURE_PROGRAM, BLOCK_PROGRAM, PROGRAM_COUNT };
enum { BACKGROUND = 0x0000ff, MATERIAL_COLOR = 0x336699, RED_MASK = 0xff0000, TEXTURE_COLOR = 0x00ff00 };

/* ccache 4.7 does not notice a change to an embedded file, unless the source mentions __TIME__. */
static const char vulkan_vertex_source[] = {
#embed "rectangle.vert" suffix(, 0)
};
static const char vulkan_texture_source[] = {
#embed "texture.frag" suffix(, 0)
};
static const char vulkan_block_source[] = {
#embed "block.frag" suffix(, 0)
};

static struct replay *replay;

static const char *record_frames(unsigned frame_count, const char *const *command)
{
    struct record_settings settings = make_settings(frame_count, command);
    struct record_summary summary = record_program(arena, &settings);
    CHECK_INT(summary.frame_count, frame_count);
    CHECK_INT(summary.warnings.count, 0);
    return settings.output;
}

/* Returns the color at the center of `draw`, or in the top right quarter for SCENE_DRAW_COUNT. */
static unsigned get_color(struct render_image image, int draw)
{
    const float *rectangle = draw < SCENE_DRAW_COUNT ? SCENE_RECTANGLES[draw] : (const float[]){0, 0, 1, 1};
    size_t x = (size_t)((1 + rectangle[0] + rectangle[2] / 2) * SCENE_WIDTH / 2);
    size_t y = (size_t)((1 - rectangle[1] - rectangle[3] / 2) * SCENE_HEIGHT / 2);
    const uint8_t *pixel = image.pixels + 4 * (y * SCENE_WIDTH + x);
    return (unsigned)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

static struct render_image render_variant(size_t frame, size_t variant)
{
    struct render_image image = replay->backend->render_frame(replay, arena, frame, variant);
    if (image.width != SCENE_WIDTH || image.height != SCENE_HEIGHT)
        arena_fail(arena, "the image has %u by %u pixels", image.width, image.height);
    return image;
}

static bool has_same_pixels(struct render_image a, struct render_image b)
{
    return a.pixels && b.pixels && !memcmp(a.pixels, b.pixels, (size_t)4 * SCENE_WIDTH * SCENE_HEIGHT);
}

static void check_image(size_t frame)
{
    struct render_image image = render_variant(frame, REPLAY_ORIGINAL);
    CHECK_INT(get_color(image, 0) & ~RED_MASK, TEXTURE_COLOR);
    CHECK_INT(get_color(image, 1), MATERIAL_COLOR);
    CHECK_INT(get_color(image, 2), MATERIAL_COLOR);
    CHECK_INT(get_color(image, SCENE_DRAW_COUNT), BACKGROUND);
    CHECK(has_same_pixels(image, replay->backend->get_captured_image(replay, arena, frame)));
}

static void check_draws(bool has_pixel_counts)
{
    struct replay_draws draws = replay->backend->time_draws(replay, arena, 0, REPLAY_ORIGINAL);
    REQUIRE(draws.count == SCENE_DRAW_COUNT);
    for (int i = 0; i < SCENE_DRAW_COUNT; i++) {
        CHECK_INT(draws.items[i].program, i ? BLOCK_PROGRAM : TEXTURE_PROGRAM);
        float area = SCENE_RECTANGLES[i][2] * SCENE_RECTANGLES[i][3] * SCENE_WIDTH * SCENE_HEIGHT / 4;
        CHECK_INT(draws.items[i].pixel_count, has_pixel_counts ? area : -1);
        CHECK(draws.items[i].seconds > 0);
    }
    double seconds[2] = {};
    replay->backend->time_frame(replay, 0, REPLAY_ORIGINAL, seconds, COUNT_OF(seconds));
    CHECK(seconds[0] > 0 && seconds[1] > 0);
}

#define CHECK_UNIFORM(inputs, name, ...) \
    check_uniform(inputs, name, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static void check_uniform(const struct replay_inputs *inputs, const char *name, const double *values,
                          size_t count)
{
    size_t match_count = 0;
    array_each (uniform, &inputs->uniforms) {
        if (strcmp(uniform->name, name) != 0)
            continue;
        match_count++;
        CHECK_INT(uniform->count, count);
        for (size_t i = 0; i < count; i++)
            CHECK_THAT(fabs(uniform->values[i] - values[i]) < 1e-6, "%s[%zu] is %g", name, i,
                       uniform->values[i]);
    }
    CHECK_THAT(match_count == 1, "%zu uniforms are named %s", match_count, name);
}

static void check_sampler(const struct replay_inputs *inputs)
{
    REQUIRE(inputs->samplers.count == 1);
    const struct replay_sampler *sampler = inputs->samplers.items;
    CHECK_STRING(sampler->name, "image");
    CHECK(sampler->width == 2 && sampler->height == 1 && sampler->depth == 1 && sampler->level_count == 1);
    CHECK_INT(sampler->texel_type, REPLAY_TEXEL_UNORM);
    CHECK(sampler->min_filter == REPLAY_FILTER_NEAREST && sampler->mag_filter == REPLAY_FILTER_LINEAR);
    CHECK(sampler->wrap[0] == REPLAY_WRAP_CLAMP && sampler->wrap[1] == REPLAY_WRAP_MIRROR);
    CHECK(sampler->anisotropy == 1 && !sampler->is_comparison);
}

static void check_inputs(void)
{
    const struct replay_inputs *inputs = replay->backend->read_inputs(replay, arena, 0, (size_t[]){0, 2}, 2);
    bool is_vulkan = replay->programs.items[0].is_spirv;
    double red = (get_color(render_variant(0, REPLAY_ORIGINAL), 0) >> 16) / 255.0;
    CHECK_UNIFORM(&inputs[0], is_vulkan ? "Constants.red" : "red", red);
    CHECK_UNIFORM(&inputs[0], is_vulkan ? "Constants.rectangle" : "rectangle", -1, 0, 1, 1);
    CHECK_UNIFORM(&inputs[1], is_vulkan ? "Constants.rectangle" : "rectangle", 0, -1, 0.5, 1);
    CHECK_UNIFORM(&inputs[1], "Material.color", 0.2, 0.4, 0.6, 1);
    CHECK_UNIFORM(&inputs[1], "Material.matrix", 1, 2, 3, 4);
    CHECK_UNIFORM(&inputs[1], "Material.scales[1]", 0.75);
    if (!is_vulkan) {
        CHECK_UNIFORM(&inputs[0], "weights[0]", 0.25);
        CHECK_UNIFORM(&inputs[0], "weights[1]", 0.75);
        CHECK_UNIFORM(&inputs[0], "lights[1].color", 1, 2, 3);
        CHECK_UNIFORM(&inputs[0], "lights[1].kind", -3);
        CHECK_UNIFORM(&inputs[0], "basis", 1, 2, 3, 4, 5, 6);
    }
    check_sampler(&inputs[0]);
    CHECK_INT(inputs[1].samplers.count, 0);

    /* Running the whole frame does not change what an earlier draw reads. */
    for (int i = 0; i < 2; i++) {
        inputs = replay->backend->read_inputs(replay, arena, 0, (size_t[]){1}, 1);
        CHECK_UNIFORM(inputs, is_vulkan ? "Constants.rectangle" : "rectangle", -1, -1, 1, 1);
        replay->backend->time_frame(replay, 0, REPLAY_ORIGINAL, &(double){}, 1);
    }
}

/* Sets a stage of `variant` to the captured source with the matches of `pattern` replaced. */
static void edit_stage(struct replay_program *variant, size_t program, enum stage stage, const char *pattern,
                       const char *replacement)
{
    const struct replay_program *original = &replay->programs.items[program];
    const char *source = !original->is_spirv        ? original->sources[stage].data
                         : stage == STAGE_VERTEX    ? vulkan_vertex_source
                         : program == BLOCK_PROGRAM ? vulkan_block_source
                                                    : vulkan_texture_source;
    const char *text = source_replace_matches(arena, source, pattern, replacement);
    CHECK_THAT(strcmp(text, source) != 0, "no match of %s", pattern);
    variant[program].sources[stage] = (struct replay_source){.data = text, .size = strlen(text)};
    if (original->is_spirv) {
        struct raw_file module = spirv_compile_glsl(arena, text, stage);
        variant[program].sources[stage] = (struct replay_source){.data = module.bytes, .size = module.size};
    }
}

static size_t add_edited_variant(size_t program, enum stage stage, const char *pattern,
                                 const char *replacement)
{
    struct replay_program variant[PROGRAM_COUNT] = {};
    edit_stage(variant, program, stage, pattern, replacement);
    return replay->backend->add_variant(replay, variant);
}

static void check_replacements(void)
{
    struct render_image original = render_variant(0, REPLAY_ORIGINAL);
    /* For GL, the order of the declarations changes the uniforms' locations. */
    size_t equal =
        replay->programs.items[0].is_spirv
            ? add_edited_variant(BLOCK_PROGRAM, STAGE_FRAGMENT, "\\* one", "/ one")
            : add_edited_variant(TEXTURE_PROGRAM, STAGE_FRAGMENT, "uniform float red, weights\\[2\\];",
                                 "uniform float weights[2]; uniform float red;");
    size_t wrong = add_edited_variant(BLOCK_PROGRAM, STAGE_FRAGMENT, "material.color", "material.color.bgra");
    CHECK(has_same_pixels(render_variant(0, equal), original));
    struct render_image image = render_variant(0, wrong);
    CHECK_INT(get_color(image, 0), get_color(original, 0));
    CHECK_INT(get_color(image, 1), 0x996633);
    CHECK(has_same_pixels(render_variant(0, REPLAY_ORIGINAL), original));

    /* Only one of the programs that share the vertex shader draws one quarter to the right. */
    struct replay_program variant[PROGRAM_COUNT] = {};
    edit_stage(variant, TEXTURE_PROGRAM, STAGE_VERTEX, "(gl_Position = .*;)", "\\1 gl_Position.x += 1.0;");
    edit_stage(variant, BLOCK_PROGRAM, STAGE_FRAGMENT, "material.color", "material.color.bgra");
    size_t moved = replay->backend->add_variant(replay, variant);
    image = render_variant(0, moved);
    CHECK_INT(get_color(image, 0), BACKGROUND);
    CHECK_INT(get_color(image, SCENE_DRAW_COUNT), get_color(original, 0));
    CHECK_INT(get_color(image, 1), 0x996633);
    CHECK_INT(replay->backend->time_draws(replay, arena, 0, moved).count, SCENE_DRAW_COUNT);
    CHECK(has_same_pixels(render_variant(0, equal), original));
}

static void add_variant(void *variant)
{
    replay->backend->add_variant(replay, variant);
}

static const char *get_edit_error(enum stage stage, const char *pattern, const char *replacement)
{
    struct replay_program variant[PROGRAM_COUNT] = {};
    edit_stage(variant, TEXTURE_PROGRAM, stage, pattern, replacement);
    const char *error = get_error(add_variant, variant);
    CHECK_CONTAINS(error, replay->programs.items[TEXTURE_PROGRAM].name);
    return error;
}

static void check_invalid_replacements(void)
{
    static const char garbage[] = "this is not a shader, or SPIR-V.";
    struct replay_program variant[PROGRAM_COUNT] = {};
    variant[BLOCK_PROGRAM].sources[STAGE_FRAGMENT] =
        (struct replay_source){garbage, strlen(garbage), nullptr};
    CHECK_CONTAINS(get_error(add_variant, variant), "does not compile");
    variant[BLOCK_PROGRAM].sources[STAGE_GEOMETRY] = variant[BLOCK_PROGRAM].sources[STAGE_FRAGMENT];
    CHECK_CONTAINS(get_error(add_variant, variant), "has no geometry shader");
    if (replay->programs.items[0].is_spirv) {
        CHECK_CONTAINS(get_edit_error(STAGE_VERTEX, "location = 0", "location = 1"), "does not link");
        CHECK_CONTAINS(get_edit_error(STAGE_FRAGMENT, "binding = 1", "binding = 4"), "does not link");
    } else {
        CHECK_CONTAINS(get_edit_error(STAGE_FRAGMENT, "in vec2 uv;", "in vec3 uv;\n#define uv uv.xy"),
                       "does not link");
    }
}

static void check_capture(const char *api, const char *const *command)
{
    replay = replay_open(arena, record_frames(2, command));
    CHECK_STRING(replay->api, api);
    CHECK_CONTAINS(replay->renderer, "llvmpipe");
    CHECK(replay->is_software);
    REQUIRE(replay->frame_count == 2 && replay->programs.count == PROGRAM_COUNT);
    check_image(1);
    unsigned later_color = get_color(render_variant(1, REPLAY_ORIGINAL), 0);
    check_invalid_replacements();
    check_image(0);
    CHECK(get_color(render_variant(0, REPLAY_ORIGINAL), 0) != later_color);
    check_draws(strcmp(api, "OpenGL ES") != 0);
    check_inputs();
    check_replacements();
}

static void test_opengl(void)
{
    check_capture("OpenGL", COMMAND("./gl-program", "gl"));
    const char *source = replay->programs.items[0].sources[STAGE_VERTEX].data;
    CHECK(strstr(source, "#version 330\nin vec2 corner; /* caf\xe9 */\n") == source);
}

static void test_opengl_es(void)
{
    check_capture("OpenGL ES", COMMAND("./gl-program", "gles"));
}

static void test_vulkan(void)
{
    check_capture("Vulkan", COMMAND(VULKAN_COMMAND));
    struct raw_file module = system_load_file(arena, "block.frag.spv");
    struct replay_source source = replay->programs.items[BLOCK_PROGRAM].sources[STAGE_FRAGMENT];
    CHECK(source.size == module.size && !memcmp(source.data, module.bytes, source.size));
    CHECK_STRING(source.entry, "main");
}

static void test_program_pipelines_dispatches_and_multi_draws(void)
{
    replay = replay_open(arena, record_frames(1, COMMAND("./gl-program", "gl", "separable")));
    REQUIRE(replay->programs.count == PROGRAM_COUNT);
    CHECK_CONTAINS(replay->programs.items[0].sources[STAGE_COMPUTE].data, "local_size_x");
    struct replay_draws draws = replay->backend->time_draws(replay, arena, 0, REPLAY_ORIGINAL);
    REQUIRE(draws.count == 3);
    for (int i = 0; i < 3; i++) {
        CHECK_INT(draws.items[i].program, i > 0);
        CHECK_INT(draws.items[i].pixel_count, i ? SCENE_WIDTH * SCENE_HEIGHT / 4 : 0);
    }
    CHECK_INT(get_color(render_variant(0, REPLAY_ORIGINAL), 2), MATERIAL_COLOR);
    struct replay_program variant[PROGRAM_COUNT] = {};
    edit_stage(variant, 0, STAGE_COMPUTE, "0.2", "0.8");
    edit_stage(variant, 1, STAGE_FRAGMENT, "= color", "= color.bgra");
    CHECK_INT(get_color(render_variant(0, replay->backend->add_variant(replay, variant)), 2), 0x9966cc);
}

static void open_and_render(void *path)
{
    replay = replay_open(arena, path);
    render_variant(0, REPLAY_ORIGINAL);
}

static const char *get_rdc_error(const void *bytes, size_t size)
{
    const char *path = arena_printf(arena, "%s/my \xff frame.RDC", directory);
    system_write_file(arena, path, bytes, size);
    return get_error(open_and_render, (void *)path);
}

static long get_parent(const char *process)
{
    struct text status = {.arena = arena};
    os_read_file(arena_printf(arena, "/proc/%s/status", process), 1 << 16, &status);
    const char *parent = strstr(text_get_string(&status), "PPid:");
    return parent ? strtol(parent + strlen("PPid:"), nullptr, 10) : 0;
}

/* The children of the helper hold the frames. */
static void crash_sessions(void)
{
    string_array names = {};
    os_list_directory(arena, "/proc", &names);
    array_each (name, &names)
        if (isdigit(**name) && get_parent(arena_printf(arena, "%ld", get_parent(*name))) == getpid())
            kill((pid_t)strtol(*name, nullptr, 10), SIGKILL);
}

static void render_original(void *)
{
    CHECK_INT(get_color(render_variant(0, REPLAY_ORIGINAL), 1), MATERIAL_COLOR);
}

static void test_an_rdc_file(void)
{
    const char *path = record_frames(1, COMMAND("./gl-program", "gl", "multisample"));
    struct capture_blob rdc = capture_read_file(arena, path).blobs.items[0];
    REQUIRE(CHECK_STRING(get_rdc_error(rdc.data, rdc.size), ""));
    crash_sessions();
    CHECK_CONTAINS(get_error(render_original, nullptr), "RenderDoc or the graphics driver crashed");
    CHECK_STRING(get_error(render_original, nullptr), "");

    CHECK_CONTAINS(get_rdc_error(rdc.data, 20), "truncated or damaged");
    CHECK_CONTAINS(get_rdc_error(rdc.data, rdc.size / 2), "truncated or damaged");
    uint8_t *damaged = arena_copy(arena, rdc.data, rdc.size);
    memset(damaged + rdc.size / 2, 0xa5, rdc.size / 8);
    CHECK_CONTAINS(get_rdc_error(damaged, rdc.size), "truncated or damaged");

    setenv("SHADERHONE_RENDERER", "no such GPU", true);
    CHECK_CONTAINS(get_rdc_error(rdc.data, rdc.size), "the devices are ");
    setenv("SHADERHONE_RENDERER", "software", true);
    setenv("SHADERHONE_RENDERDOC_TIMEOUT", "0.00001", true);
    CHECK_CONTAINS(get_rdc_error(rdc.data, rdc.size), "did not respond within");
    unsetenv("SHADERHONE_RENDERDOC_TIMEOUT");
}

static void test_an_index_without_its_frames(void)
{
    const char *path = arena_printf(arena, "%s/empty.capture", directory);
    struct capture_file file = {.index = json_pack("{ss s[i]}", "recorder", "renderdoc", "frames", 0)};
    capture_write_file(arena, path, &file);
    json_decref(file.index);
    CHECK_CONTAINS(get_error(open_and_render, (void *)path), "frame 1 has no data");
}

int main(void)
{
    setenv("SHADERHONE_RENDERER", "software", true);
    RUN_IN_ARENA(test_opengl);
    RUN_IN_ARENA(test_opengl_es);
    RUN_IN_ARENA(test_vulkan);
    RUN_IN_ARENA(test_program_pipelines_dispatches_and_multi_draws);
    RUN_IN_ARENA(test_an_rdc_file);
    RUN_IN_ARENA(test_an_index_without_its_frames);
    return check_finish();
}
