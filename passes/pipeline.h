/* Runs the passes over one program. */
#ifndef SHADERHONE_PIPELINE_H
#define SHADERHONE_PIPELINE_H

#include "passes/program/program.h"

/* Optimizes `program` and sets `rewritten` in each stage. The caller fills arena, options, name and the
 * modules, which must share their types. If an unreadable stage is left null, options->link must be off. */
void pipeline_run(struct program *program);
/* Adds the findings of `shaderhone check`, without changing the modules. */
void pipeline_advise(struct program *program);

/* Returns the distinct pass at `index`, including the advice pass, or null past the end. */
const struct pass *pipeline_get_pass(size_t index);

/* The rule of the note that reports a rollback. */
extern const struct rule self_check_rule;

#endif
