/* Runs the stock tool chain and AMD's compiler on a program. Each function fails the arena on an error. */
#ifndef SHADERHONE_BENCH_STOCK_H
#define SHADERHONE_BENCH_STOCK_H

#include "tests/render/program.h"

/* Returns `program` after glslang and `spirv-opt -O`. SPIRV-Cross converts a GL program back to its version.
 */
struct render_program stock_optimize_program(struct arena *arena, const struct render_program *program);
/* Adds RADV's inverse throughput for each stage to `cycles`. If `optimized`, runs `spirv-opt -O` first. */
void stock_count_cycles(struct arena *arena, const struct render_program *program,
                        const struct render_string_list *options, bool optimized, double cycles[STAGE_COUNT]);

#endif
