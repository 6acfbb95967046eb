#include "driver/render/renderer.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *get_selection(void)
{
    const char *selection = getenv("SHADERHONE_RENDERER");
    return selection ? selection : "";
}

bool renderer_is_allowed(const char *name, bool is_software)
{
    const char *selection = get_selection();
    if (!strcasecmp(selection, "software"))
        return is_software;
    if (!strcasecmp(selection, "hardware"))
        return !is_software;
    return !name || strcasestr(name, selection);
}

void renderer_fail_selection(struct arena *arena, const char *api, const char *device_names)
{
    if (!*get_selection())
        arena_fail(arena, "no %s device was found; install a GPU driver, or Mesa for software rendering",
                   api);
    arena_fail(arena, "no %s device matches SHADERHONE_RENDERER=%s%s%s", api, get_selection(),
               *device_names ? "; the devices are " : "; install a driver for it", device_names);
}

void *renderer_load_library(struct arena *arena, const char *file, const char *package)
{
    void *library = dlopen(file, RTLD_LAZY);
    if (!library)
        arena_fail(arena, "drawing needs %s (the package %s on Debian): %s", file, package, dlerror());
    return library;
}
