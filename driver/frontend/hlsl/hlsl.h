/* Compiles HLSL to SPIR-V. */
#ifndef SHADERHONE_HLSL_H
#define SHADERHONE_HLSL_H

#include "driver/frontend/source/lowered.h"
#include "passes/ir/ir.h"

/* Lowers one entry point. Never returns null; the result's `status` reports failure. */
struct lowered *hlsl_lower(struct arena *arena, const struct lower_request *request);

#endif
