/* Adds the derived uniforms, packed attributes and lookup textures of a program's manifests to a scene. */
#ifndef SHADERHONE_RENDER_MANIFEST_H
#define SHADERHONE_RENDER_MANIFEST_H

#include "driver/render/prepare.h"
#include "driver/render/scene.h"

/* Fails `arena` if `file` is not a valid manifest. */
struct render_manifest *manifest_load(struct arena *arena, const struct raw_file *file);
/* Derived uniforms are evaluated from the values in the log of `scene`, or else from generated ones. */
void manifests_apply(const struct prepared_program *program, struct render_scene *scene);
bool manifests_pack_attributes(const struct prepared_program *program);

#endif
