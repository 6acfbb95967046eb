/* Records a native program. helper/recorder.py runs it, and this file stores its frames. */
#include "driver/replay/record.h"

#include "driver/replay/renderdoc/helper.h"
#include "driver/support/os.h"

#include <stdlib.h>

static void release_json(void *json)
{
    json_decref(json);
}

static void write_frames(struct arena *arena, const char *path, helper_blob_array frames)
{
    json_t *indices = json_array();
    struct capture_file file = {.index = json_pack("{ss so}", "recorder", "renderdoc", "frames", indices)};
    arena_defer(arena, release_json, file.index);
    array_each (frame, &frames) {
        json_array_append_new(indices, json_integer((json_int_t)file.blobs.count));
        array_push(arena, &file.blobs, *frame);
    }
    capture_write_file(arena, path, &file);
}

struct record_summary record_program(struct arena *arena, const struct record_settings *settings)
{
    char *trigger_library = os_make_sibling_path("libshaderhone-trigger.so");
    arena_defer(arena, free, trigger_library);
    if (!trigger_library || os_stat_file(trigger_library, nullptr) != OS_FILE)
        arena_fail(arena, "the installation lacks %s", trigger_library ? trigger_library : "a library");
    helper_blob_array arguments = {};
    helper_add_string(arena, &arguments, trigger_library);
    for (const char *const *argument = settings->command; *argument; argument++)
        helper_add_string(arena, &arguments, *argument);

    struct renderdoc_helper *helper = helper_start(arena);
    json_t *request = json_pack("{ss sI sf sf sf}", "method", "record_program", "frame_count",
                                (json_int_t)settings->frame_count, "delay", settings->delay, "duration",
                                settings->duration, "timeout", settings->timeout);
    struct helper_reply reply = helper_call(helper, arena, request, arguments);
    write_frames(arena, settings->output, reply.blobs);

    struct record_summary summary = {.frame_count = reply.blobs.count};
    const json_t *warnings = json_object_get(reply.header, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        array_push(arena, &summary.warnings,
                   arena_printf(arena, "%s", json_string_value(json_array_get(warnings, i))));
    return summary;
}
