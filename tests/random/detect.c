#include "tests/random/detect.h"

#include "tests/defects.h"
#include "tests/random/oracle.h"
#include "tests/render/findings.h"

#include <ctype.h>

struct fault_detector {
    struct arena *arena;
    const struct render_program *program;
    const struct render_settings *settings;
    struct detection_result result;
};

static void check_program(void *data)
{
    struct fault_detector *detector = data;
    struct arena *arena = detector->arena;
    struct tool_report report;
    struct render_program output =
        render_optimize_with_report(arena, detector->program, &detector->settings->options, &report);
    array_each (finding, &report.findings)
        if (are_strings_equal(finding->kind, "warning") || is_defect_message(finding->rule, finding->message))
            arena_fail(arena, "[%s] %s", finding->rule, finding->message);
    if (render_are_programs_equal(detector->program, &output)) {
        detector->result = (struct detection_result){DETECTED_UNCHANGED, ""};
        return;
    }
    const char *difference =
        compare_with_oracle(arena, detector->program, &output, &detector->settings->options);
    if (difference)
        arena_fail(arena, "the oracle finds that %s", difference);
    struct render_verdict comparison =
        render_compare_programs(arena, detector->program, &output, detector->settings);
    detector->result.detail = comparison.detail;
    detector->result.outcome = comparison.outcome == RENDER_DIFFERENT    ? DETECTED_FAULT
                               : comparison.outcome == RENDER_UNDRAWABLE ? DETECTED_UNDRAWABLE
                                                                         : DETECTED_SAME;
}

struct detection_result detect_fault(struct arena *arena, const struct render_program *program,
                                     const struct render_settings *settings)
{
    struct fault_detector detector = {arena, program, settings, {DETECTED_FAULT, ""}};
    const char *failure = arena_try(arena, check_program, &detector);
    return failure ? (struct detection_result){DETECTED_FAULT, arena_printf(arena, "%s", failure)}
                   : detector.result;
}

struct program_reducer {
    struct arena *arena;
    struct render_program *program;
    const struct render_settings *settings;
    struct render_shader *shader;
    struct detection_result fault;
};

/* Returns the part of the message `detail` that does not depend on locations, names and values. */
static const char *get_fault_signature(struct arena *arena, const char *detail)
{
    return has_prefix(detail, "with ")
               ? arena_copy(arena, detail, strcspn(detail, "("))
               : source_replace_matches(arena, detail, "[0-9]+|'[^']*'|`[^']*'|\n.*", "");
}

/* Replaces `size` bytes at `start` of the current shader by `replacement`. Keeps the edit and returns true if
 * the same fault remains. */
static bool try_edit(struct program_reducer *reducer, size_t start, size_t size, const char *replacement)
{
    struct arena *arena = arena_create();
    if (!arena)
        arena_fail(reducer->arena, "out of memory");
    struct render_shader old = *reducer->shader;
    reducer->shader->text =
        arena_printf(arena, "%.*s%s%s", (int)start, old.text, replacement, old.text + start + size);
    reducer->shader->size = strlen(reducer->shader->text);
    system_write_file(reducer->arena, old.path, reducer->shader->text, reducer->shader->size);
    struct detection_result result = detect_fault(arena, reducer->program, reducer->settings);
    bool kept = result.outcome == DETECTED_FAULT &&
                are_strings_equal(get_fault_signature(arena, result.detail),
                                  get_fault_signature(arena, reducer->fault.detail));
    if (kept) {
        reducer->fault.detail = arena_printf(reducer->arena, "%s", result.detail);
        reducer->shader->text = arena_printf(reducer->arena, "%s", reducer->shader->text);
    } else {
        *reducer->shader = old;
        system_write_file(reducer->arena, old.path, old.text, old.size);
    }
    arena_destroy(arena);
    return kept;
}

/* Returns the length of the line at `text` and of the further lines that close its braces, or 0 if it closes
 * an outer brace. */
