/* Matches a tree of operations, as in ir_match(value, m_op(IR_MAX, m_any(&x), m_constant(0))). The operands
 * of a commutative operation match in either order. Captures are valid only if the whole pattern matches. */
#ifndef SHADERHONE_IR_MATCH_H
#define SHADERHONE_IR_MATCH_H

#include "passes/ir/ir.h"

struct ir_pattern {
    enum { IR_MATCH_ANY, IR_MATCH_OP, IR_MATCH_SPLAT } kind;
    enum ir_op op;
    const struct ir_pattern *operands[3]; /* a null entry matches any operand */
    ir_value **capture;
    double number, *number_capture;
};

#define m_any(pointer) (&(struct ir_pattern){.kind = IR_MATCH_ANY, .capture = (pointer)})
#define m_op(operation, ...) m_capture_op(nullptr, operation, __VA_ARGS__)
#define m_capture_op(pointer, operation, ...) \
    (&(struct ir_pattern){ \
        .kind = IR_MATCH_OP, .op = (operation), .operands = {__VA_ARGS__}, .capture = (pointer)})
/* A constant with `value` in every component. */
#define m_constant(value) (&(struct ir_pattern){.kind = IR_MATCH_SPLAT, .number = (value)})
/* A constant with equal components, which is stored in `*pointer`. */
#define m_splat(pointer) (&(struct ir_pattern){.kind = IR_MATCH_SPLAT, .number_capture = (pointer)})

bool ir_match(ir_value *value, const struct ir_pattern *pattern);

#endif
