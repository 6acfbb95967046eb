/* Classifies the range of each value. Any rule may use ranges, so the legality check follows the operands of
 * an edit back to values whose ranges no other build can change. */
#include "driver/diff/proposal.h"
#include "passes/analysis/range/range.h"

static bool includes_interval(struct ranges *ranges, ir_value *value, double low, double high)
{
    for (unsigned component = 0; component < value->type->components; component++) {
        struct range range = get_component_range(ranges, value, component, nullptr);
        if (range.low > low || range.high < high)
            return false;
    }
    return true;
}

static enum range_kind classify_range(struct ranges *ranges, ir_value *value)
{
    struct range length = get_length_range(ranges, value);
    if (includes_interval(ranges, value, -INFINITY, INFINITY) && length.low <= 0)
        return RANGE_KIND_UNBOUNDED;
    bool is_intrinsic = false;
    switch (value->op) {
    case IR_TEXTURE: is_intrinsic = true; break;
    case IR_NORMALIZE: is_intrinsic = length.maybe_nan && includes_interval(ranges, value, -1, 1); break;
    case IR_SIN:
    case IR_COS: is_intrinsic = includes_interval(ranges, value, -1, 1); break;
    case IR_FRACT:
    case IR_STEP:
    case IR_SMOOTHSTEP:
    case IR_CLAMP: is_intrinsic = includes_interval(ranges, value, 0, 0.999); break;
    default: break;
    }
    return is_intrinsic ? RANGE_KIND_INTRINSIC : RANGE_KIND_BOUNDED;
}

const enum range_kind *classify_ranges(struct program *program, ir_module *module)
{
    enum range_kind *kinds = arena_new(module->arena, enum range_kind, module->value_count);
    struct ranges *ranges = analyze_ranges(program, module);
    ir_each (value, module)
        if (value->type && value->type->kind == IR_FLOAT)
            kinds[value->id] = classify_range(ranges, value);
    return kinds;
}
