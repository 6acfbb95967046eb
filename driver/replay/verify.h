/* Compares the frames of a replay with the captured images, or with the frames that replaced programs give.
 */
#ifndef SHADERHONE_REPLAY_VERIFY_H
#define SHADERHONE_REPLAY_VERIFY_H

#include "driver/replay/progress.h"
#include "driver/replay/replacements.h"

/* A replay below this PSNR does not show what the application showed. */
constexpr double MIN_REPLAY_PSNR = 40;

enum frame_outcome {
    FRAME_NOT_COMPARED, /* the capture has no image */
    FRAME_SAME,
    FRAME_DIFFERENT,
    FRAME_UNREPEATABLE, /* the frame changes even if its programs are replaced with themselves */
};

struct frame_comparison {
    enum frame_outcome outcome;
    struct render_image before, after;
    struct image_difference difference;
    double replay_psnr; /* against the captured image, or NaN if there is none */
    bool has_one_color;
};

struct replay_verifier {
    struct replay *replay;
    struct replay_progress progress;
    struct image_limits limits;

    /* Set by verify_set_replacements. */
    struct replacement_set replacements;
    size_t variant;
    bool *is_responsible; /* for each changed program: whether it makes a frame differ */
    bool may_have_more_responsible;
};

/* Compares the captured image of `frame` (before) with its replay (after). */
struct frame_comparison verify_replay(const struct replay_verifier *verifier, struct arena *result_arena,
                                      size_t frame);
/* Compiles `replacements`. */
void verify_set_replacements(struct replay_verifier *verifier, struct replacement_set replacements);
/* Compares the replay of `frame` (before) with its replay with the replacements (after). If they differ,
 * finds the responsible programs by bisection. */
struct frame_comparison verify_replacements(struct replay_verifier *verifier, struct arena *result_arena,
                                            size_t frame);

#endif
