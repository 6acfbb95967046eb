/* Tests the comparison, the bisection, the timing and the labels over a replay back end that draws
 * rectangles. */
#include "driver/replay/bench.h"
#include "driver/replay/label.h"
#include "driver/replay/verify.h"
#include "passes/support/text.h"
#include "tests/check.h"

#include <png.h>
#include <stdlib.h>

enum { SIZE = 512, PROGRAM_COUNT = 16, STRIPE_HEIGHT = SIZE / PROGRAM_COUNT, FRAME_COUNT = 2 };

/* Program N fills stripe N. Its fragment source is "VALUE SECONDS": its gray level, and the time of its draw.
 * The last program is drawn only in the last frame, twice. */
struct fake_replay {
    struct replay replay;
    ARRAY(const struct replay_program *) variants;
    bool is_noisy, is_disturbed_by_variants;
    int captured_offset; /* added to the captured image; negative if there is none */
    unsigned render_count;
};

static struct arena *arena;

static const char *get_source(struct replay *replay, size_t variant, size_t program)
{
    const char *source =
        ((struct fake_replay *)replay)->variants.items[variant][program].sources[STAGE_FRAGMENT].data;
    return source ? source : replay->programs.items[program].sources[STAGE_FRAGMENT].data;
}

static size_t add_variant(struct replay *replay, const struct replay_program *sources)
{
    struct fake_replay *fake = (struct fake_replay *)replay;
    array_push(arena, &fake->variants, sources);
    for (size_t i = 0; i < PROGRAM_COUNT; i++)
        if (!strtol(get_source(replay, fake->variants.count - 1, i), nullptr, 10))
            arena_fail(arena, "program %s does not compile", replay->programs.items[i].name);
    return fake->variants.count - 1;
}

static struct render_image draw_stripes(struct replay *replay, struct arena *result_arena, size_t frame,
                                        size_t variant, int offset)
{
    uint8_t *pixels = arena_alloc(result_arena, (size_t)SIZE * SIZE, 4);
    for (size_t i = 0, size = (size_t)4 * SIZE * STRIPE_HEIGHT; i < PROGRAM_COUNT - (frame == 0); i++)
        memset(pixels + i * size, (int)strtol(get_source(replay, variant, i), nullptr, 10) + offset, size);
    return (struct render_image){SIZE, SIZE, pixels};
}

static struct render_image render_frame(struct replay *replay, struct arena *result_arena, size_t frame,
                                        size_t variant)
{
    struct fake_replay *fake = (struct fake_replay *)replay;
    fake->render_count++;
    return draw_stripes(replay, result_arena, frame, variant,
                        fake->is_noisy ? 5 * (int)fake->render_count
                                       : 5 * (fake->is_disturbed_by_variants && variant));
}

static struct render_image get_captured_image(struct replay *replay, struct arena *result_arena, size_t frame)
{
    int offset = ((struct fake_replay *)replay)->captured_offset;
    return offset < 0 ? (struct render_image){}
                      : draw_stripes(replay, result_arena, frame, REPLAY_ORIGINAL, offset);
}

static struct replay_draws time_draws(struct replay *replay, struct arena *result_arena, size_t frame,
                                      size_t variant)
{
    struct replay_draws draws = {};
    for (size_t i = 0; i < (frame ? PROGRAM_COUNT + 1 : PROGRAM_COUNT - 1); i++) {
        size_t program = MIN(i, PROGRAM_COUNT - 1);
        double seconds = strtod(strchr(get_source(replay, variant, program), ' '), nullptr);
        array_push(result_arena, &draws, (struct replay_draw){program, seconds, program == 1 ? -1 : 1000});
    }
    return draws;
}

static void time_frame(struct replay *replay, size_t frame, size_t variant, double *seconds, size_t count)
{
    struct replay_draws draws = time_draws(replay, arena, frame, variant);
    for (size_t i = 0; i < count; i++) {
        seconds[i] = 0;
        array_each (draw, &draws)
            seconds[i] += draw->seconds;
    }
}

static struct replay_source make_source(const char *text)
{
    return (struct replay_source){text, strlen(text), nullptr};
}

static struct fake_replay *create_replay(void)
{
    static const struct replay_backend backend = {.add_variant = add_variant,
                                                  .render_frame = render_frame,
                                                  .time_frame = time_frame,
                                                  .time_draws = time_draws,
                                                  .get_captured_image = get_captured_image};
    struct fake_replay *fake = arena_new(arena, struct fake_replay, 1);
    fake->replay = (struct replay){.arena = arena, .backend = &backend, .frame_count = FRAME_COUNT};
    for (int i = 0; i < PROGRAM_COUNT; i++)
        replay_intern_program(&fake->replay,
                              (struct replay_program){.sources[STAGE_FRAGMENT] =
                                                          make_source(arena_printf(arena, "%d 1", 100 + i))});
    array_push(arena, &fake->variants, fake->replay.programs.items);
    return fake;
}

