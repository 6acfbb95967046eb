/* Finds the shader tests, executes each RUN directive as a test case, and prints the totals. */

#include "tests/render/environment.h"
#include "tests/runner/case.h"

#include <stdio.h>
#include <stdlib.h>

struct shader_test_suite {
    struct arena *arena;
    ARRAY(struct shader_test_case) cases;
    const struct render_program *program; /* the program that add_cases reads */
    bool verbose, tap;
    unsigned passed, failed;
};

static void record_result(struct shader_test_suite *suite, bool passed, const char *name, const char *detail)
{
    *(passed ? &suite->passed : &suite->failed) += 1;
    if (suite->tap)
        printf("%s %u - %s\n", passed ? "ok" : "not ok", suite->passed + suite->failed, name);
    if (!passed || suite->verbose)
        fprintf(suite->tap ? stderr : stdout, "%s %s\n%s\n", passed ? "PASS" : "FAIL", name, detail);
    fflush(stdout);
}

static void add_cases(void *data)
{
    struct shader_test_suite *suite = data;
    struct test_directives *directives = arena_new(suite->arena, struct test_directives, 1);
    *directives = read_directives(suite->arena, suite->program);
    if (!directives_have_kind(directives, DIRECTIVE_RUN))
        arena_fail(suite->arena,
                   "no RUN directive; a shader that is not a test belongs in a directory named fixtures");
    array_each (directive, directives)
        if (directive->kind == DIRECTIVE_RUN)
            array_push(suite->arena, &suite->cases,
                       (struct shader_test_case){
                           .program = suite->program, .directives = directives, .run = directive});
}

/* Returns "1" for a pass or "0" for a failure, followed by the details. */
static const char *run_case(struct arena *arena, size_t task_index, void *data)
{
    const struct shader_test_suite *suite = data;
    struct shader_test_case test = suite->cases.items[task_index];
    const char *failure = run_test_case(arena, &test);
    return arena_printf(arena, "%d%s%s%s", !failure, failure ? failure : "", failure ? "\n" : "",
                        suite->verbose || suite->tap ? text_get_string(&test.transcript) : "");
}

static void collect_result(size_t task_index, enum pool_task_status status, const char *result, void *data)
{
    struct shader_test_suite *suite = data;
    bool finished = status == POOL_FINISHED;
    const struct test_directive *run = suite->cases.items[task_index].run;
    record_result(suite, finished && *result == '1',
                  arena_printf(suite->arena, "%s:%d %s", run->path, run->line, run->text), result + finished);
}

static int run_suite(struct arena *arena, int argc, char **argv)
{
    struct shader_test_suite suite = {.arena = arena};
    struct process_pool pool = {.worker_count = 1,
                                .timeout_seconds = 120,
                                .run_task = run_case,
                                .collect_result = collect_result,
                                .data = &suite};
    struct render_programs programs = {};
    for (int index = 1; index < argc; index++) {
        if (are_strings_equal(argv[index], "-v"))
            suite.verbose = true;
        else if (are_strings_equal(argv[index], "--tap"))
            suite.tap = true;
        else if (are_strings_equal(argv[index], "-j") && index + 1 < argc)
            pool.worker_count = (int)strtol(argv[++index], nullptr, 10);
        else
            render_find_programs(arena, argv[index], &programs);
    }
    if (programs.count == 0)
        arena_fail(arena, "no tests; usage: run-shader-tests [-v] [--tap] [-j N] PATH...");
    array_each (program, &programs) {
        suite.program = program;
        const char *failure = arena_try(arena, add_cases, &suite);
        if (failure)
            record_result(&suite, false, program->stem, failure);
    }
    pool.task_count = suite.cases.count;
    pool_run_tasks(arena, &pool);
    if (suite.tap)
        printf("1..%u\n", suite.passed + suite.failed);
    else
        printf("%u passed, %u failed%s\n", suite.passed, suite.failed,
               suite.failed && !suite.verbose ? " (-v shows the outputs)" : "");
    return suite.failed > 0;
}

int main(int argc, char **argv)
{
    select_test_renderer();
    return system_run_main(argc, argv, run_suite);
}
