/* Measures the time that the GPU spends on the commands of a player. */
#ifndef SHADERHONE_WEBGL_CLOCK_H
#define SHADERHONE_WEBGL_CLOCK_H

#include "driver/replay/webgl/player.h"

struct webgl_clock {
    struct webgl_player *player;
    /* Without timer queries, the clock waits for the renderer and reads the time of day. A software renderer
     * has them, but they do not include the work that it defers. */
    bool has_queries;
    ARRAY(GLuint) queries;
    double *seconds; /* of the present run */
    size_t interval_count;
    double start_time;

    const struct webgl_executable *delay_program;
    GLuint delay_framebuffer;
    GLint delay_iteration_count;
};

/* The context of `player` must be current. */
struct webgl_clock webgl_create_clock(struct webgl_player *player, bool is_software);
/* Runs the player's frame, and stores in `seconds` the time of all of it or, if `times_draws`, of each draw.
 */
void webgl_time_frame(struct webgl_clock *clock, bool times_draws, double *seconds);

#endif