static struct replacement_file make_file(const struct fake_replay *fake, size_t program, const char *text)
{
    const char *name = fake->replay.programs.items[program].name;
    return (struct replacement_file){
        arena_printf(arena, "out/%s.frag", name), name, STAGE_FRAGMENT, false, text, strlen(text)};
}

/* Replaces every program. Those in `wrong_programs` get another color, and the others one within 1/255. */
static struct replay_verifier create_verifier(struct fake_replay *fake, unsigned wrong_programs)
{
    struct replacement_file files[PROGRAM_COUNT];
    for (size_t i = 0; i < PROGRAM_COUNT; i++)
        files[i] = make_file(fake, i, arena_printf(arena, "%zu 1", wrong_programs >> i & 1 ? 50 : 101 + i));
    struct replay_verifier verifier = {.replay = &fake->replay, .limits.max_error = 1.0 / 255};
    verify_set_replacements(&verifier, replacements_match(&fake->replay, files, PROGRAM_COUNT));
    return verifier;
}

static unsigned get_responsible_programs(const struct replay_verifier *verifier)
{
    unsigned programs = 0;
    for (size_t i = 0; i < verifier->replacements.changed.count; i++)
        programs |= (unsigned)verifier->is_responsible[i] << verifier->replacements.changed.items[i].program;
    return programs;
}

/* Returns a gray image whose pixels have `value`, except every `step`th of the first `width` by `height`. */
static struct render_image make_image(int value, int other_value, size_t width, size_t height, size_t step)
{
    uint8_t *pixels = memset(arena_alloc(arena, (size_t)SIZE * SIZE, 4), value, (size_t)4 * SIZE * SIZE);
    for (size_t i = 0; i < width * height; i += step)
        memset(pixels + 4 * (i / width * SIZE + i % width), other_value, 4);
    return (struct render_image){SIZE, SIZE, pixels};
}

static void test_the_limits_accept_rounding_and_flipped_comparisons_only(void)
{
    static const struct {
        int value;
        size_t width, height, step;
        struct image_limits limits;
        bool expected;
    } cases[] = {
        {101, SIZE, SIZE, 1, {.max_error = 1.0 / 255}, true},
        {98, SIZE, SIZE, 1, {.max_error = 1.0 / 255}, false}, /* a factor of 0.98 */
        {98, SIZE, SIZE, 1, {.max_error = 2.0 / 255}, true},
        {98, SIZE, SIZE, 200, {.max_error = 1.0 / 255}, true},
        {255, SIZE, SIZE, 1100, {.max_error = 1.0 / 255}, true},
        {255, SIZE, SIZE, 900, {.max_error = 1.0 / 255}, false},
        {255, 17, 16, 1, {.max_error = 1.0 / 255}, false},
        {98, SIZE, SIZE, 1, {.min_psnr = 42}, true},
        {98, SIZE, SIZE, 1, {.min_psnr = 43}, false},
    };
    struct render_image before = make_image(100, 0, 0, 0, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct render_image after =
            make_image(100, cases[i].value, cases[i].width, cases[i].height, cases[i].step);
        CHECK_THAT(image_compare(&before, &after, cases[i].limits).is_within_limits == cases[i].expected,
                   "case %zu", i);
    }
    struct render_image smaller = {SIZE, SIZE / 2, before.pixels};
    CHECK(!image_compare(&before, &smaller, (struct image_limits){.min_psnr = 1}).is_within_limits);
}

static void test_a_small_wrong_object_in_a_large_frame_is_rejected(void)
{
    enum { WIDTH = 1280, HEIGHT = 720 };
    uint8_t *pixels = arena_alloc(arena, (size_t)WIDTH * HEIGHT, 4);
    struct render_image before = {WIDTH, HEIGHT, arena_alloc(arena, (size_t)WIDTH * HEIGHT, 4)};
    for (size_t y = 64; y < 84; y++)
        memset(pixels + 4 * (y * WIDTH + 96), 51, (size_t)4 * 20);
    struct image_difference difference = image_compare(&before, &(struct render_image){WIDTH, HEIGHT, pixels},
                                                       (struct image_limits){1.0 / 255, 0});
    CHECK(!difference.is_within_limits);
    CHECK(difference.tile_x == 96 && difference.tile_y == 64);
    CHECK_NEAR(difference.differing_share, 400.0 / (WIDTH * HEIGHT), 1e-9);
    CHECK_NEAR(difference.psnr, -10 * log10(0.04 * 400 / (WIDTH * HEIGHT)), 1e-6);
    CHECK_NEAR(difference.tile_psnr, -10 * log10(0.04 * 400 / 1024), 1e-6);
}

