/* optimize, diff and check: runs the tasks of a plan in parallel, and reports on them in order. */
#ifndef SHADERHONE_CLI_BATCH_H
#define SHADERHONE_CLI_BATCH_H

#include "driver/cli/schedule.h"
#include "driver/cli/unmatched.h"

struct cli_batch {
    struct arena *arena;
    const struct cli_settings *settings;
    struct cli_plan plan;
    shaderhone_file standard_input;
    ARRAY(shaderhone_file) shared_packings; /* set for the second round of --share-packing */
    bool writes_early;                      /* no task's output depends on another task */
    bool is_streaming; /* each task's text is printed, and its result freed, as soon as possible */
    bool shows_progress;
    FILE *report_stream;

    pthread_mutex_t lock; /* protects `arena` and the fields below while threads run */
    struct task_schedule schedule;
    size_t finished_count, printed_count;
    bool failed, has_findings, has_changes;
    struct unmatched_list unmatched;
};

enum cli_status batch_run(struct cli_session *session, shaderhone_command command,
                          const struct cli_settings *settings);

/* task.c; these are thread-safe. */
/* Reads the task's files and calls the library, replacing any earlier result. */
void task_run(struct cli_batch *batch, shaderhone_context *context, struct cli_task *task);
void task_write_outputs(struct cli_batch *batch, struct cli_task *task);
/* Adds a copy of `message`; an error also fails the task. */
void task_add_message(struct cli_batch *batch, struct cli_task *task, shaderhone_message message);
void task_free_result(struct cli_task *task);

/* patches.c: leaves at most one patch for each file, which is valid for every task that reads the file. */
void patches_reconcile(struct cli_batch *batch);
void patches_apply(struct cli_batch *batch);

#endif
