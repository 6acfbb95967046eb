#include "passes/analysis/sensitivity.h"

#include "passes/analysis/amplification.h"
#include "passes/analysis/conversions.h"
#include "passes/ir/evaluate.h"
#include "passes/ir/match.h"

#include <math.h>

struct value_marker {
    ir_module *module;
    enum ir_exactness reason;
    uint16_t *components; /* the marked masks, by value id */
    bool *variables;      /* by id: whether its stores are marked */
    bool only_half;       /* marks only fp16 arithmetic */
    struct ranges *ranges;
    ir_values worklist;
};

static bool computes_at_half(const ir_module *module, const ir_value *value)
{
    return value->op == IR_COMPOSE ||
           ((is_arithmetic(value->op) || ir_is_phi(value)) && runs_at_half(module, value));
}

static void mark_value(struct value_marker *marker, ir_value *value, uint16_t components)
{
    if (!components || (marker->only_half && !computes_at_half(marker->module, value)))
        return;
    if (!marker->components)
        marker->components = arena_new(marker->module->arena, uint16_t, marker->module->value_count);
    if (!(components & ~marker->components[value->id]))
        return;
    marker->components[value->id] |= components;
    array_push(marker->module->arena, &marker->worklist, value);
}

static void mark_enclosing_conditions(struct value_marker *marker, const ir_block *block,
                                      const ir_value *outer)
{
    for (; block->owner && block->owner != outer; block = block->parent)
        mark_value(marker, block->owner, UINT16_MAX);
}

static void mark_stores_to(struct value_marker *marker, const ir_variable *variable)
{
    if (!marker->variables)
        marker->variables = arena_new(marker->module->arena, bool, marker->module->variables.count);
    if (marker->variables[variable->id])
        return;
    marker->variables[variable->id] = true;
    ir_each (value, marker->module)
        if (value->op == IR_STORE && ir_get_variable(value) == variable)
            mark_value(marker, value, UINT16_MAX);
}

/* Drains the worklist of `marker`. Dependencies other than arithmetic and phis go to `indirect`. */
static void drain_worklist(struct value_marker *marker, struct value_marker *indirect)
{
    bool marks_control = !(marker->reason & (IR_FEEDS_SENSITIVE | IR_FEEDS_UNKNOWN_STAGE | IR_FEEDS_PHASE));
    while (marker->worklist.count) {
        ir_value *value = marker->worklist.items[--marker->worklist.count];
        /* A comparison that feeds a sensitive consumer may still flip within rounding of its threshold. */
        if (!marks_control && (ir_has_trait(value, IR_TRAIT_ORDERING) || value->op == IR_STEP))
            continue;
        value->exact |= marker->reason;
        bool direct = is_arithmetic(value->op) || ir_is_phi(value) || value->op == IR_STORE;
        for (unsigned i = 0; i < value->operand_count; i++)
            mark_value(direct ? marker : indirect, ir_get_operand(value, i),
                       ir_get_read_mask(value, i, marker->components[value->id]));
        if (value->op == IR_LOAD)
            mark_stores_to(indirect, ir_get_variable(value));
        if (!marks_control)
            continue;
        if (ir_is_phi(value))
            mark_value(indirect, value->target, UINT16_MAX);
        if (value->op == IR_STORE)
            mark_enclosing_conditions(indirect, value->block, nullptr);
        if (!ir_has_trait(value, IR_TRAIT_CONSTRUCT))
            continue;
        array_each (jump, &value->flow->breaks)
            mark_enclosing_conditions(marker, (*jump)->block, value);
        array_each (jump, &value->flow->continues)
            mark_enclosing_conditions(marker, (*jump)->block, value);
    }
}

static void propagate_marks(struct value_marker *marker)
{
    struct value_marker control = {.module = marker->module, .reason = IR_CONTROLS_POSITION};
    drain_worklist(marker, marker->reason == IR_FEEDS_POSITION ? &control : marker);
    drain_worklist(&control, &control);
}

