/* Selects the device that draws, in the same way for GL and Vulkan. The default is the best GPU, or else a
 * software renderer. The environment variable SHADERHONE_RENDERER restricts the choice to `software`, to
 * `hardware`, or to the devices whose name contains its value, ignoring case. */
#ifndef SHADERHONE_RENDER_RENDERER_H
#define SHADERHONE_RENDER_RENDERER_H

#include "passes/support/arena.h"

/* It lives as long as the process. */
struct renderer {
    char name[256];    /* "NVIDIA GeForce RTX 4070/PCIe/SSE2" */
    char version[128]; /* "OpenGL ES 3.2 NVIDIA 550.54" or "Vulkan 1.3.277" */
    bool is_software;
};

/* Returns whether SHADERHONE_RENDERER allows a device. If `name` is null, only `is_software` is tested. */
bool renderer_is_allowed(const char *name, bool is_software);
/* Fails `arena` because `api` has no allowed device. `device_names` lists the others, and may be empty. */
[[noreturn]] void renderer_fail_selection(struct arena *arena, const char *api, const char *device_names);
/* Returns the handle of the shared library `file`, or fails `arena` with a message that names `package`. */
void *renderer_load_library(struct arena *arena, const char *file, const char *package);

#endif
