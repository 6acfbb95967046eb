#include "driver/cli/modes.h"

#include <math.h>

#define COMMON_OPTIONS " format color quiet verbose time-limit in-process "
#define SHADER_OPTIONS " stage language entry define include-dir api facts link keep host-name "

static const struct {
    const char *title, *options;
} modes[] = {
    [MODE_CAPTURE] = {"capture", COMMON_OPTIONS
                      "output frames duration delay timeout browser size headless save-shaders "},
    [MODE_VERIFY_CAPTURE] = {"verify with a capture", COMMON_OPTIONS "output max-error min-psnr "},
    [MODE_BENCH_CAPTURE] = {"bench with a capture", COMMON_OPTIONS "duration save-shaders "},
    [MODE_VERIFY_SHADERS] = {"verify with shaders",
                             COMMON_OPTIONS SHADER_OPTIONS "output max-error exact reorder-position jobs "},
    [MODE_BENCH_SHADERS] = {"bench with shaders", COMMON_OPTIONS SHADER_OPTIONS "duration "},
};

void check_mode_options(struct arena *arena, enum cli_mode mode, const struct cli_settings *settings)
{
    array_each (option, &settings->given_options) {
        if (mode == MODE_OTHER && is_measure_option(option))
            arena_fail(arena, "--%s applies only to measuring; 'shaderhone --help' names its commands",
                       option->name);
        if (mode != MODE_OTHER && !strstr(modes[mode].options, arena_printf(arena, " %s ", option->name)))
            arena_fail(arena, "--%s does not apply to %s", option->name, modes[mode].title);
    }
    if (mode != MODE_OTHER && settings->format > SHADERHONE_FORMAT_JSON)
        arena_fail(arena, "--format must be text or json for %s", modes[mode].title);
    if (mode != MODE_OTHER && settings->output && !strcmp(settings->output, "-"))
        arena_fail(arena, "-o cannot be standard output for %s", modes[mode].title);
    if (settings->jobs != floor(settings->jobs))
        arena_fail(arena, "--jobs takes a positive integer");
    if (settings->in_process && (settings->time_limit > 0 || settings->memory_limit > 0))
        arena_fail(arena, "--in-process cannot enforce --time-limit or --memory-limit");
}
