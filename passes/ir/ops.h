/* The IR's operations. Arithmetic is generic: the operands' type says whether it is float, signed, unsigned
 * or bool, and each operation means what its SPIR-V instruction means. */
#ifndef SHADERHONE_IR_OPS_H
#define SHADERHONE_IR_OPS_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <stdint.h>

enum ir_trait {
    IR_TRAIT_PURE = 1 << 0, /* depends on its operands alone, so it may be shared, moved or dropped */
    IR_TRAIT_COMPONENTWISE = 1 << 1,   /* component i uses component i of each operand, or a scalar */
    IR_TRAIT_COMMUTATIVE = 1 << 2,     /* in its first two operands */
    IR_TRAIT_PREDICATE = 1 << 3,       /* yields bools from numbers */
    IR_TRAIT_RELATIONAL = 1 << 4,      /* <, <=, >, >=, == or != */
    IR_TRAIT_ORDERING = 1 << 5,        /* <, <=, > or >= */
    IR_TRAIT_DETERMINISTIC = 1 << 6,   /* every GPU gives the same bits, so constants always fold */
    IR_TRAIT_CONSTRUCT = 1 << 7,       /* owns blocks */
    IR_TRAIT_JUMP = 1 << 8,            /* ends a block */
    IR_TRAIT_LITERAL = 1 << 9,         /* a constant, or an undefined value */
    IR_TRAIT_COMPUTES = 1 << 10,       /* arithmetic, as opposed to reads, moves and swizzles */
    IR_TRAIT_FUNCTION = 1 << 11,       /* a built-in function or a matrix product */
    IR_TRAIT_TRANSCENDENTAL = 1 << 12, /* runs on the special function unit; square roots count too */
    IR_TRAIT_TRIGONOMETRIC = 1 << 13,  /* circular or hyperbolic, or an inverse of those */
    IR_TRAIT_PERIODIC = 1 << 14,
    IR_TRAIT_VECTOR = 1 << 15, /* a geometric function */
    IR_TRAIT_MATRIX = 1 << 16,
    IR_TRAIT_MATRIX_PRODUCT = 1 << 17,
    IR_TRAIT_DERIVATIVE_X = 1 << 18, /* needs the whole quad; fwidth has both axes */
    IR_TRAIT_DERIVATIVE_Y = 1 << 19,
    IR_TRAIT_DERIVATIVE = IR_TRAIT_DERIVATIVE_X | IR_TRAIT_DERIVATIVE_Y,
    IR_TRAIT_DERIVATIVE_CONTROL = 1 << 20, /* fine or coarse */
};

/* Marks a GLSL.std.450 instruction in the table's SPIR-V columns. */
#define IR_EXTENDED 0x10000
#define IR_STD(name) (IR_EXTENDED | GLSLstd450##name)
/* Sets of traits that many rows share. */
#define IR_MATH (IR_TRAIT_PURE | IR_TRAIT_COMPONENTWISE | IR_TRAIT_COMPUTES)
#define IR_EXACT (IR_MATH | IR_TRAIT_DETERMINISTIC)
#define IR_PREDICATE (IR_EXACT | IR_TRAIT_PREDICATE)
#define IR_ORDERING (IR_PREDICATE | IR_TRAIT_RELATIONAL | IR_TRAIT_ORDERING)
#define IR_SFU (IR_MATH | IR_TRAIT_FUNCTION | IR_TRAIT_TRANSCENDENTAL)
#define IR_TRIG (IR_SFU | IR_TRAIT_TRIGONOMETRIC)
#define IR_GEOMETRY (IR_TRAIT_PURE | IR_TRAIT_COMPUTES | IR_TRAIT_FUNCTION | IR_TRAIT_VECTOR)
#define IR_MATRIX (IR_TRAIT_PURE | IR_TRAIT_COMPUTES | IR_TRAIT_FUNCTION | IR_TRAIT_MATRIX)
#define IR_QUAD (IR_TRAIT_COMPONENTWISE | IR_TRAIT_COMPUTES | IR_TRAIT_FUNCTION)

