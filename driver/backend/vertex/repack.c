/* Repacks in batches that fit the cache. Components that keep their format are copied in runs of a fixed
 * size; the others are converted one component at a time. */
#include "driver/backend/vertex/convert.h"
#include "driver/backend/vertex/vertex.h"

#include <string.h>

enum { CACHE_LINE = 64, BATCHES_AHEAD = 2 };

struct copy_run {
    const uint8_t *from;
    size_t stride;
    unsigned offset, size;
};

struct vertex_conversion {
    struct vertex_stream stream; /* with an explicit stride */
    const struct vertex_source *source;
    unsigned offset, first_component; /* of the attribute, and within it */
};

struct vertex_repacker {
    ARRAY(struct copy_run) runs;
    ARRAY(struct vertex_conversion) conversions;
    unsigned copied_size; /* bytes of each vertex that the runs fill */
};

static const struct vertex_stream *find_stream(struct arena *arena, const struct vertex_source *source,
                                               const struct vertex_stream *streams, size_t count)
{
    const struct vertex_stream *found = nullptr;
    for (size_t i = 0; i < count; i++) {
        if (!streams[i].name || strcmp(streams[i].name, source->name) != 0)
            continue;
        if (found)
            arena_fail(arena, "two streams are named '%s'", source->name);
        found = &streams[i];
    }
    if (!found || !found->data)
        arena_fail(arena, "there is no stream for the attribute '%s'", source->name);
    if ((unsigned)found->format >= FORMAT_COUNT || found->components < 1 || found->components > 4)
        arena_fail(arena, "the stream '%s' needs a known format and 1 to 4 components", source->name);
    if (source->kind != IR_FLOAT && vertex_formats[found->format].kind != CLASS_INTEGER)
        arena_fail(arena, "the attribute '%s' is an integer, but its stream is %s", source->name,
                   vertex_formats[found->format].name);
    return found;
}

static void add_run(struct arena *arena, struct vertex_repacker *repacker, struct copy_run run)
{
    struct copy_run *last = repacker->runs.count ? &repacker->runs.items[repacker->runs.count - 1] : nullptr;
    if (last && last->from + last->size == run.from && last->stride == run.stride &&
        last->offset + last->size == run.offset && last->size + run.size <= 16)
        last->size += run.size;
    else
        array_push(arena, &repacker->runs, run);
    repacker->copied_size += run.size;
}

static void add_source(struct arena *arena, struct vertex_repacker *repacker,
                       struct vertex_conversion conversion)
{
    const struct vertex_source *source = conversion.source;
    struct vertex_stream *stream = &conversion.stream;
    stream->stride = stream->stride ? stream->stride : format_get_size(stream->format, stream->components);
    unsigned bits = vertex_formats[source->format].bits, size = bits / 8;
    if (stream->format != source->format || vertex_source_is_encoded(source) || bits == 10 ||
        source->used >> stream->components) {
        array_push(arena, &repacker->conversions, conversion);
        return;
    }
    ir_each_component (component, source->used)
        add_run(arena, repacker,
                (struct copy_run){(const uint8_t *)stream->data + component * size, stream->stride,
                                  conversion.offset + conversion.first_component++ * size, size});
}

static struct vertex_repacker plan_repacking(struct arena *arena, const struct vertex_layout *layout,
                                             enum vertex_step step, const struct vertex_stream *streams,
                                             size_t stream_count)
{
    struct vertex_repacker repacker = {};
    const struct vertex_stream *first = nullptr;
    array_each (attribute, &layout->attributes)
        for (unsigned i = 0; attribute->step == step && i < attribute->count;) {
            const struct vertex_source *source = &layout->sources.items[attribute->components[i].source];
            const struct vertex_stream *stream = find_stream(arena, source, streams, stream_count);
            first = first ? first : stream;
            if (stream->divisor != first->divisor)
                arena_fail(arena,
                           "'%s' and '%s' have different step rates and cannot share a buffer; mark each "
                           "per-instance attribute with a fact, such as 'attribute %s per-instance'",
                           first->name, stream->name, stream->divisor ? stream->name : first->name);
            add_source(arena, &repacker, (struct vertex_conversion){*stream, source, attribute->offset, i});
            i += (unsigned)__builtin_popcount(source->used);
        }
    return repacker;
}

