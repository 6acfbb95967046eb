#include "tests/runner/directives.h"

#include "passes/pipeline.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>

static const char *const directive_names[DIRECTIVE_KIND_COUNT] = {
    "RUN",       "FACT",        "UNIFORM",  "NO-DRAW",      "FIRES", "WAITS",   "CHECK",
    "CHECK-NOT", "CHECK-COUNT", "CHANGED",  "UNCHANGED",    "ERROR", "WARNING", "NOTE",
    "REPORT",    "REPORT-NOT",  "MANIFEST", "MANIFEST-NOT", "PIXEL",
};

/* Any upper-case word before a colon is parsed as a directive, so that a misspelled one is an error. */
#define DIRECTIVE_PATTERN "//[ \t]*(([A-Z][A-Z-]{2,}(\\([^)]*\\))?:.*)|(UN)?CHANGED(\\([^)]*\\))?[ \t\r]*$)"

[[noreturn]] void fail_directive(struct arena *arena, const struct test_directive *directive,
                                 const char *message)
{
    arena_fail(arena, "%s:%d: %s: %s: %s", directive->path, directive->line, directive_names[directive->kind],
               directive->text, message);
}

static const char *trim_whitespace(struct arena *arena, const char *text)
{
    text += strspn(text, " \t");
    size_t size = strlen(text);
    while (size > 0 && isspace((unsigned char)text[size - 1]))
        size--;
    return arena_copy(arena, text, size);
}

bool matches_rule_name(const char *name, const char *rule)
{
    const struct pass *pass;
    for (size_t pass_index = 0; (pass = pipeline_get_pass(pass_index)); pass_index++)
        for (size_t rule_index = 0; rule_index < pass->rule_count; rule_index++) {
            const char *rule_name = pass->rules[rule_index].name;
            if ((are_strings_equal(name, rule_name) || are_strings_equal(name, pass->name)) &&
                (!rule || are_strings_equal(rule, rule_name)))
                return true;
        }
    return false;
}

static void parse_directive(struct arena *arena, const char *comment, struct test_directive *directive)
{
    const char *start = trim_whitespace(arena, comment + 2), *rest = start + strcspn(start, "(:");
    const char *name = arena_copy(arena, start, (size_t)(rest - start));
    directive->kind = DIRECTIVE_RUN;
    while (directive->kind < DIRECTIVE_KIND_COUNT &&
           !are_strings_equal(directive_names[directive->kind], name))
        directive->kind++;
    if (directive->kind == DIRECTIVE_KIND_COUNT)
        arena_fail(arena, "%s:%d: unknown directive %s", directive->path, directive->line, name);
    if (*rest == '(') {
        directive->labels =
            string_list_split(arena, arena_copy(arena, rest + 1, strcspn(rest + 1, ")")), ", ");
        rest += strcspn(rest, ")") + 1;
    }
    directive->text = trim_whitespace(arena, rest + (*rest == ':'));
    bool is_argument_optional = directive->kind == DIRECTIVE_RUN || directive->kind == DIRECTIVE_CHANGED ||
                                directive->kind == DIRECTIVE_UNCHANGED;
    if (!*directive->text && !is_argument_optional)
        fail_directive(arena, directive, "requires an argument");
    if ((directive->kind == DIRECTIVE_FIRES || directive->kind == DIRECTIVE_WAITS) &&
        !matches_rule_name(arena_copy(arena, directive->text, strcspn(directive->text, " \t")), nullptr))
        fail_directive(arena, directive, "unknown rule or pass");
}

static void check_labels(struct arena *arena, const struct test_directives *directives)
{
    struct render_string_list run_labels = {};
    array_each (directive, directives)
        if (directive->kind == DIRECTIVE_RUN)
            string_list_append(arena, &run_labels, &directive->labels);
    array_each (directive, directives)
        array_each (label, &directive->labels)
            if (!string_list_contains(&run_labels, *label))
                fail_directive(arena, directive, arena_printf(arena, "no RUN has the label %s", *label));
}

struct test_directives read_directives(struct arena *arena, const struct render_program *program)
{
    struct test_directives directives = {};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const char *text = program->shaders[stage].text;
        for (int line_number = 1; text && *text; line_number++) {
            const char *line = arena_copy(arena, text, strcspn(text, "\n"));
            const char *comment =
                strstr(line, "//") ? source_find_match(arena, line, DIRECTIVE_PATTERN) : nullptr;
            text += strlen(line) + (text[strlen(line)] != '\0');
            if (!comment)
                continue;
            struct test_directive directive = {
                .stage = (enum stage)stage, .path = program->shaders[stage].path, .line = line_number};
            parse_directive(arena, comment, &directive);
            array_push(arena, &directives, directive);
        }
    }
    check_labels(arena, &directives);
    return directives;
}

