/* Turns a branch into selects if executing both arms costs less than the branch. */
#include "passes/flatten/rules.h"

#include <math.h>

/* Returns the added cost of executing both arms and selecting, or infinity if that is illegal. */
static double get_flattening_cost(const struct program *program, const ir_value *branch)
{
    double cost = 0;
    for (unsigned arm = 0; arm < 2; arm++) {
        const ir_block *block = branch->flow->blocks[arm];
        if (block->jump->op != IR_BREAK || block->jump->target != branch)
            return INFINITY;
        ir_each_in (value, block) {
            if (value->block != block || value == block->jump)
                continue;
            if (!ir_has_trait(value, IR_TRAIT_PURE) || !ir_can_speculate(value) || value_is_immovable(value))
                return INFINITY;
            cost +=
                get_skip_probability(branch->operands[0]) * get_value_work(program->options->target, value);
        }
    }
    array_each (phi, &branch->flow->merge_phis) {
        const ir_type *type = (*phi)->type;
        if (!type->components || type->columns > 1 || value_is_immovable(*phi))
            return INFINITY;
        cost += type->kind == IR_BOOL ? 0 : __builtin_popcount((*phi)->live);
    }
    return cost;
}

bool flatten_if_cheaper(struct program *program, ir_module *module, ir_value *branch)
{
    double saving = program->options->target->branch_cost - get_flattening_cost(program, branch);
    if (saving < 0 || branch->flow->control & SpvSelectionControlDontFlattenMask ||
        !is_rule_enabled(program, &flatten_rules[RULE_FLATTEN_BRANCH]))
        return false;
    report_construct(program, module, RULE_FLATTEN_BRANCH, branch, saving * branch->block->frequency);
    ir_flatten_if(module, branch);
    return true;
}

/* The front end lowers `a || b` to a branch, which some drivers keep if the output has it as an `if`. */
bool flatten_conditions(struct program *program, ir_module *module)
{
    if (!is_regenerated(program, module))
        return false;
    bool changed = false;
    ir_each (value, module) {
        const ir_values *phis = value->op == IR_IF ? &value->flow->merge_phis : nullptr;
        if (phis && phis->count == 1 && phis->items[0]->type->kind == IR_BOOL)
            changed |= flatten_if_cheaper(program, module, value);
    }
    return changed;
}
