/* Compiles a shader with edits applied, to verify them and to measure what they save. */
#ifndef SHADERHONE_SELECTION_H
#define SHADERHONE_SELECTION_H

#include "driver/diff/diff.h"
#include "driver/diff/proposal.h"

/* A smaller saving is noise in the cost model, or not worth a code review. */
constexpr double MIN_SAVING = 0.2;

/* An input whose files are overridden by those in `files`. */
struct source_snapshot {
    const struct diff_input *input;
    ARRAY(struct raw_file) files; /* the shader itself first, if there are any */
};

/* Adds `file` to `snapshot`, with `edits` applied. */
void snapshot_add_file(struct arena *arena, struct source_snapshot *snapshot, const struct source_file *file,
                       text_edit_array edits, bool uses_check_text);
/* `snapshot` must outlive the result. Calls arena_fail if the shader does not compile. */
struct lowered *snapshot_lower(struct arena *arena, struct source_snapshot *snapshot);
/* Returns the shader as one file, with the includes of every branch inlined; `lowered` if it has none. */
const struct lowered *snapshot_inline_includes(struct source_snapshot *snapshot,
                                               const struct lowered *lowered);
/* Returns the cost, or infinity if `snapshot` does not compile or its results differ from those of
 * `original`, which may be null. */
double snapshot_evaluate(struct source_snapshot *snapshot, const struct proposer *original);
ir_module *read_lowered_module(const struct lowered *lowered, struct ir_types *types, bool trace);

/* exactness.c: returns, by token, whether another build needs the rounding of its value preserved. */
const bool *find_exact_tokens(struct source_snapshot *snapshot, const struct source_trace *trace);
/* Marks the values of those tokens as precise. Call it before the passes, with any trace of the same text. */
void mark_exact_values(const struct source_trace *trace, const bool *is_token_exact);

/* variable_check.c: both modules must be clean, and read with `trace` set. */
bool are_variables_preserved(const struct pass_options *options, ir_module *original, ir_module *edited);

/* Returns the edits of the accepted proposals, by file. */
text_edit_array *collect_accepted_edits(struct arena *arena, struct proposer *proposer);
/* Accepts proposals that together preserve the results and lower `cost`, and sets their savings. Returns
 * whether it accepted any. `costs` caches the cost of each combination of edits to this text. */
bool select_proposals(struct proposer *proposer, const struct diff_input *input, struct map *costs,
                      double cost);

#endif
