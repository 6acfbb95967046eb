/* Executes one RUN directive of a shader test. */
#ifndef SHADERHONE_TESTS_CASE_H
#define SHADERHONE_TESTS_CASE_H

#include "tests/runner/directives.h"

struct shader_test_case {
    const struct render_program *program;
    const struct test_directives *directives; /* all directives of the program */
    const struct test_directive *run;
    struct text transcript; /* what the tool printed and wrote, for diagnosing a failure */
};

/* Returns null if `test` passes, or else the failure message. */
const char *run_test_case(struct arena *arena, struct shader_test_case *test);

#endif
