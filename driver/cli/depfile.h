/* Dependencies in the subset of Make's syntax that Ninja and CMake read too. */
#ifndef SHADERHONE_CLI_DEPFILE_H
#define SHADERHONE_CLI_DEPFILE_H

#include "driver/cli/plan.h"

/* Writes every depfile that the tasks name, or calls arena_fail. */
void depfiles_write(struct arena *arena, const struct cli_plan *plan);

/* Returns why the rule for `task` cannot be written, or null. depfiles_write omits such a rule. */
const char *depfile_check_task(struct arena *arena, const struct cli_task *task);

#endif
