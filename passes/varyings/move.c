/* Copies the arithmetic of the exported components to the end of the vertex stage, and reads them from new
 * varyings. Interpolating an infinity gives NaN, where the fragment stage might have clamped it. So wherever
 * an infinity could be absorbed, infinite per-draw operands and results that overflow are made finite. */
#include "passes/varyings/motion.h"

#include <float.h>

/* Replaces an infinite operand. It exceeds any sentinel, and can still multiply a coordinate. */
constexpr double HUGE_OPERAND = 1e30;
/* Bounds a result. It leaves room for the differences that interpolation computes. */
constexpr double HUGE_RESULT = 1e37;

static ir_value *clamp_magnitude(ir_builder *b, ir_value *value, double limit)
{
    return ir_op3(b, IR_CLAMP, value, ir_float(b->module, -limit), ir_float(b->module, limit));
}

static ir_value *replace_infinities(ir_builder *b, ir_value *value)
{
    const ir_type *type = value->type;
    ir_value *columns[4];
    for (unsigned i = 0; i < type->columns; i++) {
        ir_value *column = ir_slice(b, value, i * type->rows, type->rows);
        ir_value *is_infinite = ir_op2(b, IR_GT, ir_op1(b, IR_ABS, column), ir_float(b->module, FLT_MAX));
        columns[i] = ir_op3(b, IR_SELECT, is_infinite, clamp_magnitude(b, column, HUGE_OPERAND), column);
    }
    return ir_concat(b, type, columns, type->columns);
}

/* Returns the copy of `value`, without infinities if a per-draw component in `components` may be one. */
static ir_value *get_finite_copy(const struct vertex_motion *motion, ir_builder *b, ir_value *value,
                                 uint16_t components)
{
    ir_value *copy = motion->values[value->id].copy;
    components &= get_variation_mask(motion, value, VARIES_BY_DRAW, VARIES_BY_DRAW);
    ir_each_component (component, ir_is_float32(value->type) ? components : 0)
        if (get_component_range(motion->ranges, value, component, nullptr).maybe_infinite)
            return replace_infinities(b, copy);
    return copy;
}

static ir_value *copy_to_vertex(const struct vertex_motion *motion, ir_builder *b, ir_value *value)
{
    if (value->op == IR_CONSTANT)
        return ir_constant(b->module, value->type, value->constant);
    const struct varying_part *part = motion->boundary->parts_by_read[value->id];
    if (part) {
        ir_value *source = get_part_source(part);
        return value->type == source->type ? source : ir_slice(b, source, 0, value->type->components);
    }
    if (value->op == IR_READ)
        return load_vertex_uniform(motion->uniforms, b, value->operands[0]);

    const struct value_motion *state = &motion->values[value->id];
    uint16_t affine = state->copied & get_variation_mask(motion, value, VARIES_AFFINELY, UINT8_MAX);
    bool make_finite = affine && state->infinity_absorbed;
    struct operand_list list = get_motion_operands(value, affine);
    /* A zero divisor is an infinite factor. */
    if (make_finite && value->op == IR_DIV && list.values[1]->op != IR_CONSTANT) {
        ir_value *divisor = motion->values[list.values[1]->id].copy;
        ir_value *factor =
            replace_infinities(b, ir_op2(b, IR_DIV, ir_splat(b->module, divisor->type, 1), divisor));
        return ir_op2(b, IR_MUL, get_finite_copy(motion, b, list.values[0], list.components[0]), factor);
    }
    ir_value *operands[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < list.count; i++) {
        operands[i] = get_finite_copy(motion, b, list.values[i], make_finite ? list.components[i] : 0);
        if (!operands[i])
            operands[i] = ir_splat(b->module, list.values[i]->type, 0);
    }
    /* A value that is not interpolated keeps its precision, since a threshold may depend on its rounding. */
    ir_builder builder = *b;
    builder.precision = affine ? IR_HIGH : value->precision;
    ir_value *copy = value->op == IR_MERGE_PHI ? ir_op(&builder, IR_SELECT, operands, 3)
                                               : ir_rebuild(&builder, value, value->type, operands);
    if (copy->block && !copy->name)
        copy->name = value->name;
    return copy;
}

