/* Starts Chromium, and exchanges messages of the DevTools protocol with it. They pass through a socket pair,
 * so no other process can connect. */
#ifndef SHADERHONE_WEBGL_BROWSER_H
#define SHADERHONE_WEBGL_BROWSER_H

#include "driver/replay/record.h"

#include <jansson.h>

/* The browser has a new profile and one empty page. These functions fail `arena` on an error. Destroying
 * `arena` stops the browser and removes its profile. */
struct browser *browser_start(struct arena *arena, const struct record_settings *settings);
void browser_stop(struct browser *browser);
/* Releases `parameters`, and returns the id of the request. `session` is null for the browser itself. */
json_int_t browser_send_request(struct browser *browser, const char *session, const char *method,
                                json_t *parameters);
/* Returns the next response or event, which is valid until the next call, or null once timing_read_clock has
 * passed `deadline`. */
const json_t *browser_receive_message(struct browser *browser, double deadline);

#endif
