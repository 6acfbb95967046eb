#include "driver/render/drawable.h"

#include "driver/render/gl_context.h"
#include "driver/render/vulkan_device.h"

/* Every implementation of GL and Vulkan allows this many along each axis. */
enum { MAX_GROUP_COUNT = 65535 };

const struct renderer *render_open_renderer(struct arena *arena, const struct prepared_program *program)
{
    return program->api == API_VULKAN ? vulkan_open_device(arena, true)
                                      : gl_activate_context(arena, program->api == API_GLES);
}

struct render_drawable *render_create_drawable(struct arena *arena, const struct prepared_program *program,
                                               enum stage timed_stage)
{
    render_open_renderer(arena, program);
    return (program->api == API_VULKAN ? vulkan_create_drawable : gl_create_drawable)(arena, program,
                                                                                      timed_stage);
}

bool render_is_dispatch_2d(const struct render_drawable *drawable)
{
    return drawable->local_size[1] > 1 || drawable->has_storage_images;
}

unsigned render_count_groups(const struct render_drawable *drawable, const struct render_scene *scene,
                             unsigned axis)
{
    unsigned local_size = MAX(drawable->local_size[axis], 1);
    return scene->skips_dispatch
               ? 0
               : MIN((scene->dispatch_size[axis] + local_size - 1) / local_size, MAX_GROUP_COUNT);
}
