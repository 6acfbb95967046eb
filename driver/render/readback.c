#include "driver/render/readback.h"

#include <math.h>

constexpr double HALF_MAX = 65504;

struct readback_plane *readback_find_plane(const struct render_readback *readback, const char *name)
{
    array_each (plane, &readback->planes)
        if (are_strings_equal(plane->name, name))
            return plane;
    return nullptr;
}

static struct readback_plane *get_or_add_plane(struct render_readback *readback, const char *name,
                                               struct render_shape shape)
{
    if (!readback_find_plane(readback, name))
        array_push(readback->arena, &readback->planes,
                   (struct readback_plane){.name = name,
                                           .kind = shape.kind == NUMBER_FLOAT ? PLANE_FLOATS : PLANE_INTEGERS,
                                           .components = shape.rows * shape.columns});
    return readback_find_plane(readback, name);
}

struct readback_plane *readback_add_vectors(struct render_readback *readback, const char *name,
                                            struct render_shape shape, const void *data, size_t count,
                                            size_t stride)
{
    struct readback_plane *plane = get_or_add_plane(readback, name, shape);
    size_t total = plane->values.count + count * plane->components;
    plane->values.items = arena_reserve(readback->arena, plane->values.items, &plane->values.capacity,
                                        total + 1, sizeof(double));
    for (size_t i = 0; i < count; i++)
        for (size_t component = 0; component < plane->components; component++)
            plane->values.items[plane->values.count++] =
                number_load((const char *)data + i * stride + component * shape.bytes, shape);
    return plane;
}

struct readback_plane *readback_add_target(struct render_readback *readback, int index,
                                           struct render_shape shape, const void *pixels, unsigned size)
{
    const char *name = index < 0 ? "depth" : arena_printf(readback->arena, "color %d", index);
    struct readback_plane *plane =
        readback_add_vectors(readback, name, shape, pixels, (size_t)size * size, index < 0 ? 4 : 16);
    plane->kind = index < 0 ? PLANE_POSITIONS : plane->kind;
    plane->width = size;
    plane->is_target = true;
    plane->is_bottom_up = readback->is_bottom_up;
    return plane;
}

/* Adds the values in order of their byte offsets, so that the order in which an API lists the fields does not
 * matter. */
void readback_add_block(struct render_readback *readback, const struct render_block_layout *block,
                        const void *bytes, size_t size)
{
    const struct render_shape **shapes =
        arena_new(readback->arena, const struct render_shape *, block->size + 1);
    array_each (field, &block->fields)
        for (unsigned i = 0; i < field->shape.rows * field->shape.columns; i++)
            if (block_get_component_offset(field, i) + field->shape.bytes <= block->size)
                shapes[block_get_component_offset(field, i)] = &field->shape;
    const char *names[2] = {arena_printf(readback->arena, "the integers of %s", block->name),
                            arena_printf(readback->arena, "the floats of %s", block->name)};
    size_t period = RUNTIME_ARRAY_LENGTH * block->array_stride;
    for (size_t offset = 0; offset < size; offset++) {
        size_t index = period && offset > block->array_offset
                           ? block->array_offset + (offset - block->array_offset) % period
                           : offset;
        const struct render_shape *shape = index < block->size ? shapes[index] : nullptr;
        if (shape && offset + shape->bytes <= size)
            readback_add_vectors(readback, names[shape->kind == NUMBER_FLOAT],
                                 (struct render_shape){shape->kind, 1, 1, shape->bytes},
                                 (const char *)bytes + offset, 1, 0);
    }
}

/* Returns the largest change that jitter caused in the vector at index `start` of `plane`, or infinity if
 * jitter made a finite component infinite or NaN. */
static double measure_jitter_response(const struct readback_plane *plane, size_t start,
                                      const struct readback_limits *limits)
{
    double max_change = 0;
    for (size_t i = 0; i < limits->jittered_count; i++) {
        const struct readback_plane *other = readback_find_plane(&limits->jittered[i], plane->name);
        if (!other || other->values.count != plane->values.count)
            return INFINITY;
        for (size_t index = start; index < start + plane->components; index++) {
            double change = fabs(other->values.items[index] - plane->values.items[index]);
            if (isfinite(plane->values.items[index]))
                max_change = isfinite(change) ? fmax(max_change, change) : INFINITY;
        }
    }
    return max_change;
}

static bool is_undefined(const struct readback_plane *plane, size_t index,
                         const struct readback_limits *limits)
{
    const struct readback_plane *other =
        limits->poisoned ? readback_find_plane(limits->poisoned, plane->name) : nullptr;
    return other && index < other->values.count && other->values.items[index] != plane->values.items[index];
}

/* The result of comparing the vectors of one plane. */
struct plane_comparison {
    size_t mismatch_count;
    size_t unexplained_count; /* of the mismatches that jitter does not explain */
    size_t first_index;       /* of the first mismatching value */
    double max_mismatch, max_accepted;
};

