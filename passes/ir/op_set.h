/* Tests the operation of a value against a list. */
#ifndef SHADERHONE_OP_SET_H
#define SHADERHONE_OP_SET_H

#include "passes/ir/ir.h"

/* `ops` ends with IR_OP_COUNT. */
static inline bool is_op_in_list(enum ir_op op, const enum ir_op *ops)
{
    while (*ops != op && *ops != IR_OP_COUNT)
        ops++;
    return *ops == op;
}

#define is_op(value, ...) is_op_in_list((value)->op, (const enum ir_op[]){__VA_ARGS__, IR_OP_COUNT})

#endif
