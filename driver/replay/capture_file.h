/* The container of a capture: a JSON index and binary blobs. docs/capture-format.md specifies it. */
#ifndef SHADERHONE_CAPTURE_FILE_H
#define SHADERHONE_CAPTURE_FILE_H

#include "passes/support/arena.h"

#include <jansson.h>

#define CAPTURE_MAGIC "\x89SHCAP\r\n"

struct capture_blob {
    const uint8_t *data; /* aligned to 8 bytes */
    size_t size;
};

struct capture_file {
    json_t *index; /* an object whose "recorder" is "webgl" or "renderdoc" */
    ARRAY(struct capture_blob) blobs;
};

enum capture_file_kind { CAPTURE_NONE, CAPTURE_SHADERHONE, CAPTURE_RENDERDOC };

/* Classifies the file `path` by its first bytes. Returns CAPTURE_NONE if it cannot be read. */
enum capture_file_kind capture_identify_file(const char *path);
/* These fail `arena` on an error. `arena` owns the result. */
struct capture_file capture_read_file(struct arena *arena, const char *path);
/* `name` is for messages. The result does not point into `bytes`. */
struct capture_file capture_parse_file(struct arena *arena, const char *name, const void *bytes, size_t size);
/* These replace `path` atomically. `bytes` is an encoded capture. */
void capture_write_bytes(struct arena *arena, const char *path, const void *bytes, size_t size);
void capture_write_file(struct arena *arena, const char *path, const struct capture_file *file);

#endif
