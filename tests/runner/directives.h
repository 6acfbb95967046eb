/* Parses and checks the directives in the comments of a shader test. docs/testing.md describes them. */
#ifndef SHADERHONE_TESTS_DIRECTIVES_H
#define SHADERHONE_TESTS_DIRECTIVES_H

#include "tests/render/program.h"

enum test_directive_kind {
    DIRECTIVE_RUN,
    DIRECTIVE_FACT,
    DIRECTIVE_UNIFORM,
    DIRECTIVE_NO_DRAW,
    /* The remaining kinds are expectations. */
    DIRECTIVE_FIRES,
    DIRECTIVE_WAITS,
    DIRECTIVE_CHECK,
    DIRECTIVE_CHECK_NOT,
    DIRECTIVE_CHECK_COUNT,
    DIRECTIVE_CHANGED,
    DIRECTIVE_UNCHANGED,
    DIRECTIVE_ERROR,
    DIRECTIVE_WARNING,
    DIRECTIVE_NOTE,
    DIRECTIVE_REPORT,
    DIRECTIVE_REPORT_NOT,
    DIRECTIVE_MANIFEST,
    DIRECTIVE_MANIFEST_NOT,
    DIRECTIVE_PIXEL,
    DIRECTIVE_KIND_COUNT
};

struct test_directive {
    enum test_directive_kind kind;
    enum stage stage;
    const char *path;
    int line;
    struct render_string_list labels;
    const char *text;
};

struct test_directives {
    struct test_directive *items;
    size_t count, capacity;
};

/* Returns the directives of `program`, ordered by stage and line. Fails `arena` on an unknown directive or
 * label. */
struct test_directives read_directives(struct arena *arena, const struct render_program *program);
/* Returns the directives in `all` that apply to `run`. Fails `arena` if none of them is an expectation. */
struct test_directives directives_select_for_run(struct arena *arena, const struct test_directives *all,
                                                 const struct test_directive *run);
bool directives_have_kind(const struct test_directives *directives, enum test_directive_kind kind);
/* Returns the texts of all directives of `kind`, one on each line. */
const char *directives_join_texts(struct arena *arena, const struct test_directives *directives,
                                  enum test_directive_kind kind);
/* Returns `text` without its directives, so that a directive which is copied to the output cannot match
 * itself. */
const char *strip_directives(struct arena *arena, const char *text);
[[noreturn]] void fail_directive(struct arena *arena, const struct test_directive *directive,
                                 const char *message);

/* Returns whether `name` is the name of `rule` or of its pass. A null `rule` matches any rule. */
bool matches_rule_name(const char *name, const char *rule);

/* Returns the first match of the directive text `pattern` in the first `size` bytes of `text`, or null. If
 * `end` is not null, it receives the end of the match. */
const char *find_pattern(struct arena *arena, const char *pattern, const char *text, size_t size,
                         const char **end);
/* Checks `text` against the CHECK, CHECK-NOT and CHECK-COUNT directives of `stage`, or of all stages if
 * `stage` is STAGE_COUNT. */
void directives_check_text(struct arena *arena, const struct test_directives *directives, enum stage stage,
                           const char *text);

#endif
