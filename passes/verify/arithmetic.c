/* Evaluates arithmetic at the precision, and with the noise, that the invocation selects. */
#include "passes/verify/interpreter_state.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A result beyond this magnitude or its reciprocal is unreliable: a driver that reassociates a moderate
 * factor onto it takes it out of range. */
constexpr double NARROW_RANGE = 0x1p110;

static bool is_half_precision(const struct interpreter *vm, const ir_value *value)
{
    return vm->invocation->round_mediump && value->precision != IR_HIGH;
}

unsigned get_evaluation_bits(const struct interpreter *vm, const ir_value *value, unsigned type_bits)
{
    return vm->invocation->is_reference ? 64 : is_half_precision(vm, value) ? 16 : type_bits;
}

static double get_ulp(unsigned bits)
{
    return bits == 16 ? 0x1p-10 : bits == 32 ? 0x1p-23 : 0x1p-52;
}

double round_with_noise(struct interpreter *vm, double exact, unsigned bits)
{
    double rounded = round_to_width(exact, bits);
    if (!vm->invocation->perturbs_rounding || rounded == exact || !isfinite(rounded))
        return rounded;
    return round_to_width(exact * (1 + get_ulp(bits) * draw_noise(vm)), bits);
}

/* The APIs guarantee no exact result for these, whatever the operands. */
static bool is_approximate(enum ir_op op)
{
    return op == IR_DIV || ir_op_has_trait(op, IR_TRAIT_TRANSCENDENTAL);
}

static double add_function_error(struct interpreter *vm, enum ir_op op, double x, double y, double exact,
                                 unsigned bits)
{
    /* The error of a sine grows with its argument, and that of a power with its exponent. */
    bool is_periodic = op == IR_SIN || op == IR_COS, is_logarithm = op == IR_LOG || op == IR_LOG2;
    double scale = is_periodic ? fmin(fmax(1, fabs(x)), 1 / get_ulp(bits)) : fabs(exact) + is_logarithm;
    double ulps = op == IR_POW ? 2 + fmin(fabs(y), 64) / 4 : 2;
    return round_to_width(exact + scale * ulps * get_ulp(bits) * draw_noise(vm), bits);
}

static ir_scalar get_arbitrary_scalar(struct interpreter *vm, struct scalar_type type)
{
    double number = 4 * draw_noise(vm), selector = draw_noise(vm);
    return scalar_from_number(selector < -0.6 ? 0 : selector > 0.6 ? number * 1e30 : number, type);
}

static double limit_exponent(const struct interpreter *vm, double number, unsigned bits)
{
    bool is_narrow = vm->invocation->narrows_range && bits == 32;
    double min_normal = bits == 16 ? 0x1p-14 : is_narrow ? 1 / NARROW_RANGE : FLT_MIN;
    if (vm->invocation->flushes_denormals && bits < 64 && fabs(number) < min_normal)
        return copysign(0, number);
    return is_narrow && fabs(number) > NARROW_RANGE ? copysign(INFINITY, number) : number;
}

/* Returns `y`, or a number near `x` if the two are within rounding of each other. */
static double perturb_threshold(struct interpreter *vm, double x, double y, unsigned bits)
{
    double margin = 4 * get_ulp(bits) * fabs(x);
    return isfinite(x) && fabs(x - y) <= margin ? x + margin * draw_noise(vm) : y;
}

static ir_scalar apply_primitive(struct expander *expander, struct primitive primitive, ir_scalar x,
                                 ir_scalar y, ir_scalar z)
{
    struct interpreter *vm = (struct interpreter *)expander;
    const struct invocation *invocation = vm->invocation;
    bool defined = true, is_float = primitive.to.kind == IR_FLOAT && primitive.op != IR_BITCAST;
    struct scalar_type type = primitive.to;
    if (invocation->perturbs_rounding && primitive.from.kind == IR_FLOAT &&
        ir_op_has_trait(primitive.op, IR_TRAIT_ORDERING))
        y.f = perturb_threshold(vm, x.f, y.f, get_evaluation_bits(vm, vm->current, primitive.from.bits));
    primitive.to.bits = is_float ? 64 : type.bits;
    ir_scalar result = evaluate_primitive(primitive, x, y, z, &defined);
    bool is_infinite = is_float && isinf(result.f);
    /* A NaN is replaced at once, or in other runs where min, max or a comparison would hide it. */
    bool is_nan = is_float && isnan(result.f),
         has_nan_operand = primitive.from.kind == IR_FLOAT && primitive.op != IR_SELECT &&
                           (isnan(x.f) || (ir_ops[primitive.op].operand_count > 1 && isnan(y.f)));
    if (invocation->noise_seed &&
        (is_nan ? !invocation->propagates_nans : has_nan_operand || (!defined && !is_infinite)))
        return get_arbitrary_scalar(vm, type);
    if (!is_float)
        return result;
    unsigned bits = get_evaluation_bits(vm, vm->current, type.bits);
    if (invocation->widens_range && bits == 32 && fabs(result.f) > FLT_MAX)
        return result;
    result.f = invocation->perturbs_rounding && is_approximate(primitive.op) && !is_infinite
                   ? add_function_error(vm, primitive.op, x.f, y.f, result.f, bits)
                   : round_with_noise(vm, result.f, bits);
    result.f = limit_exponent(vm, result.f, bits);
    return result;
}

static ir_scalar pass_constant(struct expander *, struct scalar_type, ir_scalar number)
{
    return number;
}

void round_to_precision(const struct interpreter *vm, const ir_value *user, const ir_type *type,
                        ir_scalar *components)
{
    for (unsigned component = 0;
         is_half_precision(vm, user) && type->kind == IR_FLOAT && component < type->components; component++)
        components[component].f = round_to_width(components[component].f, 16);
}

void run_arithmetic(struct interpreter *vm, const ir_value *value)
{
    const struct invocation *invocation = vm->invocation;
    const ir_scalar *operands[IR_MAX_COMPONENTS];
    ir_scalar rounded[3][IR_MAX_COMPONENTS];
    bool is_half = is_half_precision(vm, value) && !invocation->is_reference && value->op != IR_COMPOSE;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const ir_value *operand = value->operands[i];
        operands[i] = vm->scalars[operand->id];
        if (is_half) {
            memcpy(rounded[i], operands[i], operand->type->components * sizeof(ir_scalar));
            round_to_precision(vm, value, operand->type, rounded[i]);
            operands[i] = rounded[i];
        }
    }
    vm->current = value;
    vm->expander = (struct expander){apply_primitive, pass_constant};
    if (is_half || invocation->is_reference || invocation->flushes_denormals || invocation->noise_seed)
        expand_value(&vm->expander, value, operands, vm->scalars[value->id]);
    else
        evaluate_value(value, operands, vm->scalars[value->id]);
}