/* Adds a varying for `components`, which share a `variation` and a column, and sets their `reads`. */
static void export_components(const struct vertex_motion *motion, ir_builder *vertex, ir_value *value,
                              uint16_t components, unsigned variation, struct ir_component *reads)
{
    const struct value_motion *state = &motion->values[value->id];
    ir_builder fragment = ir_builder_at(motion->boundary->consumer, value);
    unsigned interpolation = get_interpolation(motion, variation), count = 0;
    bool make_finite = interpolation != FLAT && state->infinity_absorbed;
    ir_value *copy = get_finite_copy(motion, vertex, value, make_finite ? components : 0);
    struct ir_component sources[4];
    ir_each_component (component, components) {
        reads[component].component = count;
        sources[count++] = (struct ir_component){copy, component};
    }
    ir_value *vector =
        ir_compose(vertex, ir_get_vector_type(vertex->module, value->type->kind, count), sources);
    if (make_finite && state->scale_count)
        vector = clamp_magnitude(vertex, vector, HUGE_RESULT);

    bool needs_highp = make_finite && !fragment.module->dialect.lacks_highp;
    const char *hint = value->op == IR_READ ? get_name_hint(ir_get_variable(value)) : value->name;
    if (!hint)
        hint = variation >= VARIES_AFFINELY ? "moved" : "fixed";
    ir_value *read = add_varying(motion->boundary, &fragment, hint, vector, interpolation,
                                 needs_highp ? IR_HIGH : MIN(value->precision, IR_MEDIUM));
    ir_each_component (component, components)
        reads[component].value = read;
}

static void export_value(const struct vertex_motion *motion, ir_builder *vertex, ir_value *value)
{
    const struct value_motion *state = &motion->values[value->id];
    struct ir_component reads[IR_MAX_COMPONENTS];
    unsigned rows = value->type->rows;
    for (uint16_t rest = state->exported; rest;) {
        unsigned first = (unsigned)__builtin_ctz(rest), variation = state->variations[first];
        uint16_t column = ((1u << rows) - 1) << (first - first % rows);
        uint16_t group = rest & column & get_variation_mask(motion, value, variation, variation);
        export_components(motion, vertex, value, group, variation, reads);
        rest &= ~group;
    }
    ir_builder fragment = ir_builder_at(motion->boundary->consumer, value);
    substitute_components(&fragment, value, state->exported, reads);
}

enum move_result move_to_vertex(struct program *program, struct move_limits limits, unsigned max_components)
{
    struct vertex_motion motion = analyze_vertex_motion(find_boundary(program, STAGE_VERTEX));
    unsigned count = select_exports(&motion, limits);
    if (!count || count > max_components)
        return count ? MOVE_OVERFLOW : MOVE_NONE;

    ir_module *fragment = motion.boundary->consumer;
    ir_builder vertex = ir_builder_at_end(motion.boundary->producer, motion.boundary->producer->body);
    ir_each_reverse (value, fragment) {
        uint16_t components = motion.values[value->id].copied |= motion.values[value->id].exported;
        if (!components)
            continue;
        struct operand_list operands = get_motion_operands(value, components);
        for (unsigned i = 0; i < operands.count; i++)
            motion.values[operands.values[i]->id].copied |= operands.components[i];
    }
    ir_each (value, fragment) {
        struct value_motion *state = &motion.values[value->id];
        if (state->copied)
            state->copy = copy_to_vertex(&motion, &vertex, value);
        bool is_affine = state->exported & get_variation_mask(&motion, value, VARIES_AFFINELY, UINT8_MAX);
        if (state->exported)
            program_report(program, fragment,
                           (struct finding){.rule = &varying_rules[is_affine ? RULE_AFFINE : RULE_FLAT],
                                            .source_location = value->source_location,
                                            .before_text = ir_print_expression(fragment, value),
                                            .after_text = "a varying"});
    }
    /* Users go first, so that each value still has the operands that were analyzed. */
    ir_each_reverse (value, fragment)
        if (motion.values[value->id].exported)
            export_value(&motion, &vertex, value);
    return MOVE_DONE;
}
