/* Checks what the tool reported against the directives of a run. Each function fails the arena on a mismatch.
 */
#ifndef SHADERHONE_TESTS_REPORT_H
#define SHADERHONE_TESTS_REPORT_H

#include "tests/render/findings.h"
#include "tests/runner/directives.h"

/* Checks FIRES and WAITS, and that `findings` has no defect and no unexpected error or warning. */
void report_check_findings(struct arena *arena, const struct test_directives *directives,
                           const struct reported_findings *findings, const char *command);
/* Checks ERROR, WARNING, NOTE, REPORT and REPORT-NOT against `printed`, the tool's text output. */
void report_check_printed(struct arena *arena, const struct test_directives *directives, const char *printed);
/* Checks that `text` matches each directive of kind `present`, and no directive of kind `present` + 1. */
void report_check_presence(struct arena *arena, const struct test_directives *directives,
                           enum test_directive_kind present, const char *text);

#endif
