#include "passes/ir/match.h"

static bool match_operands(const ir_value *value, const struct ir_pattern *pattern, bool is_swapped)
{
    for (unsigned i = 0; i < MIN(value->operand_count, COUNT_OF(pattern->operands)); i++)
        if (pattern->operands[i] && !ir_match(value->operands[is_swapped ? !i : i], pattern->operands[i]))
            return false;
    return true;
}

bool ir_match(ir_value *value, const struct ir_pattern *pattern)
{
    value = ir_resolve(value);
    if (pattern->capture)
        *pattern->capture = value;
    if (pattern->kind == IR_MATCH_SPLAT)
        return pattern->number_capture ? ir_get_splat(value, pattern->number_capture)
                                       : ir_is_constant(value, pattern->number);
    if (pattern->kind == IR_MATCH_ANY)
        return true;
    bool may_swap = value->operand_count == 2 && ir_has_trait(value, IR_TRAIT_COMMUTATIVE);
    return value->op == pattern->op &&
           (match_operands(value, pattern, false) || (may_swap && match_operands(value, pattern, true)));
}
