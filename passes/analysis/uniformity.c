#include "passes/analysis/uniformity.h"

#include <math.h>

/* The probability that a wave enters an arm, and the assumed trip count of a loop, as in AMD's compiler. */
static const double UNIFORM_PROBABILITY = 0.5, DIVERGENT_PROBABILITY = 0.75, DEFAULT_TRIP_COUNT = 8;
/* Mesa's limits on unrolling, in iterations and in scalar instructions. */
enum { MAX_UNROLL_COUNT = 32, MAX_UNROLLED_SIZE = 26 * 32 };

/* Returns the dependence of the conditions that select among the jumps to `construct`. */
static uint32_t get_control_dependence(const ir_value *construct)
{
    uint32_t depends = construct->operand_count ? construct->operands[0]->depends : 0;
    const ir_values *lists[] = {&construct->flow->breaks, &construct->flow->continues};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        array_each (jump, lists[i])
            for (const ir_block *block = (*jump)->block; block->owner != construct; block = block->parent)
                depends |=
                    block->owner->operand_count ? block->owner->operands[0]->depends : block->owner->depends;
    return get_nonlinear_dependence(depends);
}

/* Whether `a` and `b` are copies of the loop's increment. Each `continue` has its own. */
static bool is_same_increment(const ir_value *a, const ir_value *b)
{
    return a == b || (a->op == b->op && (a->op == IR_ADD || a->op == IR_SUB) &&
                      a->operands[0] == b->operands[0] && a->operands[1] == b->operands[1]);
}

static uint32_t get_phi_dependence(const ir_value *phi)
{
    const ir_value *construct = phi->target;
    uint32_t depends = 0;
    for (unsigned i = 0; i < phi->operand_count; i++)
        depends |= phi->operands[i]->depends;
    if (construct->op != IR_LOOP)
        return depends | construct->depends;
    uint32_t loop_bit = get_loop_dependence(construct->block->loop_depth + 1);
    if (phi->op == IR_MERGE_PHI)
        return get_nonlinear_dependence(depends | construct->depends) & (loop_bit - 1);
    /* Invocations that remain in the loop are all in the same iteration. */
    for (unsigned i = 2; i < phi->operand_count; i++)
        if (!is_same_increment(phi->operands[1], phi->operands[i]))
            depends |= construct->depends;
    return (get_nonlinear_dependence(depends) & (loop_bit - 1)) | loop_bit;
}

static bool propagate_dependence(ir_module *module)
{
    bool changed = false;
    ir_each (value, module) {
        bool is_first_merge_phi = value->op == IR_MERGE_PHI && value->previous == value->target;
        if (is_first_merge_phi && value->target->op == IR_SWITCH)
            value->target->depends = get_control_dependence(value->target);
        if (is_first_merge_phi && value->target->op == IR_LOOP)
            changed |= (get_control_dependence(value->target) & ~value->target->depends) != 0;
        uint32_t depends = ir_is_phi(value)                          ? get_phi_dependence(value)
                           : ir_has_trait(value, IR_TRAIT_CONSTRUCT) ? get_control_dependence(value)
                                                                     : ir_compute_dependence(module, value);
        changed |= (value->op == IR_LOOP_PHI || value->op == IR_LOOP) && (depends & ~value->depends);
        value->depends |= depends;
    }
    return changed;
}

/* Counts scalar instructions, before multiplies and adds are fused. */
static double count_instructions(const ir_value *value)
{
    if (!value->block || value->op == IR_COMPOSE || value->op == IR_ADDRESS || !value->type->components)
        return 0;
    unsigned components = (unsigned)__builtin_popcount(value->live);
    if (ir_has_trait(value, IR_TRAIT_COMPONENTWISE))
        return components;
    if (ir_has_trait(value, IR_TRAIT_MATRIX_PRODUCT))
        return 2.0 * components * value->operands[1]->type->rows;
    return ir_has_trait(value, IR_TRAIT_VECTOR | IR_TRAIT_MATRIX)
               ? 2.0 * value->operands[0]->type->components + components
               : 1;
}

/* Returns the instruction count of the unrolled `loop`, or infinity if it or an inner loop stays rolled. */
static double get_unrolled_size(const ir_value *loop, const ir_module *module)
{
    struct ir_loop_info info;
    if (!ir_analyze_loop(loop, &info) || info.trip_count < 0 ||
        loop->flow->control & SpvLoopControlDontUnrollMask)
        return INFINITY;
    bool is_forced = loop->flow->control & SpvLoopControlUnrollMask;
    double size = 0, trip_count = (double)info.trip_count;
    for (uint32_t i = loop->order + 1; i < loop->flow->blocks[0]->jump->order && size <= MAX_UNROLLED_SIZE;
         i++) {
        const ir_value *value = module->values.items[i];
        size += value->op == IR_LOOP ? get_unrolled_size(value, module) : count_instructions(value);
        i = value->op == IR_LOOP ? value->flow->blocks[0]->jump->order : i;
    }
    if (is_forced)
        return fmin(trip_count * size, MAX_UNROLLED_SIZE);
    size *= trip_count;
    return trip_count <= MAX_UNROLL_COUNT && size <= MAX_UNROLLED_SIZE ? size : INFINITY;
}

static void analyze_loop_body(ir_value *loop, const ir_module *module)
{
    ir_block *body = loop->flow->blocks[0];
    struct ir_loop_info info;
    bool is_counted = ir_analyze_loop(loop, &info) && info.trip_count >= 0;
    double trip_count = is_counted ? (double)info.trip_count : DEFAULT_TRIP_COUNT;
    body->unrolled = isfinite(get_unrolled_size(loop, module));
    /* The bound of a loop with an early exit is often far above its real trip count. */
    if (loop->flow->breaks.count > 1 && trip_count > DEFAULT_TRIP_COUNT)
        trip_count = MAX(DEFAULT_TRIP_COUNT, MIN(trip_count / 2, 4 * DEFAULT_TRIP_COUNT));
    body->frequency = fmin(loop->block->frequency * MAX(trip_count, 1), 1e9);
}

static void analyze_blocks(ir_module *module)
{
    ir_each (value, module) {
        if (!ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            continue;
        bool is_divergent = !is_uniform(value);
        for (unsigned i = 0; i < value->flow->block_count; i++) {
            ir_block *block = value->flow->blocks[i];
            double probability = is_divergent ? DIVERGENT_PROBABILITY : UNIFORM_PROBABILITY;
            block->divergent = value->block->divergent || is_divergent;
            block->frequency = value->block->frequency * probability * 2 / MAX(value->flow->block_count, 2);
        }
        if (value->op == IR_LOOP)
            analyze_loop_body(value, module);
    }
}

void analyze_uniformity(ir_module *module)
{
    ir_each (value, module)
        value->depends = 0;
    while (propagate_dependence(module))
        continue;
    /* A switch also depends on the conditions around its breaks, which follow it in program order. */
    ir_each (value, module)
        if (value->op == IR_SWITCH)
            value->depends = get_control_dependence(value);
    analyze_blocks(module);
}
