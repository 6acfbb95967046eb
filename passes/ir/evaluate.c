#include "passes/ir/evaluate.h"

#include <math.h>
#include <string.h>

typedef ir_scalar term;

typedef struct {
    struct expander *expander; /* null to evaluate */
    struct scalar_type type;   /* of the operands */
    bool defined;
} expansion;

static inline term apply_primitive(expansion *state, struct primitive primitive, term x, term y, term z)
{
    if (state->expander)
        return state->expander->apply(state->expander, primitive, x, y, z);
    return evaluate_primitive(primitive, x, y, z, &state->defined);
}

static term constant(expansion *state, double value)
{
    ir_scalar scalar = scalar_from_number(value, state->type);
    return state->expander ? state->expander->constant(state->expander, state->type, scalar) : scalar;
}

static term binary(expansion *state, enum ir_op op, term x, term y)
{
    return apply_primitive(state, (struct primitive){op, state->type, state->type}, x, y, y);
}

static term unary(expansion *state, enum ir_op op, term x)
{
    return binary(state, op, x, x);
}

static term add(expansion *state, term x, term y)
{
    return binary(state, IR_ADD, x, y);
}

static term sub(expansion *state, term x, term y)
{
    return binary(state, IR_SUB, x, y);
}

static term mul(expansion *state, term x, term y)
{
    return binary(state, IR_MUL, x, y);
}

static term less(expansion *state, term x, term y)
{
    return apply_primitive(state, (struct primitive){IR_LT, state->type, {IR_BOOL, 32}}, x, y, y);
}

static term select_term(expansion *state, term condition, term x, term y)
{
    return apply_primitive(state, (struct primitive){IR_SELECT, state->type, state->type}, condition, x, y);
}

/* No call below has two primitives as arguments: their order is unspecified, and an expander would see it. */

static term expand_reciprocal(expansion *state, term x)
{
    return binary(state, IR_DIV, constant(state, 1), x);
}

static term expand_clamp(expansion *state, term x, term low, term high)
{
    return binary(state, IR_MIN, binary(state, IR_MAX, x, low), high);
}

/* Returns a * b - c * d. */
static term subtract_products(expansion *state, term a, term b, term c, term d)
{
    term first = mul(state, a, b);
    return sub(state, first, mul(state, c, d));
}

static term expand_sign(expansion *state, term x)
{
    term zero = constant(state, 0), one = constant(state, 1), minus_one = constant(state, -1);
    term otherwise = select_term(state, less(state, x, zero), minus_one, zero);
    return select_term(state, less(state, zero, x), one, otherwise);
}

static term expand_step(expansion *state, term edge, term x)
{
    term zero = constant(state, 0), one = constant(state, 1);
    return select_term(state, less(state, x, edge), zero, one);
}

static term expand_mix(expansion *state, term x, term y, term weight)
{
    term first = mul(state, x, sub(state, constant(state, 1), weight));
    return add(state, first, mul(state, y, weight));
}

static term expand_smoothstep(expansion *state, term low, term high, term x)
{
    term zero = constant(state, 0), one = constant(state, 1), three = constant(state, 3);
    term distance = sub(state, x, low);
    term t = expand_clamp(state, binary(state, IR_DIV, distance, sub(state, high, low)), zero, one);
    term square = mul(state, t, t);
    return mul(state, square, sub(state, three, mul(state, constant(state, 2), t)));
}

/* Reversed bounds are undefined, although the formulas match what GPUs return. */
static void require_ordered(expansion *state, term low, term high)
{
    if (!state->expander && less(state, high, low).i)
        state->defined = false;
}

