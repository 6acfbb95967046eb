#include "tests/runner/case.h"

#include "tests/render/comparison.h"

#include "tests/runner/report.h"

#include <stdlib.h>

struct case_execution {
    struct arena *arena;
    struct shader_test_case *test;
    struct test_directives directives;
    const char *command, *directory, *output_directory;
    struct render_string_list options;
};

static bool has_directive(const struct case_execution *execution, enum test_directive_kind kind)
{
    return directives_have_kind(&execution->directives, kind);
}

static void parse_run_directive(struct case_execution *execution)
{
    struct arena *arena = execution->arena;
    struct render_string_list arguments = string_list_split(arena, execution->test->run->text, " \t");
    bool has_command = arguments.count > 0 && *arguments.items[0] != '-';
    execution->command = has_command ? arguments.items[0] : "optimize";
    for (size_t i = has_command; i < arguments.count; i++)
        array_push(arena, &execution->options, arguments.items[i]);
    if (has_directive(execution, DIRECTIVE_FACT)) {
        const char *path = arena_printf(arena, "%s/test.facts", system_create_temp_directory(arena));
        const char *facts = directives_join_texts(arena, &execution->directives, DIRECTIVE_FACT);
        system_write_file(arena, path, facts, strlen(facts));
        string_list_add(arena, &execution->options, "--facts", path, nullptr);
    }
}

static struct command_result run_tool(struct case_execution *execution, bool as_json)
{
    struct arena *arena = execution->arena;
    struct render_string_list options = {};
    string_list_append(arena, &options, &execution->options);
    if (are_strings_equal(execution->command, "optimize"))
        string_list_add(arena, &options, "--rename", "-o",
                        arena_printf(arena, "%s/", execution->output_directory), nullptr);
    if (as_json)
        string_list_add(arena, &options, "--format", "json", nullptr);
    struct render_string_list command =
        render_build_command(arena, execution->test->program, execution->command, &options);
    struct command_result result = system_run_command(arena, execution->directory, &command);
    text_printf(&execution->test->transcript, "%s%s", as_json ? "" : result.output, result.errors);
    bool failed = result.status == 1 || result.status == 2;
    if (has_directive(execution, DIRECTIVE_ERROR) ? !failed
                                                  : result.status != 0 && !(as_json && result.status == 1))
        arena_fail(arena, "the tool exited with status %d", result.status);
    return result;
}

/* Applies `patch` to a copy of the test's directory, since it may also edit included files. */
static void apply_patch(const struct case_execution *execution, const char *patch)
{
    struct arena *arena = execution->arena;
    const char *path = arena_printf(arena, "%s/patch", system_create_temp_directory(arena));
    struct render_string_list copy = {}, apply = {};
    string_list_add(arena, &copy, "cp", "-R", ".", execution->output_directory, nullptr);
    string_list_add(arena, &apply, "git", "apply", path, nullptr);
    system_write_file(arena, path, patch, strlen(patch));
    struct command_result result = system_run_command(arena, execution->directory, &copy);
    if (result.status == 0 && *patch)
        result = system_run_command(arena, execution->output_directory, &apply);
    if (result.status != 0)
        arena_fail(arena, "the patch does not apply: %s", result.errors);
}

/* Returns the text of `stage`. SPIR-V is validated and disassembled. */
static const char *get_stage_text(struct arena *arena, const struct render_program *program, enum stage stage)
{
    if (program->language != RENDER_SPIRV)
        return program->shaders[stage].text;
    struct render_string_list validate = {}, disassemble = {};
    string_list_add(arena, &validate, "spirv-val", "--scalar-block-layout", program->shaders[stage].path,
                    nullptr);
    string_list_add(arena, &disassemble, "spirv-dis", program->shaders[stage].path, nullptr);
    struct command_result result = system_run_command(arena, nullptr, &validate);
    if (result.status != 0)
        arena_fail(arena, "the output is not valid SPIR-V: %s", result.errors);
    return system_run_command(arena, nullptr, &disassemble).output;
}

/* Returns whether `output` equals `input`, ignoring the lines that define the macros of -D. */
static bool is_unchanged(const struct case_execution *execution, const struct render_shader *input,
                         const struct render_shader *output)
{
    if (input->size == output->size && memcmp(input->text, output->text, input->size) == 0)
        return true;
    if (execution->test->program->language == RENDER_SPIRV)
        return false;
    bool has_defines = false;
    const char *expected = input->text, *actual = output->text;
    array_each (option, &execution->options) {
        if (!has_prefix(*option, "-D"))
            continue;
        const char *define = (*option)[2] ? *option + 2 : option[1];
        const char *lines = arena_printf(execution->arena, "#(undef|define) %.*s([ (][^\n]*)?\n",
                                         (int)strcspn(define, "=("), define);
        expected = source_replace_matches(execution->arena, expected, lines, "");
        actual = source_replace_matches(execution->arena, actual, lines, "");
        has_defines = true;
    }
    return has_defines && are_strings_equal(expected, actual);
}

static void check_outputs(struct case_execution *execution, const struct render_program *output)
{
    struct arena *arena = execution->arena;
    const struct render_program *input = execution->test->program;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (!input->shaders[stage].text)
            continue;
        if (!output->shaders[stage].text)
            arena_fail(arena, "there is no output for %s", input->shaders[stage].path);
        if (!are_strings_equal(execution->command, "optimize"))
            continue;
        const char *text = get_stage_text(arena, output, (enum stage)stage);
        text_printf(&execution->test->transcript, "-- %s\n%s", render_stage_names[stage], text);
        directives_check_text(arena, &execution->directives, (enum stage)stage, text);
    }
    array_each (directive, &execution->directives) {
        if (directive->kind != DIRECTIVE_CHANGED && directive->kind != DIRECTIVE_UNCHANGED)
            continue;
        bool same =
            is_unchanged(execution, &input->shaders[directive->stage], &output->shaders[directive->stage]);
        if (directive->kind == (same ? DIRECTIVE_CHANGED : DIRECTIVE_UNCHANGED))
            fail_directive(arena, directive, same ? "the output equals the input" : "the output differs");
    }
}

