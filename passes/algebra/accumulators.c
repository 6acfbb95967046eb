/* for (...) sum += k * f(i);  ->  for (...) partial += f(i);  sum += k * partial; */
#include "passes/algebra/terms.h"

enum { MAX_ADDS = 16 };

/* A sum that a loop accumulates, and that nothing else in the loop reads. */
struct accumulator {
    ir_value *loop, *loop_phi, *merge_phi;
    ir_value *members[2 * MAX_ADDS]; /* its phis and adds */
    unsigned member_count;
    ir_value *adds[MAX_ADDS];
    unsigned add_count;
    bool conditional;
};

static bool is_member(const struct accumulator *sum, const ir_value *value)
{
    for (unsigned i = 0; i < sum->member_count; i++)
        if (sum->members[i] == value)
            return true;
    return false;
}

/* Adds `value` and its transitive users to `sum`. Fails if one is not a rewritable phi, add or subtract. */
static bool add_members(struct rewriter *rewriter, struct accumulator *sum, ir_value *value)
{
    if (is_member(sum, value))
        return true;
    bool is_add = is_op(value, IR_ADD, IR_SUB);
    if (sum->member_count == COUNT_OF(sum->members) || (is_add && sum->add_count == MAX_ADDS) ||
        (!is_add && !ir_is_phi(value)) || value->replacement || value->type != sum->loop_phi->type ||
        !may_rewrite(rewriter, value) || may_be_half(rewriter, value))
        return false;
    sum->members[sum->member_count++] = value;
    if (is_add)
        sum->adds[sum->add_count++] = value;
    if (value->op == IR_MERGE_PHI && value->target == sum->loop) {
        bool is_first = !sum->merge_phi;
        sum->merge_phi = value;
        return is_first;
    }
    for (unsigned i = 0; i < value->user_count; i++)
        if (!add_members(rewriter, sum, value->users[i]))
            return false;
    return true;
}

/* Whether each add extends `sum` by one addend, and the phis merge only its members. Sets `conditional`. */
static bool is_closed(struct accumulator *sum)
{
    for (unsigned i = 0; i < sum->member_count; i++) {
        const ir_value *value = sum->members[i];
        unsigned inner_count = 0;
        for (unsigned k = 0; k < value->operand_count; k++)
            inner_count += is_member(sum, value->operands[k]);
        if (inner_count != (ir_is_phi(value) ? value->operand_count - (value == sum->loop_phi) : 1) ||
            (value->op == IR_SUB && !is_member(sum, value->operands[0])))
            return false;
        sum->conditional |= !ir_is_phi(value) && value->block != sum->loop_phi->block;
    }
    return sum->merge_phi && sum->add_count;
}

/* Whether `value` can be computed after `loop`. */
static bool is_invariant(const ir_value *value, const ir_value *loop, int depth)
{
    if (ir_block_contains(value->block, loop->block))
        return true;
    for (unsigned i = 0; i < value->operand_count; i++)
        if (!depth || !ir_can_speculate(value) || !is_invariant(ir_get_operand(value, i), loop, depth - 1))
            return false;
    return ir_can_speculate(value);
}

static void hoist_from_loop(ir_value *value, const ir_value *loop)
{
    if (ir_block_contains(value->block, loop->block))
        return;
    value->block = loop->block;
    for (unsigned i = 0; i < value->operand_count; i++)
        hoist_from_loop(ir_get_operand(value, i), loop);
}

/* Removes and returns the loop-invariant factors and the scale that all `addends` have. */
static struct term extract_invariants(struct rewriter *rewriter, const struct accumulator *sum,
                                      struct term_sum *addends)
{
    enum { MAX_DEPTH = 6 };
    struct term common = UNIT_TERM, first = addends[0].terms[0];
    double exponent = 0;
    /* If the loop may add no term, the factor multiplies zero, so it must be finite. */
    struct ir_loop_info counted;
    const struct ir_flow *flow = sum->loop->flow;
    bool always_adds = !sum->conditional && flow->breaks.count == 1 && flow->continues.count == 1 &&
                       ir_analyze_loop(sum->loop, &counted) && counted.trip_count > 0;
    for (unsigned i = 0; i < first.count; i++) {
        ir_value *factor = first.factors[i];
        struct range range = get_range(rewriter->ranges, factor, nullptr);
        bool is_bounded = exponent + get_max_exponent(rewriter, factor) <= MAX_PRODUCT_EXPONENT;
        if (is_bounded && is_invariant(factor, sum->loop, MAX_DEPTH) &&
            (always_adds || (!range.maybe_infinite && !range.maybe_nan)) &&
            remove_common_factor(addends, sum->add_count, factor)) {
            common.factors[common.count++] = factor;
            exponent += get_max_exponent(rewriter, factor);
        }
    }
    /* Dividing other scales by this one would round them, so that their terms no longer cancel. */
    unsigned width = sum->loop_phi->type->components;
    for (unsigned i = 0; i < sum->add_count; i++)
        for (unsigned k = 0; k < addends[i].count; k++)
            for (unsigned c = 0; c < width; c++)
                if (first.scale[c] == 0 || fabs(addends[i].terms[k].scale[c]) != fabs(first.scale[c]))
                    return common;
    for (unsigned c = 0; c < width; c++) {
        common.scale[c] = first.scale[c];
        for (unsigned i = 0; i < sum->add_count; i++)
            for (unsigned k = 0; k < addends[i].count; k++)
                addends[i].terms[k].scale[c] /= first.scale[c];
    }
    return common;
}

