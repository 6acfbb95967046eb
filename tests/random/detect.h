/* Detects a fault of the tool on one program, and reduces a program that triggers one. */
#ifndef SHADERHONE_TESTS_DETECT_H
#define SHADERHONE_TESTS_DETECT_H

#include "tests/render/comparison.h"

enum detection_outcome { DETECTED_SAME, DETECTED_UNCHANGED, DETECTED_UNDRAWABLE, DETECTED_FAULT };

struct detection_result {
    enum detection_outcome outcome;
    const char *detail;
};

/* Optimizes `program` and checks the output. An error, a warning, a rewrite that the self-check rolled back,
 * a loss of accuracy or a different image is a fault. */
struct detection_result detect_fault(struct arena *arena, const struct render_program *program,
                                     const struct render_settings *settings);
/* Deletes statements and replaces expressions by their operands while the same kind of fault remains.
 * Overwrites the files of `program`. */
struct detection_result reduce_program(struct arena *arena, struct render_program *program,
                                       const struct render_settings *settings);

#endif
