/* Translates the values that the host can compute into scalar steps. Every step is safe on any input, so both
 * arms of a branch run and merge phis become selects; only loops remain as control flow. */
#ifndef SHADERHONE_HOIST_TRANSLATE_H
#define SHADERHONE_HOIST_TRANSLATE_H

#include "passes/hoist/record.h"
#include "passes/hoist/select.h"

struct host_translator {
    struct recorder *recorder;
    ir_module *module;
    struct host_dependence dependence;
    node ***components;            /* by value id */
    struct host_loop **open_loops; /* by loop id */
};

struct host_translator *create_host_translator(struct recorder *recorder,
                                               const struct hoist_selection *selection);
/* Returns a node for each component of `value`. Each loop whose iteration it depends on must be open. */
node **translate_value(struct host_translator *translator, ir_value *value);
/* Opens the loops of `table`. Returns the innermost body, and sets `*row` to the index of the current row. */
struct host_scope *open_table(struct host_translator *translator, const struct loop_table *table, node **row);
/* Each loop stops after its rows, or earlier if the shader's loop is known to. */
void close_table(struct host_translator *translator, const struct loop_table *table);

#endif