/* Starts `sum` at zero, and replaces its merge phi with start + common * partial. */
static void scale_after_loop(struct rewriter *rewriter, const struct accumulator *sum, struct term *common,
                             double saving)
{
    ir_value *start = sum->loop_phi->operands[0], *old = sum->merge_phi;
    struct expr_tree tree = start_tree(rewriter, old, nullptr, 0);
    ir_value *partial = ir_phi(&tree.b, IR_MERGE_PHI, sum->loop, old->type);
    for (unsigned i = 0; i < old->operand_count; i++)
        partial->operands[i] = old->operands[i];
    for (unsigned i = 0; i < common->count; i++)
        hoist_from_loop(common->factors[i], sum->loop);
    ir_value *total = ir_op2(&tree.b, IR_MUL, partial, rebuild_term(&tree, common));
    total = ir_is_constant(start, 0) ? total : ir_op2(&tree.b, IR_ADD, start, total);
    sum->loop_phi->operands[0] = ir_splat(rewriter->module, old->type, 0);
    partial->name = old->name;
    ir_replace(old, total);
    report_rewrite(rewriter, old, (struct rewrite){total, FACTOR_LOOP, saving});
}

static bool factor_accumulator(struct rewriter *rewriter, const struct accumulator *sum)
{
    struct term_sum *addends = arena_new(rewriter->module->arena, struct term_sum, sum->add_count);
    struct expr_tree trees[MAX_ADDS];
    for (unsigned i = 0; i < sum->add_count; i++) {
        ir_value *add = sum->adds[i], *addend = add->operands[is_member(sum, add->operands[0])];
        if (may_cancel_exactly(rewriter, sum->loop_phi->operands[0], addend, add->op == IR_SUB))
            return false;
        trees[i] = start_tree(rewriter, add, add, 0);
        expand_tree(&trees[i], &addends[i], addend, get_identity(add), UNIT_TERM);
        combine_like_terms(&trees[i], &addends[i]);
        if (!addends[i].count)
            return false;
    }
    struct term common = extract_invariants(rewriter, sum, addends);
    bool valid = true;
    cost_tracker_begin(&rewriter->costs);
    for (unsigned i = 0; valid && i < sum->add_count; i++) {
        trees[i].is_partial = has_tiny_factor(&trees[i], &common);
        ir_value *add = sum->adds[i], *addend = rebuild_sum(&trees[i], &addends[i]);
        ir_value *previous = add->operands[!is_member(sum, add->operands[0])];
        ir_value *new_add = ir_op2(&trees[i].b, add->op, previous, addend);
        valid = !trees[i].may_overflow &&
                (new_add == add || cost_tracker_replace(&rewriter->costs, add, new_add));
    }
    double added_cost = sum->loop->block->frequency * (sum->merge_phi->type->components + common.count);
    double saving = cost_tracker_get_saving(&rewriter->costs) - added_cost;
    if (!valid || !is_profitable(rewriter, sum->merge_phi, saving)) {
        cost_tracker_roll_back(&rewriter->costs);
        return false;
    }
    cost_tracker_commit(&rewriter->costs);
    scale_after_loop(rewriter, sum, &common, saving);
    return true;
}

bool factor_accumulators(struct rewriter *rewriter, ir_value *loop)
{
    bool changed = false;
    array_each (phi, &loop->flow->loop_phis) {
        struct accumulator sum = {.loop = loop, .loop_phi = *phi};
        if ((*phi)->type->kind == IR_FLOAT && (*phi)->type->columns == 1 &&
            add_members(rewriter, &sum, *phi) && is_closed(&sum))
            changed |= factor_accumulator(rewriter, &sum);
    }
    return changed;
}
