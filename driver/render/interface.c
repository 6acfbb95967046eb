#include "driver/render/interface.h"

#include "driver/render/gl.h"
#include "driver/render/manifest.h"

static bool contains_name(struct arena *arena, const struct prepared_program *prepared, const char *item_name)
{
    const struct render_program *program = prepared->source;
    const char *name = arena_copy(arena, item_name, strcspn(item_name, ".["));
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        if (prepared->stages[stage].lowered &&
            (strstr(prepared->stages[stage].text, name) || strstr(prepared->stages[stage].code, name) ||
             memmem(program->shaders[stage].text, program->shaders[stage].size, name, strlen(name))))
            return true;
    return false;
}

/* Compares the items that both programs have. An item may be missing on either side, because the driver's
 * optimizer decides which items are active. */
static void compare_items(struct arena *arena, const struct prepared_program *before,
                          const struct render_drawable *old, const struct prepared_program *after,
                          const struct render_drawable *new, bool is_linked)
{
    struct map old_items = {.arena = arena};
    array_each (item, &old->interface) {
        const char *key = arena_printf(arena, "%s %s", item->kind, item->name);
        const char *described_key = arena_printf(arena, "%s: %s", key, item->description);
        *map_get_slot(&old_items, key, strlen(key)) = item;
        *map_get_slot(&old_items, described_key, strlen(described_key)) = item;
    }
    array_each (item, &new->interface) {
        /* Packed attributes reuse the semantics and locations of the attributes that they replace. */
        if ((item->is_varying && is_linked) ||
            (are_strings_equal(item->kind, "attribute") && manifests_pack_attributes(after)))
            continue;
        const char *key = arena_printf(arena, "%s %s", item->kind, item->name);
        const char *described_key = arena_printf(arena, "%s: %s", key, item->description);
        const struct render_interface_item *old_item = map_get(&old_items, key, strlen(key));
        const char *hint = item->is_varying ? INTERFACE_LINK_HINT : "";
        if (old_item && !map_get(&old_items, described_key, strlen(described_key)))
            arena_fail(arena, "the interface changed: %s was (%s) and is (%s)%s", key, old_item->description,
                       item->description, hint);
        if (!old_item && !after->manifests.count && !are_strings_equal(item->kind, "binding") &&
            !contains_name(arena, before, item->name))
            arena_fail(arena, "the interface changed: %s is new%s", key,
                       item->is_varying ? INTERFACE_LINK_HINT
                                        : "; if --host added it, its manifest is missing");
    }
}

struct linkage_check {
    struct arena *arena;
    struct prepared_program mixed;
};

static void check_linkage(void *data)
{
    const struct linkage_check *check = data;
    gl_check_linkage(check->arena, &check->mixed);
}

void interface_check_replacement(struct arena *arena, const struct prepared_program *before,
                                 const struct render_drawable *old, const struct prepared_program *after,
                                 const struct render_drawable *new, bool is_linked)
{
    compare_items(arena, before, old, after, new, is_linked);
    if (is_linked || before->api == API_VULKAN || !before->stages[STAGE_VERTEX].lowered ||
        !before->stages[STAGE_FRAGMENT].lowered)
        return;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (!before->stages[stage].lowered ||
            are_strings_equal(before->stages[stage].text, after->stages[stage].text))
            continue;
        struct linkage_check check = {arena, *before};
        check.mixed.stages[stage] = after->stages[stage];
        const char *failure = arena_try(arena, check_linkage, &check);
        if (failure)
            arena_fail(arena, "with the new %s stage and the other original stages, %s%s",
                       render_get_stage_title(stage),
                       (const char *)arena_copy(arena, failure, strcspn(failure, "\n")), INTERFACE_LINK_HINT);
    }
}
