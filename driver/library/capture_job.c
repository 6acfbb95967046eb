/* capture, and verify and bench of a capture, in a worker. */
#include "driver/library/job.h"

#include "driver/replay/bench.h"
#include "driver/replay/label.h"
#include "driver/replay/record.h"
#include "driver/replay/verify.h"
#include "driver/support/names.h"
#include "driver/support/os.h"

#include <math.h>
#include <stdlib.h>

struct replay_job {
    struct job *job;
    struct replay *replay;
    struct replay_verifier verifier;
    shaderhone_frame *frames;
    shaderhone_program *programs;
    bool has_content; /* some frame has more than one color */
};

#define log_warning(job, rule, ...) \
    job_log(job, SHADERHONE_WARNING, (struct source_location){}, rule, __VA_ARGS__)

static struct replay *open_replay(struct job *job)
{
    job_send_activity(job, "opening the capture");
    struct replay *replay = replay_open(job->arena, job->request->capture_path);
    array_each (program, &replay->programs)
        for (int stage = 0; job->request->measure.shaders && stage < STAGE_COUNT; stage++) {
            const struct replay_source *source = &program->sources[stage];
            const char *name = arena_printf(job->arena, "%s.%s%s", program->name,
                                            stage_suffixes[SHADERHONE_STAGE_VERTEX + stage],
                                            program->is_spirv ? ".spv" : "");
            if (source->data)
                array_push(job->arena, &job->outputs,
                           (shaderhone_output){SHADERHONE_OUTPUT_SHADER, name, source->data, source->size});
        }
    return replay;
}

static shaderhone_frame *create_frames(struct job *job, size_t count)
{
    shaderhone_frame *frames = arena_new(job->arena, shaderhone_frame, count);
    for (size_t i = 0; i < count; i++)
        frames[i].psnr = frames[i].tile_psnr = frames[i].replay_psnr = NAN;
    job->measurement.frames = frames;
    job->measurement.num_frames = count;
    job->measurement.capture_size = os_get_file_size(job->request->capture_path);
    return frames;
}

static void open_for_shaders(void *job)
{
    open_replay(job);
}

static void check_output(struct arena *arena, const char *path, const shaderhone_capture_options *options)
{
    bool is_input = options->url && os_is_same_file(path, options->url);
    for (const char *const *word = options->command; word && *word; word++)
        is_input |= os_stat_file(path, nullptr) == OS_FILE && os_is_same_file(path, *word);
    if (is_input)
        arena_fail(arena, "writing %s would overwrite an input", path);
    int error = os_check_writable(arena, path);
    if (error)
        arena_fail(arena, "cannot write %s: %s", path, os_describe_error(error));
}

void job_run_capture(struct job *job)
{
    const char *path = job->request->capture_path;
    const shaderhone_capture_options *options = &job->request->capture;
    job_send_activity(job, "recording");
    check_output(job->arena, path, options);
    struct record_settings settings = {.output = path,
                                       .frame_count = options->frames,
                                       .delay = options->delay,
                                       .duration = options->duration,
                                       .timeout = options->timeout,
                                       .url = options->url,
                                       .browser = options->browser,
                                       .width = options->width,
                                       .height = options->height,
                                       .headless = options->headless,
                                       .command = options->command};
    struct record_summary summary = options->command && *options->command
                                        ? record_program(job->arena, &settings)
                                        : record_page(job->arena, &settings);
    array_each (warning, &summary.warnings)
        log_warning(job, "capture", "%s", *warning);
    create_frames(job, summary.frame_count);
    const char *failure =
        job->request->measure.shaders ? arena_try(job->arena, open_for_shaders, job) : nullptr;
    if (failure)
        arena_fail(job->arena, "%s was written, but its shaders cannot be read: %s", path, failure);
}

