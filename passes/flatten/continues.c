/* Turns `if (c) continue; REST` into `if (!c) { REST }`.
 *
 * In code generated from SSA form, each `continue` has separate phi assignments and becomes another back
 * edge. A GPU may then fail to reconverge after each iteration. */
#include "passes/flatten/rules.h"

/* Returns the arm of `branch` that continues `loop` while the other arm is empty, or -1. */
static int find_continue_arm(const ir_value *branch, const ir_value *loop)
{
    for (int arm = 0; branch->op == IR_IF && arm < 2; arm++) {
        const ir_value *jump = branch->flow->blocks[arm]->jump, *other = branch->flow->blocks[!arm]->first;
        if (jump->op == IR_CONTINUE && jump->target == loop && other->op == IR_BREAK &&
            other->target == branch)
            return arm;
    }
    return -1;
}

/* Returns whether `a` and `b` add the same constant to `phi`; each back edge has a copy of the step. */
static bool is_same_step(const ir_value *a, const ir_value *b, const ir_value *phi)
{
    return (a->op == IR_ADD || a->op == IR_SUB) && a->op == b->op && a->operands[0] == phi &&
           b->operands[0] == phi && a->operands[1] == b->operands[1] && a->operands[1]->op == IR_CONSTANT;
}

static void join_back_edges(ir_module *module, ir_value *loop, ir_value *branch, int arm)
{
    ir_block *body = loop->flow->blocks[0], **arms = branch->flow->blocks, *skipping = arms[arm],
             *rest = arms[!arm];
    unsigned early_index = ir_get_phi_index(skipping->jump), late_index = ir_get_phi_index(body->jump);
    while (branch->next != body->jump)
        ir_move(branch->next, rest, nullptr);
    ir_set_jump(module, skipping, IR_BREAK, branch);

    array_each (item, &loop->flow->loop_phis) {
        ir_value *loop_phi = *item, *early = loop_phi->operands[early_index],
                 *late = loop_phi->operands[late_index];
        if (early == late)
            continue;
        if (is_same_step(early, late, loop_phi)) {
            late->block = body;
            continue;
        }
        ir_builder b = ir_builder_at(module, loop_phi);
        ir_value *phi = loop_phi->operands[late_index] = ir_phi(&b, IR_MERGE_PHI, branch, loop_phi->type);
        phi->name = loop_phi->name;
        phi->operands[ir_get_phi_index(skipping->jump)] = early;
        phi->operands[ir_get_phi_index(rest->jump)] = late;
    }
}

bool join_continues(struct program *program, ir_module *module)
{
    /* A `continue` in the source is harmless, so this rule alone does not justify regenerating a shader. */
    if (!is_rule_enabled(program, &flatten_rules[RULE_JOIN_CONTINUE]) || !is_regenerated(program, module))
        return false;
    bool changed = false;
    ir_each (loop, module) {
        const ir_value *end = loop->op == IR_LOOP ? loop->flow->blocks[0]->jump : nullptr;
        if (!end || end->op != IR_CONTINUE || loop->flow->continues.count < 2)
            continue;
        ir_value *branch = end->previous;
        while (branch && find_continue_arm(branch, loop) < 0)
            branch = branch->previous;
        if (!branch)
            continue;
        report_construct(program, module, RULE_JOIN_CONTINUE, branch, 0);
        join_back_edges(module, loop, branch, find_continue_arm(branch, loop));
        changed = true;
    }
    return changed;
}
