/* Internal interface of the legality check. legality.c walks the definitions of the old expression, and
 * legality_operands.c matches them against the operands of the new one. */
#ifndef SHADERHONE_LEGALITY_H
#define SHADERHONE_LEGALITY_H

#include "driver/diff/proposal.h"

/* Where a walk stops. The last two apply to the definition of one operand. */
enum check_depth {
    DEPTH_OLD_TEXT, /* at the operands */
    DEPTH_RANGES,   /* past the operands, at the operations that bound their ranges */
    DEPTH_RELATED,  /* at values that are unrelated to the rest of the expression */
    DEPTH_WHOLE,    /* nowhere: the operand replaces another value, which may be equal only in this build */
};

struct operand_status {
    bool is_matched; /* the old text has the operand too */
    enum check_depth required, checked;
};

struct legality_check {
    const struct edit_site *site;
    struct proposer *proposer;
    const struct edit_operand *operands;
    struct operand_status *statuses;
    size_t count;
    enum check_depth depth;
    const struct edit_operand *current; /* the operand whose definition is being walked, or null */
    struct map visited;
    struct map old_values, old_names; /* the values and variables that the old text depends on */
    ARRAY(float) literals;            /* the magnitudes of its literals */
    bool has_named_constant;
    unsigned steps_left, constant_depth;
};

/* Records that the walk has reached `node`, whose value is `value` or unknown (null). */
void record_visit(struct legality_check *check, const struct ast_node *node, ir_value *value);
/* Returns whether the new text copies `node`, or identical text from the same expression. */
bool is_part_reused(struct legality_check *check, const struct ast_node *node);
/* Returns whether the new text reads the same variable as `read`, with the same value. */
bool is_read_kept(struct legality_check *check, const struct call_instance *instance,
                  const struct ast_node *read);
/* Returns false if `node` is a named constant that the new text does not name. */
bool check_constant(struct legality_check *check, const struct call_instance *instance,
                    const struct ast_node *node);
bool preserves_named_constants(const struct legality_check *check);
/* Returns whether the passes may have used the definition of `value`, an input of `current`. */
bool is_definition_relevant(const struct legality_check *check, ir_value *value);
bool has_constant_or_equal_components(ir_value *value);
/* Returns null for a constant. */
ir_value *get_operand_value(const struct legality_check *check, const struct edit_operand *operand);

#endif
