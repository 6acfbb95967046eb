/* Updates the analyses that every pass relies on. */
#ifndef SHADERHONE_REFRESH_H
#define SHADERHONE_REFRESH_H

#include "passes/program/program.h"

/* Cleans up `module` and analyzes uniformity, sensitivity and costs, ignoring later stages. */
void refresh_module(ir_module *module);
/* Does the same, and marks the values that later stages need exact. For passes that iterate. */
void refresh_stage(struct program *program, ir_module *module);
/* Marks the values that feed an exact value of the next stage. Call it after analyze_sensitivity. */
void mark_linked_exactness(struct program *program);

#endif
