/* A fact or a --keep name that matches nothing in one program may match in another, so it is reported only
 * after all tasks have run. */
#ifndef SHADERHONE_CLI_UNMATCHED_H
#define SHADERHONE_CLI_UNMATCHED_H

#include "driver/cli/plan.h"

struct unmatched_message {
    shaderhone_message message;
    const char *key;
};

/* Initialize `is_quiet`, `arena`, and the arenas of the maps. */
struct unmatched_list {
    struct arena *arena;
    bool is_quiet; /* drop all notes */
    struct map matched_keys, messages_by_key;
    ARRAY(struct unmatched_message *) messages;
};

/* Returns whether a mismatch in `task` fails the run, in which case outputs must wait for the end. */
bool unmatched_may_fail_run(const struct cli_task *task);
/* Records what `task` matched, and removes from its result the notes that are deferred or dropped. */
void unmatched_collect(struct unmatched_list *list, struct cli_task *task);
/* Returns the messages on what no task matched. */
shaderhone_result unmatched_make_result(struct unmatched_list *list, shaderhone_command command);

#endif
