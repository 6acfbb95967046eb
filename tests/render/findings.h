/* Parses the report that `shaderhone --format json` prints. */
#ifndef SHADERHONE_TESTS_FINDINGS_H
#define SHADERHONE_TESTS_FINDINGS_H

#include "tests/render/program.h"

/* A finding or a diagnostic message. For a message, `kind` is the severity. No string is null. */
struct reported_finding {
    const char *kind, *rule, *file, *message, *waits_for;
    int line;
};

struct reported_findings {
    struct reported_finding *items;
    size_t count, capacity;
};

struct tool_report {
    struct reported_findings findings;
    double cost_before[STAGE_COUNT], cost_after[STAGE_COUNT];
};

struct tool_report findings_parse_report(struct arena *arena, const char *json);
/* Calls render_optimize_program with `--format json` added to `options`, and parses what it prints into
 * `report`. */
struct render_program render_optimize_with_report(struct arena *arena, const struct render_program *program,
                                                  const struct render_string_list *options,
                                                  struct tool_report *report);

#endif