static term expand_component(expansion *state, const ir_value *value, term x, term y, term z)
{
    switch (value->op) {
    case IR_MOD:
    case IR_REM:
        if (state->type.kind != IR_FLOAT)
            break;
        term quotient = unary(state, value->op == IR_MOD ? IR_FLOOR : IR_TRUNC, binary(state, IR_DIV, x, y));
        return sub(state, x, mul(state, y, quotient));
    case IR_SIGN: return expand_sign(state, x);
    case IR_CLAMP: require_ordered(state, y, z); return expand_clamp(state, x, y, z);
    case IR_FRACT: return sub(state, x, unary(state, IR_FLOOR, x));
    case IR_STEP: return expand_step(state, x, y);
    case IR_MIX: return expand_mix(state, x, y, z);
    case IR_SMOOTHSTEP: require_ordered(state, x, y); return expand_smoothstep(state, x, y, z);
    case IR_FMA: return add(state, mul(state, x, y), z);
    case IR_RADIANS: return mul(state, x, constant(state, M_PI / 180));
    case IR_DEGREES: return mul(state, x, constant(state, 180 / M_PI));
    case IR_RSQRT: return expand_reciprocal(state, unary(state, IR_SQRT, x));
    default: break;
    }
    return apply_primitive(state, (struct primitive){value->op, state->type, get_scalar_type(value->type)}, x,
                           y, z);
}

static void expand_componentwise(expansion *state, const ir_value *value, const term *const *operands,
                                 term *result)
{
    const term *inputs[3];
    unsigned stride[3];
    for (unsigned i = 0; i < 3; i++) {
        unsigned operand = i < value->operand_count ? i : 0;
        inputs[i] = operands[operand];
        stride[i] = value->operands[operand]->type->components > 1;
    }
    for (unsigned i = 0; i < value->type->components; i++)
        result[i] = expand_component(state, value, inputs[0][i * stride[0]], inputs[1][i * stride[1]],
                                     inputs[2][i * stride[2]]);
}

static term expand_dot(expansion *state, const term *x, unsigned stride, const term *y, unsigned count)
{
    term sum = mul(state, x[0], y[0]);
    for (unsigned i = 1; i < count; i++)
        sum = add(state, sum, mul(state, x[i * stride], y[i]));
    return sum;
}

static term expand_length(expansion *state, const term *x, unsigned count)
{
    return count == 1 ? unary(state, IR_ABS, x[0]) : unary(state, IR_SQRT, expand_dot(state, x, 1, x, count));
}

static void expand_refract(expansion *state, const term *incident, const term *normal, term eta,
                           unsigned count, term *result)
{
    term zero = constant(state, 0), one = constant(state, 1);
    term cosine = expand_dot(state, normal, 1, incident, count);
    term eta_squared = mul(state, eta, eta);
    term k = sub(state, one, mul(state, eta_squared, sub(state, one, mul(state, cosine, cosine))));
    term reflected = less(state, k, zero);
    term sqrt_k = unary(state, IR_SQRT, binary(state, IR_MAX, k, zero));
    term normal_scale = add(state, mul(state, eta, cosine), sqrt_k);
    for (unsigned i = 0; i < count; i++)
        result[i] = select_term(state, reflected, zero,
                                subtract_products(state, eta, incident[i], normal_scale, normal[i]));
}

static void expand_vector(expansion *state, const ir_value *value, const term *const *operands, term *result)
{
    unsigned count = value->operands[0]->type->components;
    const term *x = operands[0], *y = operands[value->operand_count > 1];
    term scalar, difference[4] = {};
    switch (value->op) {
    case IR_ANY:
    case IR_ALL:
        result[0] = x[0];
        for (unsigned i = 1; i < count; i++)
            result[0] = binary(state, value->op == IR_ANY ? IR_OR : IR_AND, result[0], x[i]);
        break;
    case IR_DOT: result[0] = expand_dot(state, x, 1, y, count); break;
    case IR_CROSS:
        for (unsigned i = 0; i < 3; i++)
            result[i] =
                subtract_products(state, x[(i + 1) % 3], y[(i + 2) % 3], x[(i + 2) % 3], y[(i + 1) % 3]);
        break;
    case IR_LENGTH: result[0] = expand_length(state, x, count); break;
    case IR_DISTANCE:
        for (unsigned i = 0; i < count; i++)
            difference[i] = sub(state, x[i], y[i]);
        result[0] = expand_length(state, difference, count);
        break;
    case IR_NORMALIZE:
        scalar = expand_length(state, x, count);
        for (unsigned i = 0; i < count; i++)
            result[i] = binary(state, IR_DIV, x[i], scalar);
        break;
    case IR_REFLECT:
        scalar = expand_dot(state, y, 1, x, count);
        scalar = mul(state, constant(state, 2), scalar);
        for (unsigned i = 0; i < count; i++)
            result[i] = sub(state, x[i], mul(state, scalar, y[i]));
        break;
    case IR_REFRACT: expand_refract(state, x, y, operands[2][0], count, result); break;
    default: /* IR_FACEFORWARD */
        scalar = expand_dot(state, operands[2], 1, y, count);
        scalar = less(state, scalar, constant(state, 0));
        for (unsigned i = 0; i < count; i++)
            result[i] = select_term(state, scalar, x[i], unary(state, IR_NEG, x[i]));
    }
}

