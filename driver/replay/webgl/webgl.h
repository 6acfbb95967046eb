/* The replay back end for WebGL captures. docs/capture.md describes it. */
#ifndef SHADERHONE_WEBGL_H
#define SHADERHONE_WEBGL_H

#include "driver/replay/capture_file.h"
#include "driver/replay/replay.h"

/* `name` is for messages. Fails `arena` on an error. Destroying `arena` closes the replay. */
struct replay *webgl_open_capture(struct arena *arena, const char *name, const struct capture_file *file);

#endif
