/* Compares a program before and after the passes, on typical inputs and on extreme, directed ones. */
#ifndef SHADERHONE_SELF_CHECK_H
#define SHADERHONE_SELF_CHECK_H

#include "passes/program/program.h"

/* Compares each stage's `original` with its `module`, both clean. Returns the difference, or null. */
const char *self_check_program(struct program *program);
/* Runs `run_count` sets of directed inputs for each stage; 0 selects the count by the stage's size. */
const char *self_check_run_directed(struct program *program, unsigned run_count);

/* Returns a message if `module` has a derivative or implicit-LOD fetch in non-uniform control flow that
 * `original` did not, or null. Both must be clean, with uniformity analyzed. */
const char *check_quad_operations(ir_module *module, const ir_module *original);

#endif