static void check_manifests(struct case_execution *execution)
{
    struct render_string_list files = {};
    struct text manifests = {.arena = execution->arena};
    system_list_files(execution->arena, execution->output_directory, &files);
    array_each (file, &files)
        if (has_suffix(*file, ".json"))
            text_add(&manifests, system_read_file(execution->arena, *file, nullptr));
    text_add(&execution->test->transcript, text_get_string(&manifests));
    if (manifests.size == 0)
        arena_fail(execution->arena, "no manifest was written");
    report_check_presence(execution->arena, &execution->directives, DIRECTIVE_MANIFEST,
                          text_get_string(&manifests));
}

static void check_rendering(const struct case_execution *execution, const struct render_program *output)
{
    struct arena *arena = execution->arena;
    struct render_program input = *execution->test->program, after = *output;
    bool all_unchanged = true;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        all_unchanged &= !input.shaders[stage].text ||
                         is_unchanged(execution, &input.shaders[stage], &output->shaders[stage]);
    if (all_unchanged && !has_directive(execution, DIRECTIVE_PIXEL))
        return;
    const char *version = render_get_option(arena, &execution->options, "--emit-version");
    if (version) {
        after.has_explicit_api = true;
        after.api = strstr(version, "vulkan") ? API_VULKAN : API_GL;
    }

    double pixel[4] = {};
    char *numbers = (char *)directives_join_texts(arena, &execution->directives, DIRECTIVE_PIXEL);
    for (size_t i = 0; i < COUNT_OF(pixel); i++)
        pixel[i] = strtod(numbers, &numbers);
    bool draws = !has_directive(execution, DIRECTIVE_NO_DRAW);
    struct render_settings settings = {
        .options = execution->options,
        .comparison = {.coverage = draws ? RENDER_ALL_SCENES : RENDER_INTERFACE_ONLY,
                       .strictness = RENDER_STRICT,
                       .fixed_uniforms =
                           directives_join_texts(arena, &execution->directives, DIRECTIVE_UNIFORM),
                       .pixel = has_directive(execution, DIRECTIVE_PIXEL) ? pixel : nullptr}};
    struct render_verdict comparison = render_compare_programs(arena, &input, &after, &settings);
    if (comparison.inputs)
        text_printf(&execution->test->transcript, "-- uniforms\n%s", comparison.inputs);
    if (comparison.outcome == RENDER_UNDRAWABLE && draws)
        arena_fail(arena, "the input cannot be drawn (fix it, or add NO-DRAW): %s", comparison.detail);
    if (comparison.outcome == RENDER_DIFFERENT)
        arena_fail(arena, "%s", comparison.detail);
    if (comparison.outcome == RENDER_EMPTY)
        arena_fail(arena,
                   "no scene has visible output, so the comparison is vacuous (add UNIFORM or NO-DRAW)");
}

/* Fails on any directive about output files, for a run that writes none. */
static void reject_output_directives(const struct case_execution *execution)
{
    array_each (directive, &execution->directives)
        if (directive->kind == DIRECTIVE_CHANGED || directive->kind == DIRECTIVE_UNCHANGED ||
            directive->kind >= DIRECTIVE_MANIFEST)
            fail_directive(execution->arena, directive, "this run has no output");
}

static void execute_case(void *data)
{
    struct case_execution *execution = data;
    struct arena *arena = execution->arena;
    execution->directives =
        directives_select_for_run(arena, execution->test->directives, execution->test->run);
    execution->directory = system_get_directory(arena, execution->test->program->stem);
    execution->output_directory = system_create_temp_directory(arena);
    parse_run_directive(execution);

    struct command_result json = run_tool(execution, true), printed = {0, "", ""};
    struct reported_findings findings = {};
    if (json.status != 2)
        findings = findings_parse_report(arena, json.output).findings;
    report_check_findings(arena, &execution->directives, &findings, execution->command);

    bool optimizes = are_strings_equal(execution->command, "optimize"), reads_text = !optimizes;
    for (enum test_directive_kind kind = DIRECTIVE_ERROR; kind <= DIRECTIVE_REPORT_NOT; kind++)
        reads_text |= has_directive(execution, kind);
    if (reads_text || json.status != 0)
        printed = run_tool(execution, false);
    const char *all_printed = arena_printf(arena, "%s%s", printed.output, printed.errors);
    report_check_printed(arena, &execution->directives, all_printed);
    if (!optimizes || has_directive(execution, DIRECTIVE_ERROR))
        directives_check_text(arena, &execution->directives, STAGE_COUNT, all_printed);
    if (has_directive(execution, DIRECTIVE_ERROR) || are_strings_equal(execution->command, "check")) {
        reject_output_directives(execution);
        return;
    }

    if (!optimizes)
        apply_patch(execution, printed.output);
    struct render_program output =
        render_load_counterpart(arena, execution->test->program, execution->output_directory);
    check_outputs(execution, &output);
    if (has_directive(execution, DIRECTIVE_MANIFEST) || has_directive(execution, DIRECTIVE_MANIFEST_NOT))
        check_manifests(execution);
    check_rendering(execution, &output);
}

const char *run_test_case(struct arena *arena, struct shader_test_case *test)
{
    struct case_execution execution = {.arena = arena, .test = test};
    test->transcript = (struct text){.arena = arena};
    return arena_try(arena, execute_case, &execution);
}
