#include "passes/ir/primitive.h"

#include <math.h>

double round_to_width(double number, unsigned bits)
{
    return bits == 32 ? (float)number : bits == 16 ? (_Float16)number : number;
}

int64_t wrap_to_width(uint64_t number, struct scalar_type type)
{
    if (type.kind == IR_BOOL)
        return (int64_t)(number & 1);
    unsigned shift = 64 - type.bits;
    number <<= shift;
    return type.kind == IR_INT ? (int64_t)number >> shift : (int64_t)(number >> shift);
}

/* Saturates, and converts NaN to zero, as GPUs do. */
static int64_t float_to_integer(double number, struct scalar_type type, bool *defined)
{
    bool is_signed = type.kind == IR_INT;
    uint64_t largest = UINT64_MAX >> (64 - type.bits + is_signed);
    double limit = ldexp(1, type.bits - is_signed), lowest = is_signed ? -limit : 0;
    number = trunc(number);
    if (number >= lowest && number < limit)
        return is_signed ? (int64_t)number : (int64_t)(uint64_t)number;
    *defined = false;
    return number >= limit ? (int64_t)largest : isnan(number) ? 0 : (int64_t)lowest;
}

ir_scalar scalar_from_number(double number, struct scalar_type type)
{
    bool defined;
    if (type.kind == IR_FLOAT)
        return (ir_scalar){.f = round_to_width(number, type.bits)};
    return (ir_scalar){.i = type.kind == IR_BOOL ? number != 0 : float_to_integer(number, type, &defined)};
}

double scalar_to_number(ir_scalar scalar, struct scalar_type type)
{
    return type.kind == IR_FLOAT  ? scalar.f
           : type.kind == IR_UINT ? (double)(uint64_t)scalar.i
                                  : (double)scalar.i;
}

union float_bits {
    _Float16 f16;
    uint16_t u16;
    float f32;
    uint32_t u32;
};

uint64_t scalar_to_bits(ir_scalar scalar, struct scalar_type type)
{
    if (type.kind != IR_FLOAT || type.bits == 64)
        return (uint64_t)scalar.i & UINT64_MAX >> (64 - type.bits);
    return type.bits == 16 ? (union float_bits){.f16 = (_Float16)scalar.f}.u16
                           : (union float_bits){.f32 = (float)scalar.f}.u32;
}

ir_scalar scalar_from_bits(uint64_t bits, struct scalar_type type)
{
    if (type.kind != IR_FLOAT || type.bits == 64)
        return (ir_scalar){.i = wrap_to_width(bits, type)};
    return (ir_scalar){.f = type.bits == 16 ? (union float_bits){.u16 = (uint16_t)bits}.f16
                                            : (union float_bits){.u32 = (uint32_t)bits}.f32};
}

static ir_scalar convert_scalar(struct primitive p, ir_scalar x, bool *defined)
{
    if (p.to.kind == IR_FLOAT)
        return (ir_scalar){.f = round_to_width(scalar_to_number(x, p.from), p.to.bits)};
    if (p.from.kind == IR_FLOAT)
        return (ir_scalar){.i = float_to_integer(x.f, p.to, defined)};
    return (ir_scalar){.i = wrap_to_width((uint64_t)x.i, p.to)};
}

static ir_scalar bitcast_scalar(struct primitive p, ir_scalar x, bool *defined)
{
    ir_scalar result = scalar_from_bits(scalar_to_bits(x, p.from), p.to);
    /* The payload of a NaN is not preserved. */
    if ((p.from.kind == IR_FLOAT && isnan(x.f)) || (p.to.kind == IR_FLOAT && isnan(result.f)))
        *defined = false;
    return result;
}

static double check_domain(bool condition, double result, bool *defined)
{
    *defined &= condition;
    return result;
}

/* As on GPUs, min and max return the other operand if one is NaN. */
static double evaluate_float(enum ir_op op, double x, double y, bool *defined)
{
    switch (op) {
    case IR_ADD: return x + y;
    case IR_SUB: return x - y;
    case IR_MUL: return x * y;
    case IR_DIV: return check_domain(y != 0, x / y, defined);
    case IR_NEG: return -x;
    case IR_ABS: return fabs(x);
    case IR_MIN: return check_domain(!isunordered(x, y), y < x || isnan(x) ? y : x, defined);
    case IR_MAX: return check_domain(!isunordered(x, y), x < y || isnan(x) ? y : x, defined);
    case IR_FLOOR: return floor(x);
    case IR_CEIL: return ceil(x);
    case IR_TRUNC: return trunc(x);
    case IR_ROUND: return check_domain(x - floor(x) != 0.5, rint(x), defined);
    case IR_ROUND_EVEN: return rint(x);
    case IR_SQRT: return check_domain(x >= 0, sqrt(x), defined);
    case IR_POW: return check_domain(x > 0 || (x == 0 && y > 0), pow(x, y), defined);
    case IR_EXP: return exp(x);
    case IR_EXP2: return exp2(x);
    case IR_LOG: return check_domain(x > 0, log(x), defined);
    case IR_LOG2: return check_domain(x > 0, log2(x), defined);
    case IR_SIN: return sin(x);
    case IR_COS: return cos(x);
    case IR_TAN: return tan(x);
    case IR_ASIN: return check_domain(fabs(x) <= 1, asin(x), defined);
    case IR_ACOS: return check_domain(fabs(x) <= 1, acos(x), defined);
    case IR_ATAN: return atan(x);
    case IR_ATAN2: return check_domain(x != 0 || y != 0, atan2(x, y), defined);
    case IR_SINH: return sinh(x);
    case IR_COSH: return cosh(x);
    case IR_TANH: return tanh(x);
    case IR_ASINH: return asinh(x);
    case IR_ACOSH: return check_domain(x >= 1, acosh(x), defined);
    case IR_ATANH: return check_domain(fabs(x) < 1, atanh(x), defined);
    default: return check_domain(false, 0, defined);
    }
}

