#include "driver/cli/measure.h"

#include "driver/cli/write.h"
#include "driver/support/names.h"

/* A file that is missing or damaged is still taken for a capture, unless something says that it is a shader.
 */
static bool is_capture_operand(const struct cli_settings *settings, const char *path)
{
    enum os_file_kind kind = os_stat_file(path, nullptr);
    if (kind == OS_FILE && shaderhone_is_capture(path))
        return true;
    return (kind == OS_FILE || (kind == OS_MISSING && !strchr(path, ':') && strcmp(path, "-") != 0)) &&
           !shaderhone_identify(path).language && !settings->stage && !settings->language && !settings->entry;
}

static enum cli_status run_measurement(struct cli_session *session, shaderhone_command command,
                                       const struct cli_settings *settings)
{
    if (!settings->operands.count || settings->operands.count > 2)
        arena_fail(session->arena, "%s takes BEFORE and AFTER, or a capture and a directory of replacements",
                   command == SHADERHONE_VERIFY ? "verify" : "bench");
    if (is_capture_operand(settings, settings->operands.items[0]))
        return run_replay(session, command, settings);
    return run_shader_measurement(session, command, settings);
}

enum cli_status run_verify(struct cli_session *session, const struct cli_settings *settings)
{
    return run_measurement(session, SHADERHONE_VERIFY, settings);
}

enum cli_status run_bench(struct cli_session *session, const struct cli_settings *settings)
{
    return run_measurement(session, SHADERHONE_BENCH, settings);
}

shaderhone_measure_options make_measure_options(shaderhone_command command,
                                                const struct cli_settings *settings)
{
    return (shaderhone_measure_options){
        .duration = command == SHADERHONE_BENCH ? settings->duration : 0,
        .max_error = settings->options.max_error,
        .min_psnr = settings->min_psnr,
        .images = command == SHADERHONE_VERIFY && settings->output,
        .shaders = settings->save_shaders,
    };
}

void check_output_directory(struct arena *arena, const char *option, const char *path)
{
    enum os_file_kind kind = path ? os_stat_file(path, nullptr) : OS_MISSING;
    if (kind != OS_MISSING && kind != OS_DIRECTORY)
        arena_fail(arena, "%s must name a directory, not '%s'", option, path);
}

void write_images(struct arena *arena, const shaderhone_result *result, const char *directory,
                  const char *stem)
{
    static const char *const kinds[] = {"before", "after", "difference"};
    ARRAY(shaderhone_file) files = {};
    each_of (image, result, images) {
        const char *name =
            arena_printf(arena, "%s.%s.png", stem ? stem : arena_printf(arena, "frame%zu", image->frame + 1),
                         kinds[image->kind]);
        shaderhone_file file = {.name = path_join(arena, directory, name)};
        char *png = shaderhone_encode_png(image, &file.size);
        if (!png)
            arena_fail(arena, "cannot encode %s", file.name);
        arena_defer(arena, shaderhone_free, png);
        file.data = png;
        array_push(arena, &files, file);
    }
    write_files(arena, files.items, files.count);
}

enum cli_status report_measurements(struct arena *arena, const struct cli_settings *settings,
                                    const shaderhone_result *const *results, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (results[i]->status == SHADERHONE_BAD_OPTIONS) {
            fprintf(stderr, "shaderhone: error: %s\n", results[i]->messages[0].text);
            return EXIT_USAGE;
        }
    shaderhone_command command = results[0]->command;
    bool has_failed = !shaderhone_has_succeeded(results, count);
    bool is_silent = settings->quiet && settings->format == SHADERHONE_FORMAT_TEXT &&
                     command != SHADERHONE_BENCH && !has_failed;
    if (!print_report(settings, results, count, SHADERHONE_FORMAT_MESSAGES, stderr) ||
        (!is_silent && !print_report(settings, results, count, settings->format, stdout)))
        arena_fail(arena, "out of memory");
    return has_failed ? EXIT_INPUT_FAILED : EXIT_OK;
}
