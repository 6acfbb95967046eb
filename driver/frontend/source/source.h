/* The decoded source files of one shader, and the diagnostics that refer to them. */
#ifndef SHADERHONE_SOURCE_H
#define SHADERHONE_SOURCE_H

#include "passes/support/arena.h"

/* A file before decoding. */
struct raw_file {
    const char *name;
    const void *bytes;
    size_t size;
};

/* Finds the file for `#include "name"`, or <name> if `system`, in the file called `includer`. `found` is
 * copied before the next call. It must always give one file the same name. */
typedef bool include_callback(void *data, const char *name, const char *includer, bool system,
                              struct raw_file *found);

struct source_file {
    struct raw_file raw;
    const char *text; /* zero-terminated, without a byte-order mark, with the original line ends */
    size_t size;
    bool is_transcoded; /* from UTF-16 or UTF-32; otherwise `text` is the last `size` bytes of `raw` */
};

/* Lines and columns count from 1. Line 0 means the whole file. */
struct source_location {
    const char *file;
    uint32_t line, column;
};

enum diagnostic_severity { DIAGNOSTIC_ERROR, DIAGNOSTIC_WARNING };

struct diagnostic {
    enum diagnostic_severity severity;
    struct source_location source_location;
    const char *message;
};

struct sources {
    struct arena *arena;
    ARRAY(struct source_file) files; /* the shader itself, then each included file once */
    ARRAY(struct diagnostic) diagnostics;
};

struct text;
/* Appends [start, end) with each CRLF or CR as LF. The byte at `end` must be readable. */
void text_add_with_line_feeds(struct text *text, const char *start, const char *end);

/* Adds a decoded copy of `raw`, unless a file of that name is present, and returns its index. */
uint32_t sources_add_file(struct sources *sources, const struct raw_file *raw);

[[gnu::format(printf, 4, 5)]]
void sources_report(struct sources *sources, enum diagnostic_severity severity,
                    struct source_location location, const char *format, ...);
/* Reports an error and calls arena_fail. */
[[noreturn, gnu::format(printf, 3, 4)]]
void sources_fail(struct sources *sources, struct source_location location, const char *format, ...);
/* Runs work(data) and returns whether it finished. If it did not, the diagnostics contain an error. */
bool sources_try(struct sources *sources, void (*work)(void *data), void *data);
/* Returns whether a diagnostic at `first_index` or later is an error. */
bool sources_have_error(const struct sources *sources, size_t first_index);

#endif
