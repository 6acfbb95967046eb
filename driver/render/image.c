#include "driver/render/image.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* An outlier exceeds the allowed error by more than one further step of 1/255. */
constexpr double MAX_DIFFERING_SHARE = 0.01;
constexpr double MAX_OUTLIER_SHARE = 0.001;
constexpr double MAX_TILE_OUTLIER_SHARE = 0.25;

struct image_errors {
    uint64_t squared_sum, pixel_count, differing_count, outlier_count;
    int max_steps;
};

static size_t count_pixels(const struct render_image *image)
{
    return (size_t)image->width * image->height;
}

static bool have_same_size(const struct render_image *a, const struct render_image *b)
{
    return a->width == b->width && a->height == b->height;
}

static double get_psnr(const struct image_errors *errors)
{
    return errors->squared_sum
               ? 10 * log10(255.0 * 255 * 3 * (double)errors->pixel_count / (double)errors->squared_sum)
               : INFINITY;
}

static struct image_errors compare_tile(const struct render_image *before, const struct render_image *after,
                                        unsigned left, unsigned top, int allowed_steps)
{
    struct image_errors errors = {};
    size_t width = MIN(before->width - left, IMAGE_TILE_SIZE);
    for (size_t y = top; y < MIN(top + IMAGE_TILE_SIZE, before->height); y++) {
        size_t offset = 4 * (y * before->width + left);
        const uint8_t *old = before->pixels + offset, *new = after->pixels + offset;
        errors.pixel_count += width;
        if (!memcmp(old, new, 4 * width))
            continue;
        for (size_t i = 0; i < 4 * width; i += 4) {
            int steps = abs(old[i + 3] - new[i + 3]);
            for (size_t channel = i; channel < i + 3; channel++) {
                int error = abs(old[channel] - new[channel]);
                errors.squared_sum += (uint64_t)error * (uint64_t)error;
                steps = MAX(steps, error);
            }
            errors.differing_count += steps > allowed_steps;
            errors.outlier_count += steps > allowed_steps + 1;
            errors.max_steps = MAX(errors.max_steps, steps);
        }
    }
    return errors;
}

struct image_difference image_compare(const struct render_image *before, const struct render_image *after,
                                      struct image_limits limits)
{
    if (!have_same_size(before, after))
        return (struct image_difference){.differing_share = 1, .max_error = 1};
    /* Values within E of each other may round to 8-bit values that are ceil(255 * E) apart. */
    int allowed_steps = limits.max_error > 0 ? (int)ceil(255 * fmin(limits.max_error, 1) - 1e-6) : 1;
    struct image_difference difference = {.tile_psnr = INFINITY};
    struct image_errors total = {};
    bool has_wrong_tile = false;
    for (unsigned y = 0; y < before->height; y += IMAGE_TILE_SIZE)
        for (unsigned x = 0; x < before->width; x += IMAGE_TILE_SIZE) {
            struct image_errors tile = compare_tile(before, after, x, y, allowed_steps);
            total.squared_sum += tile.squared_sum;
            total.pixel_count += tile.pixel_count;
            total.differing_count += tile.differing_count;
            total.outlier_count += tile.outlier_count;
            total.max_steps = MAX(total.max_steps, tile.max_steps);
            has_wrong_tile |=
                (double)tile.outlier_count > MAX_TILE_OUTLIER_SHARE * IMAGE_TILE_SIZE * IMAGE_TILE_SIZE;
            if (get_psnr(&tile) < difference.tile_psnr)
                difference =
                    (struct image_difference){.tile_psnr = get_psnr(&tile), .tile_x = x, .tile_y = y};
        }
    double pixel_count = (double)MAX(total.pixel_count, 1);
    difference.psnr = get_psnr(&total);
    difference.differing_share = (double)total.differing_count / pixel_count;
    difference.max_error = total.max_steps / 255.0;
    bool exceeds_error = has_wrong_tile || difference.differing_share > MAX_DIFFERING_SHARE ||
                         (double)total.outlier_count / pixel_count > MAX_OUTLIER_SHARE;
    difference.is_within_limits =
        !(limits.max_error > 0 && exceeds_error) && difference.psnr >= limits.min_psnr;
    return difference;
}

struct render_image image_make_difference(struct arena *arena, const struct render_image *before,
                                          const struct render_image *after)
{
    if (!before->pixels || !after->pixels || !have_same_size(before, after))
        return (struct render_image){};
    uint8_t *pixels = arena_alloc(arena, count_pixels(before), 4);
    for (size_t i = 0; i < 4 * count_pixels(before); i += 4) {
        int alpha_error = abs(before->pixels[i + 3] - after->pixels[i + 3]);
        for (size_t channel = i; channel < i + 3; channel++) {
            int error = abs(before->pixels[channel] - after->pixels[channel]);
            pixels[channel] = (uint8_t)MIN(IMAGE_DIFFERENCE_GAIN * MAX(error, alpha_error), 255);
        }
        pixels[i + 3] = 255;
    }
    return (struct render_image){before->width, before->height, pixels};
}

bool image_has_one_color(const struct render_image *image)
{
    return count_pixels(image) < 2 ||
           !memcmp(image->pixels, image->pixels + 4, 4 * (count_pixels(image) - 1));
}

void *image_encode_png(const struct render_image *image, size_t *size)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = image->width,
                     .height = image->height,
                     .format = PNG_FORMAT_RGB,
                     .flags = PNG_IMAGE_FLAG_FAST};
    if (!image->pixels || !count_pixels(image))
        return nullptr;
    *size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *colors = malloc(3 * count_pixels(image)), *file = colors ? malloc(*size) : nullptr;
    for (size_t i = 0; file && i < count_pixels(image); i++)
        memcpy(colors + 3 * i, image->pixels + 4 * i, 3);
    if (file && !png_image_write_to_memory(&png, file, size, false, colors, 0, nullptr)) {
        free(file);
        file = nullptr;
    }
    free(colors);
    return file;
}
