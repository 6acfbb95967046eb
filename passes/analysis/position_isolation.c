/* A value that feeds both the position and another exact consumer must stay as written for the consumer, but
 * the position must be rewritten as in a program without that consumer. So the consumer gets a clone. */
#include "passes/analysis/position_isolation.h"

#include "passes/analysis/refresh.h"
#include "passes/ir/evaluate.h"

/* The `index` of a clone. Arithmetic and reads do not use that field, and values that differ in it are not
 * merged. */
enum { CLONE_INDEX = 1 };
enum { POSITION_REASONS = IR_FEEDS_POSITION | IR_CONTROLS_POSITION };

struct clone_pair {
    ir_value *original, *clone;
    bool is_equal;
};

struct clone_table {
    ARRAY(struct clone_pair) pairs;
    ir_value **by_original; /* indexed by id */
    uint32_t *pair_numbers; /* by the clone's id: 1 + its index in `pairs` */
    uint32_t value_count;   /* the length of `pair_numbers` */
};

static bool can_mark_as_clone(const ir_value *value)
{
    return is_arithmetic(value->op) ||
           (value->op == IR_READ && ir_get_variable(value)->storage != SpvStorageClassInput);
}

static bool needs_clone(const ir_value *value)
{
    if (!value->block || !value->type->components || !(value->exact & POSITION_REASONS) ||
        !(value->exact & ~POSITION_REASONS))
        return false;
    /* Loop counters are not cloned. */
    if (ir_is_phi(value))
        return value->type->kind == IR_FLOAT && !(value->exact & IR_CONTROLS_POSITION);
    return can_mark_as_clone(value);
}

static void remap_operands(const struct clone_table *clones, const ir_value *value, ir_value **operands)
{
    for (unsigned i = 0; i < value->operand_count; i++) {
        ir_value *clone = clones->by_original[value->operands[i]->id];
        operands[i] = clone ? clone : value->operands[i];
    }
}

/* A phi gets its operands later, because those of a loop phi follow it. */
static ir_value *clone_value(ir_module *module, const struct clone_table *clones, ir_value *value)
{
    ir_builder builder = ir_builder_at(module, value);
    if (ir_is_phi(value))
        return ir_phi(&builder, value->op, value->target, value->type);
    ir_value *operands[IR_MAX_COMPONENTS], prototype = *value;
    remap_operands(clones, value, operands);
    prototype.index = CLONE_INDEX;
    builder.nonuniform = value->nonuniform;
    return ir_rebuild(&builder, &prototype, value->type, operands);
}

static struct clone_table isolate_position(ir_module *module)
{
    struct clone_table clones = {.by_original = arena_new(module->arena, ir_value *, module->value_count)};
    ir_each (value, module) {
        if (!needs_clone(value))
            continue;
        ir_value *clone = clones.by_original[value->id] = clone_value(module, &clones, value);
        clone->name = value->name;
        array_push(module->arena, &clones.pairs, (struct clone_pair){value, clone, true});
    }
    if (!clones.pairs.count)
        return clones;
    ir_each (value, module)
        if (!(value->exact & POSITION_REASONS))
            remap_operands(&clones, value, value->operands);
    clones.value_count = module->value_count;
    clones.pair_numbers = arena_new(module->arena, uint32_t, clones.value_count);
    array_each (pair, &clones.pairs) {
        clones.pair_numbers[pair->clone->id] = (uint32_t)(pair - clones.pairs.items) + 1;
        if (ir_is_phi(pair->original))
            remap_operands(&clones, pair->original, pair->clone->operands);
    }
    return clones;
}

static bool is_pair_equal(const ir_module *module, const struct clone_table *clones,
                          const struct clone_pair *pair)
{
    if (!ir_is_listed(module, pair->original) || !ir_is_listed(module, pair->clone) ||
        pair->original->operand_count != pair->clone->operand_count)
        return false;
    for (unsigned i = 0; i < pair->clone->operand_count; i++) {
        const ir_value *original = pair->original->operands[i], *clone = pair->clone->operands[i];
        uint32_t number = clone->id < clones->value_count ? clones->pair_numbers[clone->id] : 0;
        const struct clone_pair *operands = number ? &clones->pairs.items[number - 1] : nullptr;
        if (original != clone && !(operands && operands->is_equal && operands->original == original))
            return false;
    }
    return true;
}

/* Merges the pairs that are still equal. ir_cleanup merges equal arithmetic, but not equal phis. */
static void merge_clones(ir_module *module, struct clone_table *clones)
{
    for (bool changed = true; changed;) {
        changed = false;
        array_each (pair, &clones->pairs)
            if (pair->is_equal && !is_pair_equal(module, clones, pair)) {
                pair->is_equal = false;
                changed = true;
            }
    }
    array_each (pair, &clones->pairs)
        if (pair->is_equal && ir_is_phi(pair->clone))
            ir_replace(pair->clone, pair->original);
    ir_each (value, module)
        if (can_mark_as_clone(value))
            value->index = 0;
}

static void refresh_stages(struct program *program, unsigned stages)
{
    ir_each_component (stage, stages)
        refresh_module(program->stages[stage].module);
    if (stages)
        mark_linked_exactness(program);
}

bool run_with_isolated_position(struct program *program,
                                bool (*callback)(struct program *program, const void *data), const void *data)
{
    struct clone_table clones[STAGE_FRAGMENT];
    unsigned stage_mask = 0;
    for (unsigned stage = 0; program->options->reorder_position && stage < STAGE_FRAGMENT; stage++) {
        ir_module *module = program->stages[stage].module;
        if (!module || module->dialect.fixed_output)
            continue;
        clones[stage] = isolate_position(module);
        stage_mask |= (unsigned)(clones[stage].pairs.count > 0) << stage;
    }
    refresh_stages(program, stage_mask);
    bool changed = callback(program, data);
    ir_each_component (stage, stage_mask)
        merge_clones(program->stages[stage].module, &clones[stage]);
    refresh_stages(program, stage_mask);
    return changed;
}
