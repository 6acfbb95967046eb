/* The caller's side of a command: sends the request to a worker, serves its includes, and turns a worker
 * failure into a result. */
#ifndef SHADERHONE_CALL_H
#define SHADERHONE_CALL_H

#include "driver/library/wire.h"

/* If `usage_error` is not null, or the options are invalid, returns SHADERHONE_BAD_OPTIONS instead. */
shaderhone_result *call_worker(shaderhone_context *context, const struct wire_request *request,
                               const char *usage_error);
/* Returns an error message, or null. */
const char *validate_sources(const shaderhone_source *sources, size_t count);

#endif