static bool is_integer_less(struct scalar_type type, int64_t x, int64_t y)
{
    return type.kind == IR_UINT ? (uint64_t)x < (uint64_t)y : x < y;
}

/* Division by zero returns zero. */
static uint64_t divide_integers(struct primitive p, int64_t x, int64_t y, bool *defined)
{
    if (y == 0) {
        *defined = false;
        return 0;
    }
    if (p.from.kind == IR_UINT)
        return p.op == IR_DIV ? (uint64_t)x / (uint64_t)y : (uint64_t)x % (uint64_t)y;
    if (p.op == IR_DIV && y == -1) {
        *defined &= x == 0 || wrap_to_width(-(uint64_t)x, p.from) != x;
        return -(uint64_t)x;
    }
    if (p.op == IR_DIV)
        return (uint64_t)(x / y);
    *defined &= x >= 0 && y > 0;
    int64_t remainder = y == -1 ? 0 : x % y;
    return (uint64_t)(p.op == IR_MOD && remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y
                                                                                     : remainder);
}

static uint64_t evaluate_integer(struct primitive p, int64_t x, int64_t y, bool *defined)
{
    uint64_t a = (uint64_t)x, b = (uint64_t)y;
    switch (p.op) {
    case IR_ADD: return a + b;
    case IR_SUB: return a - b;
    case IR_MUL: return a * b;
    case IR_DIV:
    case IR_MOD:
    case IR_REM: return divide_integers(p, x, y, defined);
    case IR_NEG: return -a;
    case IR_ABS: return is_integer_less(p.from, x, 0) ? -a : a;
    case IR_MIN: return is_integer_less(p.from, y, x) ? b : a;
    case IR_MAX: return is_integer_less(p.from, x, y) ? b : a;
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    case IR_XOR: return a ^ b;
    case IR_NOT: return ~a;
    case IR_SHL:
    case IR_SHR:
        *defined &= b < p.from.bits;
        b &= p.from.bits - 1u;
        return p.op == IR_SHL ? a << b : p.from.kind == IR_INT ? (uint64_t)(x >> b) : a >> b;
    default: *defined = false; return 0;
    }
}

static bool is_less(struct scalar_type type, ir_scalar x, ir_scalar y)
{
    return type.kind == IR_FLOAT ? x.f < y.f : is_integer_less(type, x.i, y.i);
}

static bool is_equal(struct scalar_type type, ir_scalar x, ir_scalar y)
{
    return type.kind == IR_FLOAT ? x.f == y.f : x.i == y.i;
}

ir_scalar evaluate_primitive(struct primitive p, ir_scalar x, ir_scalar y, ir_scalar z, bool *defined)
{
    switch (p.op) {
    case IR_CONVERT: return convert_scalar(p, x, defined);
    case IR_BITCAST: return bitcast_scalar(p, x, defined);
    case IR_SELECT: return x.i ? y : z;
    case IR_LT: return (ir_scalar){.i = is_less(p.from, x, y)};
    case IR_GT: return (ir_scalar){.i = is_less(p.from, y, x)};
    case IR_LE: return (ir_scalar){.i = is_less(p.from, x, y) || is_equal(p.from, x, y)};
    case IR_GE: return (ir_scalar){.i = is_less(p.from, y, x) || is_equal(p.from, x, y)};
    case IR_EQ: return (ir_scalar){.i = is_equal(p.from, x, y)};
    case IR_NE: return (ir_scalar){.i = !is_equal(p.from, x, y)};
    case IR_IS_NAN: return (ir_scalar){.i = isnan(x.f) != 0};
    case IR_IS_INF: return (ir_scalar){.i = isinf(x.f) != 0};
    default: break;
    }
    if (p.from.kind == IR_FLOAT)
        return (ir_scalar){.f = round_to_width(evaluate_float(p.op, x.f, y.f, defined), p.to.bits)};
    return (ir_scalar){.i = wrap_to_width(evaluate_integer(p, x.i, y.i, defined), p.to)};
}
