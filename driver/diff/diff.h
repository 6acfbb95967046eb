/* Turns the findings of the passes into verified edits to the source text.
 *
 * For each input, edit_set.c repeats these steps until they find no further edit:
 *
 * 1. Trace (trace.h). Compile the text, and map each source expression and variable to its IR value.
 * 2. Run the passes, with the rules and reassociation barriers of one strategy.
 * 3. Propose (proposal.h). Turn the findings into text edits. printer.h prints a rewritten value in terms of
 *    the source variables, and legality.h rejects an edit that may be wrong in another build. A build is the
 *    shader compiled with one set of macro definitions.
 * 4. Select (selection.h). Compile the edited text, and accept the proposals that preserve its results and
 *    lower its cost.
 *
 * diff.c then merges the edit sets of all inputs, and text_edit.c formats them as a unified diff. */
#ifndef SHADERHONE_DIFF_H
#define SHADERHONE_DIFF_H

#include "driver/frontend/source/lowered.h"
#include "passes/program/program.h"

/* One stage. It is lowered many times, with edited files, into temporary arenas. */
struct diff_input {
    struct lower_request request;
    struct lowered *(*lower)(struct arena *arena, const struct lower_request *request);
    const struct pass_options *options; /* with its facts; `link` is ignored */
};

/* Replaces bytes of a file as it is stored. Columns count characters; `end` is exclusive. */
struct diff_edit {
    size_t offset, size;
    struct source_location start, end;
    const char *replacement;
};

/* A finding. Without edits it is a note: a rewrite that has no source form, or a withheld one. */
struct suggestion {
    size_t input;
    enum finding_kind kind;
    const struct rule *rule;
    struct source_location source_location;
    const char *reason;
    const char *before, *after, *waits_for; /* each may be null */
    double saving;
    ARRAY(struct diff_edit) edits; /* no two of any suggestions overlap */
};

struct diff_file {
    const char *name;
    const char *hunks, *edited; /* a unified diff from its first @@ on, and the file with that applied */
    size_t hunks_size, edited_size;
};

struct diff_cost {
    double before, after;
    const char *failure; /* why the shader could not be analyzed, or null */
};

struct diff_result {
    ARRAY(struct suggestion) suggestions; /* sorted by input, then by location */
    ARRAY(struct diff_file) files;        /* the files that change */
    struct diff_cost *costs;              /* by input */
};

/* An edit to a file that several of the `inputs` include is valid for all of them. */
struct diff_result diff_run(struct arena *arena, const struct diff_input *inputs, size_t count);

#endif
