#include "driver/replay/replay.h"

#include "driver/replay/capture_file.h"
#include "driver/replay/renderdoc/renderdoc.h"
#include "driver/replay/webgl/webgl.h"
#include "passes/support/text.h"

#include <inttypes.h>
#include <string.h>

struct replay *replay_open(struct arena *arena, const char *path)
{
    if (capture_identify_file(path) == CAPTURE_RENDERDOC)
        return renderdoc_open_file(arena, path);
    struct capture_file *file = arena_new(arena, struct capture_file, 1);
    *file = capture_read_file(arena, path);
    const char *recorder = json_string_value(json_object_get(file->index, "recorder"));
    if (recorder && !strcmp(recorder, "renderdoc"))
        return renderdoc_open_capture(arena, file);
    if (recorder && !strcmp(recorder, "webgl"))
        return webgl_open_capture(arena, path, file);
    arena_fail(arena, "%s is from an unknown recorder, '%s'", path, recorder ? recorder : "");
}

/* Returns the 64-bit FNV-1a hash of `bytes`, continuing from `hash`. Users store files under the names that
 * come from it, so unlike hash_bytes it must never change. */
static uint64_t hash_fnv1a(uint64_t hash, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (uint8_t)bytes[i]) * 0x100000001b3u;
    return hash;
}

size_t replay_intern_program(struct replay *replay, struct replay_program program)
{
    uint64_t hash = 0xcbf29ce484222325u;
    for (const struct replay_source *source = program.sources; source < program.sources + STAGE_COUNT;
         source++) {
        const char *entry = source->entry ? source->entry : "";
        hash = hash_fnv1a(hash_fnv1a(hash, source->data, source->size), entry, strlen(entry) + 1);
    }
    program.name = arena_printf(replay->arena, "%012" PRIx64, (hash ^ hash >> 48) & 0xffffffffffffu);
    for (size_t i = 0; i < replay->programs.count; i++)
        if (!strcmp(replay->programs.items[i].name, program.name))
            return i;
    array_push(replay->arena, &replay->programs, program);
    return replay->programs.count - 1;
}
