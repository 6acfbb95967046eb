#include "driver/backend/host/operations.h"

#include "passes/support/text.h"

enum { F = 1 << IR_FLOAT, I = 1 << IR_INT, U = 1 << IR_UINT, B = 1 << IR_BOOL, SAME = -1 };

/* clang-format off */
#define CALL(pattern) {pattern, FORM_CALL}
#define PRODUCT(pattern) {pattern, FORM_PRODUCT}
#define SUM(pattern) {pattern, FORM_SUM}
#define OTHER(pattern) {pattern, FORM_OTHER}
#define STRICT(pattern) {pattern, FORM_STRICT}
#define EXACT(name, op) {#name, op, F, SAME, {CALL(#name "f($0)"), CALL("Math." #name "($0)")}}
#define ROUNDED(name, op) {#name, op, F, SAME, {CALL(#name "f($0)"), CALL("@f32(Math." #name "($0))")}}
#define BOTH(name, op, kinds, pattern) {name, op, kinds, SAME, {pattern, pattern}}

const struct host_operation host_operations[] = {
    {"add", IR_ADD, F, SAME, {SUM("$0 + $1"), CALL("@f32($0 + $1)")}},
    {"sub", IR_SUB, F, SAME, {SUM("$0 - $1"), CALL("@f32($0 - $1)")}},
    {"mul", IR_MUL, F, SAME, {PRODUCT("$0 * $1"), CALL("@f32($0 * $1)")}},
    {"div", IR_DIV, F, SAME, {PRODUCT("$0 / $1"), CALL("@f32($0 / $1)")}},
    BOTH("neg", IR_NEG, F, STRICT("-$0")),
    BOTH("min", IR_MIN, F, CALL("@min($0, $1)")),
    BOTH("max", IR_MAX, F, CALL("@max($0, $1)")),
    {"abs", IR_ABS, F, SAME, {CALL("fabsf($0)"), CALL("Math.abs($0)")}},
    {"round", IR_ROUND, F, SAME, {CALL("rintf($0)"), CALL("@round_even($0)")}},
    {"round-even", IR_ROUND_EVEN, F, SAME, {CALL("rintf($0)"), CALL("@round_even($0)")}},
    {"pow", IR_POW, F, SAME, {CALL("powf($0, $1)"), CALL("@f32(Math.pow($0, $1))")}},
    {"exp2", IR_EXP2, F, SAME, {CALL("exp2f($0)"), CALL("@f32(Math.pow(2, $0))")}},
    {"atan2", IR_ATAN2, F, SAME, {CALL("atan2f($0, $1)"), CALL("@f32(Math.atan2($0, $1))")}},
    EXACT(floor, IR_FLOOR), EXACT(ceil, IR_CEIL), EXACT(trunc, IR_TRUNC),
    ROUNDED(sqrt, IR_SQRT), ROUNDED(exp, IR_EXP), ROUNDED(log, IR_LOG), ROUNDED(log2, IR_LOG2),
    ROUNDED(sin, IR_SIN), ROUNDED(cos, IR_COS), ROUNDED(tan, IR_TAN),
    ROUNDED(asin, IR_ASIN), ROUNDED(acos, IR_ACOS), ROUNDED(atan, IR_ATAN),
    ROUNDED(sinh, IR_SINH), ROUNDED(cosh, IR_COSH), ROUNDED(tanh, IR_TANH),
    ROUNDED(asinh, IR_ASINH), ROUNDED(acosh, IR_ACOSH), ROUNDED(atanh, IR_ATANH),
    {"is-nan", IR_IS_NAN, F, SAME, {OTHER("isnan($0) != 0"), CALL("Number.isNaN($0)")}},
    {"is-inf", IR_IS_INF, F, SAME, {OTHER("isinf($0) != 0"), OTHER("Math.abs($0) === Infinity")}},

    {"add", IR_ADD, I, SAME, {CALL("@add($0, $1)"), STRICT("($0 + $1) | 0")}},
    {"sub", IR_SUB, I, SAME, {CALL("@sub($0, $1)"), STRICT("($0 - $1) | 0")}},
    {"mul", IR_MUL, I, SAME, {CALL("@mul($0, $1)"), CALL("Math.imul($0, $1)")}},
    {"div", IR_DIV, I, SAME, {CALL("@div($0, $1)"), STRICT("($0 / $1) | 0")}},
    {"rem", IR_REM, I, SAME, {CALL("@rem($0, $1)"), STRICT("($0 % $1) | 0")}},
    BOTH("mod", IR_MOD, I, CALL("@mod($0, $1)")),
    {"neg", IR_NEG, I, SAME, {CALL("@sub(0, $0)"), STRICT("-$0 | 0")}},
    {"abs", IR_ABS, I, SAME, {CALL("@abs($0)"), OTHER("Math.abs($0) | 0")}},
    {"min", IR_MIN, I, SAME, {CALL("@min_int($0, $1)"), CALL("Math.min($0, $1)")}},
    {"max", IR_MAX, I, SAME, {CALL("@max_int($0, $1)"), CALL("Math.max($0, $1)")}},
    BOTH("and", IR_AND, I, STRICT("$0 & $1")),
    BOTH("or", IR_OR, I, STRICT("$0 | $1")),
    BOTH("xor", IR_XOR, I, STRICT("$0 ^ $1")),
    BOTH("not", IR_NOT, I, STRICT("~$0")),
    {"shl", IR_SHL, I, SAME, {STRICT("(int32_t)((uint32_t)$0 << ($1 & 31))"), STRICT("$0 << $1")}},
    {"shr", IR_SHR, I, SAME, {STRICT("$0 >> ($1 & 31)"), STRICT("$0 >> $1")}},

    {"add", IR_ADD, U, SAME, {STRICT("$0 + $1"), STRICT("($0 + $1) >>> 0")}},
    {"sub", IR_SUB, U, SAME, {STRICT("$0 - $1"), STRICT("($0 - $1) >>> 0")}},
    {"mul", IR_MUL, U, SAME, {STRICT("$0 * $1"), OTHER("Math.imul($0, $1) >>> 0")}},
    {"div", IR_DIV, U, SAME, {CALL("@div_uint($0, $1)"), STRICT("($0 / $1) >>> 0")}},
    {"mod", IR_MOD, U, SAME, {CALL("@mod_uint($0, $1)"), STRICT("($0 % $1) >>> 0")}},
    {"neg", IR_NEG, U, SAME, {STRICT("0u - $0"), STRICT("-$0 >>> 0")}},
    {"min", IR_MIN, U, SAME, {CALL("@min_uint($0, $1)"), CALL("Math.min($0, $1)")}},
    {"max", IR_MAX, U, SAME, {CALL("@max_uint($0, $1)"), CALL("Math.max($0, $1)")}},
    {"and", IR_AND, U, SAME, {STRICT("$0 & $1"), STRICT("($0 & $1) >>> 0")}},
    {"or", IR_OR, U, SAME, {STRICT("$0 | $1"), STRICT("($0 | $1) >>> 0")}},
    {"xor", IR_XOR, U, SAME, {STRICT("$0 ^ $1"), STRICT("($0 ^ $1) >>> 0")}},
    {"not", IR_NOT, U, SAME, {STRICT("~$0"), STRICT("~$0 >>> 0")}},
    {"shl", IR_SHL, U, SAME, {STRICT("$0 << ($1 & 31)"), STRICT("($0 << $1) >>> 0")}},
    {"shr", IR_SHR, U, SAME, {STRICT("$0 >> ($1 & 31)"), STRICT("$0 >>> $1")}},

    BOTH("and", IR_AND, B, OTHER("$0 && $1")),
    BOTH("or", IR_OR, B, OTHER("$0 || $1")),
    BOTH("not", IR_NOT, B, STRICT("!$0")),
    {"xor", IR_XOR, B, SAME, {OTHER("$0 != $1"), OTHER("$0 !== $1")}},
    BOTH("lt", IR_LT, F | I | U, OTHER("$0 < $1")),
    BOTH("le", IR_LE, F | I | U, OTHER("$0 <= $1")),
    BOTH("gt", IR_GT, F | I | U, OTHER("$0 > $1")),
    BOTH("ge", IR_GE, F | I | U, OTHER("$0 >= $1")),
    {"eq", IR_EQ, F | I | U | B, SAME, {OTHER("$0 == $1"), OTHER("$0 === $1")}},
    {"ne", IR_NE, F | I | U | B, SAME, {OTHER("$0 != $1"), OTHER("$0 !== $1")}},
    BOTH("select", IR_SELECT, F | I | U | B, OTHER("$0 ? $1 : $2")),

    {"to-float", IR_CONVERT, I | U, IR_FLOAT, {STRICT("(float)$0"), CALL("@f32($0)")}},
    {"to-int", IR_CONVERT, F, IR_INT, {CALL("@to_int($0)"), CALL("@to_int($0)")}},
    {"to-uint", IR_CONVERT, F, IR_UINT, {CALL("@to_uint($0)"), CALL("@to_uint($0)")}},
    {"to-int", IR_CONVERT, U, IR_INT, {STRICT("(int32_t)$0"), STRICT("$0 | 0")}},
    {"to-uint", IR_CONVERT, I, IR_UINT, {STRICT("(uint32_t)$0"), STRICT("$0 >>> 0")}},
    {"as-int", IR_BITCAST, U, IR_INT, {STRICT("(int32_t)$0"), STRICT("$0 | 0")}},
    {"as-uint", IR_BITCAST, I, IR_UINT, {STRICT("(uint32_t)$0"), STRICT("$0 >>> 0")}},
    {"as-int", IR_BITCAST, F, IR_INT, {OTHER("(int32_t)@bits_of($0)"), OTHER("@bits_of($0) | 0")}},
    {"as-uint", IR_BITCAST, F, IR_UINT, {CALL("@bits_of($0)"), CALL("@bits_of($0)")}},
    {"as-float", IR_BITCAST, I | U, IR_FLOAT, {STRICT("@from_bits((uint32_t)$0)"), CALL("@from_bits($0)")}},
    {},
};

