/* Advice on registers, special functions and half precision. */
#include "passes/advice/adviser.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/range/range.h"
#include "passes/ir/evaluate.h"

enum { MIN_SPECIALS_IN_LOOP = 64, MIN_HOT_ITERATIONS = 8 };

/* Counts the reciprocals, square roots, exponentials, logarithms and sines in one execution of `value`. */
static unsigned count_specials(const ir_value *value)
{
    unsigned components = __builtin_popcount(value->live & ir_get_full_mask(value->type));
    if (value->type->kind != IR_FLOAT)
        return 0;
    switch (value->op) {
    case IR_LENGTH:
    case IR_DISTANCE:
    case IR_NORMALIZE: return 1;
    case IR_DIV: {
        const ir_value *divisor = value->operands[1];
        return get_uniformity(divisor) <= UNIFORMITY_DRAW ? 0 : divisor->type->components;
    }
    case IR_POW: return 2 * components;
    default: return ir_has_trait(value, IR_TRAIT_TRANSCENDENTAL) ? components : 0;
    }
}

/* Checks the body of `loop`, excluding its inner loops. */
static void check_loop(struct adviser *adviser, const ir_value *loop)
{
    double special_count = 0, other_cost = 0;
    const ir_value *costliest = nullptr;
    for (uint32_t order = loop->order; order < loop->next->order; order++) {
        const ir_value *value = adviser->module->values.items[order];
        if (ir_find_loop(value->block) != loop)
            continue;
        double frequency = get_frequency(adviser->target, value);
        unsigned count = frequency > 0 ? count_specials(value) : 0;
        special_count += count * frequency;
        other_cost += count ? 0 : get_value_cost(adviser->target, value) * frequency;
        if (count > (costliest ? count_specials(costliest) : 0))
            costliest = value;
    }
    if (special_count >= MIN_SPECIALS_IN_LOOP && special_count * adviser->target->special_cost > other_cost)
        report_advice(adviser, "special-function-in-loop", costliest,
                      "about %.0f special functions per invocation dominate this loop", special_count);
}

static bool is_half(const ir_value *value)
{
    return value->type->kind == IR_FLOAT && (value->type->bits == 16 || value->precision != IR_HIGH);
}

static bool is_half_arithmetic(const ir_value *value)
{
    return is_half(value) && is_arithmetic(value->op) && value->op != IR_COMPOSE && value->op != IR_CONVERT &&
           value->op != IR_BITCAST && value->op != IR_SELECT;
}

/* Returns whether `value` is a position in pixels, which exceeds 256 on any screen. */
static bool is_pixel_position(const ir_value *value, unsigned depth)
{
    if (get_builtin(value) == SpvBuiltInFragCoord)
        return true;
    bool keeps_scale =
        value->op == IR_COMPOSE || value->op == IR_ADD || value->op == IR_SUB || value->op == IR_CONVERT;
    for (unsigned i = 0; keeps_scale && depth && i < value->operand_count; i++)
        if (is_pixel_position(value->operands[i], depth - 1))
            return true;
    return false;
}

/* Returns the bound on the magnitude of `value`, or 0 if it is unknown and so no evidence of overflow. */
static double get_known_magnitude(struct ranges *ranges, ir_value *value)
{
    double magnitude = get_max_abs(get_range(ranges, value, nullptr));
    return magnitude < 0x1p24 ? magnitude : 0;
}

static void check_overflow(struct adviser *adviser)
{
    struct ranges *ranges = nullptr;
    ir_each (value, adviser->module) {
        if (!is_half_arithmetic(value))
            continue;
        ranges = ranges ? ranges : analyze_ranges(adviser->program, adviser->module);
        bool inherited = false, huge_constant = false;
        for (unsigned i = 0; i < value->operand_count; i++) {
            ir_value *operand = value->operands[i];
            bool huge = get_max_abs(get_range(ranges, operand, nullptr)) > HALF_MAX;
            inherited |= huge && operand->op != IR_CONSTANT;
            huge_constant |=
                huge && operand->op == IR_CONSTANT && (value->op == IR_MUL || value->op == IR_ADD);
        }
        double magnitude = inherited ? 0 : get_known_magnitude(ranges, value);
        ir_value *vector = value->operands[0];
        bool squares = value->op == IR_LENGTH || value->op == IR_DISTANCE || value->op == IR_NORMALIZE ||
                       (value->op == IR_DOT && vector == value->operands[1]);
        double bound = squares ? get_known_magnitude(ranges, vector) : 0;
        if (squares && is_pixel_position(vector, 4) && get_sources(adviser, value) & FROM_PIXEL)
            report_advice(adviser, "half-overflow", value,
                          "this squares a distance in pixels, which overflows beyond 255");
        else if (bound * bound > HALF_MAX)
            report_advice(adviser, "half-overflow", value, "this squares values up to %g", bound);
        else if (huge_constant)
            report_advice(adviser, "half-overflow", value, "a constant operand is too large");
        else if (magnitude > HALF_MAX && value->op != IR_DIV)
            report_advice(adviser, "half-overflow", value, "this value can reach %g", magnitude);
    }
}

static bool is_full_arithmetic(const ir_value *value)
{
    return ir_is_float32(value->type) && !is_half(value) && value->op != IR_CONSTANT &&
           value->op != IR_COMPOSE;
}

static void check_conversions(struct adviser *adviser)
{
    const struct target *target = adviser->target;
    double saved = 0, converted = 0;
    ir_value *first = nullptr;
    ir_each (value, adviser->module) {
        /* A GPU without faster fp16 runs mediump as fp32, and converts only explicit 16-bit types. */
        bool is_16_bit = value->type->kind == IR_FLOAT && value->type->bits == 16;
        if (!value->block || !(is_16_bit || (is_half_arithmetic(value) && target->half_rate > 1)))
            continue;
        double components = __builtin_popcount(value->live) * value->block->frequency;
        bool widened = false;
        for (unsigned i = 0; i < value->user_count; i++)
            widened |= is_full_arithmetic(value->users[i]);
        converted += widened ? components : 0;
        for (unsigned i = 0; i < value->operand_count; i++)
            if (is_full_arithmetic(value->operands[i]) &&
                get_uniformity(value->operands[i]) > UNIFORMITY_DRAW)
                converted += components;
        if (is_half_arithmetic(value)) {
            first = first ? first : value;
            saved += value->cost * value->block->frequency * (1 - 1 / fmax(target->half_rate, 1));
        }
    }
    if (first && converted >= 4 && converted * target->conversion_cost > saved)
        report_advice(adviser, "half-conversions", first, "on %s, %.0f conversions save only %.0f operations",
                      target->name, converted, saved);
}

void check_arithmetic(struct adviser *adviser)
{
    unsigned registers = get_module_cost(adviser->target, adviser->module).registers;
    /* The count assumes source order, which a driver's scheduler improves on. */
    if (registers > 2 * adviser->target->register_count)
        report_advice(adviser, "register-pressure", nullptr,
                      "about %u scalars are live at once, and %s has room for %u", registers,
                      adviser->target->name, adviser->target->register_count);
    ir_each (value, adviser->module)
        if (value->op == IR_LOOP && value->flow->blocks[0]->frequency >= MIN_HOT_ITERATIONS)
            check_loop(adviser, value);
    check_overflow(adviser);
    check_conversions(adviser);
}
