/* Describes a captured program in the application's own words, since its name is only a hash. */
#ifndef SHADERHONE_REPLAY_LABEL_H
#define SHADERHONE_REPLAY_LABEL_H

#include "driver/replay/replay.h"

/* Returns the name that the sources state, or else their first few samplers or uniforms, or else "". */
const char *replay_make_label(struct arena *arena, const struct replay_program *program);

#endif
