/* String lists, files, subprocesses and worker pools. Errors are reported through arena_fail. */
#ifndef SHADERHONE_TESTS_SYSTEM_H
#define SHADERHONE_TESTS_SYSTEM_H

#include "driver/frontend/source/source.h"
#include "driver/render/source.h"
#include "driver/support/names.h"

struct render_string_list {
    const char **items;
    size_t count, capacity;
};

/* Splits `text` at any character in `separators`, and drops empty fields. */
struct render_string_list string_list_split(struct arena *arena, const char *text, const char *separators);
/* Appends the variadic strings to `list`, up to a null pointer. */
[[gnu::sentinel]] void string_list_add(struct arena *arena, struct render_string_list *list, ...);
void string_list_append(struct arena *arena, struct render_string_list *list,
                        const struct render_string_list *other);
bool string_list_contains(const struct render_string_list *list, const char *string);

/* Returns the null-terminated contents of `path`, or null if it cannot be opened. `size` may be null. */
const char *system_read_file(struct arena *arena, const char *path, size_t *size);
/* Returns the contents of `path`, or fails `arena`. */
struct raw_file system_load_file(struct arena *arena, const char *path);
void system_write_file(struct arena *arena, const char *path, const void *bytes, size_t size);
const char *system_resolve_path(struct arena *arena, const char *path);
const char *system_get_directory(struct arena *arena, const char *path);

/* Creates an empty directory that is removed when `arena` is destroyed, and returns its path. */
const char *system_create_temp_directory(struct arena *arena);
/* Appends `path` to `files` if it is a file, or else every file under it, in sorted order. */
void system_list_files(struct arena *arena, const char *path, struct render_string_list *files);

struct command_result {
    int status; /* the exit status, or 128 plus the number of the signal that ended the process */
    const char *output, *errors;
};

/* Runs `command` in `directory`, or in the current directory if that is null, and captures its output. */
struct command_result system_run_command(struct arena *arena, const char *directory,
                                         const struct render_string_list *command);

enum pool_task_status { POOL_FINISHED, POOL_FAILED, POOL_CRASHED };

struct process_pool {
    size_t task_count;
    int worker_count;         /* 0 means one for each core */
    unsigned timeout_seconds; /* for one task */
    /* Runs in a worker process. Its result, or the failure of `arena`, is passed to `collect_result`. */
    const char *(*run_task)(struct arena *arena, size_t task_index, void *data);
    /* Runs in the calling process. Unless `status` is POOL_FINISHED, `result` is an error message. */
    void (*collect_result)(size_t task_index, enum pool_task_status status, const char *result, void *data);
    void *data;
};

/* Runs all tasks of `pool` in forked workers. A worker keeps its graphics contexts between tasks, and a
 * driver crash fails only one task. The caller must not have created a graphics context yet. */
void pool_run_tasks(struct arena *arena, const struct process_pool *pool);

/* Implements `main`: calls `run` with a new arena and returns its result. If the arena fails, prints the
 * message and returns 2. */
int system_run_main(int argc, char **argv, int (*run)(struct arena *arena, int argc, char **argv));

#endif
