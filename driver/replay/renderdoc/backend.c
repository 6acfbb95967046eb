/* Translates between replay.h and the requests that helper/replayer.py implements. */
#include "driver/replay/renderdoc/renderdoc.h"

#include "driver/render/renderer.h"
#include "driver/replay/renderdoc/helper.h"
#include "driver/replay/renderdoc/spirv_link.h"
#include "driver/support/names.h"
#include "passes/support/text.h"

#include <string.h>

struct renderdoc_replay {
    struct replay replay;
    struct renderdoc_helper *helper;
    struct arena *scratch; /* for a reply that does not outlive its request */
    size_t variant_count;
};

static struct renderdoc_replay *get_state(struct replay *replay)
{
    return (struct renderdoc_replay *)replay;
}

static size_t get_size(const json_t *array, size_t index)
{
    return (size_t)json_integer_value(json_array_get(array, index));
}

static size_t get_member_size(const json_t *object, const char *key)
{
    return (size_t)json_integer_value(json_object_get(object, key));
}

static const char *copy_string(struct arena *arena, const json_t *string)
{
    return json_is_string(string) ? arena_copy(arena, json_string_value(string), json_string_length(string))
                                  : nullptr;
}

/* Calls `method` for a frame. If `key` is not null, the request also has that member with `value`. */
static struct helper_reply call_for_frame(struct replay *replay, struct arena *result_arena,
                                          const char *method, size_t frame, size_t variant, const char *key,
                                          size_t value)
{
    struct renderdoc_replay *state = get_state(replay);
    if (frame >= replay->frame_count || variant >= state->variant_count)
        arena_fail(replay->arena, "there is no frame %zu of variant %zu", frame + 1, variant);
    arena_clear(state->scratch);
    json_t *request =
        json_pack("{ss sI sI}", "method", method, "frame", (json_int_t)frame, "variant", (json_int_t)variant);
    if (key)
        json_object_set_new(request, key, json_integer((json_int_t)value));
    return helper_call(state->helper, result_arena, request, (helper_blob_array){});
}

/* Returns `original` with the stages of `sources` that differ from it. */
static struct replay_program merge_program(struct replay *replay, const struct replay_program *original,
                                           const struct replay_program *sources, bool *is_changed)
{
    struct replay_program merged = *original;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        struct replay_source old = original->sources[stage], new = sources->sources[stage];
        if (new.data && !old.data)
            arena_fail(replay->arena, "program %s has no %s shader to replace", original->name,
                       stage_titles[stage + 1]);
        new.entry = old.entry && new.entry ? new.entry : old.entry;
        if (!new.data || (new.size == old.size && !memcmp(new.data, old.data, old.size) &&
                          (!old.entry || !strcmp(new.entry, old.entry))))
            continue;
        merged.sources[stage] = new;
        *is_changed = true;
    }
    return merged;
}

static size_t add_variant(struct replay *replay, const struct replay_program *sources)
{
    struct renderdoc_replay *state = get_state(replay);
    arena_clear(state->scratch);
    struct replay_program *programs =
        arena_new(state->scratch, struct replay_program, replay->programs.count);
    for (size_t i = 0; i < replay->programs.count; i++) {
        const struct replay_program *original = &replay->programs.items[i];
        bool is_changed = false;
        programs[i] = merge_program(replay, original, &sources[i], &is_changed);
        if (is_changed && original->is_spirv && strcmp(replay->api, "Vulkan") != 0)
            arena_fail(replay->arena, "program %s is SPIR-V for OpenGL, which cannot be replaced",
                       original->name);
        if (is_changed && original->is_spirv)
            spirv_check_replacement(replay->arena, original, &programs[i]);
    }

    json_t *stages = json_array();
    helper_blob_array blobs = {};
    for (size_t i = 0; i < replay->programs.count; i++) {
        for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
            struct replay_source source = programs[i].sources[stage];
            if (source.data == replay->programs.items[i].sources[stage].data)
                continue;
            json_array_append_new(stages, json_pack("[I i s?]", (json_int_t)i, stage, source.entry));
            array_push(state->scratch, &blobs,
                       (struct capture_blob){(const uint8_t *)source.data, source.size});
        }
    }
    helper_call(state->helper, state->scratch,
                json_pack("{ss so}", "method", "add_variant", "stages", stages), blobs);
    return state->variant_count++;
}

