/* Internal interface of the expression printer. print.c finds a source for each component of a value,
 * print_operations.c prints the operations, and new_variables.c declares locals and uniforms. */
#ifndef SHADERHONE_PRINTER_H
#define SHADERHONE_PRINTER_H

#include "driver/diff/proposal.h"

struct expr_printer {
    struct edit_site *site;
    struct proposer *proposer;
    struct arena *arena;
    bool hlsl;
    bool is_dry_run;        /* count the uses of values, and declare nothing */
    bool counts_edits;      /* the dry run also adds to proposer.edit_counts */
    bool for_host;          /* print a formula for the host, which can read only uniforms */
    struct map use_counts;  /* by value id */
    struct map host_locals; /* by value id: the name of its local in `host_code` */
    struct text host_code;  /* the declarations before the host's formula */
    const ir_value *root;   /* the value of the whole edit */
    unsigned budget;        /* operations left before the expression is too long to read */
};

static const printed_expr unprintable = {nullptr, PRECEDENCE_POSTFIX};

#define format_expr(printer, precedence, ...) \
    ((printed_expr){arena_printf((printer)->arena, __VA_ARGS__), precedence})

struct expr_printer create_printer(struct edit_site *site, ir_value *root);
printed_expr print_value(struct expr_printer *printer, ir_value *value);
bool is_splat(ir_value *value);
/* Like print_value, but prints only one component of a splat. */
printed_expr print_compact_value(struct expr_printer *printer, ir_value *value);
printed_expr print_operation(struct expr_printer *printer, ir_value *value);
/* Returns null if edits do not support `type`. */
const char *print_type(const struct expr_printer *printer, const ir_type *type);

/* Returns the name of a local that this edit or an earlier one declared for `value`, or null. */
const char *find_new_local(struct expr_printer *printer, const ir_value *value);
/* Declares a local for `value` and returns its name, or null. The operands of `initializer` are those of the
 * site from `first_operand` on. */
const char *declare_local(struct expr_printer *printer, ir_value *value, printed_expr initializer,
                          size_t first_operand);
/* Declares a uniform for `value`, which the host computes. Returns its name, or null. */
const char *declare_uniform(struct expr_printer *printer, ir_value *value);

#endif
