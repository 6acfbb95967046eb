/* Replays version1.capture, which is one frame of pages/scene.html in version 1 of the format. */
#include "driver/replay/replay.h"
#include "tests/check.h"
#include "tests/render/environment.h"
#include "tests/render/system.h"

static struct arena *arena;
static struct replay *replay;

static const struct replay_uniform *find_uniform(const struct replay_inputs *inputs, const char *name)
{
    array_each (uniform, &inputs->uniforms)
        if (!strcmp(uniform->name, name))
            return uniform;
    return nullptr;
}

static void test_program_names_are_stable(void)
{
    REQUIRE(replay->programs.count == 2);
    CHECK_STRING(replay->programs.items[0].name, "e6129752cd7e");
    CHECK_STRING(replay->programs.items[1].name, "d02fe1639476");
}

static void test_image_matches_the_browser(void)
{
    struct render_image expected = replay->backend->get_captured_image(replay, arena, 0);
    struct render_image actual = replay->backend->render_frame(replay, arena, 0, REPLAY_ORIGINAL);
    REQUIRE(expected.width == 64 && expected.height == 32 && actual.width == 64 && actual.height == 32);
    /* Red and green are noise that depends on the driver. Blue is brightest at the top, toward the light. */
    size_t pixel_count = (size_t)64 * 32;
    for (size_t i = 0; i < pixel_count; i++)
        CHECK_NEAR(actual.pixels[4 * i + 2] - expected.pixels[4 * i + 2], 0, 1);
    CHECK(actual.pixels[2] > actual.pixels[4 * (pixel_count - 64) + 2]);
}

static void test_uniforms_are_read(void)
{
    const struct replay_inputs *inputs = replay->backend->read_inputs(replay, arena, 0, (size_t[]){0}, 1);
    const struct replay_uniform *light = find_uniform(inputs, "light"),
                                *gain = find_uniform(inputs, "gains[1]"),
                                *time = find_uniform(inputs, "time");
    REQUIRE(light && gain && time);
    CHECK(light->count == 3 && light->values[0] == 1 && light->values[1] == 2 && light->values[2] == 3);
    CHECK_NEAR(gain->values[0], 0.75, 0);
    CHECK_NEAR(time->values[0], 15, 0);
    CHECK_INT(inputs->samplers.count, 0);
}

static void test_samplers_are_read(void)
{
    const struct replay_inputs *inputs =
        replay->backend->read_inputs(replay, arena, 0, (size_t[]){0, 2}, 2) + 1;
    REQUIRE(inputs->samplers.count == 1);
    const struct replay_sampler *sampler = inputs->samplers.items;
    CHECK_STRING(sampler->name, "source");
    CHECK(sampler->width == 256 && sampler->height == 256 && sampler->depth == 1 &&
          sampler->level_count == 1);
    CHECK(sampler->min_filter == REPLAY_FILTER_LINEAR && sampler->mip_filter == REPLAY_FILTER_NONE);
    CHECK(sampler->wrap[0] == REPLAY_WRAP_REPEAT && sampler->wrap[1] == REPLAY_WRAP_CLAMP);
    CHECK(sampler->texel_type == REPLAY_TEXEL_UNORM && !sampler->is_comparison);
    CHECK_INT(inputs->uniforms.count, 0);
}

static int run_tests(struct arena *test_arena, int count, char **arguments)
{
    select_test_renderer();
    arena = test_arena;
    replay = replay_open(arena, arguments[count - 1]);
    RUN_TEST(test_program_names_are_stable);
    RUN_TEST(test_image_matches_the_browser);
    RUN_TEST(test_uniforms_are_read);
    RUN_TEST(test_samplers_are_read);
    return check_finish();
}

int main(int count, char **arguments)
{
    return system_run_main(count, arguments, run_tests);
}
