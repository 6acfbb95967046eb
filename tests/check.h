/* Assertions for unit tests. A test program is one C file:
 *
 *     static void test_addition(void) { CHECK_INT(1 + 1, 2); }
 *     int main(void) { RUN_TEST(test_addition); return check_finish(); }
 *
 * A failed check prints its file and line, and the test continues. Each check returns whether it passed. The
 * output is TAP. */
#ifndef SHADERHONE_TESTS_CHECK_H
#define SHADERHONE_TESTS_CHECK_H

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) check_that((condition), __FILE__, __LINE__, "%s", #condition)
/* Prints a printf-style message on failure, which identifies the iteration of a check in a loop. */
#define CHECK_THAT(condition, ...) check_that((condition), __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_INT(actual, expected) check_int((long long)(actual), (long long)(expected), __FILE__, __LINE__)
/* The tolerance is absolute up to 1 and relative above. */
#define CHECK_NEAR(actual, expected, tolerance) check_near(actual, expected, tolerance, __FILE__, __LINE__)
#define CHECK_STRING(actual, expected) check_string(actual, expected, __FILE__, __LINE__)
#define CHECK_CONTAINS(actual, substring) check_contains(actual, substring, __FILE__, __LINE__)
/* Returns from the test if `condition` is false. Use it where the following code would crash. */
#define REQUIRE(condition) \
    do { \
        if (!(condition)) { \
            check_that(false, __FILE__, __LINE__, "%s", #condition); \
            return; \
        } \
    } while (0)
#define RUN_TEST(function) check_run_test(#function, function)

static struct {
    int tests, checks, failures;
} check_totals;

[[gnu::format(printf, 4, 5)]]
static inline bool check_that(bool passed, const char *file, int line, const char *format, ...)
{
    check_totals.checks++;
    if (passed)
        return true;
    check_totals.failures++;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: failed: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static inline bool check_int(long long actual, long long expected, const char *file, int line)
{
    return check_that(actual == expected, file, line, "got %lld, expected %lld", actual, expected);
}

static inline bool check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    bool near = isfinite(expected) && fabs(actual - expected) <= tolerance * fmax(1, fabs(expected));
    return check_that(near || actual == expected, file, line, "got %.9g, expected %.9g", actual, expected);
}

static inline bool check_string(const char *actual, const char *expected, const char *file, int line)
{
    return check_that(actual && strcmp(actual, expected) == 0, file, line, "got \"%s\", expected \"%s\"",
                      actual ? actual : "(null)", expected);
}

static inline bool check_contains(const char *actual, const char *substring, const char *file, int line)
{
    return check_that(actual && strstr(actual, substring), file, line, "no \"%s\" in \"%s\"", substring,
                      actual ? actual : "(null)");
}

/* Runs `test` and prints its TAP line. A test that makes no checks fails. */
static inline void check_run_test(const char *name, void (*test)(void))
{
    int checks = check_totals.checks, failures = check_totals.failures;
    test();
    if (check_totals.checks == checks)
        check_that(false, name, 0, "the test made no checks");
    printf("%s %d - %s\n", check_totals.failures == failures ? "ok" : "not ok", ++check_totals.tests, name);
    fflush(stdout);
}

/* Prints the TAP plan, and returns the exit status for main. */
static inline int check_finish(void)
{
    printf("1..%d\n", check_totals.tests);
    return check_totals.failures > 0 || check_totals.tests == 0;
}

#endif
