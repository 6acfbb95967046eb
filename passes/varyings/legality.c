/* Finds what can move to the vertex stage. Interpolation is a weighted mean, so it commutes only with sums
 * and with products by values that are equal at all vertices. A flat input comes from one vertex, so any
 * function of it can move. */
#include "passes/analysis/sensitivity.h"
#include "passes/analysis/uniformity.h"
#include "passes/varyings/motion.h"

static bool is_select(const ir_value *phi)
{
    if (phi->op != IR_MERGE_PHI || phi->target->op != IR_IF || phi->operand_count != 2)
        return false;
    for (unsigned arm = 0; arm < 2; arm++) {
        const ir_value *jump = phi->target->flow->blocks[arm]->jump;
        if (jump->op != IR_BREAK || jump->target != phi->target)
            return false;
    }
    return true;
}

struct operand_list get_motion_operands(const ir_value *value, uint16_t components)
{
    if (value->op == IR_MERGE_PHI) {
        unsigned first = ir_get_phi_index(value->target->flow->blocks[0]->jump);
        return (struct operand_list){
            3,
            {value->target->operands[0], value->operands[first], value->operands[!first]},
            {1, components, components}};
    }
    struct operand_list list;
    list.count = value->op == IR_READ ? 0 : value->operand_count;
    for (unsigned i = 0; i < list.count; i++) {
        list.values[i] = value->operands[i];
        list.components[i] = ir_get_read_mask(value, i, components) & ir_get_full_mask(list.values[i]->type);
    }
    return list;
}

uint16_t get_variation_mask(const struct vertex_motion *motion, const ir_value *value, unsigned min,
                            unsigned max)
{
    const uint8_t *variations = motion->values[value->id].variations;
    uint16_t mask = 0;
    for (unsigned i = 0; i < value->type->components; i++)
        mask |= (variations[i] >= min && variations[i] <= max) << i;
    return mask;
}

static unsigned join_variations(unsigned a, unsigned b)
{
    return a == b || MIN(a, b) <= VARIES_BY_DRAW ? MAX(a, b) : VARIES_FREELY;
}

static unsigned get_read_variation(const struct vertex_motion *motion, const ir_value *read,
                                   unsigned component)
{
    const struct varying_part *part = motion->boundary->parts_by_read[read->id];
    if (!part)
        return can_vertex_read(motion->uniforms, read->operands[0]) ? VARIES_BY_DRAW : VARIES_FREELY;
    if (get_uniformity(ir_trace_component(get_part_source(part), &component)) <= UNIFORMITY_DRAW)
        return VARIES_BY_DRAW;
    return part->interpolation == FLAT ? VARIES_BY_PRIMITIVE : VARIES_AFFINELY + part->interpolation;
}

static bool can_run_per_vertex(const ir_value *value)
{
    if (value->op == IR_COMPOSE)
        return true;
    if (value_is_exact(value) || value->nonuniform)
        return false;
    return ir_has_trait(value, IR_TRAIT_COMPUTES) ? ir_can_speculate(value) : is_select(value);
}

static unsigned compute_variation(const struct vertex_motion *motion, const ir_value *value,
                                  unsigned component)
{
    if (!value->type->components || (value->type->bits != 32 && value->type->kind != IR_BOOL))
        return VARIES_FREELY;
    if (value->op == IR_CONSTANT)
        return VARIES_NEVER;
    if (value->op == IR_READ)
        return get_read_variation(motion, value, component);
    if (!can_run_per_vertex(value))
        return VARIES_FREELY;

    struct operand_list operands = get_motion_operands(value, 1u << component);
    unsigned result = VARIES_NEVER, varying_operands = 0;
    for (unsigned i = 0; i < operands.count; i++)
        ir_each_component (from, operands.components[i]) {
            unsigned variation = motion->values[operands.values[i]->id].variations[from];
            result = join_variations(result, variation);
            varying_operands |= (variation > VARIES_BY_DRAW) << i;
        }
    return result < VARIES_AFFINELY || ir_is_affine_op(value->op, varying_operands) ? result : VARIES_FREELY;
}

/* Returns whether `value` can greatly amplify the noise that interpolation adds to a per-draw operand. */
static bool amplifies_noise(const ir_value *value)
{
    static const enum ir_op ops[] = {IR_ADD,   IR_SUB,   IR_DISTANCE,   IR_CONVERT, IR_BITCAST,
                                     IR_MOD,   IR_REM,   IR_SIGN,       IR_FLOOR,   IR_CEIL,
                                     IR_TRUNC, IR_ROUND, IR_ROUND_EVEN, IR_FRACT,   IR_STEP};
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        if (value->op == ops[i])
            return true;
    return ir_has_trait(value, IR_TRAIT_PREDICATE | IR_TRAIT_PERIODIC);
}