static inline void copy_elements(uint8_t *to, size_t to_stride, const uint8_t *from, size_t stride,
                                 size_t count, size_t size)
{
    size_t i = 0;
    for (; i + 4 <= count; i += 4, to += 4 * to_stride, from += 4 * stride) {
        __builtin_prefetch(from + BATCHES_AHEAD * VERTEX_BATCH * stride);
        memcpy(to, from, size);
        memcpy(to + to_stride, from + stride, size);
        memcpy(to + 2 * to_stride, from + 2 * stride, size);
        memcpy(to + 3 * to_stride, from + 3 * stride, size);
    }
    for (; i < count; i++, to += to_stride, from += stride)
        memcpy(to, from, size);
}

static void copy_batch(const struct copy_run *run, size_t first, size_t count, uint8_t *batch, size_t stride)
{
    const uint8_t *from = run->from + first * run->stride;
    uint8_t *to = batch + run->offset;
    /* A constant size turns memcpy into a move instruction. */
    switch (run->size) {
    case 4: copy_elements(to, stride, from, run->stride, count, 4); break;
    case 8: copy_elements(to, stride, from, run->stride, count, 8); break;
    case 12: copy_elements(to, stride, from, run->stride, count, 12); break;
    case 16: copy_elements(to, stride, from, run->stride, count, 16); break;
    default: copy_elements(to, stride, from, run->stride, count, run->size);
    }
}

static void convert_batch(const struct vertex_conversion *conversion, size_t first, size_t count,
                          uint8_t *batch, size_t stride)
{
    const struct vertex_source *source = conversion->source;
    const struct vertex_stream *input = &conversion->stream;
    double numbers[4][VERTEX_BATCH];
    ir_each_component (component, vertex_get_decoded_mask(source)) {
        if (component < input->components)
            vertex_load_components(input->format, component,
                                   (const uint8_t *)input->data + first * input->stride, input->stride, count,
                                   numbers[component]);
        for (size_t i = 0; component >= input->components && i < count; i++)
            numbers[component][i] = component == 3;
    }
    for (size_t i = 0; vertex_source_is_encoded(source) && i < count; i++) {
        float value[4] = {};
        ir_each_component (component, vertex_get_decoded_mask(source))
            value[component] = (float)numbers[component][i];
        ir_each_component (component, source->used)
            numbers[component][i] = vertex_encode_component(source, component, value);
    }
    unsigned index = conversion->first_component;
    ir_each_component (component, source->used)
        vertex_store_components(source->format, index++, numbers[component], count,
                                batch + conversion->offset, stride);
}

void vertex_repack_buffer(struct arena *arena, const struct vertex_layout *layout, enum vertex_step step,
                          const struct vertex_stream *streams, size_t stream_count, size_t count, void *out)
{
    struct vertex_repacker repacker = plan_repacking(arena, layout, step, streams, stream_count);
    size_t stride = layout->strides[step];
    for (size_t first = 0; stride && first < count; first += VERTEX_BATCH) {
        size_t size = MIN(count - first, VERTEX_BATCH);
        uint8_t *batch = (uint8_t *)out + first * stride;
        for (size_t at = 0; at < VERTEX_BATCH * stride; at += CACHE_LINE)
            __builtin_prefetch(batch + BATCHES_AHEAD * VERTEX_BATCH * stride + at, 1);
        if (repacker.copied_size < stride)
            memset(batch, 0, size * stride);
        array_each (run, &repacker.runs)
            copy_batch(run, first, size, batch, stride);
        array_each (conversion, &repacker.conversions)
            convert_batch(conversion, first, size, batch, stride);
    }
}
