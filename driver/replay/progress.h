/* Tells the caller of a long operation what is happening, which also shows that the driver has not hung. */
#ifndef SHADERHONE_REPLAY_PROGRESS_H
#define SHADERHONE_REPLAY_PROGRESS_H

#include "driver/replay/replay.h"

#include <stdio.h>

struct replay_progress {
    void (*report)(void *data, const char *activity); /* may be null */
    void *data;
};

/* Reports "`verb` frame N of COUNT". Users count frames from 1. */
static inline void progress_report_frame(const struct replay_progress *progress, const struct replay *replay,
                                         const char *verb, size_t frame)
{
    char activity[128];
    snprintf(activity, sizeof activity, "%s frame %zu of %zu", verb, frame + 1, replay->frame_count);
    if (progress->report)
        progress->report(progress->data, activity);
}

#endif
