/* Converts times and images to their public types. */
#include "driver/library/job.h"

static shaderhone_estimate convert_estimate(struct timing_estimate estimate)
{
    return (shaderhone_estimate){estimate.median, estimate.low, estimate.high};
}

shaderhone_timing convert_timing(struct timing_estimate before, const struct timing_variant *after,
                                 size_t round_count)
{
    if (!after)
        return (shaderhone_timing){.before = convert_estimate(before), .num_rounds = round_count};
    return (shaderhone_timing){convert_estimate(before), convert_estimate(after->seconds),
                               convert_estimate(after->speedup), after->is_within_noise, round_count};
}

void job_add_images(struct job *job, size_t frame, const struct render_image *before,
                    const struct render_image *after)
{
    struct render_image images[] = {[SHADERHONE_IMAGE_BEFORE] = *before,
                                    [SHADERHONE_IMAGE_AFTER] = *after,
                                    [SHADERHONE_IMAGE_DIFFERENCE] =
                                        image_make_difference(job->arena, before, after)};
    for (const struct render_image *image = images; image < images + COUNT_OF(images); image++)
        if (image->pixels)
            array_push(job->arena, &job->images,
                       (shaderhone_image){(shaderhone_image_kind)(image - images), frame, image->width,
                                          image->height, image->pixels,
                                          (size_t)4 * image->width * image->height});
}
