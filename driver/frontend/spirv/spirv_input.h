/* SPIR-V as an input language. */
#ifndef SHADERHONE_SPIRV_INPUT_H
#define SHADERHONE_SPIRV_INPUT_H

#include "driver/frontend/source/lowered.h"

/* Validates a module, and takes the stage from its entry point. Never returns null; check the status. */
struct lowered *spirv_lower(struct arena *arena, const struct lower_request *request);

/* Returns the first error that SPIRV-Tools finds in `words`, or null. */
const char *spirv_find_error(struct arena *arena, const uint32_t *words, size_t count, bool for_vulkan);

#endif
