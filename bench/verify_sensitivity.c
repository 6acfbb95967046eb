/* verify-sensitivity [-v] [-j N] [--random-scenes] [--count N] PATH...
 * Makes N seeded mutations of each program, and prints the share that `shaderhone verify` rejects. A mutation
 * counts only if it changes the IR, so that dead code does not. It may still leave the results unchanged. */
#include "driver/render/prepare.h"
#include "passes/ir/ir.h"
#include "tests/render/comparison.h"
#include "tests/render/environment.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ATTEMPT_COUNT = 40 };

enum mutation_kind {
    MUTATION_FACTOR,
    MUTATION_OPERATOR,
    MUTATION_COMPARISON,
    MUTATION_SWIZZLE,
    MUTATION_KIND_COUNT
};

static const char *const kind_names[] = {"factor 0.98", "operator", "comparison", "swizzle"};

struct mutation_campaign {
    struct render_programs programs;
    struct render_comparison_settings settings;
    size_t count; /* for each program */
    bool verbose;
    unsigned totals[STAGE_COUNT][MUTATION_KIND_COUNT], detected[STAGE_COUNT][MUTATION_KIND_COUNT];
};

struct mutation_attempt {
    struct arena *arena;
    struct render_program program;
    enum stage stage;
    const struct lowered *lowered;
    const char *dump;
};

/* Returns the text that replaces `token`, or null if `kind` does not apply to it. */
static const char *mutate_token(struct arena *arena, const struct token *token, enum mutation_kind kind)
{
    static const char *const swaps[MUTATION_KIND_COUNT][4][2] = {
        [MUTATION_OPERATOR] = {{"+", "-"}, {"-", "+"}, {"*", "/"}, {"/", "*"}},
        [MUTATION_COMPARISON] = {{"<", ">"}, {">", "<"}, {"==", "!="}, {">=", "<"}},
        [MUTATION_SWIZZLE] = {{"x", "y"}, {"y", "x"}, {"r", "g"}, {"xy", "yx"}}};
    if (kind == MUTATION_FACTOR)
        return token_is_in(token, "= += -= *= return")
                   ? arena_printf(arena, "%.*s 0.98 *", (int)token->length, token->text)
                   : nullptr;
    for (size_t i = 0; i < COUNT_OF(swaps[kind]); i++)
        if (token_is(token, swaps[kind][i][0]) && (kind != MUTATION_SWIZZLE || token_is(token - 1, ".")))
            return swaps[kind][i][1];
    return nullptr;
}

static void read_stage(void *data)
{
    struct mutation_attempt *attempt = data;
    struct prepared_program prepared =
        render_prepare_program(attempt->arena, &attempt->program, &(struct render_options){}, nullptr);
    const struct lowered *lowered = attempt->lowered = prepared.stages[attempt->stage].lowered;
    if (!lowered->words)
        arena_fail(attempt->arena, "%s", lowered->cause);
    attempt->dump = ir_dump(ir_read(attempt->arena, lowered->words, lowered->word_count,
                                    &(struct ir_read_options){.dialect = lowered->dialect}));
}

