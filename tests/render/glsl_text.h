/* Reads shader text without the front end, so that a fault in the front end cannot hide itself from a test.
 */
#ifndef SHADERHONE_TESTS_GLSL_TEXT_H
#define SHADERHONE_TESTS_GLSL_TEXT_H

#include "tests/render/program.h"

struct render_glsl_version {
    int number;
    bool es, stated; /* `stated`: the source has a #version line */
};

struct render_glsl_version source_parse_version(const char *text);
const char *source_strip_comments(struct arena *arena, const char *text);
/* Prepares `text` as an engine does before it calls the driver: applies the -D and -I of `options` and
 * expands includes. Relative paths start at `directory`. */
const char *source_assemble_text(struct arena *arena, const char *text, const char *directory,
                                 const struct render_string_list *options);

#endif
