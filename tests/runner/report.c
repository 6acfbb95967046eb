#include "tests/runner/report.h"

#include "tests/defects.h"

#include <stdlib.h>

static const char *get_severity(enum test_directive_kind kind)
{
    return kind == DIRECTIVE_ERROR     ? "error"
           : kind == DIRECTIVE_WARNING ? "warning"
           : kind == DIRECTIVE_NOTE    ? "note"
                                       : nullptr;
}

static bool contains_pattern(struct arena *arena, const char *text, const char *pattern)
{
    return find_pattern(arena, pattern, text, strlen(text), nullptr);
}

/* Returns the text of `directive` after an optional @LINE. Stores that line number in `line`, or 0 if there
 * is none. */
static const char *parse_message_pattern(const struct test_directive *directive, long *line)
{
    *line = 0;
    if (*directive->text != '@')
        return directive->text;
    char *rest;
    *line = strtol(directive->text + 1, &rest, 10);
    *line += directive->text[1] == '+' || directive->text[1] == '-' ? directive->line : 0;
    return rest + strspn(rest, " ");
}

static void check_fires(struct arena *arena, const struct test_directive *directive,
                        const struct reported_findings *findings, const char *command)
{
    struct render_string_list fields = string_list_split(arena, directive->text, " \t");
    const char *count_text = fields.count > 1 ? fields.items[1] : "1+";
    char *rest;
    long expected = strtol(count_text, &rest, 10), count = 0;
    if (fields.count > 2 || rest == count_text || (*rest && !are_strings_equal(rest, "+")))
        fail_directive(arena, directive, "requires a rule name and an optional count");
    struct text fired = {.arena = arena};
    array_each (finding, findings) {
        bool has_fired =
            are_strings_equal(finding->kind, "rewrite") ||
            (!are_strings_equal(command, "optimize") && !are_strings_equal(finding->kind, "withheld"));
        count += has_fired && matches_rule_name(fields.items[0], finding->rule);
        if (has_fired)
            text_printf(&fired, " %s", finding->rule);
    }
    if (*rest ? count < expected : count != expected)
        fail_directive(
            arena, directive,
            arena_printf(arena, "fired %ld times; rules that fired:%s", count, text_get_string(&fired)));
}

static void check_waits(struct arena *arena, const struct test_directive *directive,
                        const struct reported_findings *findings)
{
    size_t size = strcspn(directive->text, " \t");
    const char *rule = arena_copy(arena, directive->text, size);
    const char *pattern = directive->text + size + strspn(directive->text + size, " \t");
    array_each (finding, findings)
        if (are_strings_equal(finding->kind, "withheld") && matches_rule_name(rule, finding->rule) &&
            contains_pattern(arena, arena_printf(arena, "%s\n%s", finding->waits_for, finding->message),
                             pattern))
            return;
    fail_directive(arena, directive, "no such finding");
}

static bool is_expected(struct arena *arena, const struct test_directives *directives,
                        const struct reported_finding *finding)
{
    const char *text = arena_printf(arena, "%s:%d: %s: %s [%s]", finding->file, finding->line, finding->kind,
                                    finding->message, finding->rule);
    array_each (directive, directives) {
        const char *severity = get_severity(directive->kind);
        long line;
        /* One error may cause others, so an ERROR directive allows all errors. */
        if (severity && are_strings_equal(severity, finding->kind) &&
            (directive->kind == DIRECTIVE_ERROR ||
             contains_pattern(arena, text, parse_message_pattern(directive, &line))))
            return true;
    }
    return false;
}

void report_check_findings(struct arena *arena, const struct test_directives *directives,
                           const struct reported_findings *findings, const char *command)
{
    array_each (finding, findings) {
        if (is_defect_message(finding->rule, finding->message))
            arena_fail(arena, "defect in the tool: %s:%d: %s [%s]", finding->file, finding->line,
                       finding->message, finding->rule);
        bool is_error_or_warning =
            are_strings_equal(finding->kind, "error") || are_strings_equal(finding->kind, "warning");
        if (is_error_or_warning && !is_expected(arena, directives, finding))
            arena_fail(arena, "unexpected %s:%d: %s: %s [%s]", finding->file, finding->line, finding->kind,
                       finding->message, finding->rule);
    }
    array_each (directive, directives) {
        if (directive->kind == DIRECTIVE_FIRES)
            check_fires(arena, directive, findings, command);
        else if (directive->kind == DIRECTIVE_WAITS)
            check_waits(arena, directive, findings);
    }
}

static void check_message(struct arena *arena, const struct test_directive *directive,
                          const struct render_string_list *lines)
{
    long number;
    const char *pattern = parse_message_pattern(directive, &number),
               *severity = get_severity(directive->kind);
    const char *prefix =
        number ? arena_printf(arena, ":%ld: %s: ", number, severity) : arena_printf(arena, "%s: ", severity);
    array_each (line, lines)
        if (strstr(*line, prefix) && contains_pattern(arena, *line, pattern))
            return;
    fail_directive(arena, directive, "no such message");
}

void report_check_presence(struct arena *arena, const struct test_directives *directives,
                           enum test_directive_kind present, const char *text)
{
    array_each (directive, directives) {
        if (directive->kind == present && !contains_pattern(arena, text, directive->text))
            fail_directive(arena, directive, "not found");
        if (directive->kind == present + 1 && contains_pattern(arena, text, directive->text))
            fail_directive(arena, directive, "found");
    }
}

void report_check_printed(struct arena *arena, const struct test_directives *directives, const char *printed)
{
    printed = strip_directives(arena, printed);
    struct render_string_list lines = string_list_split(arena, printed, "\n");
    array_each (directive, directives)
        if (get_severity(directive->kind))
            check_message(arena, directive, &lines);
    report_check_presence(arena, directives, DIRECTIVE_REPORT, printed);
}