/* Returns "STAGE KIND DETECTED DESCRIPTION", or fails `arena` if no mutation can be judged. */
static const char *run_mutation(struct arena *arena, size_t task_index, void *data)
{
    const struct mutation_campaign *campaign = data;
    const struct render_program *program = &campaign->programs.items[task_index / campaign->count];
    enum mutation_kind kind = task_index % campaign->count % MUTATION_KIND_COUNT;
    uint64_t hash = hash_mix(hash_mix(1, task_index), 0);
    struct mutation_attempt original = {arena, *program, .stage = hash % 3 ? STAGE_FRAGMENT : STAGE_VERTEX};
    while (!program->shaders[original.stage].text)
        original.stage = (original.stage + 1) % STAGE_COUNT;
    read_stage(&original);
    ARRAY(const struct token *) sites = {};
    array_each (token, &original.lowered->unit.tokens)
        if (token->line > 1 && !token->file && !token->from_macro && mutate_token(arena, token, kind))
            array_push(arena, &sites, token);
    const char *text = original.lowered->sources.files.items->text;
    for (size_t i = 0; i < MIN(sites.count, MAX_ATTEMPT_COUNT); i++) {
        const struct token *site = sites.items[(hash = hash_mix(hash, i)) % sites.count];
        struct mutation_attempt mutant = original;
        struct render_shader *shader = &mutant.program.shaders[mutant.stage];
        shader->text = arena_printf(arena, "%.*s%s%s", (int)site->start, text,
                                    mutate_token(arena, site, kind), text + site->end);
        shader->size = strlen(shader->text);
        if (arena_try(arena, read_stage, &mutant) || are_strings_equal(mutant.dump, original.dump))
            continue;
        struct render_options options =
            render_convert_options(arena, program, &(struct render_string_list){});
        struct render_verdict verdict =
            render_verify_program(arena, program, &mutant.program, &options, &campaign->settings);
        if (verdict.outcome == RENDER_UNDRAWABLE || strstr(verdict.detail, "does not compile"))
            break;
        return arena_printf(arena, "%d %d %d %s:%u: %s", mutant.stage, kind,
                            verdict.outcome == RENDER_DIFFERENT, shader->path, site->line, kind_names[kind]);
    }
    arena_fail(arena, "no mutation applies");
}

static void collect_result(size_t, enum pool_task_status status, const char *result, void *data)
{
    struct mutation_campaign *campaign = data;
    if (status != POOL_FINISHED)
        return;
    int stage = result[0] - '0', kind = result[2] - '0';
    bool is_detected = result[4] == '1';
    campaign->totals[stage][kind]++;
    campaign->detected[stage][kind] += is_detected;
    if (campaign->verbose && !is_detected)
        printf("%s was not detected\n", result + 6);
    fflush(stdout);
}

static int run_campaign(struct arena *arena, int argc, char **argv)
{
    struct mutation_campaign campaign = {.count = MUTATION_KIND_COUNT};
    struct process_pool pool = {.worker_count = 1,
                                .timeout_seconds = 600,
                                .run_task = run_mutation,
                                .collect_result = collect_result,
                                .data = &campaign};
    for (int i = 1; i < argc; i++) {
        if (are_strings_equal(argv[i], "-v"))
            campaign.verbose = true;
        else if (are_strings_equal(argv[i], "--random-scenes"))
            campaign.settings.coverage = RENDER_RANDOM_SCENES;
        else if (are_strings_equal(argv[i], "-j") && i + 1 < argc)
            pool.worker_count = (int)strtol(argv[++i], nullptr, 10);
        else if (are_strings_equal(argv[i], "--count") && i + 1 < argc)
            campaign.count = strtoul(argv[++i], nullptr, 10);
        else
            render_find_programs(arena, argv[i], &campaign.programs);
    }
    if (!(pool.task_count = campaign.programs.count * campaign.count))
        arena_fail(arena, "usage: verify-sensitivity [-v] [-j N] [--random-scenes] [--count N] PATH...");
    pool_run_tasks(arena, &pool);
    unsigned total = 0, detected = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        for (int kind = 0; kind < MUTATION_KIND_COUNT; kind++) {
            if (campaign.totals[stage][kind])
                printf("%s %-12s %u of %u\n", render_stage_names[stage], kind_names[kind],
                       campaign.detected[stage][kind], campaign.totals[stage][kind]);
            total += campaign.totals[stage][kind];
            detected += campaign.detected[stage][kind];
        }
    printf("%u of %u mutations were detected\n", detected, total);
    return 0;
}

int main(int argc, char **argv)
{
    select_test_renderer();
    return system_run_main(argc, argv, run_campaign);
}