static bool is_per_draw(const struct vertex_motion *motion, const ir_value *value)
{
    return is_uniform(value) || get_variation_mask(motion, value, VARIES_BY_DRAW, VARIES_BY_DRAW);
}

static void mark_operands(struct vertex_motion *motion, const ir_value *value)
{
    const struct value_motion *state = &motion->values[value->id];
    enum ir_op op = value->op;
    bool must_be_uniform = ir_has_trait(value, IR_TRAIT_CONSTRUCT) || op == IR_ADDRESS || op == IR_OPAQUE ||
                           ((state->must_be_uniform || op == IR_LOOP_PHI) && is_uniform(value));
    bool noise_sensitive = is_per_draw(motion, value) && (state->noise_sensitive || amplifies_noise(value));
    /* These operations have no meaningful result for an infinite operand. */
    bool needs_finite = op == IR_TEXTURE || op == IR_NORMALIZE || op == IR_SIN || op == IR_COS;
    bool absorbed = op == IR_LOOP_PHI || (state->infinity_absorbed && !needs_finite);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        struct value_motion *operand = &motion->values[value->operands[i]->id];
        operand->must_be_uniform |= must_be_uniform && is_uniform(value->operands[i]);
        operand->noise_sensitive |= noise_sensitive;
        operand->infinity_absorbed |= absorbed || absorbs_infinity(value, i);
    }
}

/* Returns whether `operand`, at `index` of the affine `op`, is an unbounded per-draw factor or divisor. */
static bool is_unbounded_scale(const struct vertex_motion *motion, enum ir_op op, ir_value *operand,
                               unsigned index)
{
    constexpr double MAX_BOUNDED_SCALE = 0x1p10;
    if (op == IR_ADD || op == IR_SUB || op == IR_COMPOSE || op == IR_SELECT || op == IR_MERGE_PHI ||
        !is_per_draw(motion, operand))
        return false;
    struct range range = get_range(motion->ranges, operand, nullptr);
    double scale = op == IR_DIV && index == 1 ? 1 / get_min_abs(range) : get_max_abs(range);
    return scale > MAX_BOUNDED_SCALE;
}

/* A product by two unbounded factors may overflow at only some vertices, and clamping it would distort the
 * interpolation. So the second product stays in the fragment stage if an infinity in it could be absorbed. */
static void restrict_scaling(struct vertex_motion *motion, const ir_value *value)
{
    struct value_motion *state = &motion->values[value->id];
    ir_each_component (component, get_variation_mask(motion, value, VARIES_AFFINELY, UINT8_MAX)) {
        struct operand_list operands = get_motion_operands(value, 1u << component);
        unsigned count = 0;
        bool scales = false;
        for (unsigned i = 0; state->infinity_absorbed && i < operands.count; i++) {
            count = MAX(count, motion->values[operands.values[i]->id].scale_count);
            scales |= is_unbounded_scale(motion, value->op, operands.values[i], i);
        }
        state->scale_count = MAX(state->scale_count, MIN(count + scales, 2));
        state->variations[component] =
            count + scales > 1 ? VARIES_FREELY : compute_variation(motion, value, component);
    }
}

struct vertex_motion analyze_vertex_motion(const struct stage_boundary *boundary)
{
    ir_module *fragment = boundary->consumer;
    struct vertex_motion motion = {
        .boundary = boundary,
        .uniforms = find_vertex_uniforms(boundary),
        .ranges = analyze_ranges(boundary->program, fragment),
        .values = arena_new(fragment->arena, struct value_motion, fragment->value_count),
        .has_flat = dialect_has_version(&fragment->dialect, 130, 300, 40),
    };
    ir_each (value, fragment) {
        for (unsigned i = 0; i < MAX(value->type->components, 1u); i++)
            motion.values[value->id].variations[i] = compute_variation(&motion, value, i);
        /* The reverse walk below reaches a loop phi only after its operands from the loop's body. */
        if (value->op == IR_LOOP_PHI)
            mark_operands(&motion, value);
    }
    ir_each_reverse (value, fragment)
        mark_operands(&motion, value);
    ir_each (value, fragment)
        restrict_scaling(&motion, value);
    return motion;
}
