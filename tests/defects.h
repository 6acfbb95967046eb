/* Messages that report a defect in shaderhone itself. The pass-through turns most of them into warnings, so a
 * test that checks only the exit status or an expected warning would miss them. */
#ifndef SHADERHONE_TESTS_DEFECTS_H
#define SHADERHONE_TESTS_DEFECTS_H

#include <string.h>

/* tests/cli/tool_case.py reads the strings of this array. */
static const char *const defect_markers[] = {
    "worker process crashed", "exceeded the time limit", "exceeded the memory limit",
    "internal error",         "which is a bug in",       "out of memory",
};

static inline bool is_defect_message(const char *rule, const char *text)
{
    bool is_defect = !strcmp(rule, "self-check");
    for (size_t i = 0; i < sizeof defect_markers / sizeof *defect_markers; i++)
        is_defect |= strstr(text, defect_markers[i]) != nullptr;
    return is_defect;
}

#endif
