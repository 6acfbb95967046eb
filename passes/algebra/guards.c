/* The properties of values that the rules check before they move arithmetic. */
#include "passes/algebra/rewriter.h"
#include "passes/analysis/sensitivity.h"

bool may_be_half(const struct rewriter *rewriter, const ir_value *value)
{
    return has_half_precision(rewriter->module, value);
}

static struct ranges *get_ranges(struct rewriter *rewriter, const ir_value *value)
{
    if (!may_be_half(rewriter, value))
        return rewriter->ranges;
    if (!rewriter->permitted_ranges)
        rewriter->permitted_ranges = analyze_permitted_ranges(rewriter->program, rewriter->module);
    return rewriter->permitted_ranges;
}

double get_magnitude(struct rewriter *rewriter, ir_value *value)
{
    return get_max_abs(get_range(get_ranges(rewriter, value), value, nullptr));
}

double get_min_magnitude(struct rewriter *rewriter, ir_value *value)
{
    double result = INFINITY;
    for (unsigned i = 0; i < value->type->components; i++)
        result = fmin(result, get_min_abs(get_component_range(rewriter->ranges, value, i, nullptr)));
    return result;
}

bool is_finite(struct rewriter *rewriter, ir_value *value)
{
    return !get_range(rewriter->ranges, value, nullptr).maybe_infinite;
}

bool is_nonzero(struct rewriter *rewriter, ir_value *value)
{
    struct range range = get_range(rewriter->ranges, value, nullptr);
    return range.outer_low > 0 || range.outer_high < 0;
}

bool is_nonnegative(struct rewriter *rewriter, ir_value *value)
{
    return get_range(rewriter->ranges, value, nullptr).outer_low >= 0;
}

bool is_short_vector(struct rewriter *rewriter, ir_value *vector)
{
    constexpr double MAX_LENGTH = 128;
    return get_length_range(get_ranges(rewriter, vector), vector).high <= MAX_LENGTH;
}

/* Propagates `is_absorbed` to the operands of `user`. Returns whether it crossed a loop phi. */
static bool mark_absorbed_operands(struct rewriter *rewriter, const ir_value *user)
{
    bool is_inherited = get_info(rewriter, user)->is_absorbed && user->op != IR_TEXTURE, changed = false;
    for (unsigned i = 0; i < user->operand_count; i++) {
        struct value_info *info = get_info(rewriter, user->operands[i]);
        if (!info->is_absorbed && (is_inherited || absorbs_infinity(user, i))) {
            info->is_absorbed = true;
            changed |= user->op == IR_LOOP_PHI;
        }
    }
    return changed;
}

void find_absorbed_infinities(struct rewriter *rewriter)
{
    /* A later stage may absorb an infinity in any varying. */
    ir_each (value, rewriter->module)
        if (rewriter->module->stage != STAGE_FRAGMENT && value->op == IR_STORE && !rewriter->position_only)
            get_info(rewriter, value)->is_absorbed =
                !ir_find_address_decoration(value->operands[0], SpvDecorationBuiltIn);
    for (bool changed = true; changed;) {
        changed = false;
        ir_each_reverse (value, rewriter->module)
            if (is_in_scope(rewriter, value))
                changed |= mark_absorbed_operands(rewriter, value);
    }
}

/* Marks the per-draw terms of the texture coordinate `value` that may be large. */
static void mark_scroll_offsets(struct rewriter *rewriter, ir_value *value, int depth)
{
    constexpr double LARGE_OFFSET = 1000;
    if (get_uniformity(value) == UNIFORMITY_DRAW && value->depends & IR_ON_UNIFORM &&
        get_magnitude(rewriter, value) >= LARGE_OFFSET)
        get_info(rewriter, value)->is_scroll_offset = true;
    bool is_sum = is_op(value, IR_ADD, IR_SUB, IR_COMPOSE);
    for (unsigned i = 0; !is_uniform(value) && is_sum && depth && i < value->operand_count; i++)
        mark_scroll_offsets(rewriter, value->operands[i], depth - 1);
}

void find_scroll_offsets(struct rewriter *rewriter)
{
    enum { MAX_SUM_DEPTH = 4 };
    ir_each_reverse (value, rewriter->module) {
        ir_value *coordinate = value->op == IR_TEXTURE ? ir_get_texture_part(value, IR_COORDINATE) : nullptr;
        if (coordinate && coordinate->type->kind == IR_FLOAT && !rewriter->position_only)
            mark_scroll_offsets(rewriter, coordinate, MAX_SUM_DEPTH);
        for (unsigned i = 0; get_info(rewriter, value)->is_scroll_offset && i < value->operand_count; i++)
            get_info(rewriter, value->operands[i])->is_scroll_offset = true;
    }
}
