/* The public functions of verify, bench and capture: checks their arguments, and fills in the defaults. */
#include "driver/library/call.h"
#include "driver/render/image.h"
#include "driver/replay/capture_file.h"
#include "driver/replay/verify.h"

#include <math.h>

enum { MAX_FRAME_COUNT = 1000, MAX_PAGE_SIZE = 16384, MAX_SECONDS = 86400 };

static bool is_duration(double seconds)
{
    return seconds >= 0 && seconds <= MAX_SECONDS;
}

static const char *validate_files(const shaderhone_file *files, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!files || !files[i].name || (!files[i].data && files[i].size))
            return "a file has no name or no data";
    return nullptr;
}

static const char *validate_measure_options(const struct wire_request *request)
{
    const shaderhone_measure_options *measure = &request->measure;
    if (!is_duration(measure->duration))
        return "the duration must be between 0 and 86400 seconds";
    if (!(measure->max_error >= 0 && isfinite(measure->max_error)) ||
        !(measure->min_psnr >= 0 && isfinite(measure->min_psnr)))
        return "max_error and min_psnr must be finite and not negative";
    if (request->command != SHADERHONE_BENCH && measure->duration > 0)
        return "the duration of the measure options is only for bench";
    if (request->command != SHADERHONE_VERIFY &&
        (measure->max_error > 0 || measure->min_psnr > 0 || measure->images))
        return "max_error, min_psnr and images are only for verify";
    if (!request->capture_path && (measure->min_psnr > 0 || measure->shaders))
        return "min_psnr and shaders are only for captures";
    bool has_uniforms = measure->uniforms.data || measure->uniforms.size;
    if (request->capture_path && has_uniforms)
        return "uniforms are only for shaders";
    const char *error = validate_files(&measure->uniforms, has_uniforms);
    error = error ? error : validate_files(request->after.manifests, request->after.num_manifests);
    return error ? error : validate_files(request->files, request->num_files);
}

static const char *validate_capture_options(const shaderhone_capture_options *options)
{
    bool has_command = options->command && *options->command;
    if (has_command == (options->url && *options->url))
        return "capture takes either a URL or a program";
    if (has_command && (options->browser || options->width || options->height || options->headless))
        return "--browser, --size and --headless are only for a URL";
    if (options->frames > MAX_FRAME_COUNT)
        return "--frames must be at most 1000";
    if (options->width > MAX_PAGE_SIZE || options->height > MAX_PAGE_SIZE ||
        !options->width != !options->height)
        return "--size needs a width and a height between 1 and 16384";
    if (!is_duration(options->duration) || !is_duration(options->delay) || !is_duration(options->timeout))
        return "--duration, --delay and --timeout must be between 0 and 86400 seconds";
    return nullptr;
}

static struct wire_request make_request(shaderhone_command command, const shaderhone_measure_options *measure)
{
    return (struct wire_request){.command = command,
                                 .measure = measure ? *measure : (shaderhone_measure_options){}};
}

static shaderhone_result *call_drawing(shaderhone_command command, shaderhone_context *context,
                                       const shaderhone_variant *before, const shaderhone_variant *after,
                                       const shaderhone_options *options,
                                       const shaderhone_measure_options *measure)
{
    struct wire_request request = make_request(command, measure);
    if (!before || (!after && command == SHADERHONE_VERIFY))
        return call_worker(context, &request, "there are no sources");
    request.sources = before->sources;
    request.num_sources = before->num_sources;
    request.files = before->manifests;
    request.num_files = before->num_manifests;
    request.has_after = after;
    if (after)
        request.after = *after;
    if (options)
        request.options = *options;
    const char *error = validate_sources(before->sources, before->num_sources);
    error = error || !after ? error : validate_sources(after->sources, after->num_sources);
    return call_worker(context, &request, error ? error : validate_measure_options(&request));
}

shaderhone_result *shaderhone_verify(shaderhone_context *context, const shaderhone_variant *before,
                                     const shaderhone_variant *after, const shaderhone_options *options,
                                     const shaderhone_measure_options *measure)
{
    return call_drawing(SHADERHONE_VERIFY, context, before, after, options, measure);
}

shaderhone_result *shaderhone_bench(shaderhone_context *context, const shaderhone_variant *before,
                                    const shaderhone_variant *after, const shaderhone_options *options,
                                    const shaderhone_measure_options *measure)
{
    return call_drawing(SHADERHONE_BENCH, context, before, after, options, measure);
}

shaderhone_result *shaderhone_capture(shaderhone_context *context, const char *path,
                                      const shaderhone_capture_options *options,
                                      const shaderhone_measure_options *measure)
{
    struct wire_request request = make_request(SHADERHONE_CAPTURE, measure);
    shaderhone_capture_options *capture = &request.capture;
    request.capture_path = path;
    if (options)
        *capture = *options;
    const char *error = path && *path ? validate_capture_options(capture) : "the capture has no path";
    capture->frames = capture->frames ? capture->frames : 4;
    capture->duration = capture->duration > 0 ? capture->duration : 10;
    capture->timeout = capture->timeout > 0 ? capture->timeout : 60;
    capture->width = capture->width ? capture->width : 1280;
    capture->height = capture->height ? capture->height : 720;
    return call_worker(context, &request, error ? error : validate_measure_options(&request));
}

static shaderhone_result *call_replay(shaderhone_command command, shaderhone_context *context,
                                      const char *path, const shaderhone_file *replacements,
                                      size_t num_replacements, const shaderhone_measure_options *options)
{
    struct wire_request request = make_request(command, options);
    shaderhone_measure_options *measure = &request.measure;
    request.capture_path = path;
    request.has_after = replacements;
    request.files = replacements;
    request.num_files = num_replacements;
    const char *error = path && *path ? validate_measure_options(&request) : "the capture has no path";
    measure->duration = measure->duration > 0 ? measure->duration : 10;
    if (measure->max_error == 0 && measure->min_psnr == 0) {
        measure->max_error = request.has_after ? 1.0 / 255 : 0;
        measure->min_psnr = request.has_after ? 0 : MIN_REPLAY_PSNR;
    }
    return call_worker(context, &request, error);
}

shaderhone_result *shaderhone_verify_capture(shaderhone_context *context, const char *path,
                                             const shaderhone_file *replacements, size_t num_replacements,
                                             const shaderhone_measure_options *measure)
{
    return call_replay(SHADERHONE_VERIFY, context, path, replacements, num_replacements, measure);
}

shaderhone_result *shaderhone_bench_capture(shaderhone_context *context, const char *path,
                                            const shaderhone_file *replacements, size_t num_replacements,
                                            const shaderhone_measure_options *measure)
{
    return call_replay(SHADERHONE_BENCH, context, path, replacements, num_replacements, measure);
}

bool shaderhone_is_capture(const char *path)
{
    return capture_identify_file(path) != CAPTURE_NONE;
}

char *shaderhone_encode_png(const shaderhone_image *image, size_t *size)
{
    if (image->size / 4 < (uint64_t)image->width * image->height)
        return nullptr;
    return image_encode_png(&(struct render_image){image->width, image->height, image->pixels}, size);
}