static struct render_image decode_image(struct helper_reply reply)
{
    return (struct render_image){.width = (unsigned)get_member_size(reply.header, "width"),
                                 .height = (unsigned)get_member_size(reply.header, "height"),
                                 .pixels = reply.blobs.count ? reply.blobs.items[0].data : nullptr};
}

static struct render_image render_frame(struct replay *replay, struct arena *result_arena, size_t frame,
                                        size_t variant)
{
    return decode_image(call_for_frame(replay, result_arena, "render_frame", frame, variant, nullptr, 0));
}

static struct render_image get_captured_image(struct replay *replay, struct arena *result_arena, size_t frame)
{
    return decode_image(
        call_for_frame(replay, result_arena, "read_thumbnail", frame, REPLAY_ORIGINAL, nullptr, 0));
}

static void time_frame(struct replay *replay, size_t frame, size_t variant, double *seconds, size_t count)
{
    struct helper_reply reply =
        call_for_frame(replay, get_state(replay)->scratch, "time_frame", frame, variant, "count", count);
    for (size_t i = 0; i < count; i++)
        seconds[i] = json_number_value(json_array_get(json_object_get(reply.header, "seconds"), i));
}

static struct replay_draws time_draws(struct replay *replay, struct arena *result_arena, size_t frame,
                                      size_t variant)
{
    struct helper_reply reply =
        call_for_frame(replay, get_state(replay)->scratch, "time_draws", frame, variant, nullptr, 0);
    struct replay_draws draws = {};
    size_t index;
    const json_t *draw;
    json_array_foreach (json_object_get(reply.header, "draws"), index, draw)
        array_push(result_arena, &draws,
                   (struct replay_draw){.program = get_size(draw, 0),
                                        .seconds = json_number_value(json_array_get(draw, 1)),
                                        .pixel_count = json_integer_value(json_array_get(draw, 2))});
    return draws;
}

static struct replay_sampler decode_sampler(struct arena *arena, const char *name, const json_t *json)
{
    const json_t *size = json_object_get(json, "size"), *filters = json_object_get(json, "filters");
    const json_t *wraps = json_object_get(json, "wraps");
    return (struct replay_sampler){
        .name = arena_copy(arena, name, strlen(name)),
        .width = (unsigned)get_size(size, 0),
        .height = (unsigned)get_size(size, 1),
        .depth = (unsigned)get_size(size, 2),
        .level_count = (unsigned)get_member_size(json, "level_count"),
        .texel_type = get_member_size(json, "texel_type"),
        .min_filter = get_size(filters, 0),
        .mag_filter = get_size(filters, 1),
        .mip_filter = get_size(filters, 2),
        .wrap = {get_size(wraps, 0), get_size(wraps, 1), get_size(wraps, 2)},
        .anisotropy = json_number_value(json_object_get(json, "anisotropy")),
        .is_comparison = json_is_true(json_object_get(json, "is_comparison")),
    };
}

static struct replay_inputs decode_inputs(struct arena *arena, struct helper_reply reply)
{
    struct replay_inputs inputs = {};
    for (size_t i = 0; i < reply.blobs.count; i++) {
        struct replay_uniform uniform = {
            .name = copy_string(arena, json_array_get(json_object_get(reply.header, "uniforms"), i))};
        uniform.count = (unsigned)MIN(reply.blobs.items[i].size / sizeof(double), COUNT_OF(uniform.values));
        memcpy(uniform.values, reply.blobs.items[i].data, uniform.count * sizeof(double));
        array_push(arena, &inputs.uniforms, uniform);
    }
    const char *name;
    const json_t *sampler;
    json_object_foreach (json_object_get(reply.header, "samplers"), name, sampler)
        array_push(arena, &inputs.samplers, decode_sampler(arena, name, sampler));
    return inputs;
}

static struct replay_inputs *read_inputs(struct replay *replay, struct arena *result_arena, size_t frame,
                                         const size_t *draws, size_t count)
{
    struct replay_inputs *inputs = arena_new(result_arena, struct replay_inputs, count);
    for (size_t i = 0; i < count; i++)
        inputs[i] =
            decode_inputs(result_arena, call_for_frame(replay, get_state(replay)->scratch, "read_inputs",
                                                       frame, REPLAY_ORIGINAL, "draw", draws[i]));
    return inputs;
}

