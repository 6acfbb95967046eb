/* Matches the outputs of one stage with the inputs of the next. */
#ifndef SHADERHONE_BOUNDARY_H
#define SHADERHONE_BOUNDARY_H

#include "passes/program/program.h"

enum interpolation { FLAT = 1, NO_PERSPECTIVE = 2, CENTROID = 4 };

/* One scalar, vector or matrix within a varying. */
struct varying_part {
    ir_value *store;
    ir_value *read; /* may be null */
    uint16_t live;
    unsigned interpolation;
    enum ir_precision precision; /* in the consumer */
};

struct varying {
    ir_variable *output, *input; /* either may be null */
    ir_values stores;
    ir_value *first_use; /* in the consumer; null if it is never read */
    unsigned exact;      /* the enum ir_exactness of its reads */
    bool pinned;         /* observed elsewhere, so it stays even if the consumer ignores it */
    bool is_irregular;   /* an access matches no part, so it can only be removed as a whole */
    ARRAY(struct varying_part *) parts;
};

struct stage_boundary {
    struct program *program;
    ir_module *producer, *consumer;
    ARRAY(struct varying) varyings;
    struct varying_part **parts_by_read; /* by the consumer's value id; null unless varying_is_free */
    bool aliased;                        /* the stages are connected other than by pairs of variables */
    unsigned built_in_slots;
};

/* Analyzes the clean modules of `producer` and of the next stage. */
struct stage_boundary *find_boundary(struct program *program, enum stage producer);
/* Returns the type of `variable` without its per-vertex array. */
const ir_type *get_varying_type(const ir_module *module, const ir_variable *variable);
/* Whether the transform feedback `name`, as --keep takes it, is an output, part of one, or a built-in. */
bool module_has_output(ir_module *module, const char *name);

static inline bool has_next_stage(const struct program *program, enum stage stage)
{
    return program->stages[stage].module && find_next_stage(program, stage) != STAGE_COUNT;
}

static inline bool varying_is_free(const struct varying *varying)
{
    return varying->output && !varying->pinned && !varying->is_irregular;
}

static inline ir_value *get_part_source(const struct varying_part *part)
{
    return ir_get_operand(part->store, 1);
}
/* Returns whether `output` has a semantic that the rasterizer of Direct3D 9 reads, and there is no
 * SV_Position. */
bool may_feed_rasterizer(ir_module *module, const ir_variable *output);

#endif
