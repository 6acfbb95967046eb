/* The replay back end for native programs. docs/capture-native.md describes it. */
#ifndef SHADERHONE_RENDERDOC_H
#define SHADERHONE_RENDERDOC_H

#include "driver/replay/capture_file.h"
#include "driver/replay/replay.h"

/* These fail `arena` on an error. Destroying `arena` closes the replay. */
struct replay *renderdoc_open_file(struct arena *arena, const char *rdc_path);
struct replay *renderdoc_open_capture(struct arena *arena, const struct capture_file *file);

#endif