static struct replacement_file identify_replacement(struct arena *arena, const shaderhone_file *file)
{
    const char *name = path_get_file_name(file->name);
    shaderhone_identity identity = shaderhone_identify(name);
    if (file->size && shaderhone_is_host_file(file->data, file->size))
        arena_fail(arena,
                   "%s is from optimize --host; such shaders need new uniforms, which a replay cannot set",
                   file->name);
    if (identity.language == SHADERHONE_HLSL)
        arena_fail(arena, "%s is HLSL, but a replacement must be GLSL or SPIR-V", file->name);
    return (struct replacement_file){
        .path = file->name,
        .program_name = arena_copy(arena, name, identity.stem_size),
        .stage = identity.stage ? (enum stage)(identity.stage - SHADERHONE_STAGE_VERTEX) : STAGE_COUNT,
        .is_spirv = identity.language == SHADERHONE_SPIRV,
        .data = file->data,
        .size = file->size,
    };
}

static void compile_replacements(struct replay_job *state, const struct replacement_file *files)
{
    struct job *job = state->job;
    struct replacement_set set = replacements_match(state->replay, files, job->request->num_files);
    if (set.unmatched_paths.count)
        log_warning(job, "replacement", "no program of the capture matches %s%s",
                    set.unmatched_paths.items[0],
                    set.unmatched_paths.count == 1
                        ? ""
                        : arena_printf(job->arena, " (%zu such files)", set.unmatched_paths.count));
    array_each (replacement, &set.changed) {
        state->programs[replacement->program].changed = true;
        state->programs[replacement->program].detail = replacement->paths;
    }
    job_send_activity(job, "compiling the replacements");
    verify_set_replacements(&state->verifier, set);
}

static void verify_frame(struct replay_job *state, struct arena *image_arena, size_t frame)
{
    static const shaderhone_verdict verdicts[] = {[FRAME_NOT_COMPARED] = SHADERHONE_UNVERIFIED,
                                                  [FRAME_SAME] = SHADERHONE_SAME,
                                                  [FRAME_DIFFERENT] = SHADERHONE_DIFFERENT,
                                                  [FRAME_UNREPEATABLE] = SHADERHONE_UNREPEATABLE};
    struct job *job = state->job;
    struct frame_comparison comparison = job->request->has_after
                                             ? verify_replacements(&state->verifier, image_arena, frame)
                                             : verify_replay(&state->verifier, image_arena, frame);
    const struct image_difference *difference = &comparison.difference;
    state->has_content |= !comparison.has_one_color;
    if (comparison.outcome != FRAME_NOT_COMPARED)
        state->frames[frame] = (shaderhone_frame){.verdict = verdicts[comparison.outcome],
                                                  .psnr = difference->psnr,
                                                  .tile_psnr = difference->tile_psnr,
                                                  .tile_x = difference->tile_x,
                                                  .tile_y = difference->tile_y,
                                                  .differing_share = difference->differing_share,
                                                  .max_error = difference->max_error,
                                                  .replay_psnr = comparison.replay_psnr};
    if (job->request->measure.images)
        job_add_images(job, frame, &comparison.before, &comparison.after);
}

static void verify_frames(struct replay_job *state)
{
    struct job *job = state->job;
    struct arena *image_arena = arena_create_scratch(job->arena);
    shaderhone_verdict *verdict = &job->measurement.verdict;
    size_t unverified_count = 0;
    for (size_t frame = 0; frame < state->replay->frame_count; frame++) {
        verify_frame(state, image_arena, frame);
        if (!job->request->measure.images)
            arena_clear(image_arena);
        shaderhone_verdict frame_verdict = state->frames[frame].verdict;
        unverified_count += frame_verdict == SHADERHONE_UNVERIFIED;
        if (frame_verdict == SHADERHONE_DIFFERENT ||
            (*verdict != SHADERHONE_DIFFERENT && frame_verdict > *verdict))
            *verdict = frame_verdict;
    }
    const struct replay_verifier *verifier = &state->verifier;
    for (size_t i = 0; i < verifier->replacements.changed.count; i++)
        if (verifier->is_responsible[i])
            state->programs[verifier->replacements.changed.items[i].program].verdict = SHADERHONE_DIFFERENT;
    if (verifier->may_have_more_responsible)
        log_warning(job, "replacement", "more programs than those listed may be responsible");
    if (unverified_count)
        log_warning(job, "replay", "the capture lacks the application's image for %zu of its %zu frames",
                    unverified_count, state->replay->frame_count);
}

