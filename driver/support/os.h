/* Files, threads and processes. All code that needs more than POSIX is in os.c and supervisor.c.
 * Functions that return int return 0 or an errno value. */
#ifndef SHADERHONE_OS_H
#define SHADERHONE_OS_H

#include "driver/support/collections.h"
#include "passes/support/text.h"

#include <pthread.h>
#include <stdio.h>

const char *os_describe_error(int error);

enum os_file_kind { OS_MISSING, OS_FILE, OS_DIRECTORY, OS_DEVICE };

/* Equal for two paths exactly when they refer to the same file. */
struct os_file_id {
    uint64_t device, inode;
};

/* Follows symbolic links. `id` may be null. */
enum os_file_kind os_stat_file(const char *path, struct os_file_id *id);
bool os_is_same_file(const char *path, const char *other_path);
/* Appends the file, or standard input if `path` is null, to `content`. Returns EFBIG beyond `limit` bytes. */
int os_read_file(const char *path, size_t limit, struct text *content);
/* Appends the entries of `path` that do not start with a dot to `names`, in byte order. */
int os_list_directory(struct arena *arena, const char *path, string_array *names);
/* Like realpath, but keeps the trailing components that do not exist. */
const char *os_resolve_path(struct arena *arena, const char *path);

/* The new content of `path`. `temporary_path` is null if there is nothing to commit. */
struct os_staged_file {
    const char *path, *temporary_path;
};

/* Writes `bytes` to a temporary file beside `path`, creating missing directories. A device or a pipe is
 * written directly. `file` must be zeroed. */
int os_stage_file(struct arena *arena, struct os_staged_file *file, const char *path, const void *bytes,
                  size_t size);
/* Replaces `file->path` atomically. This needs no disk space. */
int os_commit_file(struct os_staged_file *file);
/* Tests whether os_stage_file can write `path`. It creates missing directories. */
int os_check_writable(struct arena *arena, const char *path);
/* Returns 0 if `path` does not exist. */
size_t os_get_file_size(const char *path);

/* A `stack_size` of 0 selects the system's default. */
int os_start_thread(pthread_t *thread, size_t stack_size, void *(*run)(void *), void *data);
/* Calls arena_try in the C locale and the default floating-point environment. */
const char *os_try_in_default_env(struct arena *arena, void (*run)(void *), void *data);
unsigned os_count_processors(void);

/* The descriptor of the socket in a spawned worker. */
enum { OS_WORKER_CHANNEL = 3 };

int os_send_bytes(int channel, const void *bytes, size_t size);
/* Returns EPIPE if the peer has closed, or ETIMEDOUT after `timeout` seconds without data; 0 disables it. */
int os_receive_bytes(int channel, void *bytes, size_t size, double timeout);

enum os_exit_reason { OS_EXITED, OS_CRASHED, OS_TIMED_OUT };

/* Returns the path of `name` in the directory of the binary that contains this code, or null if out of
 * memory. The caller frees it. */
char *os_make_sibling_path(const char *name);

/* A child has no descriptors other than these, default signal handling, and its own process group, which
 * leaves the terminal's SIGINT to the application. */
struct os_process_request {
    const char *const *arguments;   /* ends with null; the first is the program */
    const char *const *environment; /* ends with null; null selects that of this process */
    int channel;                    /* becomes OS_WORKER_CHANNEL */
    bool duplicates_channel;        /* also as the next descriptor */
    const char *log_path;           /* for standard output and error; null discards them */
    bool inherits_errors;
    bool searches_path, starts_session;
};

int os_spawn_process(const struct os_process_request *request, int *process);
int os_start_process(const char *path, int channel, bool uses_huge_pages, int *process);
/* Kills `process` if it is still running, and reaps it. `peak_memory` is null for an idle process. */
enum os_exit_reason os_stop_process(int process, size_t *peak_memory);
/* Disables core dumps, and makes malloc retain its memory between jobs. */
void os_prepare_worker(void);
/* Limits the calling process to `seconds` more of CPU time, and to `bytes` of data. */
void os_set_limits(double seconds, size_t bytes);
/* supervisor.c: forks, and returns only in the child, whose TMPDIR is a new directory. When the child ends or
 * the peer of `channel` stops writing, the parent kills all its descendants, removes that directory and
 * exits. The caller must have only one thread. */
void os_fork_supervised(int channel);
/* supervisor.c: returns an empty directory, or fails `arena`. Destroying `arena` removes it with its content.
 */
const char *os_create_temporary_directory(struct arena *arena);

#endif
