/* In a block with explicit offsets SPIR-V stores a bool as a uint, but its declaration stays a bool. */
#include "driver/frontend/glsl/shader.h"

#define FIXED_LAYOUTS "std140 std430 scalar"

static int count_bool_components(const struct token *type)
{
    return token_is(type, "bool") ? 1 : token_is_in(type, "bvec2 bvec3 bvec4") ? type->text[4] - '0' : 0;
}

/* Returns, by item, whether it contains a bool. Structs precede their uses, so one pass is enough. */
static bool *find_items_with_bools(const struct glsl_globals *globals)
{
    bool *has_bools = arena_new(globals->arena, bool, globals->items.count);
    for (size_t i = 0; i < globals->items.count; i++)
        array_each (member, &globals->items.items[i].members) {
            const struct glsl_item_link *link =
                globals_find_name(globals, member->type->text, member->type->length);
            has_bools[i] |= count_bool_components(member->type) || (link && has_bools[link->item]);
        }
    return has_bools;
}

/* Lowers GL's std140 uniform blocks as `shared`, which keeps their bools. Returns whether it did. */
static bool drop_uniform_offsets(const struct lowered *lowered, const bool *has_bools, struct token *tokens)
{
    struct glsl_globals *globals = &lowered->glsl->globals;
    bool is_needed = false;
    for (size_t i = 0; i < globals->items.count; i++) {
        const struct glsl_item *item = &globals->items.items[i];
        if (!item->is_block || !item_find_qualifier(item, "uniform"))
            continue;
        is_needed |= has_bools[i];
        if (item_find_qualifier(item, "align"))
            return false;
        for (size_t k = 0; k < item->members.count; k++)
            if (item_find_qualifier(&item->members.items[k], "offset align"))
                return false;
    }
    if (!is_needed || lowered->dialect.api == API_VULKAN || lowered->glsl->request.keep_layouts)
        return false;
    array_each (item, &globals->items) {
        const struct token *layout =
            item_find_qualifier(item, "uniform") ? item_find_qualifier(item, "std140") : nullptr;
        if (layout)
            token_set_text(&tokens[layout - lowered->unit.tokens.items], "shared");
    }
    return true;
}

/* Records the bool members of `block`. Returns one that is in an array or a struct, or null. */
static const struct token *record_members(struct lowered *lowered, const bool *has_bools,
                                          struct glsl_item *block)
{
    struct glsl_shader *shader = lowered->glsl;
    const struct token *instance = block->declarators.count ? block->declarators.items->name : nullptr;
    array_each (member, &block->members) {
        const struct glsl_item_link *link =
            globals_find_name(&shader->globals, member->type->text, member->type->length);
        int components = count_bool_components(member->type);
        if (link && has_bools[link->item])
            return member->type;
        array_each (declarator, &member->declarators) {
            if (!components)
                break;
            if (member->type_end != member->type + 1 || declarator->end != declarator->name + 1)
                return declarator->name;
            array_push(lowered->sources.arena, &shader->boolean_members,
                       (struct boolean_member){instance, declarator->name, components});
        }
    }
    return nullptr;
}

const struct token *adapt_block_bools(struct lowered *lowered, struct token *tokens)
{
    struct glsl_globals *globals = &lowered->glsl->globals;
    const bool *has_bools = find_items_with_bools(globals);
    bool uniforms_are_shared = drop_uniform_offsets(lowered, has_bools, tokens);
    bool vulkan = lowered->dialect.api == API_VULKAN;
    bool fixed_by_default[] = {vulkan, vulkan}; /* for uniform and buffer blocks */
    for (size_t i = 0; i < globals->items.count; i++) {
        struct glsl_item *item = &globals->items.items[i];
        if (item->kind != ITEM_QUALIFIER && !has_bools[i])
            continue;
        const struct token *storage = item_find_qualifier(item, "uniform buffer");
        if (!storage || (uniforms_are_shared && token_is(storage, "uniform")))
            continue;
        bool *by_default = &fixed_by_default[token_is(storage, "buffer")];
        bool fixed = item_find_qualifier(item, FIXED_LAYOUTS) ||
                     (*by_default && !item_find_qualifier(item, "shared packed"));
        if (item->kind == ITEM_QUALIFIER)
            *by_default = fixed;
        const struct token *unsupported =
            fixed && item->is_block && globals->live[i] ? record_members(lowered, has_bools, item) : nullptr;
        if (unsupported)
            return unsupported;
    }
    return nullptr;
}
