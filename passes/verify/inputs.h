/* The input values of a run: overridden by name, or else random and consistent with the facts. */
#ifndef SHADERHONE_INPUTS_H
#define SHADERHONE_INPUTS_H

#include "passes/program/facts/facts.h"

enum input_style {
    INPUTS_TYPICAL, /* floats in [0.2, 1], matrices near the identity */
    INPUTS_SIGNED,  /* floats in [-2, 2] */
    INPUTS_ZEROS,   /* typical, but a third of the inputs are zero */
    INPUT_STYLE_COUNT
};

/* Each component becomes `number` plus up to `jitter`. A matrix becomes a translation by that much. */
struct input_target {
    double number, jitter;
    bool is_transposed; /* the translation is in the last row */
};

/* Initialize with `struct shader_inputs inputs = {.chosen.arena = arena}`. */
struct shader_inputs {
    uint64_t seed;
    enum input_style style;
    const struct facts *facts;    /* may be null */
    ir_module *const *stages;     /* null, or the STAGE_COUNT nullable modules, for facts on texture sizes */
    const struct host_plan *host; /* for lookup textures; may be null */
    struct map overrides;
    /* Identifies inputs by order of first use, with an array as one input, so that values do not depend on
     * names. Several sets may share it. If null, each input is seeded by its name. */
    struct map *registry;
    bool ignores_targets;
    bool fits_half; /* floats within the range of fp16 are exact in it */
};

struct input_name {
    enum stage stage;
    enum fact_subject subject; /* FACT_UNIFORM also for buffers */
    const char *name;          /* as GL reports it */
};

/* Overrides the input `name` in every invocation. A FACT_TEXTURE gets this color in every texel. Components
 * past `count` are zero. */
void inputs_override(struct shader_inputs *inputs, enum fact_subject subject, const char *name,
                     const ir_scalar *components, unsigned count);
/* Sets the `target` of input `name` for the current seed, unless it has one. Needs a registry. */
void inputs_set_target(struct shader_inputs *inputs, const char *name, struct input_target target);

struct input_source {
    uint64_t hash;
    const struct input_target *target; /* may be null */
};
struct input_source find_input_source(const struct shader_inputs *inputs, enum fact_subject subject,
                                      const char *name);
/* Returns the override of `name`, or null. */
const ir_scalar *inputs_get_override(const struct shader_inputs *inputs, enum fact_subject subject,
                                     const char *name);
/* Reads only the numeric fields of `type`. `invocation` is a vertex index; in a fragment shader, 1 and 2 are
 * the neighbors of 0 along x and y. */
void inputs_get(const struct shader_inputs *inputs, struct input_name name, const ir_type *type,
                unsigned invocation, ir_scalar *components);

/* Returns the size of level 0 along `axis`, in texels. */
unsigned get_texture_size(const struct fact *texture, unsigned axis);
/* Maps `number` into the range that `fact` gives for `component`. */
double fit_to_range(const struct fact *fact, unsigned component, double number);
/* Returns a pseudorandom number in [0, 1). */
double hash_to_unit(uint64_t hash, uint64_t salt);

#endif