/* Name, printed name, operand count (-1: any), traits, and SPIR-V opcodes for float, int, uint and bool. */
/* clang-format off */
#define IR_OPS(X) \
    X(CONSTANT, "constant", 0, IR_TRAIT_PURE | IR_TRAIT_LITERAL) /* `constant` holds the components */ \
    X(UNDEFINED, "undefined", 0, IR_TRAIT_PURE | IR_TRAIT_LITERAL) /* may be replaced by any value */ \
    X(LITERAL, "literal", 0, IR_TRAIT_PURE) /* `index` is a raw operand word of an opaque instruction */ \
    X(SPEC, "spec", -1, IR_TRAIT_PURE) /* a specialization constant; see `opaque` */ \
    X(ADDRESS, "address", -1, IR_TRAIT_PURE) /* `variable` and indices; has the type that it points to */ \
    X(READ, "read", 1, IR_TRAIT_PURE) /* from an address that nothing writes */ \
    X(LOAD, "load", 1, 0) \
    X(STORE, "store", 2, 0) /* address, value */ \
    X(COMPOSE, "compose", -1, IR_TRAIT_PURE | IR_TRAIT_DETERMINISTIC) /* every swizzle, splat, column and constructor; see `swizzle` */ \
    X(AGGREGATE, "aggregate", -1, IR_TRAIT_PURE) /* a struct or array from its members */ \
    X(MEMBER, "member", 1, IR_TRAIT_PURE) /* member `index` of a struct or array */ \
    X(TEXTURE, "texture", -1, 0) /* see `texture` */ \
    X(OPAQUE, "opaque", -1, 0) /* an unknown instruction with side effects; see `opaque` */ \
    X(OPAQUE_PURE, "opaque", -1, IR_TRAIT_PURE) /* one without side effects, such as OpSampledImage or packHalf2x16 */ \
    X(IF, "if", 1, IR_TRAIT_CONSTRUCT) /* two blocks: true, false */ \
    X(SWITCH, "switch", 1, IR_TRAIT_CONSTRUCT) /* one block per case, no fall-through; the last is the default */ \
    X(LOOP, "loop", 0, IR_TRAIT_CONSTRUCT) /* one block */ \
    X(MERGE_PHI, "merge_phi", -1, 0) /* phi after `target`: operand i comes from its break i */ \
    X(LOOP_PHI, "loop_phi", -1, 0) /* phi of loop `target`: the initial value, then one per continue */ \
    X(BREAK, "break", 0, IR_TRAIT_JUMP) /* exits `target`: the end of an arm, or `break` */ \
    X(CONTINUE, "continue", 0, IR_TRAIT_JUMP) /* `continue` of the innermost loop, `target` */ \
    X(KILL, "discard", 0, IR_TRAIT_JUMP) /* `index` is OpKill or OpTerminateInvocation */ \
    X(END, "end", 0, IR_TRAIT_JUMP) /* the end of the shader; in a nested block, unreachable */ \
    X(CONVERT, "convert", 1, IR_MATH) /* between float, int and uint of any width; never bool */ \
    X(BITCAST, "bitcast", 1, IR_EXACT) /* between types of one width */ \
    X(SELECT, "select", 3, IR_EXACT, SpvOpSelect, SpvOpSelect, SpvOpSelect, SpvOpSelect) /* condition, if true, if false */ \
    X(ADD, "+", 2, IR_EXACT | IR_TRAIT_COMMUTATIVE, SpvOpFAdd, SpvOpIAdd, SpvOpIAdd) \
    X(SUB, "-", 2, IR_EXACT, SpvOpFSub, SpvOpISub, SpvOpISub) \
    X(MUL, "*", 2, IR_EXACT | IR_TRAIT_COMMUTATIVE, SpvOpFMul, SpvOpIMul, SpvOpIMul) \
    X(DIV, "/", 2, IR_MATH, SpvOpFDiv, SpvOpSDiv, SpvOpUDiv) \
    X(MOD, "mod", 2, IR_MATH, SpvOpFMod, SpvOpSMod, SpvOpUMod) \
    X(REM, "rem", 2, IR_MATH, SpvOpFRem, SpvOpSRem) \
    X(NEG, "-", 1, IR_EXACT, SpvOpFNegate, SpvOpSNegate, SpvOpSNegate) \
    X(LT, "<", 2, IR_ORDERING, SpvOpFOrdLessThan, SpvOpSLessThan, SpvOpULessThan) \
    X(LE, "<=", 2, IR_ORDERING, SpvOpFOrdLessThanEqual, SpvOpSLessThanEqual, SpvOpULessThanEqual) \
    X(GT, ">", 2, IR_ORDERING, SpvOpFOrdGreaterThan, SpvOpSGreaterThan, SpvOpUGreaterThan) \
    X(GE, ">=", 2, IR_ORDERING, SpvOpFOrdGreaterThanEqual, SpvOpSGreaterThanEqual, SpvOpUGreaterThanEqual) \
    X(EQ, "==", 2, IR_PREDICATE | IR_TRAIT_COMMUTATIVE | IR_TRAIT_RELATIONAL, SpvOpFOrdEqual, SpvOpIEqual, SpvOpIEqual, SpvOpLogicalEqual) \
    X(NE, "!=", 2, IR_PREDICATE | IR_TRAIT_COMMUTATIVE | IR_TRAIT_RELATIONAL, SpvOpFUnordNotEqual, SpvOpINotEqual, SpvOpINotEqual, SpvOpLogicalNotEqual) \
    X(IS_NAN, "isnan", 1, IR_PREDICATE, SpvOpIsNan) \
    X(IS_INF, "isinf", 1, IR_PREDICATE, SpvOpIsInf) \
    X(AND, "&", 2, IR_EXACT | IR_TRAIT_COMMUTATIVE, 0, SpvOpBitwiseAnd, SpvOpBitwiseAnd, SpvOpLogicalAnd) \
    X(OR, "|", 2, IR_EXACT | IR_TRAIT_COMMUTATIVE, 0, SpvOpBitwiseOr, SpvOpBitwiseOr, SpvOpLogicalOr) \
    X(XOR, "^", 2, IR_EXACT | IR_TRAIT_COMMUTATIVE, 0, SpvOpBitwiseXor, SpvOpBitwiseXor) \
    X(NOT, "!", 1, IR_EXACT, 0, SpvOpNot, SpvOpNot, SpvOpLogicalNot) \
    X(SHL, "<<", 2, IR_EXACT, 0, SpvOpShiftLeftLogical, SpvOpShiftLeftLogical) /* the count may differ in type */ \
    X(SHR, ">>", 2, IR_EXACT, 0, SpvOpShiftRightArithmetic, SpvOpShiftRightLogical) \
    X(ANY, "any", 1, IR_TRAIT_PURE | IR_TRAIT_DETERMINISTIC | IR_TRAIT_COMPUTES, 0, 0, 0, SpvOpAny) \
    X(ALL, "all", 1, IR_TRAIT_PURE | IR_TRAIT_DETERMINISTIC | IR_TRAIT_COMPUTES, 0, 0, 0, SpvOpAll) \
    X(ABS, "abs", 1, IR_EXACT | IR_TRAIT_FUNCTION, IR_STD(FAbs), IR_STD(SAbs)) \
    X(SIGN, "sign", 1, IR_EXACT | IR_TRAIT_FUNCTION, IR_STD(FSign), IR_STD(SSign)) \
    X(MIN, "min", 2, IR_EXACT | IR_TRAIT_COMMUTATIVE | IR_TRAIT_FUNCTION, IR_STD(FMin), IR_STD(SMin), IR_STD(UMin)) \
    X(MAX, "max", 2, IR_EXACT | IR_TRAIT_COMMUTATIVE | IR_TRAIT_FUNCTION, IR_STD(FMax), IR_STD(SMax), IR_STD(UMax)) \
    X(CLAMP, "clamp", 3, IR_EXACT | IR_TRAIT_FUNCTION, IR_STD(FClamp), IR_STD(SClamp), IR_STD(UClamp)) \
    X(FLOOR, "floor", 1, IR_EXACT | IR_TRAIT_FUNCTION, IR_STD(Floor)) \
    X(CEIL, "ceil", 1, IR_EXACT | IR_TRAIT_FUNCTION, IR_STD(Ceil)) \
    X(TRUNC, "trunc", 1, IR_EXACT | IR_TRAIT_FUNCTION, IR_STD(Trunc)) \
    X(ROUND, "round", 1, IR_MATH | IR_TRAIT_FUNCTION, IR_STD(Round)) \
    X(ROUND_EVEN, "roundEven", 1, IR_EXACT | IR_TRAIT_FUNCTION, IR_STD(RoundEven)) \
    X(FRACT, "fract", 1, IR_MATH | IR_TRAIT_FUNCTION, IR_STD(Fract)) \
    X(STEP, "step", 2, IR_EXACT | IR_TRAIT_FUNCTION, IR_STD(Step)) \
    X(MIX, "mix", 3, IR_MATH | IR_TRAIT_FUNCTION, IR_STD(FMix)) \
    X(SMOOTHSTEP, "smoothstep", 3, IR_MATH | IR_TRAIT_FUNCTION, IR_STD(SmoothStep)) \
    X(FMA, "fma", 3, IR_MATH | IR_TRAIT_FUNCTION, IR_STD(Fma)) \
    X(RADIANS, "radians", 1, IR_MATH | IR_TRAIT_FUNCTION, IR_STD(Radians)) \
    X(DEGREES, "degrees", 1, IR_MATH | IR_TRAIT_FUNCTION, IR_STD(Degrees)) \
    X(SQRT, "sqrt", 1, IR_SFU, IR_STD(Sqrt)) \
    X(RSQRT, "inversesqrt", 1, IR_SFU, IR_STD(InverseSqrt)) \
    X(POW, "pow", 2, IR_SFU, IR_STD(Pow)) \
    X(EXP, "exp", 1, IR_SFU, IR_STD(Exp)) \
    X(EXP2, "exp2", 1, IR_SFU, IR_STD(Exp2)) \
    X(LOG, "log", 1, IR_SFU, IR_STD(Log)) \
    X(LOG2, "log2", 1, IR_SFU, IR_STD(Log2)) \
    X(SIN, "sin", 1, IR_TRIG | IR_TRAIT_PERIODIC, IR_STD(Sin)) \
    X(COS, "cos", 1, IR_TRIG | IR_TRAIT_PERIODIC, IR_STD(Cos)) \
    X(TAN, "tan", 1, IR_TRIG | IR_TRAIT_PERIODIC, IR_STD(Tan)) \
    X(ASIN, "asin", 1, IR_TRIG, IR_STD(Asin)) \
    X(ACOS, "acos", 1, IR_TRIG, IR_STD(Acos)) \
    X(ATAN, "atan", 1, IR_TRIG, IR_STD(Atan)) \
    X(ATAN2, "atan", 2, IR_TRIG, IR_STD(Atan2)) \
    X(SINH, "sinh", 1, IR_TRIG, IR_STD(Sinh)) \
    X(COSH, "cosh", 1, IR_TRIG, IR_STD(Cosh)) \
    X(TANH, "tanh", 1, IR_TRIG, IR_STD(Tanh)) \
    X(ASINH, "asinh", 1, IR_TRIG, IR_STD(Asinh)) \
    X(ACOSH, "acosh", 1, IR_TRIG, IR_STD(Acosh)) \
    X(ATANH, "atanh", 1, IR_TRIG, IR_STD(Atanh)) \
    X(DOT, "dot", 2, IR_GEOMETRY | IR_TRAIT_COMMUTATIVE, SpvOpDot) \
    X(CROSS, "cross", 2, IR_GEOMETRY, IR_STD(Cross)) \
    X(LENGTH, "length", 1, IR_GEOMETRY, IR_STD(Length)) \
    X(DISTANCE, "distance", 2, IR_GEOMETRY, IR_STD(Distance)) \
    X(NORMALIZE, "normalize", 1, IR_GEOMETRY, IR_STD(Normalize)) \
    X(REFLECT, "reflect", 2, IR_GEOMETRY, IR_STD(Reflect)) \
    X(REFRACT, "refract", 3, IR_GEOMETRY, IR_STD(Refract)) \
    X(FACEFORWARD, "faceforward", 3, IR_GEOMETRY, IR_STD(FaceForward)) \
    X(MAT_VEC, "*", 2, IR_MATRIX | IR_TRAIT_MATRIX_PRODUCT, SpvOpMatrixTimesVector) \
    X(VEC_MAT, "*", 2, IR_MATRIX | IR_TRAIT_MATRIX_PRODUCT, SpvOpVectorTimesMatrix) \
    X(MAT_MAT, "*", 2, IR_MATRIX | IR_TRAIT_MATRIX_PRODUCT, SpvOpMatrixTimesMatrix) \
    X(OUTER, "outerProduct", 2, IR_MATRIX, SpvOpOuterProduct) \
    X(TRANSPOSE, "transpose", 1, IR_MATRIX | IR_TRAIT_DETERMINISTIC, SpvOpTranspose) \
    X(INVERSE, "inverse", 1, IR_MATRIX, IR_STD(MatrixInverse)) \
    X(DETERMINANT, "determinant", 1, IR_MATRIX, IR_STD(Determinant)) \
    X(DDX, "dFdx", 1, IR_QUAD | IR_TRAIT_DERIVATIVE_X, SpvOpDPdx) \
    X(DDY, "dFdy", 1, IR_QUAD | IR_TRAIT_DERIVATIVE_Y, SpvOpDPdy) \
    X(FWIDTH, "fwidth", 1, IR_QUAD | IR_TRAIT_DERIVATIVE, SpvOpFwidth) \
    X(DDX_FINE, "dFdxFine", 1, IR_QUAD | IR_TRAIT_DERIVATIVE_X | IR_TRAIT_DERIVATIVE_CONTROL, SpvOpDPdxFine) \
    X(DDY_FINE, "dFdyFine", 1, IR_QUAD | IR_TRAIT_DERIVATIVE_Y | IR_TRAIT_DERIVATIVE_CONTROL, SpvOpDPdyFine) \
    X(FWIDTH_FINE, "fwidthFine", 1, IR_QUAD | IR_TRAIT_DERIVATIVE | IR_TRAIT_DERIVATIVE_CONTROL, SpvOpFwidthFine) \
    X(DDX_COARSE, "dFdxCoarse", 1, IR_QUAD | IR_TRAIT_DERIVATIVE_X | IR_TRAIT_DERIVATIVE_CONTROL, SpvOpDPdxCoarse) \
    X(DDY_COARSE, "dFdyCoarse", 1, IR_QUAD | IR_TRAIT_DERIVATIVE_Y | IR_TRAIT_DERIVATIVE_CONTROL, SpvOpDPdyCoarse) \
    X(FWIDTH_COARSE, "fwidthCoarse", 1, IR_QUAD | IR_TRAIT_DERIVATIVE | IR_TRAIT_DERIVATIVE_CONTROL, SpvOpFwidthCoarse)

enum ir_op {
#define X(name, ...) IR_##name,
    IR_OPS(X)
#undef X
    IR_OP_COUNT
};
/* clang-format on */

struct ir_op_info {
    const char *name;
    int operand_count;
    unsigned traits;
    uint32_t spirv[4]; /* indexed by the first operand's enum ir_kind */
};

extern const struct ir_op_info ir_ops[IR_OP_COUNT];

/* Whether `op` has any of `traits`. */
static inline bool ir_op_has_trait(enum ir_op op, unsigned traits)
{
    return ir_ops[op].traits & traits;
}

#endif
