/* Turns the planes of a readback into images that a person can look at. */
#include "driver/render/readback.h"

#include <math.h>

/* How the values of a plane become pixels. */
struct plane_mapping {
    size_t width, height, magnification;
    unsigned channel_components[3]; /* the component that each of R, G and B shows */
    double low, high;
    bool is_bottom_up;
};

static double get_value(const struct readback_plane *plane, size_t element, unsigned component)
{
    size_t index = plane ? element * plane->components + component : 0;
    return plane && component < plane->components && index < plane->values.count ? plane->values.items[index]
                                                                                 : 0;
}

/* Returns the component with the largest total difference. */
static unsigned find_most_different_component(const struct readback_plane *before,
                                              const struct readback_plane *after, size_t element_count)
{
    unsigned result = 0;
    double max_sum = 0;
    for (unsigned component = 0; component < before->components; component++) {
        double sum = 0;
        for (size_t i = 0; i < element_count; i++)
            if (isfinite(get_value(before, i, component)))
                sum += fmin(fabs(get_value(before, i, component) - get_value(after, i, component)), 1);
        /* The first three components show in color, so another replaces them only if it clearly dominates. */
        if (sum > (component < 3 ? max_sum : 8 * max_sum + 1.0 / 255)) {
            max_sum = sum;
            result = component;
        }
    }
    return result;
}

static struct plane_mapping choose_mapping(const struct readback_plane *before,
                                           const struct readback_plane *after, unsigned size)
{
    size_t element_count = MAX(before->values.count / before->components, 1);
    struct plane_mapping mapping = {.high = 1, .is_bottom_up = before->is_bottom_up};
    mapping.width = before->width ? before->width : (size_t)ceil(sqrt((double)element_count));
    mapping.height = (element_count + mapping.width - 1) / mapping.width;
    mapping.magnification = MAX(size / MAX(mapping.width, mapping.height), 1);
    unsigned component = find_most_different_component(before, after, element_count);
    for (unsigned channel = 0; channel < 3; channel++) {
        mapping.channel_components[channel] = component >= 3 || before->components == 1 ? component : channel;
        for (size_t i = 0; i < 2 * element_count; i++) {
            double value = get_value(i % 2 ? after : before, i / 2, mapping.channel_components[channel]);
            mapping.low = isfinite(value) ? fmin(mapping.low, value) : mapping.low;
            mapping.high = isfinite(value) ? fmax(mapping.high, value) : mapping.high;
        }
    }
    return mapping;
}

static struct render_image create_image(struct arena *arena, const struct readback_plane *plane,
                                        const struct plane_mapping *mapping)
{
    size_t width = mapping->width * mapping->magnification, height = mapping->height * mapping->magnification;
    uint8_t *pixels = arena_alloc(arena, width * height, 4), *next = pixels;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            size_t row = (mapping->is_bottom_up ? height - 1 - y : y) / mapping->magnification;
            size_t element = row * mapping->width + x / mapping->magnification;
            for (unsigned channel = 0; channel < 3; channel++) {
                double value = get_value(plane, element, mapping->channel_components[channel]);
                /* A value that is not finite shows as magenta. */
                *next++ = isfinite(value)
                              ? (uint8_t)lround(255 * (value - mapping->low) / (mapping->high - mapping->low))
                          : channel == 1 ? 0
                                         : 255;
            }
            *next++ = 255;
        }
    return (struct render_image){(unsigned)width, (unsigned)height, pixels};
}

void readback_create_images(struct arena *arena, const struct readback_plane *before,
                            const struct readback_plane *after, unsigned size, struct render_image *images[2])
{
    struct plane_mapping mapping = choose_mapping(before, after, size);
    *images[0] = create_image(arena, before, &mapping);
    *images[1] = create_image(arena, after, &mapping);
}
