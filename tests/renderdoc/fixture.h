/* What the tests of recording and replaying share. They run in the directory of the recorded programs. */
#ifndef SHADERHONE_TESTS_RENDERDOC_FIXTURE_H
#define SHADERHONE_TESTS_RENDERDOC_FIXTURE_H

#include "driver/replay/record.h"
#include "driver/replay/replay.h"
#include "driver/support/os.h"
#include "tests/check.h"
#include "tests/render/system.h"

#include <stdlib.h>

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, nullptr})
#define VULKAN_COMMAND "./vulkan-program", "rectangle.vert.spv", "texture.frag.spv", "block.frag.spv"
#define RUN_IN_ARENA(function) (current_test = function, check_run_test(#function, run_current_test))

/* Each test has its own arena and temporary directory. */
static struct arena *arena;
static const char *directory;
static void (*current_test)(void);

/* Returns the message with which `work` fails, or an empty string. */
static inline const char *get_error(void (*work)(void *), void *data)
{
    const char *error = arena_try(arena, work, data);
    return arena_printf(arena, "%s", error ? error : "");
}

static inline void call_current_test(void *)
{
    directory = system_create_temp_directory(arena);
    current_test();
}

static inline void run_current_test(void)
{
    arena = arena_create();
    const char *error = arena_try(arena, call_current_test, nullptr);
    if (error)
        CHECK_THAT(false, "%s", error);
    arena_destroy(arena);
}

static inline struct record_settings make_settings(unsigned frame_count, const char *const *command)
{
    return (struct record_settings){.output = arena_printf(arena, "%s/a b.capture", directory),
                                    .frame_count = frame_count,
                                    .duration = 0.2,
                                    .timeout = 60,
                                    .command = command};
}

static inline void run_recorder(void *settings)
{
    record_program(arena, settings);
}

#endif