void mark_exact(ir_module *module, ir_value *value, uint16_t components, enum ir_exactness reasons)
{
    ir_each_component (bit, reasons) {
        struct value_marker marker = {.module = module, .reason = 1u << bit};
        mark_value(&marker, value, components);
        propagate_marks(&marker);
    }
}

static int64_t get_stored_built_in(const ir_value *value)
{
    const struct ir_decoration *found =
        value->op == IR_STORE ? ir_find_address_decoration(value->operands[0], SpvDecorationBuiltIn)
                              : nullptr;
    return found && found->word_count ? (int64_t)found->words[0] : -1;
}

static bool stores_output(const ir_value *value)
{
    return value->op == IR_STORE && ir_get_variable(value)->storage == SpvStorageClassOutput;
}

static void mark_position(struct value_marker *marker)
{
    const ir_module *module = marker->module;
    bool found = false;
    ir_each (value, module)
        if (get_stored_built_in(value) == SpvBuiltInPosition) {
            mark_value(marker, value, UINT16_MAX);
            found = true;
        }
    /* A later stage computes the position, possibly from any output. */
    if (module->stage == STAGE_TESS_CONTROL || (module->stage < STAGE_GEOMETRY && !found))
        ir_each (value, module)
            if (stores_output(value))
                mark_value(marker, value, UINT16_MAX);
}

static void mark_invariant(struct value_marker *marker)
{
    ir_each (value, marker->module) {
        int64_t built_in = get_stored_built_in(value);
        if (value->precise)
            mark_value(marker, value, value->live);
        else if (built_in == SpvBuiltInFragDepth || built_in == SpvBuiltInTessLevelOuter ||
                 built_in == SpvBuiltInTessLevelInner ||
                 (stores_output(value) &&
                  ir_find_address_decoration(value->operands[0], SpvDecorationInvariant)))
            mark_value(marker, value, UINT16_MAX);
    }
}

/* At this magnitude a float has lost ten bits of its fraction, and its last bits become visible. */
static const double LARGE_MAGNITUDE = 1000;

/* Whether a large constant scales `value`, as in a hash. */
static bool is_magnified(const ir_value *value, int depth)
{
    bool linear = is_op(value, IR_MUL, IR_DOT, IR_ADD, IR_SUB, IR_COMPOSE);
    for (unsigned i = 0; value->op == IR_CONSTANT && i < value->type->components; i++)
        if (fabs(value->constant[i].f) >= LARGE_MAGNITUDE)
            return true;
    for (unsigned i = 0; linear && depth && i < value->operand_count; i++)
        if (is_magnified(value->operands[i], depth - 1))
            return true;
    return false;
}

enum { LARGE_POSITIVE = 1, LARGE_NEGATIVE = 2, LARGE_BOTH = 3 };

/* Returns the mask of the signs of the large coefficients in the sum `value`. */
static unsigned get_large_signs(const ir_value *value, bool negated, int depth)
{
    double factor;
    for (unsigned i = 0; value->op == IR_MUL && i < 2; i++)
        if (ir_get_splat(value->operands[i], &factor) && fabs(factor) >= LARGE_MAGNITUDE)
            return (factor < 0) != negated ? LARGE_NEGATIVE : LARGE_POSITIVE;
    if (!depth || !is_op(value, IR_ADD, IR_SUB))
        return 0;
    return get_large_signs(value->operands[0], negated, depth - 1) |
           get_large_signs(value->operands[1], negated != (value->op == IR_SUB), depth - 1);
}

/* If `test` is `x == clamp(x, low, high)` or the like, returns the clamp, min or max, else null. Such a test
 * is only an ordering comparison. */
