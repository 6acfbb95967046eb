/* The scalar operations that all arithmetic expands to, and the only ones in a host program. */
#ifndef SHADERHONE_PRIMITIVE_H
#define SHADERHONE_PRIMITIVE_H

#include "passes/ir/ir.h"

struct scalar_type {
    uint8_t kind; /* a numeric enum ir_kind */
    uint8_t bits;
};

struct primitive {
    enum ir_op op;
    struct scalar_type from; /* of the first operand; for IR_SELECT, of the other two */
    struct scalar_type to;
};

static inline struct scalar_type get_scalar_type(const ir_type *type)
{
    return (struct scalar_type){(uint8_t)type->kind, type->bits};
}

/* Rounds to the nearest float of 16, 32 or 64 bits. */
double round_to_width(double number, unsigned bits);
/* Wraps `number` to the width of `type`, and extends it as ir_scalar requires. */
int64_t wrap_to_width(uint64_t number, struct scalar_type type);
/* Converts `number` to `type`. Floats round, and integers truncate and saturate. */
ir_scalar scalar_from_number(double number, struct scalar_type type);
double scalar_to_number(ir_scalar scalar, struct scalar_type type);
uint64_t scalar_to_bits(ir_scalar scalar, struct scalar_type type);
ir_scalar scalar_from_bits(uint64_t bits, struct scalar_type type);

/* Never traps. Clears `*defined` if the result is undefined or the operation is not a primitive. Unused
 * operands are ignored. */
ir_scalar evaluate_primitive(struct primitive primitive, ir_scalar x, ir_scalar y, ir_scalar z,
                             bool *defined);

#endif
