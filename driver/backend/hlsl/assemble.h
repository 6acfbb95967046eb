/* Writes optimized HLSL entry points back into their source file. */
#ifndef SHADERHONE_HLSL_ASSEMBLE_H
#define SHADERHONE_HLSL_ASSEMBLE_H

#include "driver/frontend/hlsl/hlsl.h"
#include "passes/ir/ir.h"

struct hlsl_entry {
    const struct lowered *lowered;
    ir_module *module;
};

/* Returns the whole file, with `entries` regenerated and all other entry points kept. Calls arena_fail with
 * the cause if an entry point cannot be printed. */
const char *hlsl_assemble_file(const struct hlsl_entry *entries, size_t count);

/* Returns whether `module` may exceed the instruction slots of Shader Model 2 where `original` may fit. */
bool hlsl_may_exceed_slots(const ir_module *original, const ir_module *module);

#endif
