/* The options and operands of a command line, or of one line of a job list. */
#ifndef SHADERHONE_CLI_SETTINGS_H
#define SHADERHONE_CLI_SETTINGS_H

#include "driver/support/os.h"

#include <shaderhone.h>

enum cli_status { EXIT_OK, EXIT_INPUT_FAILED, EXIT_USAGE };
enum depfile_reader { DEPFILE_FOR_ALL, DEPFILE_FOR_MAKE, DEPFILE_FOR_NINJA };
enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* Far above the library's limit on a source; it only stops an endless device from filling memory. */
enum { MAX_FILE_SIZE = 256 << 20 };

struct cli_settings {
    shaderhone_options options; /* first, so that the library's offsets are valid here too */
    shaderhone_stage stage;
    shaderhone_language language;
    const char *entry, *output, *depfile, *depfile_target;
    enum depfile_reader depfile_reader;
    bool in_place, rename;

    /* These apply to the whole run, so a job list cannot set them. */
    shaderhone_format format;
    enum color_mode color;
    double jobs, time_limit, memory_limit;
    bool share_packing, apply, exit_code, quiet, verbose, in_process, list_targets, help, version;

    /* These are only for verify, bench and capture. */
    double frames, duration, delay, timeout, min_psnr;
    const char *browser, *size, *save_shaders;
    bool headless;

    ARRAY(shaderhone_option) given_options;
    string_array operands;
    size_t literal_operand_count; /* the operands after "--" */
    const char *job_list;         /* the file that these settings came from, if any */
};

/* Process-wide state. An arena_fail on `arena` exits with `failure_status`. */
struct cli_session {
    struct arena *arena;
    enum cli_status failure_status;
    const char *job_location; /* "FILE:LINE" of the job being read */
    struct map files;         /* the cache of session_read_file, by path */
};

/* Returns the option at `index`: first the command line's, then the library's. */
bool get_cli_option(size_t index, shaderhone_option *option);
static inline bool is_measure_option(const shaderhone_option *option)
{
    return option->offset >= offsetof(struct cli_settings, frames);
}
/* Adds `words` to `settings`. Lists that it already points to are copied, not modified. */
void settings_parse(struct cli_session *session, struct cli_settings *settings, const char *const *words,
                    size_t count);
/* job_list.c: calls `add_job` for each line of the file `path`, parsed on top of `inherited`. */
void job_list_read(struct cli_session *session, const char *path, const struct cli_settings *inherited,
                   void (*add_job)(void *data, const struct cli_settings *job), void *data);

/* Reads a required file, or calls arena_fail. "-" is standard input. */
shaderhone_file session_read_file(struct cli_session *session, const char *path);

#endif
