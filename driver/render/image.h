/* An 8-bit image of a frame, the comparison of two images, and PNG encoding. */
#ifndef SHADERHONE_RENDER_IMAGE_H
#define SHADERHONE_RENDER_IMAGE_H

#include "passes/support/arena.h"

struct render_image {
    unsigned width, height;
    const uint8_t *pixels; /* RGBA, from the top row down, without padding; null if there is no image */
};

enum { IMAGE_TILE_SIZE = 32, IMAGE_DIFFERENCE_GAIN = 16 };

/* A limit of 0 is not checked. */
struct image_limits {
    double max_error; /* in any channel, where 1 is the full range */
    double min_psnr;
};

/* A PSNR is in decibels, covers the RGB channels, and is infinite for equal colors. */
struct image_difference {
    bool is_within_limits;
    double psnr;
    double tile_psnr; /* of the worst tile, whose top left pixel is at `tile_x` and `tile_y` */
    unsigned tile_x, tile_y;
    double differing_share; /* of the pixels that differ by more than `max_error`, or else 1/255 */
    double max_error;       /* the largest difference in any channel */
};

/* Images of different sizes have a PSNR of 0. A comparison in a shader may flip, and several passes may each
 * round differently, so `limits.max_error` tolerates the few pixels beyond it that docs/measuring.md
 * specifies. */
struct image_difference image_compare(const struct render_image *before, const struct render_image *after,
                                      struct image_limits limits);
/* Returns the absolute difference times IMAGE_DIFFERENCE_GAIN, or no image unless both exist and have the
 * same size. A difference in alpha is gray. */
struct render_image image_make_difference(struct arena *arena, const struct render_image *before,
                                          const struct render_image *after);
bool image_has_one_color(const struct render_image *image);
/* Returns the RGB channels of `image` as a PNG file in a malloc block, or null on failure. Alpha is dropped,
 * since many applications leave it at 0. */
void *image_encode_png(const struct render_image *image, size_t *size);

#endif
