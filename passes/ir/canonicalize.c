/* Recovers the forms that a front end lowers to branches: selects and counted loops. */
#include "passes/ir/internal.h"

static bool is_trivial_arm(const ir_block *arm)
{
    enum { MAX_TESTS = 3 };
    unsigned test_count = 0;
    ir_each_in (value, arm) {
        test_count += ir_has_trait(value, IR_TRAIT_PREDICATE) || value->type->kind == IR_BOOL;
        bool is_free = value->op == IR_COMPOSE || value->op == IR_NEG || value->op == IR_ABS ||
                       value->type->kind == IR_BOOL;
        if (value != arm->jump && (!is_free || !ir_can_speculate(value)))
            return false;
    }
    return test_count <= MAX_TESTS && arm->jump->op == IR_BREAK && arm->jump->target == arm->owner;
}

/* glslang lowers `&&`, `||` and `?:` to branches, and every driver turns the trivial ones into selects. */
static bool restore_selects(ir_module *module)
{
    bool changed = false;
    ir_each_reverse (value, module) {
        if (value->op != IR_IF || value->flow->control || !is_trivial_arm(value->flow->blocks[0]) ||
            !is_trivial_arm(value->flow->blocks[1]))
            continue;
        bool can_select = true;
        array_each (phi, &value->flow->merge_phis)
            can_select &= (*phi)->type->columns == 1;
        if (can_select)
            ir_flatten_if(module, value);
        changed |= can_select;
    }
    return changed;
}

/* Hoists `value` out of `loop` if it is invariant, so that `i < n - 1` makes a counted loop. */
static bool hoist_invariant(ir_value *value, const ir_value *loop, int depth)
{
    if (!value->block || !ir_block_contains(loop->flow->blocks[0], value->block))
        return true;
    bool can_hoist = depth && ir_has_trait(value, IR_TRAIT_PURE);
    for (unsigned i = 0; can_hoist && i < value->operand_count; i++)
        can_hoist = hoist_invariant(value->operands[i], loop, depth - 1);
    if (can_hoist)
        value->block = loop->block;
    return can_hoist;
}

static bool hoist_limits(ir_module *module)
{
    enum { MAX_DEPTH = 6 };
    bool changed = false;
    ir_each (loop, module) {
        const ir_value *test = loop->op == IR_LOOP ? ir_find_loop_test(loop) : nullptr;
        const ir_value *compare = test ? test->operands[0] : nullptr;
        for (unsigned i = 0; test && ir_has_trait(compare, IR_TRAIT_PREDICATE) && i < compare->operand_count;
             i++) {
            ir_value *side = compare->operands[i];
            if (side->block == loop->flow->blocks[0] && ir_has_trait(side, IR_TRAIT_PURE)) {
                hoist_invariant(side, loop, MAX_DEPTH);
                changed = true;
            }
        }
    }
    return changed;
}

void ir_canonicalize_flow(ir_module *module)
{
    if (hoist_limits(module))
        ir_cleanup(module);
    if (restore_selects(module))
        ir_cleanup(module);
}
