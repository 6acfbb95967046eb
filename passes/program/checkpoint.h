/* Saves and restores a program, to try a transformation and roll it back. */
#ifndef SHADERHONE_CHECKPOINT_H
#define SHADERHONE_CHECKPOINT_H

#include "passes/ir/snapshot.h"
#include "passes/program/host_plan.h"
#include "passes/program/program.h"

struct checkpoint {
    struct program program;
    struct host_plan host; /* passes only append to an existing plan */
    ir_snapshot modules[STAGE_COUNT];
};

/* Returns the state of `program`, whose modules must be clean. */
struct checkpoint program_save(struct program *program);
/* Restores the modules, findings, host plan, vertex layout and error budget. Pointers to the modules and to
 * the values that they had at `checkpoint` stay valid. Checkpoints can be restored repeatedly, in any order.
 */
void program_restore(struct program *program, const struct checkpoint *checkpoint);

#endif
