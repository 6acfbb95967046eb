/* The semantics of arithmetic. Each operation expands to primitives, which are either evaluated or recorded,
 * so constant folding, the interpreter and the generated host code share one definition. */
#ifndef SHADERHONE_EVALUATE_H
#define SHADERHONE_EVALUATE_H

#include "passes/ir/primitive.h"

/* Whether evaluate_value can compute `op`. */
static inline bool is_arithmetic(enum ir_op op)
{
    return op == IR_COMPOSE || (ir_op_has_trait(op, IR_TRAIT_COMPUTES) && ir_op_has_trait(op, IR_TRAIT_PURE));
}

/* Computes `value` from `operands`, reading only its op, type, swizzle and operand types. Returns false if it
 * is not arithmetic or its result is undefined. Always fills `result`, which must not overlap an operand. */
bool evaluate_value(const ir_value *value, const ir_scalar *const *operands, ir_scalar *result);

/* Receives the primitives of an expansion, which never inspects a scalar, so scalars may be handles. */
struct expander {
    ir_scalar (*apply)(struct expander *expander, struct primitive primitive, ir_scalar x, ir_scalar y,
                       ir_scalar z);
    ir_scalar (*constant)(struct expander *expander, struct scalar_type type, ir_scalar number);
};

/* Expands the arithmetic `value`. A null `expander` evaluates it, and the result is as for evaluate_value. */
bool expand_value(struct expander *expander, const ir_value *value, const ir_scalar *const *operands,
                  ir_scalar *result);

#endif
