/* Records frames of a running application into a capture file. */
#ifndef SHADERHONE_RECORD_H
#define SHADERHONE_RECORD_H

#include "driver/support/collections.h"

struct record_settings {
    const char *output;   /* replaced only on success */
    unsigned frame_count; /* at least 1 */
    double delay;         /* seconds from the application's first frame to the start of `duration` */
    double duration;      /* seconds over which the frames are spread */
    double timeout;       /* seconds to wait for the first frame */

    const char *url;
    const char *browser;    /* null: $CHROMIUM, or else a Chromium or Chrome on PATH */
    unsigned width, height; /* of the page */
    bool headless;          /* also implied by the absence of a display */

    const char *const *command; /* the program and its arguments, terminated by null */
};

struct record_summary {
    size_t frame_count; /* at least 1; less than requested if the application stopped drawing */
    string_array warnings;
};

/* These stop every process that they start, also if they fail `arena` or the calling process is killed. */
struct record_summary record_page(struct arena *arena, const struct record_settings *settings);
struct record_summary record_program(struct arena *arena, const struct record_settings *settings);

#endif
