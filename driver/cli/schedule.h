/* Assigns tasks to threads. A worker's first shader of each GLSL version costs as much as a dozen later ones,
 * so a thread prefers versions that it has already compiled. The results do not depend on this. */
#ifndef SHADERHONE_CLI_SCHEDULE_H
#define SHADERHONE_CLI_SCHEDULE_H

#include "driver/cli/plan.h"

struct task_schedule {
    const struct cli_plan *plan;
    struct schedule_entry *tasks;
    size_t first_pending;
    uint64_t warm_versions; /* a bit for each version that any thread has taken */
};

struct task_schedule schedule_create(struct arena *arena, const struct cli_plan *plan, size_t thread_count);
/* Returns the next task for a thread, or null if it should stop. `warm_versions` is per thread, initially 0.
 */
struct cli_task *schedule_take(struct task_schedule *schedule, uint64_t *warm_versions);

#endif
