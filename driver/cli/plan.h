/* Turns operands (files, directories and job lists) into tasks, each of which is one library call. Rejects a
 * plan that would overwrite an input or write a file twice. */
#ifndef SHADERHONE_CLI_PLAN_H
#define SHADERHONE_CLI_PLAN_H

#include "driver/cli/settings.h"

struct cli_input {
    const char *path; /* "-" for standard input */
    const char *entry;
    shaderhone_stage stage;
    shaderhone_language language;
    const char *relative_path; /* its name in the output directory */
    const char *output;        /* only for optimize; "-" for standard output */
    const char *scan_error;    /* why a directory could not be searched, or null */
};

typedef ARRAY(struct cli_input) cli_input_array;

struct cli_task {
    const struct cli_settings *settings;
    cli_input_array inputs;
    const char *symbol_stem; /* with --host: the stem of its header's symbols */

    shaderhone_result *library_result; /* null if the library was not called */
    shaderhone_result result;          /* a shallow copy, which the command line filters and extends */
    string_array includes;
    bool is_done;
};

struct cli_plan {
    shaderhone_command command;
    ARRAY(struct cli_task *) tasks;
};

struct cli_plan plan_create(struct cli_session *session, shaderhone_command command,
                            const struct cli_settings *settings);
/* Returns the inputs of a file or a directory, at least one. `excluded` is a subdirectory to skip, or null.
 */
cli_input_array plan_scan_operand(struct cli_session *session, const struct cli_settings *settings,
                                  const char *operand, const char *excluded);
/* host_names.c: sets the `symbol_stem` of each task that writes host files. It is the stem of those files,
 * unless another task's stem gives the same C prefix. */
void assign_symbol_stems(struct arena *arena, const struct cli_plan *plan);

/* Returns whether an earlier input of `task` is another entry point of the same file. */
bool task_repeats_file(const struct cli_task *task, const struct cli_input *input);
/* Calls arena_fail if `task` includes the file at `path`. */
void task_protect_includes(struct arena *arena, const struct cli_task *task, const char *path);
const char *task_get_host_stem(struct arena *arena, const struct cli_task *task);
/* Returns `stem`, followed by ".STAGE" if the task has a single stage. */
const char *task_add_stage_suffix(struct arena *arena, const struct cli_task *task, const char *stem);
/* Returns the path of the host file `name`, beside the task's first output. */
const char *task_get_host_path(struct arena *arena, const struct cli_task *task, const char *name);

#endif
