/* A target for a value is propagated back to one input, inverting the simple operations on the path. This
 * need not succeed, since any inputs are valid for a comparison. */
#include "passes/verify/directed_inputs.h"

#include "passes/analysis/range/range.h"
#include "passes/ir/evaluate.h"

#include <math.h>

enum { MAX_WALK_STEPS = 64, MAX_FACTOR_DEPTH = 3, MAX_CONSTANTS = 64 };

/* The extreme values that the output must handle. */
constexpr double WORLD_COORDINATE = 1e6;
constexpr double SENTINEL = 1e20;
constexpr double EPSILON = 1e-30;

struct input_solver {
    struct shader_inputs *inputs;
    const struct test_sites *sites;
    uint64_t random_state;
    unsigned steps_left;
};

static unsigned pick_index(struct input_solver *solver, size_t count)
{
    return (unsigned)(hash_to_unit(solver->inputs->seed, solver->random_state++) * (double)count);
}

static bool is_sum(const ir_value *value)
{
    return value->op == IR_ADD || value->op == IR_SUB || value->op == IR_MAT_VEC || value->op == IR_VEC_MAT ||
           value->op == IR_MAT_MAT;
}

struct test_sites find_test_sites(ir_module *source, const ir_module *output)
{
    struct test_sites sites = {.source = source};
    bool *is_kept = arena_new(source->arena, bool, source->value_count);
    for (size_t i = 0; output && i < output->values.count; i++)
        if (output->values.items[i]->id < source->value_count)
            is_kept[output->values.items[i]->id] = true;
    ir_each (value, source) {
        const ir_value *floats = ir_has_trait(value, IR_TRAIT_PREDICATE) ? value->operands[0] : value;
        if (floats->type->kind != IR_FLOAT)
            continue;
        double number = value->op == IR_CONSTANT ? fabs(value->constant->f) : 0;
        if (number >= EPSILON / 2 && number <= 2 * SENTINEL && sites.constants.count < MAX_CONSTANTS)
            array_push(source->arena, &sites.constants, value->constant->f);
        sites.has_position |= !is_kept[value->id] && value->exact & IR_FEEDS_POSITION;
        if (is_kept[value->id] || !is_arithmetic(value->op) || value->op == IR_COMPOSE)
            continue;
        array_push(source->arena, is_sum(value) ? &sites.sums : &sites.operations, value);
    }
    return sites;
}

static bool is_variable_float(const ir_value *value)
{
    return value->type->kind == IR_FLOAT && value->op != IR_CONSTANT;
}

/* Returns the index of a random non-constant float operand of `value`, or -1. */
static int pick_operand(struct input_solver *solver, const ir_value *value)
{
    unsigned first = pick_index(solver, value->operand_count);
    for (unsigned i = 0; i < value->operand_count; i++)
        if (is_variable_float(value->operands[(first + i) % value->operand_count]))
            return (int)((first + i) % value->operand_count);
    return -1;
}

static void target_input(struct input_solver *solver, const ir_value *value, struct input_target target)
{
    /* A shader may rely on the range of the precision that it declares for an input. */
    bool is_half = has_half_precision(solver->sites->source, value);
    double declared_limit = !is_half ? INFINITY : value->precision == IR_LOW ? 1 : HALF_MAX / 2;
    while (value->op != IR_ADDRESS && value->operand_count)
        value = value->operands[0];
    if (value->op != IR_ADDRESS)
        return;
    /* An infinite attribute or varying has no defined interpolation. */
    double limit =
        isinf(target.number) && value->variable->storage != SpvStorageClassInput ? INFINITY : SENTINEL;
    if (target.number != 0)
        target.number =
            copysign(fmin(fmax(fabs(target.number), EPSILON), fmin(limit, declared_limit)), target.number);
    target.jitter = fmin(target.jitter, 1);
    inputs_set_target(solver->inputs, ir_get_address_name(solver->sites->source, value), target);
}

static void target_value(struct input_solver *solver, const ir_value *value, struct input_target target);

/* Returns the target of operand `index` for the `target` of `value`. May set the other operand's too. */
static struct input_target invert_operation(struct input_solver *solver, const ir_value *value,
                                            unsigned index, struct input_target target)
{
    const ir_value *other = value->operands[value->operand_count == 2 ? !index : index];
    double constant = other->op == IR_CONSTANT ? other->constant->f : NAN;
    switch (value->op) {
    case IR_NEG: target.number = -target.number; break;
    case IR_ADD: target.number -= isnan(constant) ? 0 : constant; break;
    case IR_SUB:
        target.number = (index ? -target.number : target.number) + (isnan(constant) ? 0 : constant);
        break;
    case IR_MUL:
    case IR_DIV:
        if (isnormal(constant))
            target.number = value->op == IR_MUL ? target.number / constant
                            : index             ? constant / target.number
                                                : target.number * constant;
        else if (value->op == IR_DIV && index)
            target.number = 1 / target.number;
        /* A factor of 1 keeps a cancelling operand exact. */
        if (isnan(constant) && target.jitter > 0 && other != value->operands[index])
            target_value(solver, other, (struct input_target){.number = 1});
        break;
    default: break;
    }
    return target;
}

