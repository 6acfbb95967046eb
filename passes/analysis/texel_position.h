/* Computes the position of a fetch along one axis of its texture, in texels. */
#ifndef SHADERHONE_TEXEL_POSITION_H
#define SHADERHONE_TEXEL_POSITION_H

#include "passes/analysis/polynomial.h"
#include "passes/program/facts/facts.h"

/* The largest distance from an integer at which a number of texels counts as that integer. */
constexpr double TEXEL_TOLERANCE = 1.0 / 1024;

struct texture_axis {
    const struct facts *facts;
    ir_module *module;
    const ir_value *fetch;
    unsigned axis;
    const struct monomial *assumed_texel; /* a term to treat as the size of one texel, or null */
};

/* The coordinate is base + texels * texel + steps * step. `step` is one texel along an axis that the host
 * selects. */
struct texel_position {
    struct polynomial base;
    double texels, steps;
    struct monomial texel, step;      /* a zero coefficient means unknown */
    struct monomial_factor direction; /* the factor of `step` that selects the axis */
    bool has_texel_size;              /* facts or the code relate some term to the texture's size */
    bool centered;
};

struct texel_position get_texel_position(const struct texture_axis *axis,
                                         const struct polynomial *coordinate);
/* Whether `index` is the index of the last texel. */
bool is_last_texel(const struct texture_axis *axis, const struct polynomial *index);
/* Returns the name that facts use for the texture of `fetch`. */
const char *get_texture_name(const ir_value *fetch);
/* Whether `value` can be part of a grid: a sample or texelFetch of a 2D texture that has a sampler. */
bool is_grid_fetch(const ir_value *value);

#endif