struct test_directives directives_select_for_run(struct arena *arena, const struct test_directives *all,
                                                 const struct test_directive *run)
{
    struct test_directives selected = {};
    bool has_expectation = false;
    array_each (directive, all) {
        bool applies = directive->labels.count == 0;
        array_each (label, &run->labels)
            applies |= string_list_contains(&directive->labels, *label);
        if (applies && directive->kind != DIRECTIVE_RUN)
            array_push(arena, &selected, *directive);
        has_expectation |= applies && directive->kind >= DIRECTIVE_FIRES;
    }
    if (!has_expectation)
        fail_directive(arena, run, "this run has no expectation");
    return selected;
}

bool directives_have_kind(const struct test_directives *directives, enum test_directive_kind kind)
{
    array_each (directive, directives)
        if (directive->kind == kind)
            return true;
    return false;
}

const char *directives_join_texts(struct arena *arena, const struct test_directives *directives,
                                  enum test_directive_kind kind)
{
    struct text text = {.arena = arena};
    array_each (directive, directives)
        if (directive->kind == kind)
            text_printf(&text, "%s\n", directive->text);
    return text_get_string(&text);
}

const char *strip_directives(struct arena *arena, const char *text)
{
    return source_replace_matches(arena, text, DIRECTIVE_PATTERN, "");
}

/* Converts the text of a directive to a POSIX extended regular expression. */
static const char *convert_to_regex(struct arena *arena, const char *pattern)
{
    struct text expression = {.arena = arena};
    while (*pattern) {
        const char *close = has_prefix(pattern, "{{") ? strstr(pattern, "}}") : nullptr;
        if (close) {
            close += strspn(close, "}") - 2;
            text_printf(&expression, "(%.*s)", (int)(close - pattern - 2), pattern + 2);
            pattern = close + 2;
        } else if (*pattern == ' ' || *pattern == '\t') {
            text_add(&expression, "[[:space:]]+");
            pattern += strspn(pattern, " \t");
        } else {
            text_printf(&expression, "%s%c", strchr("\\^$.|?*+()[{", *pattern) ? "\\" : "", *pattern);
            pattern++;
        }
    }
    return text_get_string(&expression);
}

const char *find_pattern(struct arena *arena, const char *pattern, const char *text, size_t size,
                         const char **end)
{
    regex_t expression;
    regmatch_t match = {0, (regoff_t)size};
    if (regcomp(&expression, convert_to_regex(arena, pattern), REG_EXTENDED | REG_NEWLINE) != 0)
        arena_fail(arena, "invalid regular expression in %s", pattern);
    bool found = regexec(&expression, text, 1, &match, REG_STARTEND) == 0;
    regfree(&expression);
    if (found && end)
        *end = text + match.rm_eo;
    return found ? text + match.rm_so : nullptr;
}

static void check_count(struct arena *arena, const struct test_directive *directive, const char *text)
{
    char *pattern;
    long expected = strtol(directive->text, &pattern, 10), count = 0;
    if (pattern == directive->text || *pattern != ' ')
        fail_directive(arena, directive, "requires a count and a pattern");
    for (const char *end; find_pattern(arena, pattern + 1, text, strlen(text), &end) && end > text;
         text = end)
        count++;
    if (count != expected)
        fail_directive(arena, directive, arena_printf(arena, "found %ld times", count));
}

static void check_absent_patterns(struct arena *arena, struct test_directives *absent, const char *from,
                                  const char *to)
{
    array_each (directive, absent)
        if (find_pattern(arena, directive->text, from, (size_t)(to - from), nullptr))
            fail_directive(arena, directive, "found");
    absent->count = 0;
}

void directives_check_text(struct arena *arena, const struct test_directives *directives, enum stage stage,
                           const char *text)
{
    text = strip_directives(arena, text);
    const char *cursor = text, *end = text + strlen(text);
    struct test_directives absent = {};
    array_each (directive, directives) {
        if (stage != STAGE_COUNT && directive->stage != stage)
            continue;
        if (directive->kind == DIRECTIVE_CHECK_COUNT)
            check_count(arena, directive, text);
        if (directive->kind == DIRECTIVE_CHECK_NOT)
            array_push(arena, &absent, *directive);
        if (directive->kind != DIRECTIVE_CHECK)
            continue;
        const char *from = cursor,
                   *found = find_pattern(arena, directive->text, from, (size_t)(end - from), &cursor);
        if (!found)
            fail_directive(arena, directive,
                           from == text ? "not found" : "not found after the previous CHECK");
        check_absent_patterns(arena, &absent, from, found);
    }
    check_absent_patterns(arena, &absent, cursor, end);
}
