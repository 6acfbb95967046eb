/* The name of each primitive in the manifest, and its expression in C and JavaScript. */
#ifndef SHADERHONE_HOST_OPERATIONS_H
#define SHADERHONE_HOST_OPERATIONS_H

#include "passes/ir/primitive.h"

/* The form of an expression, which determines where it and its operands need parentheses. FORM_STRICT accepts
 * only calls and names as bare operands. */
enum host_form { FORM_CALL, FORM_PRODUCT, FORM_SUM, FORM_OTHER, FORM_STRICT };

/* In a pattern, `$0` to `$2` are the operands and `@name(` calls a helper. */
struct host_expression {
    const char *text;
    enum host_form form;
};

struct host_operation {
    const char *name;
    enum ir_op op;
    unsigned from;                      /* a bit for each enum ir_kind that the operands may have */
    int to;                             /* the enum ir_kind of a conversion, or -1 */
    struct host_expression patterns[2]; /* by enum host_language */
};

struct host_helper {
    const char *name;
    const char *definitions[2]; /* by enum host_language; in C, `@` stands for the prefix */
};

/* Both tables end with a null name. */
extern const struct host_operation host_operations[];
extern const struct host_helper host_helpers[];
extern const char *const host_kind_names[IR_BOOL + 1];

/* Returns null if the host cannot compute `primitive`. */
const struct host_operation *host_find_operation(struct primitive primitive);
/* Returns the GLSL name of a type. */
const char *host_get_type_name(struct arena *arena, enum ir_kind kind, unsigned rows, unsigned columns);

#endif
