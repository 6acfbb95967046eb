#include "passes/analysis/polynomial.h"

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 48 };

static int compare_factors(const struct monomial_factor *a, const struct monomial_factor *b)
{
    if (a->value != b->value)
        return a->value->id < b->value->id ? -1 : 1;
    return a->component != b->component ? a->component - b->component : a->floored - b->floored;
}

int monomial_compare(const struct monomial *a, const struct monomial *b)
{
    for (unsigned i = 0; i < MIN(a->count, b->count); i++) {
        int order = compare_factors(&a->factors[i], &b->factors[i]);
        if (order || (order = a->factors[i].power - b->factors[i].power))
            return order;
    }
    return (int)a->count - (int)b->count;
}

struct monomial get_monomial(ir_value *value, unsigned component)
{
    double number;
    if (ir_get_constant(value, component, &number))
        return (struct monomial){.coefficient = number};
    value = ir_trace_component(value, &component);
    return (struct monomial){1, 1, {{.value = value, .component = component, .power = 1}}};
}

bool monomial_multiply(struct monomial *product, const struct monomial *other, int power)
{
    struct monomial result = {.coefficient = product->coefficient * pow(other->coefficient, power)};
    for (unsigned i = 0, j = 0; i < product->count || j < other->count;) {
        int order = i == product->count ? 1
                    : j == other->count ? -1
                                        : compare_factors(&product->factors[i], &other->factors[j]);
        struct monomial_factor factor = order <= 0 ? product->factors[i] : other->factors[j];
        int total = order <= 0 ? product->factors[i++].power : 0;
        total += order >= 0 ? other->factors[j++].power * power : 0;
        if (!total)
            continue;
        if (result.count == MAX_MONOMIAL_FACTORS || total > MAX_MONOMIAL_FACTORS ||
            total < -MAX_MONOMIAL_FACTORS)
            return false;
        factor.power = total;
        result.factors[result.count++] = factor;
    }
    if (!isfinite(result.coefficient))
        return false;
    *product = result;
    return true;
}

ir_value *monomial_build(ir_builder *builder, const ir_type *type, const struct monomial *term)
{
    ir_value *product = nullptr;
    for (unsigned i = 0; i < term->count; i++) {
        const struct monomial_factor *factor = &term->factors[i];
        ir_value *value = ir_component(builder, factor->value, factor->component);
        if (value->type != type)
            value = ir_build(builder, IR_CONVERT, type, &value, 1);
        if (factor->floored)
            value = ir_op1(builder, IR_FLOOR, value);
        for (int n = 0; n < factor->power; n++)
            product = product ? ir_op2(builder, IR_MUL, product, value) : value;
        for (int n = 0; n > factor->power; n--)
            product = ir_op2(builder, IR_DIV, product ? product : ir_splat(builder->module, type, 1), value);
    }
    ir_value *coefficient = ir_splat(builder->module, type, term->coefficient);
    return !product                 ? coefficient
           : term->coefficient == 1 ? product
                                    : ir_op2(builder, IR_MUL, product, coefficient);
}

bool polynomial_add(struct polynomial *sum, const struct monomial *term, double scale)
{
    double coefficient = term->coefficient * scale;
    if (coefficient == 0)
        return true;
    unsigned index = 0;
    while (index < sum->count && monomial_compare(&sum->terms[index], term) < 0)
        index++;
    struct monomial *slot = &sum->terms[index];
    if (index < sum->count && !monomial_compare(slot, term)) {
        slot->coefficient += coefficient;
        if (slot->coefficient == 0)
            memmove(slot, slot + 1, (--sum->count - index) * sizeof *slot);
        return true;
    }
    if (sum->count == MAX_POLYNOMIAL_TERMS)
        return false;
    memmove(slot + 1, slot, (sum->count++ - index) * sizeof *slot);
    *slot = *term;
    slot->coefficient = coefficient;
    return true;
}

static bool add_scaled(struct polynomial *sum, const struct polynomial *other, double scale)
{
    for (unsigned i = 0; i < other->count; i++)
        if (!polynomial_add(sum, &other->terms[i], scale))
            return false;
    return true;
}

static bool add_product(struct polynomial *sum, const struct polynomial *x, const struct polynomial *y,
                        int power)
{
    for (unsigned i = 0; i < x->count; i++) {
        for (unsigned j = 0; j < y->count; j++) {
            struct monomial term = x->terms[i];
            if (!monomial_multiply(&term, &y->terms[j], power) || !polynomial_add(sum, &term, 1))
                return false;
        }
    }
    return true;
}

static const struct polynomial *get_cached_expansion(struct map *cache, ir_value *value, unsigned component,
                                                     unsigned depth);

static bool expand_operation(struct map *cache, ir_value *value, unsigned component, unsigned depth,
                             struct polynomial *sum)
{
#define OPERAND(index) get_cached_expansion(cache, ir_get_operand(value, index), component, depth + 1)
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
        return add_scaled(sum, OPERAND(0), 1) && add_scaled(sum, OPERAND(1), value->op == IR_ADD ? 1 : -1);
    case IR_NEG: return add_scaled(sum, OPERAND(0), -1);
    case IR_MUL: return add_product(sum, OPERAND(0), OPERAND(1), 1);
    case IR_FMA: return add_product(sum, OPERAND(0), OPERAND(1), 1) && add_scaled(sum, OPERAND(2), 1);
    case IR_DIV:
        return value->type->kind == IR_FLOAT && OPERAND(1)->count == 1 &&
               add_product(sum, OPERAND(0), OPERAND(1), -1);
    case IR_FLOOR:
    case IR_FRACT: {
        struct monomial floor_term = get_monomial(ir_get_operand(value, 0), component);
        floor_term.factors[0].floored = true;
        if (value->op == IR_FLOOR)
            return floor_term.count && polynomial_add(sum, &floor_term, 1);
        return floor_term.count && add_scaled(sum, OPERAND(0), 1) && polynomial_add(sum, &floor_term, -1);
    }
    case IR_CONVERT:
    case IR_BITCAST: {
        /* An unsigned difference wraps before it becomes a float, but not on its way to a signed integer. */
        const ir_type *from = ir_get_operand(value, 0)->type;
        bool preserves_number = value->type->kind == IR_FLOAT
                                    ? value->op == IR_CONVERT && from->kind == IR_INT
                                    : from->kind != IR_FLOAT && from->bits == value->type->bits;
        return preserves_number && add_scaled(sum, OPERAND(0), 1);
    }
    default: return false;
    }
#undef OPERAND
}

static const struct polynomial *get_cached_expansion(struct map *cache, ir_value *value, unsigned component,
                                                     unsigned depth)
{
    value = ir_trace_component(value, &component);
    uint32_t key[] = {value->id, component};
    struct polynomial *sum = map_get(cache, key, sizeof key);
    if (sum)
        return sum;
    sum = arena_new(cache->arena, struct polynomial, 1);
    if (depth == MAX_DEPTH || !expand_operation(cache, value, component, depth, sum)) {
        struct monomial term = get_monomial(value, component);
        sum->count = 0;
        polynomial_add(sum, &term, 1);
    }
    *map_get_slot(cache, key, sizeof key) = sum;
    return sum;
}

const struct polynomial *get_polynomial(struct map *cache, ir_value *value, unsigned component)
{
    return get_cached_expansion(cache, value, component, 0);
}
