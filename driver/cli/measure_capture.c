/* capture, and verify and bench of a capture. */
#include "driver/cli/measure.h"

#include "driver/cli/write.h"
#include "driver/support/names.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

typedef ARRAY(shaderhone_file) file_array;

struct capture_command {
    struct cli_session *session;
    const struct cli_settings *settings;
    shaderhone_context *context;
    shaderhone_measure_options measure;
    file_array replacements;
};

static bool show_progress(void *, const char *activity)
{
    fprintf(stderr, "\r\033[K%s", activity);
    return true;
}

static void start_command(struct capture_command *run, shaderhone_command command)
{
    struct arena *arena = run->session->arena;
    check_output_directory(arena, "--save-shaders", run->settings->save_shaders);
    run->measure = make_measure_options(command, run->settings);
    if (should_show_progress(run->settings))
        run->measure.progress = show_progress;
    run->session->failure_status = EXIT_INPUT_FAILED;
    if (!(run->context = create_context(run->settings)))
        arena_fail(arena, "out of memory");
}

static void save_shaders(const struct capture_command *run, const shaderhone_result *result)
{
    struct arena *arena = run->session->arena;
    file_array files = {};
    each_of (output, result, outputs)
        array_push(arena, &files,
                   (shaderhone_file){path_join(arena, run->settings->save_shaders, output->name),
                                     output->data, output->size});
    write_files(arena, files.items, files.count);
}

static enum cli_status finish_command(const struct capture_command *run, shaderhone_result *result)
{
    struct arena *arena = run->session->arena;
    shaderhone_context_destroy(run->context);
    if (run->measure.progress)
        show_progress(nullptr, "");
    own_result(arena, result);
    enum cli_status status =
        report_measurements(arena, run->settings, (const shaderhone_result *[]){result}, 1);
    save_shaders(run, result);
    write_images(arena, result, run->settings->output, nullptr);
    return status;
}

static void parse_size(struct arena *arena, const char *text, shaderhone_capture_options *options)
{
    char width[8] = "", height[8] = "", extra;
    bool is_valid = sscanf(text, "%7[0-9]%*1[xX]%7[0-9]%c", width, height, &extra) == 2;
    options->width = (unsigned)strtoul(width, nullptr, 10);
    options->height = (unsigned)strtoul(height, nullptr, 10);
    if (!is_valid || !options->width || !options->height)
        arena_fail(arena, "--size takes WIDTHxHEIGHT, such as 1280x720, not '%s'", text);
}

static shaderhone_capture_options make_capture_options(struct arena *arena,
                                                       const struct cli_settings *settings)
{
    shaderhone_capture_options options = {.frames = (unsigned)fmin(settings->frames, UINT_MAX),
                                          .duration = settings->duration,
                                          .delay = settings->delay,
                                          .timeout = settings->timeout,
                                          .browser = settings->browser,
                                          .headless = settings->headless};
    if (settings->frames != floor(settings->frames))
        arena_fail(arena, "--frames takes a positive integer");
    if (settings->size)
        parse_size(arena, settings->size, &options);
    const string_array *operands = &settings->operands;
    if (operands->count && operands->count <= settings->literal_operand_count) {
        const char **command = arena_new(arena, const char *, operands->count + 1);
        options.command = memcpy(command, operands->items, operands->count * sizeof *command);
        return options;
    }
    options.url = operands->count == 1 ? operands->items[0] : nullptr;
    if (!options.url || (os_stat_file(options.url, nullptr) == OS_FILE && !access(options.url, X_OK) &&
                         !strcasestr(options.url, "htm")))
        arena_fail(arena, "capture takes one URL, or -- and then a program with its arguments");
    return options;
}

enum cli_status run_capture(struct cli_session *session, const struct cli_settings *settings)
{
    check_mode_options(session->arena, MODE_CAPTURE, settings);
    shaderhone_capture_options options = make_capture_options(session->arena, settings);
    if (!settings->output)
        arena_fail(session->arena, "capture needs -o with the file to write");
    struct capture_command run = {.session = session, .settings = settings};
    start_command(&run, SHADERHONE_CAPTURE);
    return finish_command(&run, shaderhone_capture(run.context, settings->output, &options, &run.measure));
}

/* Reads the shaders in `directory` or its shaders/tuned, and the manifests, which the library rejects. */
static void read_replacements(struct capture_command *run, const char *directory)
{
    struct arena *arena = run->session->arena;
    const char *tuned = path_join(arena, directory, "shaders/tuned");
    directory = os_stat_file(tuned, nullptr) == OS_DIRECTORY ? tuned : directory;
    if (run->settings->save_shaders && os_is_same_file(run->settings->save_shaders, directory))
        arena_fail(arena, "--save-shaders would overwrite the replacements in %s", directory);
    run->session->failure_status = EXIT_INPUT_FAILED;
    string_array names = {};
    int error = os_list_directory(arena, directory, &names);
    if (error)
        arena_fail(arena, "cannot read the directory %s: %s", directory, os_describe_error(error));
    array_each (name, &names) {
        const char *path = path_join(arena, directory, *name);
        bool is_shader = shaderhone_identify(*name).language;
        if (os_stat_file(path, nullptr) == OS_DIRECTORY || !(is_shader || path_has_suffix(*name, ".json")))
            continue;
        shaderhone_file file = session_read_file(run->session, path);
        if (is_shader || shaderhone_is_host_file(file.data, file.size))
            array_push(arena, &run->replacements, file);
    }
    if (!run->replacements.count)
        arena_fail(arena, "%s contains no shaders", directory);
    run->session->failure_status = EXIT_USAGE;
}

enum cli_status run_replay(struct cli_session *session, shaderhone_command command,
                           const struct cli_settings *settings)
{
    bool is_verify = command == SHADERHONE_VERIFY;
    check_mode_options(session->arena, is_verify ? MODE_VERIFY_CAPTURE : MODE_BENCH_CAPTURE, settings);
    check_output_directory(session->arena, "-o", settings->output);
    struct capture_command run = {.session = session, .settings = settings};
    if (settings->operands.count > 1)
        read_replacements(&run, settings->operands.items[1]);
    start_command(&run, command);
    return finish_command(&run, (is_verify ? shaderhone_verify_capture : shaderhone_bench_capture)(
                                    run.context, settings->operands.items[0], run.replacements.items,
                                    run.replacements.count, &run.measure));
}
