/* Makes rewrites of the position independent of the other users of its values. */
#ifndef SHADERHONE_POSITION_ISOLATION_H
#define SHADERHONE_POSITION_ISOLATION_H

#include "passes/program/program.h"

/* Returns callback(program, data), which must leave the modules clean. With --reorder-position, no value that
 * the callback may reorder for the position feeds another exact consumer during the call. */
bool run_with_isolated_position(struct program *program,
                                bool (*callback)(struct program *program, const void *data),
                                const void *data);

#endif