static const struct replay_backend backend = {
    .add_variant = add_variant,
    .render_frame = render_frame,
    .time_frame = time_frame,
    .time_draws = time_draws,
    .read_inputs = read_inputs,
    .get_captured_image = get_captured_image,
};

/* Each element of "stages" has the index of a program, a stage and an entry point, and has a blob. */
static void add_programs(struct replay *replay, struct helper_reply reply)
{
    const json_t *stages = json_object_get(reply.header, "stages");
    struct replay_program program = {};
    for (size_t i = 0; i < reply.blobs.count; i++) {
        const json_t *stage = json_array_get(stages, i);
        const char *entry = copy_string(replay->arena, json_array_get(stage, 2));
        program.is_spirv = entry;
        program.sources[get_size(stage, 1)] =
            (struct replay_source){(const char *)reply.blobs.items[i].data, reply.blobs.items[i].size, entry};
        if (i + 1 < reply.blobs.count && get_size(json_array_get(stages, i + 1), 0) == get_size(stage, 0))
            continue;
        if (replay_intern_program(replay, program) != get_size(stage, 0))
            arena_fail(replay->arena, "two programs of the capture have the same hash");
        program = (struct replay_program){};
    }
}

/* Returns the index of the first allowed GPU among `devices`, or else of the first allowed software renderer.
 */
static size_t select_device(struct replay *replay, const json_t *devices)
{
    struct text names = {.arena = replay->arena};
    size_t selected = 0, index;
    const json_t *device;
    json_array_foreach (devices, index, device) {
        const char *name = copy_string(replay->arena, json_array_get(device, 0));
        bool is_software = json_is_true(json_array_get(device, 1));
        text_printf(&names, "%s%s", index ? ", " : "", name);
        if (renderer_is_allowed(name, is_software) &&
            (!replay->renderer || is_software < replay->is_software)) {
            selected = index;
            replay->renderer = name;
            replay->is_software = is_software;
        }
    }
    if (!replay->renderer)
        renderer_fail_selection(replay->arena, replay->api, text_get_string(&names));
    return selected;
}

static struct replay *open_frames(struct arena *arena, helper_blob_array blobs, bool is_path)
{
    struct renderdoc_replay *state = arena_new(arena, struct renderdoc_replay, 1);
    struct replay *replay = &state->replay;
    *replay = (struct replay){.arena = arena, .backend = &backend, .frame_count = blobs.count};
    state->variant_count = 1;
    state->scratch = arena_create_scratch(arena);
    state->helper = helper_start(arena);
    struct helper_reply reply = helper_call(
        state->helper, arena, json_pack("{ss sb}", "method", "open_capture", "is_path", is_path), blobs);
    replay->api = copy_string(arena, json_object_get(reply.header, "api"));
    add_programs(replay, reply);
    size_t device = select_device(replay, json_object_get(reply.header, "devices"));

    json_t *names = json_array();
    array_each (program, &replay->programs)
        json_array_append_new(names, json_string(program->name));
    json_t *request = json_pack("{ss sI so}", "method", "configure_replay", "device", (json_int_t)device,
                                "program_names", names);
    helper_call(state->helper, arena, request, (helper_blob_array){});
    return replay;
}

struct replay *renderdoc_open_file(struct arena *arena, const char *rdc_path)
{
    helper_blob_array paths = {};
    helper_add_string(arena, &paths, rdc_path);
    return open_frames(arena, paths, true);
}

struct replay *renderdoc_open_capture(struct arena *arena, const struct capture_file *file)
{
    helper_blob_array frames = {};
    size_t index;
    const json_t *frame;
    json_array_foreach (json_object_get(file->index, "frames"), index, frame) {
        json_int_t blob = json_is_integer(frame) ? json_integer_value(frame) : -1;
        if (blob < 0 || (size_t)blob >= file->blobs.count || index >= file->blobs.count)
            arena_fail(arena, "the capture is damaged: frame %zu has no data", index + 1);
        array_push(arena, &frames, file->blobs.items[blob]);
    }
    if (!frames.count)
        arena_fail(arena, "the capture is damaged: it has no frames");
    return open_frames(arena, frames, false);
}
