/* An early return adds a flag to the merge phis of its construct, and a variable is read for only one value
 * of that flag. On the paths that set the other value, this replaces the variable's initial zero with
 * IR_UNDEFINED, which saves an assignment. */
#include "passes/ir/internal.h"

/* A phi is only read when `flag`, a phi of the same construct, equals `polarity`. */
struct phi_guard {
    const ir_value *flag;
    bool polarity;
};

/* Whether `position` runs only after a branch has found `condition` equal to `polarity`. */
static bool is_tested_before(const ir_value *condition, bool polarity, const ir_value *position)
{
    for (unsigned i = 0; i < condition->user_count; i++) {
        const ir_value *user = condition->users[i];
        if (user->op == IR_NOT && is_tested_before(user, !polarity, position))
            return true;
        if (user->op != IR_IF)
            continue;
        const ir_value *other_jump = user->flow->blocks[polarity]->jump;
        if (ir_block_contains(user->flow->blocks[!polarity], position->block) ||
            (other_jump->target != user && other_jump->order < position->order &&
             ir_block_contains(user->block, position->block)))
            return true;
    }
    return false;
}

static bool is_guarded_operand(const struct phi_guard *guards, const ir_value *user, unsigned operand,
                               struct phi_guard guard)
{
    if (user->op != IR_MERGE_PHI)
        return user->op != IR_LOOP_PHI && is_tested_before(guard.flag, guard.polarity, user);
    struct phi_guard outer = guards[user->id];
    return (outer.flag && outer.flag->operands[operand] == guard.flag && outer.polarity == guard.polarity) ||
           is_tested_before(guard.flag, guard.polarity, user->target->flow->breaks.items[operand]);
}

static bool guards_all_uses(const struct phi_guard *guards, const ir_value *phi, struct phi_guard guard)
{
    for (unsigned i = 0; i < phi->user_count; i++)
        for (unsigned operand = 0; operand < phi->users[i]->operand_count; operand++)
            if (phi->users[i]->operands[operand] == phi &&
                !is_guarded_operand(guards, phi->users[i], operand, guard))
                return false;
    return true;
}

static struct phi_guard find_guard(const struct phi_guard *guards, const ir_value *phi)
{
    array_each (flag, &phi->target->flow->merge_phis)
        for (int polarity = 0;
             (*flag)->type->kind == IR_BOOL && (*flag)->type->components == 1 && polarity < 2; polarity++)
            if (guards_all_uses(guards, phi, (struct phi_guard){*flag, polarity}))
                return (struct phi_guard){*flag, polarity};
    return (struct phi_guard){};
}

void ir_drop_unused_zeros(ir_module *module)
{
    struct phi_guard *guards = arena_new(module->arena, struct phi_guard, module->value_count);
    bool changed = false;
    ir_each_reverse (phi, module) {
        if (phi->op != IR_MERGE_PHI || phi->type->kind == IR_BOOL)
            continue;
        struct phi_guard guard = guards[phi->id] = find_guard(guards, phi);
        for (unsigned i = 0; guard.flag && i < phi->operand_count; i++)
            if (ir_is_constant(guard.flag->operands[i], !guard.polarity) &&
                ir_is_constant(phi->operands[i], 0)) {
                phi->operands[i] = ir_undefined(module, phi->type);
                changed = true;
            }
    }
    if (changed)
        ir_cleanup(module);
}
