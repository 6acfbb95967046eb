/* A tap is a 2D fetch. A grid is a group of taps in one block whose coordinates differ by whole texels. */
#ifndef SHADERHONE_GRID_H
#define SHADERHONE_GRID_H

#include "passes/analysis/texel_position.h"
#include "passes/program/program.h"

/* AXIS_STEP is x or y, as a uniform direction selects. */
enum { AXIS_X, AXIS_Y, AXIS_STEP, AXIS_COUNT };

struct tap {
    ir_value *fetch;
    struct grid *grid;
    ir_value *coordinate; /* without a clamp that the sampler also applies */
    struct texel_position position[2];
    int offset[2];        /* the constant offset of `fetch` */
    int cell[AXIS_COUNT]; /* in texels from the coordinate of the grid's origin */
    bool rewritten;
};

struct grid {
    unsigned id;
    ARRAY(struct tap *) taps; /* in program order */
    const struct tap *origin; /* a tap whose operands are available before the first tap */
    const struct fact *fact;
    struct monomial texel[2], step[2];
    struct monomial_factor direction;
    bool centered[AXIS_COUNT]; /* the taps are on texel centers */
    bool level_zero;
    bool queried;      /* the shader already queries the texture's size */
    bool in_bounds;    /* no texelFetch is out of bounds, where a sample would differ */
    const char *guess; /* the fact that would confirm a guessed texel size, or null */
};

struct grid_set {
    struct program *program;
    ir_module *module;
    ARRAY(struct grid *) list; /* the grids with at least two taps */
    struct tap **taps;         /* by id of the fetch */
    struct map polynomials;
};

struct grid_set find_grids(struct program *program, ir_module *module);

/* grid_build.c. `b` must be at or after the first tap of `grid`. */

/* Returns whether the texel size on `axis` is known or can be queried. */
bool grid_has_texel(const ir_module *module, const struct grid *grid, unsigned axis);
/* Returns the cost saved by replacing `taps` fetches by `samples`, less that of a new size query. */
double grid_get_saving(const struct target *target, const struct grid *grid, unsigned taps, unsigned samples);
ir_value *grid_build_texel_origin(ir_builder *b, const struct grid *grid, unsigned axis);
/* Returns the origin's fetch as a sample, moved by `shift` texels. Entries of `shift` may be null. */
struct ir_texture grid_build_sample(ir_builder *b, const struct grid *grid,
                                    ir_value *const shift[AXIS_COUNT]);

enum grid_need { NEED_LINEAR = 1, NEED_POINT = 2, NEED_CENTERS = 4, NEED_RANGE = 8 };
/* Returns the facts among `needs` that `grid` lacks, in facts file syntax, or null. */
const char *grid_get_missing_facts(ir_module *module, const struct grid *grid, unsigned needs);
/* Reports `finding`, as withheld if it has `waits_for`. Returns whether it is a rewrite. */
bool grid_report(const struct grid_set *grids, struct finding finding);

#endif