static size_t measure_statement(const char *text)
{
    int depth = 0;
    for (size_t i = 0; text[i]; i++) {
        depth += (text[i] == '{') - (text[i] == '}');
        if (depth < 0)
            return 0;
        if (text[i] == '\n' && depth == 0)
            return i + 1;
    }
    return 0;
}

/* Returns whether deleting `line` would leave an output or a return value undefined. */
static bool defines_result(struct arena *arena, const char *line)
{
    return source_find_match(arena, line, "^ *(v[A-Z]\\w*|color|gl_\\w+) = |^ *return .*\\}|^#|void main");
}

static bool delete_statements(struct program_reducer *reducer)
{
    bool shrunk = false;
    for (size_t start = reducer->shader->size; start-- > 0;) {
        const char *text = reducer->shader->text;
        size_t size = start == 0 || text[start - 1] == '\n' ? measure_statement(text + start) : 0;
        if (size == 0 || defines_result(reducer->arena, arena_copy(reducer->arena, text + start,
                                                                   strcspn(text + start, "\n"))))
            continue;
        shrunk |= try_edit(reducer, start, size, "");
    }
    return shrunk;
}

static size_t measure_identifier(const char *text)
{
    size_t size = 0;
    while (isalnum((unsigned char)text[size]) || text[size] == '_')
        size++;
    return size;
}

/* Returns the length of the identifier, call or parenthesized expression at `text`, including member accesses
 * and subscripts. */
static size_t measure_term(const char *text)
{
    size_t size = measure_identifier(text);
    for (int depth = 0; depth > 0 || (text[size] && strchr("([.", text[size]));) {
        if (!text[size] || text[size] == '\n')
            return 0;
        depth += (text[size] == '(' || text[size] == '[') - (text[size] == ')' || text[size] == ']');
        size += text[size] == '.' ? 1 + measure_identifier(text + size + 1) : 1;
    }
    return size;
}

static bool starts_term(const char *text, size_t offset)
{
    return offset > 0 && strchr(" (-!", text[offset - 1]) &&
           (text[offset] == '(' || measure_identifier(text + offset) > 0);
}

/* Tries to replace the term of `size` bytes at `start` by one of its operands. */
static bool shrink_term(struct program_reducer *reducer, size_t start, size_t size)
{
    const char *text = reducer->shader->text;
    for (size_t offset = start + measure_identifier(text + start) + 1; offset < start + size; offset++) {
        size_t inner = starts_term(text, offset) ? measure_term(text + offset) : 0;
        if (inner > 0 && try_edit(reducer, start, size, arena_copy(reducer->arena, text + offset, inner)))
            return true;
        offset += inner;
    }
    return false;
}

/* Returns whether `term` may keep the argument of a square root or logarithm within its domain. */
static bool is_domain_guard(const char *term)
{
    return has_prefix(term, "(abs(") || has_prefix(term, "abs(") || has_prefix(term, "clamp(");
}

static bool shrink_expressions(struct program_reducer *reducer)
{
    bool shrunk = false;
    for (size_t offset = 0; offset < reducer->shader->size; offset++) {
        const char *text = reducer->shader->text;
        size_t size = starts_term(text, offset) ? measure_term(text + offset) : 0;
        if (size > 0 && memchr(text + offset, '(', size) && !has_prefix(text + offset + size, " {") &&
            !is_domain_guard(text + offset) && shrink_term(reducer, offset, size)) {
            shrunk = true;
            offset--;
        }
    }
    return shrunk;
}

struct detection_result reduce_program(struct arena *arena, struct render_program *program,
                                       const struct render_settings *settings)
{
    struct program_reducer reducer = {arena, program, settings, nullptr,
                                      detect_fault(arena, program, settings)};
    for (bool shrunk = reducer.fault.outcome == DETECTED_FAULT; shrunk;) {
        shrunk = false;
        for (int stage = STAGE_COUNT - 1; stage >= 0; stage--) {
            reducer.shader = &program->shaders[stage];
            if (!reducer.shader->text)
                continue;
            shrunk |= delete_statements(&reducer);
            if (shrink_expressions(&reducer))
                delete_statements(&reducer);
        }
    }
    return reducer.fault;
}
