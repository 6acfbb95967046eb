/* Runs the self-check on the source text that the tool wrote, with many more input sets than the tool uses.
 */
#ifndef SHADERHONE_TESTS_ORACLE_H
#define SHADERHONE_TESTS_ORACLE_H

#include "tests/render/program.h"

/* Returns null, or a description of how `output` is less accurate than `source`. Both are GLSL, and `options`
 * are those of shaderhone. Returns null with --host, which only the tool's own self-check covers. */
const char *compare_with_oracle(struct arena *arena, const struct render_program *source,
                                const struct render_program *output,
                                const struct render_string_list *options);

#endif
