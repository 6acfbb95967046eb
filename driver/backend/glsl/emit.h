/* Prints the IR as GLSL through SPIRV-Cross. */
#ifndef SHADERHONE_EMIT_H
#define SHADERHONE_EMIT_H

#include "driver/backend/glsl/assemble.h"
#include "passes/ir/ir.h"

/* Returns the code of a clean `module` that was read from `lowered`, for glsl_assemble_file. Calls arena_fail
 * with the cause if it cannot be printed. */
struct glsl_code emit_glsl(ir_module *module, const struct lowered *lowered);

#endif
