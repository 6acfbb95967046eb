/* Optimizes random programs, and compares what the input and the output draw. */
#include "tests/random/detect.h"
#include "tests/random/generator.h"
#include "tests/render/environment.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: random-shaders [-j N] [--keep DIR] FIRST_SEED COUNT [-- OPTIONS]\n"
    "       random-shaders --reduce STEM [-- OPTIONS]\n"
    "Without OPTIONS, the seed selects them. --keep saves each failing program as DIR/sSEED.\n"
    "--reduce minimizes a failing program in place.\n";

static const char *const option_sets[] = {
    "--always-emit",
    "--always-emit --exact",
    "--reorder-position --target rdna2",
    "--link",
    "--host",
    "--host --link --pack-attributes --reorder-position",
    "--target mali",
    "--target adreno --link --facts",
    "--target hopper",
    "--target turing --host",
    "--target mali --facts",
    "--target geforce-6 --link --reorder-position",
    "--facts --host --reorder-position",
    "--target hopper --facts --always-emit",
    "--target mali --link --host --facts",
    "--target rdna2 --explicit-fp16 --facts",
    "--host --lookup-textures --facts",
};

static const char facts[] = "texture * format rgba8 filter linear\n"
                            "texture other wrap clamp single-level\n"
                            "uniform gain,bias,tint,offset,weights,lights[*].weight range 0 1\n"
                            "uniform basis,model,view,eye range -2 2\n"
                            "uniform axis,lights[*].direction unit\n"
                            "uniform count constant 2\n"
                            "attribute * range -1 1\n";

struct random_campaign {
    unsigned long first_seed;
    struct render_string_list options;
    const char *output_directory;
    unsigned outcome_counts[DETECTED_FAULT + 1];
};

static struct render_program write_program(struct arena *arena, const char *directory, unsigned long seed)
{
    const char *stem = arena_printf(arena, "%s/s%lu", directory, seed), *texts[STAGE_COUNT];
    generate_program(arena, seed, texts);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (texts[stage])
            system_write_file(arena, arena_printf(arena, "%s.%s", stem, render_stage_names[stage]),
                              texts[stage], strlen(texts[stage]));
    system_write_file(arena, arena_printf(arena, "%s/random.facts", directory), facts, strlen(facts));
    return render_load_program(arena, stem);
}

static const char *check_seed(struct arena *arena, size_t task_index, void *data)
{
    const struct random_campaign *campaign = data;
    unsigned long seed = campaign->first_seed + task_index;
    struct render_settings settings = {.options = campaign->options,
                                       .comparison = {.strictness = RENDER_LENIENT, .round_count = 2}};
    struct render_string_list default_options =
        string_list_split(arena, option_sets[seed % COUNT_OF(option_sets)], " ");
    for (size_t i = 0; i < default_options.count && campaign->options.count == 0; i++)
        string_list_add(arena, &settings.options, default_options.items[i],
                        are_strings_equal(default_options.items[i], "--facts") ? "random.facts" : nullptr,
                        nullptr);
    struct render_program program = write_program(arena, system_create_temp_directory(arena), seed);
    struct detection_result result = detect_fault(arena, &program, &settings);
    if (campaign->output_directory && result.outcome >= DETECTED_UNDRAWABLE)
        write_program(arena, campaign->output_directory, seed);
    struct text reply = {.arena = arena};
    text_printf(&reply, "%d", result.outcome);
    array_each (option, &settings.options)
        text_printf(&reply, " %s", *option);
    text_printf(&reply, ": %s", result.detail);
    return text_get_string(&reply);
}

static void collect_result(size_t task_index, enum pool_task_status status, const char *result, void *data)
{
    struct random_campaign *campaign = data;
    enum detection_outcome outcome =
        status == POOL_FINISHED ? (enum detection_outcome)(*result++ - '0') : DETECTED_FAULT;
    campaign->outcome_counts[outcome]++;
    if (outcome >= DETECTED_UNDRAWABLE)
        printf("%s s%lu %s\n", outcome == DETECTED_FAULT ? "FAULT" : "not drawn",
               campaign->first_seed + task_index, result);
    fflush(stdout);
}

static int reduce_and_print(struct arena *arena, const char *stem, const struct render_string_list *options)
{
    struct render_program program = render_load_program(arena, stem);
    struct render_settings settings = {.options = *options,
                                       .comparison = {.strictness = RENDER_LENIENT, .round_count = 2}};
    struct detection_result result = reduce_program(arena, &program, &settings);
    if (result.outcome != DETECTED_FAULT)
        arena_fail(arena, "%s does not fail with these options", stem);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (program.shaders[stage].text)
            printf("-- %s\n%s", program.shaders[stage].path, program.shaders[stage].text);
    puts(result.detail);
    return 0;
}

static int run_campaign(struct arena *arena, int argc, char **argv)
{
    struct random_campaign campaign = {};
    struct process_pool pool = {.worker_count = 1,
                                .timeout_seconds = 120,
                                .run_task = check_seed,
                                .collect_result = collect_result,
                                .data = &campaign};
    struct render_string_list flags = {}, operands = {};
    bool past_flags = false;
    for (int index = 1; index < argc; index++) {
        if (!past_flags && are_strings_equal(argv[index], "--"))
            past_flags = true;
        else if (past_flags)
            array_push(arena, &campaign.options, argv[index]);
        else if (*argv[index] == '-' && index + 1 < argc)
            string_list_add(arena, &flags, argv[index], argv[index + 1], nullptr), index++;
        else
            array_push(arena, &operands, argv[index]);
    }
    const char *stem = render_get_option(arena, &flags, "--reduce"),
               *workers = render_get_option(arena, &flags, "-j");
    if (stem)
        return reduce_and_print(arena, stem, &campaign.options);
    if (operands.count != 2) {
        fputs(usage, stderr);
        return 2;
    }
    campaign.output_directory = render_get_option(arena, &flags, "--keep");
    campaign.first_seed = strtoul(operands.items[0], nullptr, 10);
    pool.task_count = strtoul(operands.items[1], nullptr, 10);
    pool.worker_count = workers ? (int)strtol(workers, nullptr, 10) : 1;
    pool_run_tasks(arena, &pool);
    const unsigned *outcome_counts = campaign.outcome_counts;
    printf("%zu programs: %u drawn the same, %u unchanged, %u not drawn, %u faults\n", pool.task_count,
           outcome_counts[DETECTED_SAME], outcome_counts[DETECTED_UNCHANGED],
           outcome_counts[DETECTED_UNDRAWABLE], outcome_counts[DETECTED_FAULT]);
    return outcome_counts[DETECTED_FAULT] > 0 || outcome_counts[DETECTED_SAME] == 0;
}

int main(int argc, char **argv)
{
    select_test_renderer();
    return system_run_main(argc, argv, run_campaign);
}
