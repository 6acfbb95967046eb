/* verify and bench of shaders: one library call for each program. */
#include "driver/cli/measure.h"

#include "driver/cli/pairs.h"

#include <stdatomic.h>

struct shader_command {
    const struct cli_settings *settings;
    shaderhone_command command;
    shaderhone_context *context;
    struct program_pairs pairs;
    shaderhone_result **results;   /* for each pair; null if it has an error */
    struct arena **include_arenas; /* for each pair; they own the text of an error in reading an include */
    atomic_size_t next_index;
};

struct pair_call {
    struct shader_command *run;
    size_t index;
    struct include_reader includes;
};

static shaderhone_variant convert_variant(const struct paired_variant *variant)
{
    return (shaderhone_variant){variant->sources.items, variant->sources.count, variant->manifests.items,
                                variant->manifests.count};
}

static void call_library(void *data)
{
    struct pair_call *call = data;
    struct shader_command *run = call->run;
    const struct program_pair *pair = &run->pairs.items[call->index];
    shaderhone_options options = run->settings->options;
    options.include = read_include_file;
    options.include_user = &call->includes;
    options.host_name = nullptr;
    shaderhone_measure_options measure = make_measure_options(run->command, run->settings);
    measure.uniforms = pair->uniforms;
    shaderhone_variant before = convert_variant(&pair->before), after = convert_variant(&pair->after);
    run->results[call->index] = (run->command == SHADERHONE_VERIFY ? shaderhone_verify : shaderhone_bench)(
        run->context, &before, after.num_sources ? &after : nullptr, &options, &measure);
}

static void *run_pair_thread(void *data)
{
    struct shader_command *run = data;
    for (size_t index; (index = run->next_index++) < run->pairs.count;) {
        struct program_pair *pair = &run->pairs.items[index];
        if (should_show_progress(run->settings))
            fprintf(stderr, "\r\033[K[%zu/%zu]", index + 1, run->pairs.count);
        if (pair->error.text)
            continue;
        struct pair_call call = {run, index, {.arena = arena_create()}};
        bool has_failed = !call.includes.arena || arena_try(call.includes.arena, call_library, &call);
        if (has_failed || !run->results[index] || call.includes.error)
            pair->error =
                (shaderhone_message){SHADERHONE_ERROR, pair->before.sources.items[0].name, 0,
                                     call.includes.error ? call.includes.error : "out of memory", "input"};
        run->include_arenas[index] = call.includes.arena;
    }
    return nullptr;
}

static void destroy_command(void *data)
{
    const struct shader_command *run = data;
    shaderhone_context_destroy(run->context);
    for (size_t i = 0; i < run->pairs.count; i++) {
        shaderhone_result_free(run->results[i]);
        arena_destroy(run->include_arenas[i]);
    }
}

/* Returns a shallow copy of the result of a pair, with the pair's name. A missing driver is reported once. */
static shaderhone_result *make_result(struct arena *arena, const struct shader_command *run, size_t index,
                                      struct map *reported)
{
    const struct program_pair *pair = &run->pairs.items[index];
    shaderhone_result result = {.status = SHADERHONE_FAILED,
                                .command = run->command,
                                .target = "generic",
                                .messages = &pair->error,
                                .num_messages = 1};
    if (!pair->error.text)
        result = *run->results[index];
    if (result.num_messages == 1 && !result.messages->file &&
        !string_set_add(reported, result.messages->text))
        result.num_messages = 0;
    shaderhone_program *programs = arena_copy(arena, result.programs, result.num_programs * sizeof *programs);
    for (size_t i = 0; i < result.num_programs; i++)
        programs[i].name = pair->name;
    result.programs = programs;
    return arena_copy(arena, &result, sizeof result);
}

enum cli_status run_shader_measurement(struct cli_session *session, shaderhone_command command,
                                       const struct cli_settings *settings)
{
    struct arena *arena = session->arena;
    bool is_verify = command == SHADERHONE_VERIFY;
    check_mode_options(arena, is_verify ? MODE_VERIFY_SHADERS : MODE_BENCH_SHADERS, settings);
    if (is_verify && settings->operands.count < 2)
        arena_fail(arena, "verify needs a second shader or directory to compare %s with",
                   settings->operands.items[0]);
    check_output_directory(arena, "-o", settings->output);
    struct shader_command *run = arena_new(arena, struct shader_command, 1);
    *run = (struct shader_command){settings, command, .pairs = pairs_read(session, settings)};
    session->failure_status = EXIT_INPUT_FAILED;
    run->results = arena_new(arena, shaderhone_result *, run->pairs.count);
    run->include_arenas = arena_new(arena, struct arena *, run->pairs.count);
    arena_defer(arena, destroy_command, run);
    if (!(run->context = create_context(settings)))
        arena_fail(arena, "out of memory");
    run_threads(is_verify ? count_threads(settings, run->pairs.count) : 1, run_pair_thread, run);
    if (should_show_progress(settings))
        fputs("\r\033[K", stderr);

    const shaderhone_result **results = arena_new(arena, const shaderhone_result *, run->pairs.count);
    struct map reported = {.arena = arena};
    for (size_t i = 0; i < run->pairs.count; i++)
        results[i] = make_result(arena, run, i, &reported);
    enum cli_status status = report_measurements(arena, settings, results, run->pairs.count);
    for (size_t i = 0; i < run->pairs.count; i++)
        write_images(arena, results[i], settings->output, run->pairs.items[i].name);
    return status;
}
