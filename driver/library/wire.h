/* The protocol between a caller and its worker. A struct is sent as one block with offsets instead of
 * pointers, and is unpacked in place, so a result is a single allocation. */
#ifndef SHADERHONE_WIRE_H
#define SHADERHONE_WIRE_H

#include "driver/library/include/shaderhone.h"
#include "passes/support/arena.h"

enum wire_kind {
    WIRE_REQUEST,  /* struct wire_request, to the worker */
    WIRE_PROGRESS, /* struct wire_progress, from the worker */
    WIRE_INCLUDE,  /* shaderhone_file: a name from the worker, returned with data if the file exists */
    WIRE_RESULT,   /* shaderhone_result, from the worker */
    WIRE_MEASURE,  /* struct wire_request for verify, bench or capture, to a graphics worker */
    WIRE_ACTIVITY, /* const char *, from a graphics worker; renews its timeout */
    WIRE_KIND_COUNT
};

struct wire_request {
    shaderhone_command command;
    const shaderhone_source *sources;
    size_t num_sources;
    shaderhone_options options;
    double time_limit;
    size_t memory_limit;
    const char *previous_failure; /* why the previous worker failed; if set, the sources are passed through */

    /* Only for WIRE_MEASURE. */
    shaderhone_measure_options measure;
    const char *capture_path;
    shaderhone_capture_options capture;
    bool has_after;
    const shaderhone_file *files; /* the replacements, or the manifests of `sources` */
    size_t num_files;
    shaderhone_variant after;
};

static inline bool is_measuring_command(shaderhone_command command)
{
    return command >= SHADERHONE_VERIFY;
}

/* Returns the out-of-memory message in `result`, or null. */
const shaderhone_message *find_out_of_memory_message(const shaderhone_result *result);
/* Returns the CPU time limit of `request` in seconds, given the size of the includes so far. For a measuring
 * command, it is the wall-clock time that may pass without progress. */
double get_time_limit(const struct wire_request *request, size_t include_bytes);

/* Lets the caller report what a worker was doing when it died. */
struct wire_progress {
    size_t source;
    bool all_valid;
};

/* Returns a deep copy of `value` in one malloc block, or null if out of memory. */
void *wire_clone(enum wire_kind kind, const void *value);
/* These return 0 or an errno value. */
int wire_send(int channel, enum wire_kind kind, const void *value);
/* The caller frees `*value`. Returns EPROTO if the data is corrupt or from another build. */
int wire_receive(int channel, double timeout, enum wire_kind *kind, void **value);
/* Waits for a message, and returns its kind without consuming it, or WIRE_KIND_COUNT if there is none. */
enum wire_kind wire_peek_kind(int channel);

#endif
