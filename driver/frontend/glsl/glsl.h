/* Lowers GLSL to SPIR-V. */
#ifndef SHADERHONE_GLSL_H
#define SHADERHONE_GLSL_H

#include "driver/frontend/source/lowered.h"

/* Never returns null; check the status. The SPIR-V has the source's names. ftransform() becomes a vertex
 * input called gl_ftransform, which glsl_assemble_file converts back. gl_Max* become uniforms, or in Vulkan
 * specialization constants. */
struct lowered *glsl_lower(struct arena *arena, const struct lower_request *request);

/* Returns whether a declaration that glsl_assemble_file may keep defines `name` at global scope: an interface
 * or shared variable, a block, a member of a nameless block, a struct, a specialization constant, or a
 * constant that one of those needs. Regenerated code must not declare such a name again. */
bool glsl_declares_name(const struct lowered *lowered, const char *name);
/* Returns whether an #extension directive of the source enables `extension`. */
bool glsl_enables_extension(const struct lowered *lowered, const char *extension);

struct ir_module;
/* Sets IR_LOW on the uniforms, inputs and outputs of `module` that the source declares lowp. */
void glsl_mark_lowp(const struct lowered *lowered, struct ir_module *module);

/* Returns a preprocessor expression that is true on the drivers where regenerated code may replace the
 * source's, or null if it may on all. */
const char *glsl_get_condition(const struct lowered *lowered);

#endif