static void test_a_png_decodes_to_the_amplified_difference(void)
{
    struct render_image before = make_image(100, 0, 0, 0, 1), after = make_image(100, 103, 1, 1, 1),
                        difference = image_make_difference(arena, &before, &after);
    size_t size;
    void *file = image_encode_png(&difference, &size);
    REQUIRE(file);
    arena_defer(arena, free, file);
    png_image png = {.version = PNG_IMAGE_VERSION};
    REQUIRE(png_image_begin_read_from_memory(&png, file, size));
    uint8_t *pixels = arena_alloc(arena, PNG_IMAGE_SIZE(png), 1);
    REQUIRE(png_image_finish_read(&png, nullptr, pixels, 0, nullptr));
    CHECK(png.width == SIZE && png.height == SIZE && !memcmp(pixels, (uint8_t[]){48, 48, 48, 0, 0, 0}, 6));
}

static void test_bisection_names_exactly_the_wrong_programs(void)
{
    static const unsigned wrong_sets[] = {0, 1 << 5, 1 << 0 | 1 << 9 | 1 << 10, 1 << 3 | 1 << 15};
    for (size_t i = 0; i < COUNT_OF(wrong_sets); i++) {
        struct replay_verifier verifier = create_verifier(create_replay(), wrong_sets[i]);
        for (size_t frame = 0; frame < FRAME_COUNT; frame++)
            CHECK_INT(verify_replacements(&verifier, arena, frame).outcome, i ? FRAME_DIFFERENT : FRAME_SAME);
        CHECK_INT(get_responsible_programs(&verifier), wrong_sets[i]);
        CHECK(!verifier.may_have_more_responsible);
    }
    struct replay_verifier verifier = create_verifier(create_replay(), 0xffff);
    verify_replacements(&verifier, arena, 0);
    CHECK(verifier.may_have_more_responsible && get_responsible_programs(&verifier) == 0xff);
}

static void test_a_replay_that_any_replacement_changes_blames_no_program(void)
{
    struct fake_replay *fake = create_replay();
    fake->is_disturbed_by_variants = true;
    struct replay_verifier verifier = create_verifier(fake, 0);
    CHECK_INT(verify_replacements(&verifier, arena, 0).outcome, FRAME_UNREPEATABLE);
    CHECK_INT(get_responsible_programs(&verifier), 0);
}

static void test_an_unrepeatable_replay_blames_no_program(void)
{
    struct fake_replay *fake = create_replay();
    fake->is_noisy = true;
    struct replay_verifier verifier = create_verifier(fake, 0);
    CHECK_INT(verify_replacements(&verifier, arena, 0).outcome, FRAME_UNREPEATABLE);
    CHECK_INT(get_responsible_programs(&verifier), 0);
}

static void test_the_replay_is_compared_with_the_captured_image(void)
{
    struct fake_replay *fake = create_replay();
    struct replay_verifier verifier = {.replay = &fake->replay, .limits.min_psnr = MIN_REPLAY_PSNR};
    fake->captured_offset = 2;
    CHECK_INT(verify_replay(&verifier, arena, 1).outcome, FRAME_SAME);
    fake->captured_offset = 3;
    CHECK_INT(verify_replay(&verifier, arena, 1).outcome, FRAME_DIFFERENT);
    CHECK_NEAR(verify_replay(&verifier, arena, 1).replay_psnr, 20 * log10(255.0 / 3), 1e-6);
    fake->captured_offset = -1;
    CHECK_INT(verify_replay(&verifier, arena, 1).outcome, FRAME_NOT_COMPARED);
}

struct replacement_attempt {
    struct replay *replay;
    struct replacement_file files[2];
    struct replacement_set set;
};

static void compile_files(void *data)
{
    struct replacement_attempt *attempt = data;
    attempt->set = replacements_match(attempt->replay, attempt->files, COUNT_OF(attempt->files));
    replacements_add_variant(attempt->replay, attempt->set.changed.items, attempt->set.changed.count);
}