#define C_HELPER(type, name, body) \
    "static inline " #type " @" name "(" #type " a, " #type " b) { return " body "; }\n"
#define JS_UNARY(name, body) "/** @param {number} a */\nconst " name " = (a) => " body ";\n"
#define JS_BINARY(name, body) "/** @param {number} a @param {number} b */\nconst " name " = (a, b) => " body ";\n"

/* No helper calls another. */
const struct host_helper host_helpers[] = {
    {"f32", {nullptr, "const f32 = Math.fround;\n"}},
    {"min", {C_HELPER(float, "min", "b < a || isnan(a) ? b : a"), JS_BINARY("min", "(b < a || Number.isNaN(a) ? b : a)")}},
    {"max", {C_HELPER(float, "max", "a < b || isnan(a) ? b : a"), JS_BINARY("max", "(a < b || Number.isNaN(a) ? b : a)")}},
    {"round_even", {nullptr, JS_UNARY("round_even", "(Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a))")}},
    {"add", {C_HELPER(int32_t, "add", "(int32_t)((uint32_t)a + (uint32_t)b)")}},
    {"sub", {C_HELPER(int32_t, "sub", "(int32_t)((uint32_t)a - (uint32_t)b)")}},
    {"mul", {C_HELPER(int32_t, "mul", "(int32_t)((uint32_t)a * (uint32_t)b)")}},
    {"div", {C_HELPER(int32_t, "div", "b == 0 ? 0 : (int32_t)((int64_t)a / b)")}},
    {"rem", {C_HELPER(int32_t, "rem", "b == 0 || b == -1 ? 0 : a % b")}},
    {"mod", {C_HELPER(int32_t, "mod", "b == 0 ? 0 : (int32_t)(((int64_t)a % b + b) % b)"), JS_BINARY("mod", "(((a % b) + b) % b) | 0")}},
    {"abs", {"static inline int32_t @abs(int32_t a) { return a < 0 ? (int32_t)(0u - (uint32_t)a) : a; }\n"}},
    {"min_int", {C_HELPER(int32_t, "min_int", "b < a ? b : a")}},
    {"max_int", {C_HELPER(int32_t, "max_int", "a < b ? b : a")}},
    {"div_uint", {C_HELPER(uint32_t, "div_uint", "b == 0 ? 0 : a / b")}},
    {"mod_uint", {C_HELPER(uint32_t, "mod_uint", "b == 0 ? 0 : a % b")}},
    {"min_uint", {C_HELPER(uint32_t, "min_uint", "b < a ? b : a")}},
    {"max_uint", {C_HELPER(uint32_t, "max_uint", "a < b ? b : a")}},
    {"index", {C_HELPER(int32_t, "index", "a < 0 ? 0 : a < b ? a : b - 1"), JS_BINARY("index", "Math.max(0, Math.min(a, b - 1))")}},
    {"to_int", {"static inline int32_t @to_int(float a)\n{\n"
                "    return isnan(a) ? 0 : a >= 2147483648.0f ? INT32_MAX : a <= -2147483648.0f ? INT32_MIN : (int32_t)a;\n}\n",
                JS_UNARY("to_int", "Math.max(-2147483648, Math.min(a, 2147483647)) | 0")}},
    {"to_uint", {"static inline uint32_t @to_uint(float a) { return a >= 4294967296.0f ? UINT32_MAX : a > 0 ? (uint32_t)a : 0; }\n",
                 JS_UNARY("to_uint", "Math.max(0, Math.min(a, 4294967295)) >>> 0")}},
    {"bits_of", {"static inline uint32_t @bits_of(float a) { uint32_t b; memcpy(&b, &a, 4); return b; }\n",
                 JS_UNARY("bits_of", "new Uint32Array(Float32Array.of(a).buffer)[0]")}},
    {"from_bits", {"static inline float @from_bits(uint32_t a) { float b; memcpy(&b, &a, 4); return b; }\n",
                   JS_UNARY("from_bits", "new Float32Array(Uint32Array.of(a).buffer)[0]")}},
    {},
};
/* clang-format on */

const char *const host_kind_names[IR_BOOL + 1] = {"float", "int", "uint", "bool"};

const struct host_operation *host_find_operation(struct primitive primitive)
{
    for (const struct host_operation *row = host_operations; row->name; row++)
        if (row->op == primitive.op && row->from >> primitive.from.kind & 1 &&
            (row->to == SAME || row->to == primitive.to.kind))
            return row;
    return nullptr;
}

const char *host_get_type_name(struct arena *arena, enum ir_kind kind, unsigned rows, unsigned columns)
{
    static const char *const prefixes[] = {"", "i", "u", "b"};
    if (columns == 1)
        return rows == 1 ? host_kind_names[kind] : arena_printf(arena, "%svec%u", prefixes[kind], rows);
    return rows == columns ? arena_printf(arena, "%smat%u", prefixes[kind], rows)
                           : arena_printf(arena, "%smat%ux%u", prefixes[kind], columns, rows);
}
