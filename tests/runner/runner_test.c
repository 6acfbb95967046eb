/* Checks that every directive can fail. Most cases are a shader test with one false expectation. */
#include "tests/check.h"
#include "tests/render/environment.h"
#include "tests/runner/case.h"
#include "tests/runner/report.h"

static struct arena *arena;

static const char body[] =
    "#version 300 es\nprecision highp float;\nin vec3 p, q;\nout vec4 color;\n"
    "void main() { color = vec4(dot(normalize(p), normalize(q)), sin(p.x), cos(p.y), 1); }\n";

struct case_outcome {
    const char *text, *failure;
};

static void run_case(void *data)
{
    struct case_outcome *outcome = data;
    const char *stem = arena_printf(arena, "%s/p", system_create_temp_directory(arena));
    system_write_file(arena, arena_printf(arena, "%s.frag", stem), outcome->text, strlen(outcome->text));
    struct render_program program = render_load_program(arena, stem);
    struct test_directives directives = read_directives(arena, &program);
    struct shader_test_case test = {.program = &program, .directives = &directives, .run = directives.items};
    outcome->failure = run_test_case(arena, &test);
}

/* Runs `body` with `directives`, and returns the failure message, or "" if the test passes. */
static const char *get_failure(const char *directives)
{
    struct case_outcome outcome = {arena_printf(arena, "%s%s\n", body, directives), nullptr};
    const char *parse_failure = arena_try(arena, run_case, &outcome);
    return parse_failure ? parse_failure : outcome.failure ? outcome.failure : "";
}

static void test_passes_true_expectations(void)
{
    CHECK_STRING(
        get_failure("// RUN(a): --always-emit\n// CHANGED\n// CHECK: void main()\n// CHECK-NOT: cos(\n"
                    "// CHECK(a): sin({{[a-z.]+}})\n// CHECK-COUNT: 1 cos(\n// FIRES: merge-taps 0\n"
                    "// RUN(b):\n// CHECK(b): absent"),
        "");
}

static void test_rejects_malformed_tests(void)
{
    CHECK_CONTAINS(get_failure("// RUN:"), "has no expectation");
    CHECK_CONTAINS(get_failure("// RUN:\n// CHEK: main"), "unknown directive CHEK");
    CHECK_CONTAINS(get_failure("// RUN(a):\n// CHECK(b): main"), "no RUN has the label b");
    CHECK_CONTAINS(get_failure("// RUN:\n// CHECK:"), "requires an argument");
    CHECK_CONTAINS(get_failure("// RUN: check\n// UNCHANGED"), "no output");
    CHECK_CONTAINS(get_failure("// RUN:\n// FIRES: no-such-rule 0"), "unknown rule");
    CHECK_CONTAINS(get_failure("// RUN:\n// FIRES: algebra 0"), "rules that fired: normalize-dot");
    CHECK_CONTAINS(get_failure("// RUN:\n// WAITS: no-such-rule --host"), "unknown rule");
}

static void test_fails_false_text_checks(void)
{
    CHECK_CONTAINS(get_failure("// RUN: --only hoist\n// CHECK: only in this comment"), "not found");
    CHECK_CONTAINS(get_failure("// RUN:\n// CHECK: cos(\n// CHECK: void main"), "after the previous");
    CHECK_CONTAINS(get_failure("// RUN:\n// CHECK-NOT: sin("), "found");
    CHECK_CONTAINS(get_failure("// RUN:\n// CHECK-COUNT: 2 sin("), "found 1 times");
    CHECK_CONTAINS(get_failure("// RUN: --always-emit\n// UNCHANGED"), "differs");
    CHECK_CONTAINS(get_failure("// RUN: --only hoist\n// CHANGED"), "equals the input");
}

static void test_fails_false_reports(void)
{
    CHECK_CONTAINS(get_failure("// RUN:\n// FIRES: merge-taps"), "fired 0 times");
    CHECK_CONTAINS(get_failure("// RUN:\n// WAITS: merge-taps"), "no such finding");
    CHECK_CONTAINS(get_failure("// RUN:\n// WARNING: anything"), "no such message");
    CHECK_CONTAINS(get_failure("// RUN:\n// REPORT: nonsense"), "not found");
    CHECK_CONTAINS(get_failure("// RUN: --host --api gles\n// MANIFEST: nonsense"), "not found");
    CHECK_CONTAINS(get_failure("// RUN:\n// PIXEL: 0 0 0 0"), "pixel");
}

static void test_matches_errors_by_line(void)
{
    CHECK_CONTAINS(get_failure("// RUN:\n// ERROR: anything"), "status 0");
    CHECK_CONTAINS(get_failure("// RUN:\n// CHECK: main\n#error stop"), "unexpected");
    CHECK_STRING(get_failure("// RUN:\n// ERROR: @+1 stop\n#error stop"), "");
    CHECK_CONTAINS(get_failure("// RUN:\n// ERROR: @1 stop\n#error stop"), "no such message");
}

static void check_expected_message(void *data)
{
    struct reported_findings findings = {data, 1, 1};
    struct test_directive expectations[] = {{.kind = DIRECTIVE_ERROR, .text = "a.frag"},
                                            {.kind = DIRECTIVE_WARNING, .text = "a.frag"},
                                            {.kind = DIRECTIVE_NOTE, .text = "a.frag"}};
    struct test_directives directives = {expectations, COUNT_OF(expectations), COUNT_OF(expectations)};
    report_check_findings(arena, &directives, &findings, "optimize");
}

static const char *get_message_failure(const char *severity, const char *rule, const char *text)
{
    struct reported_finding message = {severity, rule, "a.frag", text, "", 1};
    const char *failure = arena_try(arena, check_expected_message, &message);
    return failure ? failure : "";
}

static void test_rejects_defects_that_directives_expect(void)
{
    CHECK_STRING(get_message_failure("warning", "pass-through", "left unchanged: subroutines"), "");
    CHECK_CONTAINS(get_message_failure("warning", "pass-through", "the worker process crashed while"),
                   "defect");
    CHECK_CONTAINS(get_message_failure("warning", "pass-through", "internal error after hoist"), "defect");
    CHECK_CONTAINS(get_message_failure("error", "limit", "compiling exceeded the time limit of 4"), "defect");
    CHECK_CONTAINS(get_message_failure("note", "self-check", "rolled back distribute"), "defect");
}

static int run_tests(struct arena *main_arena, int, char **)
{
    arena = main_arena;
    RUN_TEST(test_passes_true_expectations);
    RUN_TEST(test_rejects_malformed_tests);
    RUN_TEST(test_fails_false_text_checks);
    RUN_TEST(test_fails_false_reports);
    RUN_TEST(test_matches_errors_by_line);
    RUN_TEST(test_rejects_defects_that_directives_expect);
    return check_finish();
}

int main(int argc, char **argv)
{
    select_test_renderer();
    return system_run_main(argc, argv, run_tests);
}
