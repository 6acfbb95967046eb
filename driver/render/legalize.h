/* The C interface to the optimizer of SPIRV-Tools. */
#ifndef SHADERHONE_RENDER_LEGALIZE_H
#define SHADERHONE_RENDER_LEGALIZE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Runs the passes that remove what HLSL allows and Vulkan does not, such as textures in structs. Returns the
 * new module, which the caller frees, and updates `*word_count`. Returns null on failure. */
uint32_t *legalize_spirv(const uint32_t *words, size_t *word_count);

#ifdef __cplusplus
}
#endif

#endif