static shaderhone_timing convert_bench_time(const struct job *job, const struct bench_time *time)
{
    return convert_timing(time->before, job->request->has_after ? &time->after : nullptr, time->round_count);
}

static int compare_shares(const void *left, const void *right)
{
    const shaderhone_program *a = left, *b = right;
    return a->share != b->share ? (a->share > b->share ? -1 : 1) : strcmp(a->name, b->name);
}

static void bench_frames(struct replay_job *state)
{
    struct job *job = state->job;
    struct replay *replay = state->replay;
    struct replay_bench bench = {replay, state->verifier.progress, state->verifier.variant,
                                 .duration = job->request->measure.duration};
    struct arena *image_arena = arena_create_scratch(job->arena);
    for (size_t frame = 0; frame < replay->frame_count; frame++) {
        struct frame_comparison comparison = verify_replay(&state->verifier, image_arena, frame);
        state->frames[frame].replay_psnr = comparison.replay_psnr;
        state->has_content |= !comparison.has_one_color;
        arena_clear(image_arena);
        bench_time_frame(&bench, frame);
        state->frames[frame].time = convert_bench_time(job, &bench.frames[frame]);
    }
    bench_summarize_frames(&bench);
    job->measurement.time = convert_bench_time(job, &bench.mean);
    for (size_t i = 0; i < replay->programs.count; i++) {
        shaderhone_program *program = &state->programs[i];
        program->time = convert_bench_time(job, &bench.programs[i].time);
        program->share = bench.programs[i].share;
        program->draws = bench.programs[i].draw_count;
        program->pixels = bench.programs[i].pixel_count;
    }
    qsort(state->programs, replay->programs.count, sizeof *state->programs, compare_shares);
}

static void check_replay(const struct replay_job *state)
{
    struct job *job = state->job;
    size_t worst = 0;
    for (size_t frame = 1; frame < state->replay->frame_count; frame++)
        if (state->frames[frame].replay_psnr < state->frames[worst].replay_psnr ||
            isnan(state->frames[worst].replay_psnr))
            worst = frame;
    bool is_reported = job->request->command == SHADERHONE_VERIFY && !job->request->has_after;
    if (!is_reported && state->frames[worst].replay_psnr < MIN_REPLAY_PSNR)
        log_warning(
            job, "replay",
            "the replay of frame %zu differs from the image that the application showed (PSNR %.1f dB, "
            "below %.0f), so these results may not hold for the application; "
            "'shaderhone verify -o DIRECTORY CAPTURE' saves both images",
            worst + 1, state->frames[worst].replay_psnr, MIN_REPLAY_PSNR);
    if (!state->has_content)
        log_warning(job, "replay", "each frame shows only one color; capture a later time with --delay");
}

void job_run_replay(struct job *job)
{
    const struct wire_request *request = job->request;
    struct replacement_file *files = arena_new(job->arena, struct replacement_file, request->num_files);
    for (size_t i = 0; i < request->num_files; i++)
        files[i] = identify_replacement(job->arena, &request->files[i]);
    struct replay *replay = open_replay(job);
    struct replay_job state = {
        .job = job,
        .replay = replay,
        .verifier = {.replay = replay,
                     .progress = {job_send_activity, job},
                     .limits = {request->measure.max_error, request->measure.min_psnr}},
        .frames = create_frames(job, replay->frame_count),
        .programs = arena_new(job->arena, shaderhone_program, replay->programs.count),
    };
    for (size_t i = 0; i < replay->programs.count; i++)
        state.programs[i] =
            (shaderhone_program){.name = replay->programs.items[i].name,
                                 .label = replay_make_label(job->arena, &replay->programs.items[i]),
                                 .pixels = NAN};
    job->measurement.api = replay->api;
    job->measurement.renderer = replay->renderer;
    job->measurement.software = replay->is_software;
    job->measurement.programs = state.programs;
    job->measurement.num_programs = replay->programs.count;
    if (request->has_after)
        compile_replacements(&state, files);
    if (request->command == SHADERHONE_VERIFY)
        verify_frames(&state);
    else
        bench_frames(&state);
    check_replay(&state);
}