/* Returns the determinant of the `rows` and `columns` (masks) of `matrix`, by Laplace expansion. */
static term expand_minor(expansion *state, const term *matrix, unsigned size, unsigned rows, unsigned columns)
{
    const term *column = matrix + size * (unsigned)__builtin_ctz(columns);
    unsigned others = columns & (columns - 1), count = 0;
    term sum = column[__builtin_ctz(rows)];
    if (!others)
        return sum;
    ir_each_component (row, rows) {
        term product =
            mul(state, column[row], expand_minor(state, matrix, size, rows & ~(1u << row), others));
        sum = count == 0 ? product : binary(state, count % 2 ? IR_SUB : IR_ADD, sum, product);
        count++;
    }
    return sum;
}

static void expand_inverse(expansion *state, const term *matrix, unsigned size, term *result)
{
    unsigned all = (1u << size) - 1;
    term scale = expand_reciprocal(state, expand_minor(state, matrix, size, all, all));
    term scales[2] = {scale, unary(state, IR_NEG, scale)};
    for (unsigned column = 0; column < size; column++)
        for (unsigned row = 0; row < size; row++) {
            term cofactor = expand_minor(state, matrix, size, all & ~(1u << column), all & ~(1u << row));
            result[column * size + row] = mul(state, cofactor, scales[(row + column) % 2]);
        }
}

static void expand_matrix(expansion *state, const ir_value *value, const term *const *operands, term *result)
{
    const ir_type *left = value->operands[0]->type;
    const term *x = operands[0], *y = operands[value->operand_count > 1];
    unsigned rows = value->type->rows, all = (1u << left->rows) - 1;
    if (value->op == IR_INVERSE) {
        expand_inverse(state, x, rows, result);
        return;
    }
    for (unsigned i = 0; i < value->type->components; i++) {
        unsigned row = i % rows, column = i / rows;
        switch (value->op) {
        case IR_VEC_MAT: result[i] = expand_dot(state, x, 1, y + row * left->rows, left->rows); break;
        case IR_OUTER: result[i] = mul(state, x[row], y[column]); break;
        case IR_TRANSPOSE: result[i] = x[row * left->rows + column]; break;
        case IR_DETERMINANT: result[i] = expand_minor(state, x, left->rows, all, all); break;
        default: result[i] = expand_dot(state, x + row, rows, y + column * left->columns, left->columns);
        }
    }
}

bool expand_value(struct expander *expander, const ir_value *value, const term *const *operands, term *result)
{
    if (value->op == IR_COMPOSE) {
        for (unsigned i = 0; i < value->type->components; i++)
            result[i] = operands[value->swizzle[i].operand][value->swizzle[i].component];
        return true;
    }
    expansion state = {expander, get_scalar_type(value->operands[value->op == IR_SELECT]->type), true};
    if (ir_has_trait(value, IR_TRAIT_COMPONENTWISE))
        expand_componentwise(&state, value, operands, result);
    else if (ir_has_trait(value, IR_TRAIT_MATRIX))
        expand_matrix(&state, value, operands, result);
    else
        expand_vector(&state, value, operands, result);
    return state.defined;
}

bool evaluate_value(const ir_value *value, const ir_scalar *const *operands, ir_scalar *result)
{
    if (is_arithmetic(value->op))
        return expand_value(nullptr, value, operands, result);
    memset(result, 0, value->type->components * sizeof(*result));
    return false;
}
