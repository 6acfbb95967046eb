/* The helper process, which runs the Python modules of helper/ in the interpreter that has RenderDoc's
 * module.
 *
 * A message is a JSON object followed by as many blobs as its "blob_count" says. Each of these parts starts
 * with its size as a uint64_t. A request names a "method". While the helper works on it, it sends a message
 * with "heartbeat" every second. A reply with "error" reports a failure. */
#ifndef SHADERHONE_RENDERDOC_HELPER_H
#define SHADERHONE_RENDERDOC_HELPER_H

#include "driver/replay/capture_file.h"

typedef ARRAY(struct capture_blob) helper_blob_array;

struct helper_reply {
    json_t *header;          /* valid until the next request */
    helper_blob_array blobs; /* each is followed by a zero byte */
};

/* The helper fails `arena` on an error. Destroying `arena` stops it, with every process that it started. */
struct renderdoc_helper *helper_start(struct arena *arena);
/* Releases `request`. Allocates the blobs of the reply in `result_arena`. */
struct helper_reply helper_call(struct renderdoc_helper *helper, struct arena *result_arena, json_t *request,
                                helper_blob_array blobs);
void helper_add_string(struct arena *arena, helper_blob_array *blobs, const char *string);

#endif