static void target_value(struct input_solver *solver, const ir_value *value, struct input_target target)
{
    if (!solver->steps_left || !is_variable_float(value) || isnan(target.number))
        return;
    solver->steps_left--;
    if (value->op == IR_READ || value->op == IR_LOAD || value->op == IR_TEXTURE) {
        target_input(solver, value, target);
        return;
    }
    for (unsigned i = 0; value->op == IR_COMPOSE && i < value->operand_count; i++)
        target_value(solver, value->operands[i], target);
    int index = value->op == IR_COMPOSE ? -1 : pick_operand(solver, value);
    if (index >= 0)
        target_value(solver, value->operands[index],
                     invert_operation(solver, value, (unsigned)index, target));
}

static void target_cancellation(struct input_solver *solver, const ir_value *sum)
{
    double opposite_sign = sum->op == IR_SUB ? 1 : -1;
    for (unsigned i = 0; i < 2; i++) {
        const ir_value *other = sum->operands[!i];
        double number = other->op == IR_CONSTANT ? opposite_sign * other->constant->f
                        : i                      ? opposite_sign * WORLD_COORDINATE
                                                 : WORLD_COORDINATE;
        /* A matrix takes the number as its translation: in the last row where the vector comes first. */
        bool is_transposed = sum->op == IR_VEC_MAT ||
                             (sum->op == IR_MAT_MAT && sum->user_count && sum->users[0]->op == IR_VEC_MAT);
        target_value(solver, sum->operands[i],
                     (struct input_target){number, fabs(number) / WORLD_COORDINATE, is_transposed});
    }
}

static double pick_number(struct input_solver *solver, enum target_kind kind)
{
    const struct test_sites *sites = solver->sites;
    static const double numbers[] = {0,       0,        SENTINEL,  SENTINEL, 1 / SENTINEL,
                                     EPSILON, INFINITY, -SENTINEL, NAN};
    switch (kind) {
    case TARGET_ZERO: return 0;
    case TARGET_HUGE: return SENTINEL;
    case TARGET_TINY: return solver->inputs->seed / TARGET_KIND_COUNT % 2 ? EPSILON : 1 / SENTINEL;
    case TARGET_CONSTANT:
        return sites->constants.count ? sites->constants.items[pick_index(solver, sites->constants.count)]
                                      : 1;
    default: return numbers[pick_index(solver, COUNT_OF(numbers))];
    }
}

static void target_operands(struct input_solver *solver, const ir_value *value, enum target_kind kind,
                            int depth)
{
    for (unsigned i = value->operand_count; i--;) {
        const ir_value *operand = value->operands[i];
        bool is_product = operand->op == IR_MUL || operand->op == IR_DIV;
        if (depth && is_product && operand->type->kind == IR_FLOAT)
            target_operands(solver, operand, kind, depth - 1);
        else
            target_value(solver, operand, (struct input_target){.number = pick_number(solver, kind)});
    }
}

bool direct_inputs(struct shader_inputs *inputs, const struct test_sites *sites, enum target_kind kind,
                   unsigned index)
{
    bool takes_sum = kind == TARGET_CANCEL || !sites->operations.count || (kind == TARGET_MIXED && index % 2);
    const ir_values *list = takes_sum && sites->sums.count ? &sites->sums : &sites->operations;
    if (!list->count || (kind == TARGET_CANCEL && list != &sites->sums))
        return false;
    /* Multiples of the golden ratio spread any number of runs evenly over the sites. Products start at the
     * last, which is a root, and sums at the first, since a rewrite separates the operands of inner sums. */
    size_t position = (size_t)(fmod(index * 0.6180339887, 1) * (double)list->count);
    struct input_solver solver = {.inputs = inputs, .sites = sites, .steps_left = MAX_WALK_STEPS};
    if (kind == TARGET_CANCEL)
        target_cancellation(&solver, list->items[position]);
    else
        target_operands(&solver, list->items[list->count - 1 - position], kind, MAX_FACTOR_DEPTH);
    return true;
}
