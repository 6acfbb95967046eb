#include "passes/ir/snapshot.h"

#include <string.h>

static void save_region(struct arena *arena, ir_snapshot *snapshot, void *address, size_t size)
{
    if (size)
        array_push(arena, snapshot,
                   (struct ir_saved_region){address, arena_copy(arena, address, size), size});
}

#define save_items(arena, snapshot, array) \
    save_region(arena, snapshot, (array)->items, (array)->count * sizeof(typeof(*(array)->items)))

static void save_value(struct arena *arena, ir_snapshot *snapshot, ir_value *value)
{
    save_region(arena, snapshot, value, sizeof *value);
    save_region(arena, snapshot, value->operands, value->operand_count * sizeof(ir_value *));
    if (!ir_has_trait(value, IR_TRAIT_CONSTRUCT))
        return;
    struct ir_flow *flow = value->flow;
    save_region(arena, snapshot, flow, sizeof *flow);
    save_region(arena, snapshot, flow->blocks, flow->block_count * sizeof(ir_block *));
    for (unsigned i = 0; i < flow->block_count; i++)
        save_region(arena, snapshot, flow->blocks[i], sizeof(ir_block));
    save_items(arena, snapshot, &flow->breaks);
    save_items(arena, snapshot, &flow->continues);
    save_items(arena, snapshot, &flow->merge_phis);
    save_items(arena, snapshot, &flow->loop_phis);
}

ir_snapshot ir_save(ir_module *module)
{
    struct arena *arena = module->arena;
    ir_snapshot snapshot = {};
    save_region(arena, &snapshot, module, sizeof *module);
    save_region(arena, &snapshot, module->body, sizeof(ir_block));
    save_region(arena, &snapshot, module->user_pool.items, module->user_pool.capacity * sizeof(ir_value *));
    save_region(arena, &snapshot, module->cse_buckets, module->cse_capacity * sizeof(ir_value *));
    save_items(arena, &snapshot, &module->preamble);
    save_items(arena, &snapshot, &module->variables);
    save_items(arena, &snapshot, &module->values);
    array_each (variable, &module->variables) {
        save_region(arena, &snapshot, *variable, sizeof **variable);
        save_items(arena, &snapshot, &(*variable)->decorations);
    }
    ir_each (value, module)
        save_value(arena, &snapshot, value);
    /* The builder may revive a dead value from the CSE table. */
    for (uint32_t i = 0; i < module->cse_capacity; i++)
        for (ir_value *value = module->cse_buckets[i]; value; value = value->hash_next)
            if (!ir_is_listed(module, value))
                save_value(arena, &snapshot, value);
    return snapshot;
}

void ir_load_snapshot(ir_module *module, const ir_snapshot *snapshot)
{
    ir_module current = *module;
    array_each (region, snapshot)
        memcpy(region->address, region->bytes, region->size);
    module->value_count = current.value_count;
    module->component_count = current.component_count;
    module->block_count = current.block_count;
    /* Values that were not saved keep their marks, so no epoch may repeat. */
    module->epoch = current.epoch + 1;
}