static void test_replacement_files_are_matched_and_named_in_errors(void)
{
    struct fake_replay *fake = create_replay();
    struct replacement_attempt attempt = {&fake->replay, .files = {make_file(fake, 2,
                                                                             "\xef\xbb\xbf"
                                                                             "102 1"),
                                                                   make_file(fake, 3, "7 1")}};
    CHECK(!arena_try(arena, compile_files, &attempt));
    CHECK(attempt.set.changed.count == 1 && attempt.set.changed.items[0].program == 3);
    attempt.files[1] = make_file(fake, 3, "syntax error");
    CHECK_CONTAINS(arena_try(arena, compile_files, &attempt), attempt.files[1].path);
    attempt.files[1] = make_file(fake, 2, "7 1");
    CHECK_CONTAINS(arena_try(arena, compile_files, &attempt), "replace the same shader");
    attempt.files[1].stage = STAGE_GEOMETRY;
    CHECK(!arena_try(arena, compile_files, &attempt) && attempt.set.unmatched_paths.count == 1);
    attempt.files[0].is_spirv = true;
    CHECK_CONTAINS(arena_try(arena, compile_files, &attempt), "must be GLSL");
    attempt.files[0].program_name = "water";
    CHECK_CONTAINS(arena_try(arena, compile_files, &attempt), "no replacement matches");
}

static void test_bench_averages_frames_and_attributes_time_to_programs(void)
{
    struct fake_replay *fake = create_replay();
    struct replacement_file file = make_file(fake, PROGRAM_COUNT - 1, "115 0.25");
    struct replacement_set set = replacements_match(&fake->replay, &file, 1);
    struct replay_bench bench = {.replay = &fake->replay,
                                 .variant = replacements_add_variant(&fake->replay, set.changed.items, 1),
                                 .duration = 1e-9};
    for (size_t frame = 0; frame < FRAME_COUNT; frame++)
        bench_time_frame(&bench, frame);
    bench_summarize_frames(&bench);
    CHECK(bench.frames[0].after.is_within_noise && !bench.frames[1].after.is_within_noise);
    CHECK_NEAR(bench.frames[1].after.speedup.median, 17 / 15.5, 1e-9);
    CHECK_NEAR(bench.mean.before.median, 16, 1e-9);
    CHECK_NEAR(bench.mean.after.speedup.median, 16 / 15.25, 1e-9);
    CHECK(!bench.mean.after.is_within_noise && bench.mean.round_count == 3);
    const struct bench_program *last = &bench.programs[PROGRAM_COUNT - 1];
    CHECK(last->share == 1.0 / 16 && last->draw_count == 1 && last->pixel_count == 1000);
    CHECK_NEAR(last->time.after.speedup.median, 4, 1e-9);
    CHECK(bench.programs[0].time.after.is_within_noise && isnan(bench.programs[1].pixel_count));
}

static void test_labels_come_from_directives_or_active_uniforms(void)
{
    static const char *const cases[][2] = {
        {"#define SHADER_TYPE MeshMaterial\n#define SHADER_NAME \nuniform sampler2D a; f(a);",
         "MeshMaterial: a"},
        {"#define SHADER_NAME fragment:pbr // x\r\nvoid main() {}", "fragment:pbr"},
        {"#line 1 \"shaders/water.frag\"\n", "water.frag"},
        {"uniform vec4 tint; uniform lowp sampler2D unused, b;\n#ifdef FOG\nuniform sampler2D fog;\n#endif\n"
         "uniform sampler2D albedo; uniform Lights { vec4 l; }; void main() { f(tint, albedo, fog); }",
         "albedo, tint, Lights"},
        {"#if\n", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_STRING(replay_make_label(arena, &(struct replay_program){.sources[STAGE_FRAGMENT] =
                                                                           make_source(cases[i][0])}),
                     cases[i][1]);
    /* OpName %1 "sky", and %1 = OpVariable UniformConstant. */
    static const uint32_t words[] = {0x07230203, 0x10000,      0, 3, 0, 3 << 16 | 5, 1,
                                     0x796b73,   4 << 16 | 59, 2, 1, 0};
    for (size_t size = 0; size <= sizeof words; size++)
        CHECK_STRING(
            replay_make_label(
                arena, &(struct replay_program){.is_spirv = true,
                                                .sources[STAGE_COMPUTE] = {(const char *)words, size}}),
            size == sizeof words ? "sky" : "");
}

int main(void)
{
    arena = arena_create();
    RUN_TEST(test_the_limits_accept_rounding_and_flipped_comparisons_only);
    RUN_TEST(test_a_small_wrong_object_in_a_large_frame_is_rejected);
    RUN_TEST(test_a_png_decodes_to_the_amplified_difference);
    RUN_TEST(test_bisection_names_exactly_the_wrong_programs);
    RUN_TEST(test_a_replay_that_any_replacement_changes_blames_no_program);
    RUN_TEST(test_an_unrepeatable_replay_blames_no_program);
    RUN_TEST(test_the_replay_is_compared_with_the_captured_image);
    RUN_TEST(test_replacement_files_are_matched_and_named_in_errors);
    RUN_TEST(test_bench_averages_frames_and_attributes_time_to_programs);
    RUN_TEST(test_labels_come_from_directives_or_active_uniforms);
    arena_destroy(arena);
    return check_finish();
}
