/* A Vulkan driver does not check a pipeline's shaders, and an invalid one has undefined results. */
#ifndef SHADERHONE_RENDERDOC_SPIRV_LINK_H
#define SHADERHONE_RENDERDOC_SPIRV_LINK_H

#include "driver/replay/replay.h"

/* Fails `arena` unless the modules of `replacement`, which has every stage of `original`, are valid, match
 * each other, and use only the descriptors and the vertex attributes that `original` declares. */
void spirv_check_replacement(struct arena *arena, const struct replay_program *original,
                             const struct replay_program *replacement);

#endif
