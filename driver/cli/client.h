/* Calls of the library that all commands share. */
#ifndef SHADERHONE_CLI_CLIENT_H
#define SHADERHONE_CLI_CLIENT_H

#include "driver/cli/settings.h"

/* Returns a context with the limits of `settings`, or null if out of memory. */
shaderhone_context *create_context(const struct cli_settings *settings);

struct include_reader {
    struct arena *arena;
    const char *error; /* set if a file exists but cannot be read, which must fail the call */
};

/* Implements shaderhone_include_callback for the struct include_reader `reader`. */
bool read_include_file(void *reader, const char *path, shaderhone_file *file);

/* Makes `arena` free `result`. Calls arena_fail if it is null. */
void own_result(struct arena *arena, shaderhone_result *result);
/* Returns false if out of memory. */
bool print_report(const struct cli_settings *settings, const shaderhone_result *const *results, size_t count,
                  shaderhone_format format, FILE *stream);
bool should_show_progress(const struct cli_settings *settings);
/* Calls run(data) on `thread_count` threads, including the calling one, and waits for them. */
void run_threads(size_t thread_count, void *(*run)(void *data), void *data);
/* Returns the number of threads for `task_count` tasks. */
size_t count_threads(const struct cli_settings *settings, size_t task_count);

#endif
