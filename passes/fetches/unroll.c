/* Replaces loops by copies of their bodies. */
#include "passes/fetches/rules.h"

#include "passes/analysis/refresh.h"
#include "passes/analysis/uniformity.h"

enum { MAX_UNROLLED_VALUES = 6000, MAX_NEST_DEPTH = 3 };

size_t get_unrolled_size(const ir_value *loop, int64_t max_trip_count, unsigned depth)
{
    const struct ir_flow *flow = loop->flow;
    const ir_block *body = flow->blocks[0];
    struct ir_loop_info info;
    /* Only the loop's test may break, and only the end of its body may continue. */
    if (flow->breaks.count != 1 || flow->continues.count != 1 || flow->continues.items[0] != body->jump ||
        flow->control & SpvLoopControlDontUnrollMask || !ir_analyze_loop(loop, &info) ||
        info.trip_count < 2 || info.trip_count > max_trip_count || depth == MAX_NEST_DEPTH)
        return 0;
    size_t size = body->last->order - body->first->order;
    ir_each_in (value, body)
        size += value->op == IR_LOOP ? get_unrolled_size(value, max_trip_count, depth + 1) : 0;
    return size * info.trip_count <= MAX_UNROLLED_VALUES ? size * info.trip_count : 0;
}

bool may_unroll(const ir_module *module, const ir_value *loop)
{
    for (uint32_t order = loop->order; order < loop->flow->blocks[0]->last->order; order++) {
        const ir_value *value = module->values.items[order];
        if (!value->block || !value_is_exact(value))
            continue;
        /* A driver's constant folder may round a sine or a quotient differently from its GPU. */
        bool folds = get_uniformity(value) == UNIFORMITY_COUNTER && ir_has_trait(value, IR_TRAIT_COMPUTES) &&
                     value->op != IR_CONVERT && !ir_has_trait(value, IR_TRAIT_DETERMINISTIC);
        if (folds || value->precise ||
            value->exact & ~(IR_FEEDS_SENSITIVE | IR_FEEDS_UNKNOWN_STAGE | IR_FEEDS_PHASE))
            return false;
    }
    return true;
}

static ir_value *get_copy(struct ir_copier *copier, const ir_block *body, ir_value *value)
{
    value = ir_resolve(value);
    if (!value->block || !ir_block_contains(body, value->block))
        return value;
    return copier->copies[value->id] ? copier->copies[value->id] : ir_copy(copier, value);
}

/* Clears the previous iteration's `copies`, and maps each value from outside `body` to itself. */
static void reset_copies(const ir_module *module, const ir_block *body, ir_value **copies)
{
    for (uint32_t order = body->first->order; order <= body->last->order; order++) {
        ir_value *value = module->values.items[order];
        if (value->block)
            copies[value->id] = nullptr;
        for (unsigned i = 0; i < value->operand_count; i++)
            if (!ir_block_contains(body, value->operands[i]->block) || !value->operands[i]->block)
                copies[value->operands[i]->id] = value->operands[i];
    }
}

static void unroll_loop(ir_module *module, ir_value *loop)
{
    struct ir_loop_info info;
    ir_analyze_loop(loop, &info);
    ir_builder builder = ir_builder_at(module, loop);
    struct ir_copier copier = {&builder, .copies = arena_new(module->arena, ir_value *, module->value_count)};
    const ir_block *body = loop->flow->blocks[0];
    const ir_values *phis = &loop->flow->loop_phis;
    ir_value **incoming = arena_new(module->arena, ir_value *, phis->count);

    /* After the last full iteration, the body runs once more up to its test. */
    for (int64_t iteration = 0; iteration <= info.trip_count; iteration++) {
        for (size_t i = 0; i < phis->count; i++)
            incoming[i] = iteration ? get_copy(&copier, body, phis->items[i]->operands[1])
                                    : ir_get_operand(phis->items[i], 0);
        reset_copies(module, body, copier.copies);
        for (size_t i = 0; i < phis->count; i++)
            copier.copies[phis->items[i]->id] = incoming[i];
        const ir_value *end = iteration < info.trip_count ? body->jump : info.test;
        for (ir_value *value = body->first; value != end; value = value->next)
            if (value != info.test && !ir_is_phi(value) && !ir_has_trait(value, IR_TRAIT_PURE))
                ir_copy(&copier, value);
    }
    array_each (phi, &loop->flow->merge_phis)
        ir_replace(*phi, get_copy(&copier, body, (*phi)->operands[0]));
    ir_remove(loop);
}

void unroll_nest(struct program *program, ir_module *module, ir_value *outer, int64_t max_trip_count)
{
    for (ir_value *innermost = nullptr; innermost != outer;) {
        innermost = outer;
        for (ir_value *value = outer->flow->blocks[0]->first; value;) {
            bool enters = value->op == IR_LOOP && get_unrolled_size(value, max_trip_count, 0);
            innermost = enters ? value : innermost;
            value = enters ? value->flow->blocks[0]->first : value->next;
        }
        unroll_loop(module, innermost);
        if (innermost == outer) {
            ir_cleanup(module);
            ir_promote(module);
        }
        refresh_stage(program, module);
    }
}
