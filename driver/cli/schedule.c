#include "driver/cli/schedule.h"

#include <stdlib.h>

enum {
    LOOKAHEAD = 512,           /* reports are in order, so later results would only wait in memory */
    START_UP_BYTES = 32 << 10, /* this much source takes about as long as a new GLSL version */
};

struct schedule_entry {
    uint64_t version; /* one bit */
    size_t bytes;
    bool is_taken;
};

/* Estimates the version and the size of `input`; a wrong estimate only costs time. */
static void estimate_task(struct schedule_entry *entry, const struct cli_input *input, struct text *content)
{
    content->size = 0;
    /* Reading a pipe would consume it. */
    if (os_stat_file(input->path, nullptr) != OS_FILE || os_read_file(input->path, MAX_FILE_SIZE, content) ||
        !content->size)
        return;
    const char *line = strstr(content->bytes, "#version");
    unsigned long number = line ? strtoul(line + strlen("#version"), nullptr, 10) : 0;
    entry->version = (uint64_t)1 << number / 10 % 64;
    /* Includes can make a short file large. */
    entry->bytes = strstr(content->bytes, "#include") ? START_UP_BYTES : content->size;
}

struct task_schedule schedule_create(struct arena *arena, const struct cli_plan *plan, size_t thread_count)
{
    struct task_schedule schedule = {.plan = plan,
                                     .tasks = arena_new(arena, struct schedule_entry, plan->tasks.count)};
    struct text content = {.arena = arena};
    /* In a long run every worker compiles every version anyway. */
    bool needs_estimates = thread_count > 1 && plan->tasks.count < thread_count * LOOKAHEAD;
    for (size_t i = 0; i < plan->tasks.count; i++) {
        schedule.tasks[i] = (struct schedule_entry){.version = 1, .bytes = START_UP_BYTES};
        if (needs_estimates)
            estimate_task(&schedule.tasks[i], plan->tasks.items[i]->inputs.items, &content);
    }
    return schedule;
}

enum version_affinity { WARM_ELSEWHERE, COLD_EVERYWHERE, WARM_HERE };

struct cli_task *schedule_take(struct task_schedule *schedule, uint64_t *warm_versions)
{
    size_t count = schedule->plan->tasks.count, bytes_left = 0;
    while (schedule->first_pending < count && schedule->tasks[schedule->first_pending].is_taken)
        schedule->first_pending++;
    struct schedule_entry *selected = nullptr;
    enum version_affinity best = WARM_ELSEWHERE;
    for (size_t i = schedule->first_pending; i < MIN(count, schedule->first_pending + LOOKAHEAD); i++) {
        struct schedule_entry *entry = &schedule->tasks[i];
        if (entry->is_taken)
            continue;
        bytes_left += entry->bytes;
        enum version_affinity affinity = entry->version & *warm_versions            ? WARM_HERE
                                         : entry->version & schedule->warm_versions ? WARM_ELSEWHERE
                                                                                    : COLD_EVERYWHERE;
        /* The largest go first, so that the threads finish together. */
        if (!selected || affinity > best || (affinity == best && entry->bytes > selected->bytes)) {
            selected = entry;
            best = affinity;
        }
    }
    /* A thread never leaves a task of its own versions, so every task that is left here will be taken. */
    bool is_worth_start_up = bytes_left >= START_UP_BYTES || schedule->first_pending + LOOKAHEAD < count;
    if (!selected || (best == WARM_ELSEWHERE && !is_worth_start_up))
        return nullptr;
    selected->is_taken = true;
    *warm_versions |= selected->version;
    schedule->warm_versions |= selected->version;
    return schedule->plan->tasks.items[selected - schedule->tasks];
}
