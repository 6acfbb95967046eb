/* A host plan as versioned JSON. docs/host.md describes the format. */
#ifndef SHADERHONE_HOST_MANIFEST_H
#define SHADERHONE_HOST_MANIFEST_H

#include "driver/backend/host/host.h"

#include <jansson.h>

#define MANIFEST_GENERATOR "shaderhone"
enum { MANIFEST_VERSION = 1 };

/* The first word of each step that is not a primitive. */
extern const char *const host_action_names[HOST_ACTION_COUNT];

/* Transfers the reference to `document` to `arena`, and returns `document`. */
json_t *adopt_json(struct arena *arena, json_t *document);
/* Returns `bytes` as UTF-8. Calls arena_fail if they are not text. */
const char *decode_text(struct arena *arena, const char *bytes, size_t size);
/* Returns the JSON document, which `arena` owns. Calls arena_fail unless this release reads its version. */
json_t *parse_manifest(struct arena *arena, const char *bytes, size_t size);

const char *write_manifest(struct arena *arena, struct host_plan *plan, const struct vertex_layout *layout);
/* Reads the parts that evaluation needs. Calls arena_fail unless the plan is valid and safe to run. */
struct host_plan *read_manifest(struct arena *arena, const char *text, size_t size);

#endif
