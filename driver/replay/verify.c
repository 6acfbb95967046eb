#include "driver/replay/verify.h"

#include "passes/support/text.h"

#include <math.h>

/* Each responsible program costs a few more replays of the frame. */
enum { MAX_RESPONSIBLE_COUNT = 8 };

struct frame_bisector {
    struct replay_verifier *verifier;
    struct arena *scratch;
    size_t frame;
    const struct render_image *expected;
    ARRAY(struct replacement) suspects;
    size_t responsible_count;
};

static struct render_image render_variant(const struct replay_verifier *verifier, struct arena *result_arena,
                                          size_t frame, size_t variant)
{
    struct replay *replay = verifier->replay;
    progress_report_frame(&verifier->progress, replay, "rendering", frame);
    struct render_image image = replay->backend->render_frame(replay, result_arena, frame, variant);
    if (!image.pixels)
        arena_fail(replay->arena, "frame %zu presents no image", frame + 1);
    return image;
}

struct frame_comparison verify_replay(const struct replay_verifier *verifier, struct arena *result_arena,
                                      size_t frame)
{
    struct replay *replay = verifier->replay;
    struct frame_comparison comparison = {.replay_psnr = NAN};
    comparison.after = render_variant(verifier, result_arena, frame, REPLAY_ORIGINAL);
    comparison.has_one_color = image_has_one_color(&comparison.after);
    comparison.before = replay->backend->get_captured_image(replay, result_arena, frame);
    if (!comparison.before.pixels)
        return comparison;
    comparison.difference = image_compare(&comparison.before, &comparison.after, verifier->limits);
    comparison.replay_psnr = comparison.difference.psnr;
    comparison.outcome = comparison.difference.is_within_limits ? FRAME_SAME : FRAME_DIFFERENT;
    return comparison;
}

void verify_set_replacements(struct replay_verifier *verifier, struct replacement_set replacements)
{
    verifier->replacements = replacements;
    verifier->is_responsible = arena_new(verifier->replay->arena, bool, replacements.changed.count);
    verifier->variant =
        replacements_add_variant(verifier->replay, replacements.changed.items, replacements.changed.count);
}

static bool is_frame_changed(const struct frame_bisector *bisector, size_t variant)
{
    arena_clear(bisector->scratch);
    struct render_image image =
        render_variant(bisector->verifier, bisector->scratch, bisector->frame, variant);
    return !image_compare(bisector->expected, &image, bisector->verifier->limits).is_within_limits;
}

static bool do_suspects_change_frame(const struct frame_bisector *bisector, size_t first, size_t count)
{
    return is_frame_changed(bisector, replacements_add_variant(bisector->verifier->replay,
                                                               bisector->suspects.items + first, count));
}

/* The `count` suspects from `first` are known to change the frame together. */
static void bisect_suspects(struct frame_bisector *bisector, size_t first, size_t count)
{
    struct replay_verifier *verifier = bisector->verifier;
    size_t firsts[] = {first, first + count / 2}, counts[] = {count / 2, count - count / 2};
    bool is_explained = false;
    for (size_t half = 0; count > 1 && half < 2; half++) {
        if (bisector->responsible_count >= MAX_RESPONSIBLE_COUNT) {
            verifier->may_have_more_responsible = true;
            return;
        }
        if (do_suspects_change_frame(bisector, firsts[half], counts[half])) {
            is_explained = true;
            bisect_suspects(bisector, firsts[half], counts[half]);
        }
    }
    /* One program is left, or errors that each half keeps within the limits add up. */
    for (size_t i = first; !is_explained && i < first + count; i++)
        for (size_t j = 0; j < verifier->replacements.changed.count; j++)
            if (verifier->replacements.changed.items[j].program == bisector->suspects.items[i].program) {
                verifier->is_responsible[j] = true;
                bisector->responsible_count++;
            }
}

static void find_responsible_programs(struct frame_bisector *bisector)
{
    const struct replay_verifier *verifier = bisector->verifier;
    for (size_t i = 0; i < verifier->replacements.changed.count; i++) {
        if (verifier->is_responsible[i])
            bisector->responsible_count++;
        else
            array_push(verifier->replay->arena, &bisector->suspects, verifier->replacements.changed.items[i]);
    }
    size_t count = bisector->suspects.count;
    /* The programs that changed an earlier frame usually explain this one too. */
    if (count && !verifier->may_have_more_responsible &&
        (!bisector->responsible_count || do_suspects_change_frame(bisector, 0, count)))
        bisect_suspects(bisector, 0, count);
}

/* Returns a variant that replaces the same GLSL stages with their captured sources. It shows both a replay
 * that is not repeatable, and one that any replacement disturbs. The added line makes a back end compile each
 * source again. */
static size_t add_control_variant(const struct replay_verifier *verifier)
{
    struct replay *replay = verifier->replay;
    size_t count = verifier->replacements.changed.count;
    struct replacement *controls =
        arena_copy(replay->arena, verifier->replacements.changed.items, count * sizeof *controls);
    for (struct replacement *control = controls; control < controls + count; control++) {
        const struct replay_program *program = &replay->programs.items[control->program];
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            struct replay_source *source = &control->sources[stage];
            if (!source->data)
                continue;
            *source = program->sources[stage];
            if (!program->is_spirv)
                *source = (struct replay_source){arena_printf(replay->arena, "%s\n", source->data),
                                                 .size = source->size + 1};
        }
    }
    return replacements_add_variant(replay, controls, count);
}

struct frame_comparison verify_replacements(struct replay_verifier *verifier, struct arena *result_arena,
                                            size_t frame)
{
    struct frame_comparison comparison = verify_replay(verifier, result_arena, frame);
    comparison.before = comparison.after;
    comparison.after = render_variant(verifier, result_arena, frame, verifier->variant);
    comparison.difference = image_compare(&comparison.before, &comparison.after, verifier->limits);
    comparison.outcome = FRAME_SAME;
    if (comparison.difference.is_within_limits)
        return comparison;
    struct frame_bisector bisector = {verifier, arena_create_scratch(verifier->replay->arena), frame,
                                      .expected = &comparison.before};
    comparison.outcome =
        is_frame_changed(&bisector, add_control_variant(verifier)) ? FRAME_UNREPEATABLE : FRAME_DIFFERENT;
    if (comparison.outcome == FRAME_DIFFERENT)
        find_responsible_programs(&bisector);
    arena_clear(bisector.scratch);
    return comparison;
}
