/* Gives the host headers of one run distinct symbols. */
#include "driver/cli/plan.h"

#include "driver/support/names.h"

/* The tasks whose host headers would have the same prefix. */
struct prefix_group {
    size_t task_count;
    const char *first_output;
    size_t common_size; /* the length of the common directory of their outputs, including its slash */
};

static const char *get_prefix(struct arena *arena, const struct cli_task *task, const char *stem)
{
    return make_symbol_prefix(arena, task_add_stage_suffix(arena, task, stem));
}

static struct prefix_group *get_group(struct map *groups, const struct cli_task *task)
{
    const char *prefix = get_prefix(groups->arena, task, task_get_host_stem(groups->arena, task));
    return map_get_or_create(groups, prefix, strlen(prefix), sizeof(struct prefix_group));
}

static void add_output(struct prefix_group *group, const char *output)
{
    if (!group->task_count++)
        *group = (struct prefix_group){1, output, strlen(output)};
    size_t common_size = 0;
    for (size_t i = 0; i < group->common_size && output[i] == group->first_output[i]; i++)
        common_size = output[i] == '/' ? i + 1 : common_size;
    group->common_size = common_size;
}

/* Returns "day_scene" for out/day/scene.frag if the group also has out/night/scene.frag. */
static const char *add_directories(struct arena *arena, const struct cli_task *task,
                                   const struct prefix_group *group)
{
    struct text stem = {.arena = arena};
    const char *output = task->inputs.items[0].output, *file_name = path_get_file_name(output);
    for (const char *part = output + group->common_size; (part += strspn(part, "./")) < file_name;) {
        size_t size = strcspn(part, "/");
        text_printf(&stem, "%.*s_", (int)size, part);
        part += size;
    }
    text_add(&stem, task_get_host_stem(arena, task));
    return text_get_string(&stem);
}

void assign_symbol_stems(struct arena *arena, const struct cli_plan *plan)
{
    struct map groups = {.arena = arena}, used_prefixes = {.arena = arena};
    ARRAY(struct cli_task *) tasks = {};
    for (size_t i = 0; plan->command == SHADERHONE_OPTIMIZE && i < plan->tasks.count; i++) {
        struct cli_task *task = plan->tasks.items[i];
        if (!task->settings->options.host)
            continue;
        array_push(arena, &tasks, task);
        add_output(get_group(&groups, task), task->inputs.items[0].output);
    }
    /* A unique stem keeps its prefix, so those are assigned first. */
    for (int is_shared = 0; is_shared < 2; is_shared++)
        array_each (task, &tasks) {
            const struct prefix_group *group = get_group(&groups, *task);
            if ((group->task_count > 1) != is_shared)
                continue;
            const char *stem = add_directories(arena, *task, group);
            for (unsigned number = 1; !(*task)->symbol_stem; number++) {
                const char *candidate = number == 1 ? stem : arena_printf(arena, "%s_%u", stem, number);
                if (string_set_add(&used_prefixes, get_prefix(arena, *task, candidate)))
                    (*task)->symbol_stem = candidate;
            }
        }
}
