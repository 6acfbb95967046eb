/* Skipping 0 * x removes the NaN that an infinite x produced. That is harmless if the NaN reached the output
 * or a clamp. But a comparison, min or max may have hidden the NaN, and would now propagate an infinity. */
#include "passes/flatten/rules.h"

enum { MAX_DEPTH = 5 };

static bool drops_nan(const ir_value *value)
{
    return ir_has_trait(value, IR_TRAIT_PREDICATE) || value->op == IR_MIN || value->op == IR_MAX ||
           value->op == IR_CLAMP;
}

static bool is_bounded(const ir_value *value)
{
    if (value->op == IR_CLAMP)
        return value->operands[1]->op == IR_CONSTANT && value->operands[2]->op == IR_CONSTANT;
    return value->op == IR_STEP || value->op == IR_SMOOTHSTEP || value->op == IR_TEXTURE;
}

static bool propagates_nan(const ir_value *value, const ir_value *source, unsigned depth)
{
    bool propagates = depth && ir_has_trait(value, IR_TRAIT_COMPONENTWISE) && !drops_nan(value) &&
                      !is_bounded(value) && value->op != IR_SELECT;
    for (unsigned i = 0; propagates && i < value->operand_count; i++)
        if (propagates_nan(value->operands[i], source, depth - 1))
            return true;
    return value == source;
}

/* Returns whether `test` only selects between two functions of `source`, as in an sRGB curve. */
static bool selects_between_nans(const ir_value *test, const ir_value *source)
{
    if (test->user_count != 1)
        return false;
    const ir_value *user = test->users[0];
    if (user->op != IR_SELECT && user->op != IR_MIX)
        return false;
    ir_value *const *operands = user->operands + (user->op == IR_SELECT);
    if (user->op == IR_SELECT && operands[0]->op == IR_CONSTANT && operands[1]->op == IR_CONSTANT)
        return selects_between_nans(user, source);
    return propagates_nan(operands[0], source, MAX_DEPTH) && propagates_nan(operands[1], source, MAX_DEPTH);
}

const bool *find_hidden_nans(ir_module *module)
{
    bool *hidden = arena_new(module->arena, bool, module->value_count);
    for (bool changed = true; changed;) {
        changed = false;
        ir_each_reverse (value, module) {
            for (unsigned i = 0; i < value->user_count && !hidden[value->id]; i++) {
                const ir_value *user = value->users[i];
                bool drops = drops_nan(user) &&
                             !(ir_has_trait(user, IR_TRAIT_PREDICATE) && selects_between_nans(user, value));
                hidden[value->id] = !is_bounded(user) && (drops || hidden[user->id]);
                changed |= hidden[value->id] && value->op == IR_LOOP_PHI;
            }
        }
    }
    return hidden;
}
