/* The steps of the varyings pass. After a step that reports a change, the stages need a cleanup. */
#ifndef SHADERHONE_VARYINGS_INTERNAL_H
#define SHADERHONE_VARYINGS_INTERNAL_H

#include "passes/program/stage_boundary.h"
#include "passes/program/stage_interface.h"
#include "passes/support/text.h"

enum varying_rule {
    RULE_MISMATCH,
    RULE_DEAD,
    RULE_CONSTANT,
    RULE_DUPLICATE,
    RULE_PACK,
    RULE_AFFINE,
    RULE_FLAT,
    VARYING_RULE_COUNT
};

extern const struct rule varying_rules[VARYING_RULE_COUNT];

static inline bool is_varying_rule_enabled(const struct stage_boundary *boundary, enum varying_rule rule)
{
    return is_rule_enabled(boundary->program, &varying_rules[rule]);
}

/* Makes the fragment stage stop reading components that are constant or equal to another. */
bool propagate_varyings(const struct stage_boundary *boundary);

/* Restricts the moves when slots are scarce. */
struct move_limits {
    double penalty; /* an extra cost for each exported component */
    double extent;  /* only values in this leading fraction of the shader may be exported */
};

enum move_result { MOVE_DONE, MOVE_NONE, MOVE_OVERFLOW };
/* Moves fragment work to the vertex stage. Unless it returns MOVE_DONE, the caller must roll back. */
enum move_result move_to_vertex(struct program *program, struct move_limits limits, unsigned max_components);

struct varying_usage {
    unsigned slots, components;
};
/* Removes what is not read and packs the rest. Sets `usage` to what remains, including built-in slots. */
bool pack_varyings(const struct stage_boundary *boundary, struct varying_usage *usage);

/* Declares a varying in both stages, named after `hint`, and stores `value` in it. It gets a location or a
 * semantic if the other varyings have them. Returns a read of it, which `consumer` builds. */
ir_value *add_varying(const struct stage_boundary *boundary, ir_builder *consumer, const char *hint,
                      ir_value *value, unsigned interpolation, enum ir_precision precision);
/* Returns the name of `variable` without its block or the generated prefix. */
const char *get_name_hint(const ir_variable *variable);

#endif
