/* Packs the components of sources into attributes, largest first, and lays those out in buffers. */
#include "passes/program/stage_interface.h"
#include "passes/program/vertex_layout.h"
#include "passes/support/text.h"

#include <stdlib.h>
#include <string.h>

static const struct vertex_source *get_first_source(const struct vertex_layout *layout,
                                                    const struct vertex_attribute *attribute)
{
    return &layout->sources.items[attribute->components[0].source];
}

static bool has_room(const struct vertex_layout *layout, const struct vertex_attribute *attribute,
                     const struct vertex_source *source)
{
    unsigned capacity = source->format == FORMAT_UNORM10 ? 3 : 4;
    return attribute->step == source->step && attribute->format == source->format &&
           !source->needs_own_slot && !get_first_source(layout, attribute)->needs_own_slot &&
           attribute->count + (unsigned)__builtin_popcount(source->used) <= capacity;
}

static void pack_source(struct arena *arena, struct vertex_layout *layout, size_t index)
{
    const struct vertex_source *source = &layout->sources.items[index];
    size_t slot = 0;
    while (slot < layout->attributes.count && !has_room(layout, &layout->attributes.items[slot], source))
        slot++;
    if (slot == layout->attributes.count)
        array_push(arena, &layout->attributes,
                   (struct vertex_attribute){.step = source->step, .format = source->format, .location = -1});
    struct vertex_attribute *attribute = &layout->attributes.items[slot];
    bool is_prefix = !(source->used & (source->used + 1));
    attribute->packed = attribute->count || !is_prefix || vertex_source_is_encoded(source);
    ir_each_component (component, source->used)
        attribute->components[attribute->count++] =
            (struct vertex_component){(uint16_t)index, (uint8_t)component};
}

static int compare_attributes(const void *a, const void *b)
{
    return ((const struct vertex_attribute *)a)->components[0].source -
           ((const struct vertex_attribute *)b)->components[0].source;
}

/* Keeps the original names and locations, unless programs that share a packing conflict over them. */
static void keep_locations(struct vertex_layout *layout, uint64_t *locations, uint64_t *texcoords,
                           bool has_locations)
{
    array_each (attribute, &layout->attributes) {
        const struct vertex_source *source = get_first_source(layout, attribute);
        uint64_t location = get_slot_mask(source->location, 1),
                 texcoord = get_slot_mask(get_texcoord_index(source->semantic), 1);
        attribute->packed |=
            (*locations & location) || (*texcoords & texcoord) || (has_locations && !location);
        if (attribute->packed)
            continue;
        attribute->name = source->name;
        attribute->location = source->location;
        attribute->semantic = source->semantic;
        *locations |= location;
        *texcoords |= texcoord;
    }
}

void vertex_plan_layout(struct arena *arena, struct vertex_layout *layout, const char *prefix)
{
    memset(&layout->attributes, 0, sizeof layout->attributes);
    for (int size = 4; size > 0; size--)
        for (size_t i = 0; i < layout->sources.count; i++)
            if (__builtin_popcount(layout->sources.items[i].used) == size)
                pack_source(arena, layout, i);
    if (layout->attributes.count)
        qsort(layout->attributes.items, layout->attributes.count, sizeof *layout->attributes.items,
              compare_attributes);

    bool has_locations = false;
    array_each (source, &layout->sources)
        has_locations |= source->used && source->location >= 0;
    uint64_t locations = layout->reserved_locations, texcoords = layout->reserved_texcoords;
    keep_locations(layout, &locations, &texcoords, has_locations);

    unsigned packed = 0;
    memset(layout->strides, 0, sizeof layout->strides);
    array_each (attribute, &layout->attributes) {
        attribute->offset = layout->strides[attribute->step];
        layout->strides[attribute->step] +=
            format_get_size(attribute->format, format_pad_components(attribute->format, attribute->count));
        if (!attribute->packed)
            continue;
        attribute->name = arena_printf(arena, "%s%u", prefix, packed++);
        attribute->location = has_locations ? take_free_slot(&locations) : -1;
        if (get_first_source(layout, attribute)->semantic)
            attribute->semantic = arena_printf(arena, "TEXCOORD%d", take_free_slot(&texcoords));
    }
}

static bool has_same_coding(const struct vertex_source *a, const struct vertex_source *b)
{
    return a->format == b->format && a->octahedral == b->octahedral && a->scale == b->scale &&
           a->bias == b->bias;
}

static void merge_source(struct arena *arena, struct vertex_source *into, const struct vertex_source *source)
{
    if (!source->used)
        return;
    if (!into->used) {
        *into = *source;
        return;
    }
    if (into->kind != source->kind || into->step != source->step)
        arena_fail(arena, "the programs that share a packing disagree on the %s of the attribute '%s'",
                   into->kind != source->kind ? "type" : "step rate", source->name);
    into->components = MAX(into->components, source->components);
    into->needs_own_slot |= source->needs_own_slot;
    into->location = into->location < 0 ? source->location : into->location;
    /* 10-10-10-2 holds only three components. */
    if (has_same_coding(into, source) && (into->format != FORMAT_UNORM10 || into->used == source->used))
        into->used |= source->used;
    else
        vertex_source_make_lossless(into, vertex_get_decoded_mask(into) | vertex_get_decoded_mask(source));
}

struct vertex_layout *vertex_merge_layouts(struct arena *arena, const struct vertex_layout *const *layouts,
                                           size_t count)
{
    struct vertex_layout *all = arena_new(arena, struct vertex_layout, 1);
    const char *prefix = "packed";
    for (size_t i = 0; i < count; i++) {
        all->reserved_locations |= layouts[i]->reserved_locations;
        all->reserved_texcoords |= layouts[i]->reserved_texcoords;
        array_each (source, &layouts[i]->sources) {
            int index = vertex_find_source(all, source->name);
            if (index < 0)
                array_push(arena, &all->sources, *source);
            else
                merge_source(arena, &all->sources.items[index], source);
            prefix = make_prefix_unique(arena, prefix, source->name);
        }
    }
    vertex_plan_layout(arena, all, prefix);
    return all;
}

const char *make_prefix_unique(struct arena *arena, const char *prefix, const char *name)
{
    size_t length = strlen(prefix);
    bool collides =
        !strncmp(name, prefix, length) && name[length] && !name[length + strspn(name + length, "0123456789")];
    return collides ? arena_printf(arena, "%sNew", prefix) : prefix;
}