static ir_value *get_tested_clamp(const ir_value *test)
{
    for (unsigned side = 0; is_op(test, IR_EQ, IR_NE) && side < 2; side++) {
        ir_value *clamp = test->operands[side];
        bool is_clamp = is_op(clamp, IR_CLAMP, IR_MIN, IR_MAX);
        for (unsigned i = 0; is_clamp && i < clamp->operand_count; i++)
            if (clamp->operands[i] == test->operands[!side] && clamp->operands[i]->op != IR_CONSTANT)
                return clamp;
    }
    return nullptr;
}

bool is_sensitive_consumer(const ir_value *value)
{
    /* Shaders often land on a discontinuity, as in floor(255.0 * c), over whole regions of an image. */
    if (is_op(value, IR_EQ, IR_NE, IR_IS_NAN, IR_IS_INF, IR_FLOOR, IR_CEIL, IR_TRUNC, IR_ROUND, IR_ROUND_EVEN,
              IR_FRACT, IR_MOD, IR_REM, IR_BITCAST, IR_OPAQUE, IR_OPAQUE_PURE))
        return true;
    /* Large terms that cancel, as in a smoothstep of high degree, leave mostly rounding error. */
    if (is_op(value, IR_ADD, IR_SUB))
        return value->type->kind == IR_FLOAT && get_large_signs(value, false, 3) == LARGE_BOTH;
    if (ir_has_trait(value, IR_TRAIT_PERIODIC))
        return is_magnified(value->operands[0], 4);
    return value->op == IR_CONVERT && value->type->kind != IR_FLOAT;
}

/* A texture's gradient magnifies an error in a coordinate, and does so again in each dependent fetch. */
static void mark_fetch_chains(struct value_marker *marker)
{
    enum { MIN_DEPTH = 3 };
    uint8_t *depths = arena_new(marker->module->arena, uint8_t, marker->module->value_count);
    ir_each_reverse (value, marker->module) {
        ir_value *coordinate = value->op == IR_TEXTURE ? ir_get_texture_part(value, IR_COORDINATE) : nullptr;
        if (coordinate && depths[value->id] >= MIN_DEPTH)
            mark_value(marker, coordinate, ir_get_full_mask(coordinate->type));
        for (unsigned i = 0; value->type->kind == IR_FLOAT && i < value->operand_count; i++) {
            uint8_t *count = &depths[value->operands[i]->id];
            *count = MAX(*count, MIN(depths[value->id] + (value->operands[i] == coordinate), MIN_DEPTH));
        }
    }
}

/* Marks the large terms of a phase, such as time * speed. The rounding of a small term is lost in the sum. */
static void mark_phase(struct value_marker *marker, ir_value *phase, uint16_t components, int depth)
{
    bool is_large = false;
    ir_each_component (i, components & ir_get_full_mask(phase->type))
        is_large = is_large ||
                   get_max_abs(get_component_range(marker->ranges, phase, i, nullptr)) >= LARGE_MAGNITUDE;
    if (!is_large)
        return;
    if (!depth || !is_op(phase, IR_ADD, IR_SUB)) {
        mark_value(marker, phase, components);
        return;
    }
    phase->exact |= marker->reason;
    for (unsigned i = 0; i < 2; i++)
        mark_phase(marker, phase->operands[i], ir_get_read_mask(phase, i, components), depth - 1);
}

static void mark_phases(struct value_marker *marker)
{
    enum { MAX_SUM_DEPTH = 4 };
    ir_each (value, marker->module)
        if (ir_has_trait(value, IR_TRAIT_PERIODIC))
            mark_phase(marker, value->operands[0], ir_get_read_mask(value, 0, value->live), MAX_SUM_DEPTH);
}

/* At fp16, the last bit of a coordinate is a large part of a texel, and an exponent multiplies the error of
 * its base. */
