/* Constrains the generated inputs of a scene so that they satisfy the program's facts. Every function accepts
 * a null `assumptions`, which means that there are no facts. */
#ifndef SHADERHONE_RENDER_ASSUMPTIONS_H
#define SHADERHONE_RENDER_ASSUMPTIONS_H

#include "driver/render/prepare.h"
#include "driver/render/scene.h"

/* Reads the facts files and the pragmas of `program`; returns null if there are no facts. A
 * texture whose size a fact refers to without stating it gets `width` by `height` texels. */
const struct render_assumptions *assumptions_read_facts(struct arena *arena,
                                                        const struct prepared_program *program,
                                                        unsigned width, unsigned height);
bool assumptions_constrain_varyings(const struct render_assumptions *assumptions);
/* Returns whether a texture coordinate must lie on texel centers, which rules out perspective. */
bool assumptions_need_texel_centers(const struct render_assumptions *assumptions);

/* Overwrites the components of `values` that the facts about uniform `name` constrain, using `hash` as the
 * random seed. Returns the mask of those components. */
unsigned assumptions_constrain_uniform(const struct render_assumptions *assumptions, const char *name,
                                       struct render_shape shape, uint64_t hash,
                                       double values[MAX_SHAPE_COMPONENTS]);
/* Does the same for the attribute or varying `name` at grid point `point` of the mesh. */
unsigned assumptions_constrain_vertex(const struct render_assumptions *assumptions, const char *name,
                                      struct render_shape shape, uint64_t hash, unsigned point,
                                      double values[MAX_SHAPE_COMPONENTS]);
/* Sets the size, level count, filter and wrap mode of `texture` where facts state them. */
void assumptions_constrain_texture(const struct render_assumptions *assumptions,
                                   struct scene_texture *texture);
/* Maps `count` RGBA `texels` from [0, 1] to the range and format of texture `name`. Returns false if the
 * facts state neither. */
bool assumptions_constrain_texels(const struct render_assumptions *assumptions, const char *name,
                                  float *texels, size_t count);

#endif