static void compare_vector(const struct readback_plane *before, const struct readback_plane *after,
                           size_t start, const struct readback_limits *limits,
                           struct plane_comparison *result)
{
    const double *old = before->values.items, *new = after->values.items;
    double tolerance = before->kind == PLANE_POSITIONS ? limits->position_tolerance : limits->tolerance;
    double scale = 1;
    for (size_t index = start; index < start + before->components && before->kind == PLANE_POSITIONS; index++)
        scale = fmax(scale, fabs(old[index]));
    bool is_mismatch = false, is_unexplained = false;
    for (size_t index = start; index < start + before->components; index++) {
        if (!isfinite(old[index]) || old[index] == new[index] ||
            (isnan(new[index]) && is_undefined(before, index, limits)) ||
            (before->may_be_half && isinf(new[index]) && old[index] * copysign(1, new[index]) > HALF_MAX))
            continue;
        double difference = fabs(new[index] - old[index]), size = fmax(scale, fabs(old[index]));
        double allowed = before->kind == PLANE_INTEGERS
                             ? 0
                             : (tolerance + fmax(before->precision, after->precision)) * size;
        if (difference <= allowed) {
            result->max_accepted = fmax(result->max_accepted, isfinite(size) ? difference / size : 0);
            continue;
        }
        double change = measure_jitter_response(before, start, limits);
        bool is_explained = isinf(change) || difference <= allowed + 8 * change;
        if (is_explained && (!limits->strict_colors || before->kind == PLANE_POSITIONS))
            continue;
        is_mismatch = true;
        is_unexplained |= !is_explained;
        result->first_index = MIN(result->first_index, index);
        result->max_mismatch = fmax(result->max_mismatch, isfinite(difference) ? difference / size : 1);
    }
    result->mismatch_count += is_mismatch;
    result->unexplained_count += is_unexplained;
}

/* Returns whether `plane` has the values that it would have if no shader had written it. */
static bool looks_unwritten(const struct readback_plane *plane)
{
    array_each (value, &plane->values)
        if (*value != (plane->is_target ? RENDER_CLEAR_VALUE : 0))
            return false;
    return true;
}

/* Returns null if the planes match, or else a description. Updates the other members of `difference`. */
static const char *compare_plane(struct arena *arena, const struct readback_plane *before,
                                 const struct readback_plane *after, const struct readback_limits *limits,
                                 struct readback_difference *difference)
{
    /* A driver removes the outputs of a shader that provably always discards. An optimizer removes a store
     * that never runs. */
    if (!after && looks_unwritten(before))
        return nullptr;
    if (!after || after->components != before->components)
        return arena_printf(arena, "%s is missing or has another type", before->name);
    if (after->values.count != before->values.count)
        return arena_printf(arena, "%s has %zu values, not %zu", before->name, after->values.count,
                            before->values.count);
    size_t total = before->values.count / before->components;
    struct plane_comparison result = {.first_index = SIZE_MAX};
    for (size_t i = 0; i < total; i++)
        compare_vector(before, after, i * before->components, limits, &result);
    if ((double)result.mismatch_count <= (before->is_target ? limits->outlier_fraction * (double)total : 0)) {
        difference->max_difference = fmax(difference->max_difference, result.max_accepted);
        difference->unexplained_count += result.unexplained_count;
        return nullptr;
    }
    difference->max_difference = result.max_mismatch;
    size_t first = result.first_index;
    const char *unit = before->width ? "pixel" : "element";
    return arena_printf(arena, "%s differs in %zu of %zu %ss; component %zu of %s %zu was %.7g and is %.7g",
                        before->name, result.mismatch_count, total, unit, first % before->components, unit,
                        first / before->components, before->values.items[first], after->values.items[first]);
}

struct readback_difference readback_compare_planes(const struct render_readback *before,
                                                   const struct render_readback *after,
                                                   const struct readback_limits *limits)
{
    struct readback_difference difference = {};
    array_each (plane, &before->planes) {
        difference.plane = plane->name;
        difference.description =
            compare_plane(before->arena, plane, readback_find_plane(after, plane->name), limits, &difference);
        if (difference.description)
            break;
    }
    return difference;
}

static bool is_color_target(const struct readback_plane *plane)
{
    return plane->is_target && plane->kind != PLANE_POSITIONS;
}

const struct readback_plane *readback_find_visible_plane(const struct render_readback *readback)
{
    bool has_colors = false, has_targets = false;
    array_each (plane, &readback->planes) {
        has_colors |= is_color_target(plane);
        has_targets |= plane->is_target;
    }
    array_each (plane, &readback->planes) {
        if (has_colors ? !is_color_target(plane)
                       : has_targets && !plane->is_target && plane->kind == PLANE_POSITIONS)
            continue;
        double clear_value = plane->is_target && plane->kind == PLANE_POSITIONS ? 1 : RENDER_CLEAR_VALUE;
        array_each (value, &plane->values)
            if (isfinite(*value) && *value != clear_value)
                return plane;
    }
    return nullptr;
}