static void mark_half_sensitive(struct value_marker *marker)
{
    constexpr double MAX_SAFE_EXPONENT = 4;
    marker->only_half = true;
    ir_each (value, marker->module) {
        double exponent;
        ir_value *operand = value->op == IR_TEXTURE ? ir_get_texture_part(value, IR_COORDINATE) : nullptr;
        if (value->op == IR_POW &&
            !(ir_get_splat(value->operands[1], &exponent) && fabs(exponent) <= MAX_SAFE_EXPONENT))
            operand = value->operands[0];
        if (operand && operand->type->kind == IR_FLOAT)
            mark_value(marker, operand, ir_get_full_mask(operand->type));
    }
}

static void mark_sensitive(struct value_marker *marker)
{
    mark_fetch_chains(marker);
    ir_values phis = find_amplifying_phis(marker->module, marker->ranges);
    array_each (phi, &phis)
        mark_value(marker, *phi, (*phi)->live);
    ir_each (value, marker->module) {
        ir_value *clamp = get_tested_clamp(value);
        if (clamp)
            clamp->exact |= IR_FEEDS_SENSITIVE;
        bool sensitive = is_sensitive_consumer(value) && !clamp;
        for (unsigned i = 0; sensitive && i < value->operand_count; i++)
            if (value->operands[i]->type->kind == IR_FLOAT)
                mark_value(marker, value->operands[i], ir_get_read_mask(value, i, value->live));
    }
}

void analyze_sensitivity(ir_module *module)
{
    static const struct {
        enum ir_exactness reason;
        void (*mark_roots)(struct value_marker *marker);
    } analyses[] = {{IR_FEEDS_POSITION, mark_position},
                    {IR_FEEDS_INVARIANT, mark_invariant},
                    {IR_FEEDS_SENSITIVE, mark_sensitive},
                    {IR_FEEDS_SENSITIVE, mark_half_sensitive},
                    {IR_FEEDS_PHASE, mark_phases}};
    struct ranges *ranges = analyze_module_ranges(module);
    ir_each (value, module)
        value->exact = 0;
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        struct value_marker marker = {.module = module, .reason = analyses[i].reason, .ranges = ranges};
        analyses[i].mark_roots(&marker);
        propagate_marks(&marker);
    }
}

void mark_unseen_outputs(ir_module *module)
{
    struct value_marker marker = {.module = module, .reason = IR_FEEDS_UNKNOWN_STAGE};
    ir_each (value, module)
        if (stores_output(value) && get_stored_built_in(value) < 0)
            mark_value(&marker, value->operands[1], ir_get_full_mask(value->operands[1]->type));
    propagate_marks(&marker);
}

bool absorbs_infinity(const ir_value *user, unsigned operand)
{
    if (user->op == IR_STORE)
        return ir_get_variable(user)->storage != SpvStorageClassOutput;
    if (user->op == IR_DIV)
        return operand == 1;
    return !is_op(user, IR_ADD, IR_SUB, IR_MUL, IR_NEG, IR_ABS, IR_MIX, IR_FMA, IR_DOT, IR_CROSS, IR_SQRT,
                  IR_LENGTH, IR_NORMALIZE, IR_REFLECT, IR_SIN, IR_COS, IR_MAT_VEC, IR_VEC_MAT, IR_COMPOSE,
                  IR_SELECT, IR_MERGE_PHI, IR_LOOP_PHI, IR_TEXTURE);
}

bool is_binary_weight(ir_value *weight)
{
    for (unsigned i = 0; i < weight->type->components; i++) {
        unsigned component = i;
        ir_value *source = ir_trace_component(weight, &component);
        if (source->op == IR_STEP || ir_match(source, m_op(IR_SELECT, nullptr, m_constant(1), m_constant(0))))
            return true;
    }
    return false;
}

static bool is_mix_weight(const ir_value *value)
{
    for (unsigned i = 0; i < value->user_count; i++) {
        const ir_value *user = value->users[i];
        if (user->op == IR_COMPOSE ? is_mix_weight(user) : user->op == IR_MIX && user->operands[2] == value)
            return true;
    }
    return false;
}

bool is_mix_selector(ir_value *value)
{
    return is_binary_weight(value) && is_mix_weight(value);
}
