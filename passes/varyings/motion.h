/* Which components of the fragment stage the vertex stage can compute, and which of them it should. */
#ifndef SHADERHONE_VARYINGS_MOTION_H
#define SHADERHONE_VARYINGS_MOTION_H

#include "passes/analysis/range/range.h"
#include "passes/varyings/internal.h"

/* How a component varies over a primitive. */
enum variation {
    VARIES_NEVER,
    VARIES_BY_DRAW,
    VARIES_BY_PRIMITIVE, /* any function of flat inputs */
    VARIES_FREELY,       /* or cannot move for another reason */
    VARIES_AFFINELY,     /* plus the enum interpolation of its inputs */
};

/* The state of one value of the fragment stage. */
struct value_motion {
    uint8_t variations[IR_MAX_COMPONENTS];
    bool must_be_uniform;   /* visibly to the driver: it selects a branch, an index or a resource */
    bool noise_sensitive;   /* rounding could flip a per-draw comparison, or outweigh a sum that cancels */
    bool infinity_absorbed; /* an infinity here may still give a finite result */
    uint8_t scale_count;    /* the unbounded per-draw factors in an interpolated value */
    uint16_t movable;       /* the components that have nodes in the cut, from `first_node` on */
    uint32_t first_node;
    uint16_t exported; /* the components that become varyings */
    uint16_t copied;   /* the components that the vertex stage computes, in `copy` */
    ir_value *copy;
};

struct vertex_motion {
    const struct stage_boundary *boundary;
    struct vertex_uniform *uniforms; /* by the id of the fragment stage's variable */
    struct ranges *ranges;
    struct value_motion *values; /* by value id */
    bool has_flat;
};

struct operand_list {
    unsigned count;
    ir_value *values[IR_MAX_COMPONENTS];
    uint16_t components[IR_MAX_COMPONENTS];
};

/* Returns what `components` of `value` are computed from. The phi of a simple if counts as a select. */
struct operand_list get_motion_operands(const ir_value *value, uint16_t components);
/* Returns the components of `value` whose variation lies in [min, max]. */
uint16_t get_variation_mask(const struct vertex_motion *motion, const ir_value *value, unsigned min,
                            unsigned max);
struct vertex_motion analyze_vertex_motion(const struct stage_boundary *boundary);
/* Sets `exported` for each value, and returns the number of exported components. */
unsigned select_exports(struct vertex_motion *motion, struct move_limits limits);

/* Finds the fragment stage's uniforms that the vertex stage may read with no change to the application. */
struct vertex_uniform *find_vertex_uniforms(const struct stage_boundary *boundary);
bool can_vertex_read(const struct vertex_uniform *uniforms, const ir_value *address);
/* Returns a read of `address` that `b` builds in the vertex stage, and declares the uniform if necessary. */
ir_value *load_vertex_uniform(struct vertex_uniform *uniforms, ir_builder *b, const ir_value *address);

/* Returns the enum interpolation of a varying for a component with this `variation`. */
static inline unsigned get_interpolation(const struct vertex_motion *motion, unsigned variation)
{
    return variation >= VARIES_AFFINELY ? variation - VARIES_AFFINELY : motion->has_flat ? FLAT : 0;
}

#endif
