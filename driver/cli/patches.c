#include "driver/cli/batch.h"

#include "driver/cli/client.h"
#include "driver/cli/write.h"

/* The tasks that read and edit one file. */
struct file_usage {
    const struct cli_task *last_task;
    size_t reader_count, editor_count; /* counts only the editors that produce the same text as `edited` */
    const shaderhone_output *edited;   /* from the first task that edits it */
};

static struct file_usage *get_usage(struct map *usages, const char *path)
{
    struct os_file_id id = {};
    os_stat_file(path, &id);
    return map_get_or_create(usages, &id, sizeof id, sizeof(struct file_usage));
}

/* Returns the path at `index` among the inputs and then the includes of `task`, or null past the end. */
static const char *get_read_path(const struct cli_task *task, size_t index)
{
    if (index < task->inputs.count)
        return task->inputs.items[index].path;
    index -= task->inputs.count;
    return index < task->includes.count ? task->includes.items[index] : nullptr;
}

static struct map collect_usages(struct cli_batch *batch)
{
    struct map usages = {.arena = batch->arena};
    array_each (task, &batch->plan.tasks) {
        const char *path;
        for (size_t i = 0; (path = get_read_path(*task, i)); i++) {
            struct file_usage *usage = get_usage(&usages, path);
            usage->reader_count += usage->last_task != *task;
            usage->last_task = *task;
        }
        each_of (output, &(*task)->result, outputs) {
            if (output->kind != SHADERHONE_OUTPUT_EDITED)
                continue;
            struct file_usage *usage = get_usage(&usages, output->name);
            const shaderhone_output *first = usage->edited = usage->edited ? usage->edited : output;
            usage->editor_count +=
                first->size == output->size && !memcmp(first->data, output->data, output->size);
        }
    }
    return usages;
}

/* Returns whether some reader of `path` edits it and another does not make the same edits. */
static bool has_conflict(struct map *usages, const char *path)
{
    const struct file_usage *usage = get_usage(usages, path);
    return usage->edited && usage->editor_count < usage->reader_count;
}

/* Runs the tasks with conflicts again as one, since the library finds the edits that suit all its sources. */
static void merge_conflicting_tasks(struct cli_batch *batch)
{
    struct map usages = collect_usages(batch);
    struct cli_plan old = batch->plan;
    struct cli_task *merged = nullptr;
    batch->plan.tasks.count = 0;
    array_each (item, &old.tasks) {
        struct cli_task *task = *item;
        bool conflicts = false;
        for (size_t i = 0; task->result.status == SHADERHONE_OK && get_read_path(task, i); i++)
            conflicts |= has_conflict(&usages, get_read_path(task, i));
        if (conflicts && merged && merged->settings == task->settings) {
            array_each (input, &task->inputs)
                array_push(batch->arena, &merged->inputs, *input);
            task_free_result(task);
            continue;
        }
        merged = !merged && conflicts ? task : merged;
        batch->plan.tasks.items[batch->plan.tasks.count++] = task;
    }
    if (batch->plan.tasks.count == old.tasks.count)
        return;
    shaderhone_context *context = create_context(batch->settings);
    task_run(batch, context, merged);
    shaderhone_context_destroy(context);
}

/* If an edit of `task` has a conflict, turns all its edits into notes, since they may depend on each other.
 */
static bool drop_conflicting_edits(struct cli_batch *batch, struct map *usages, struct cli_task *task)
{
    shaderhone_result *result = &task->result;
    each_of (output, result, outputs) {
        if (output->kind != SHADERHONE_OUTPUT_EDITED || !has_conflict(usages, output->name))
            continue;
        shaderhone_finding *findings =
            arena_copy(batch->arena, result->findings, result->num_findings * sizeof *findings);
        for (size_t i = 0; i < result->num_findings; i++)
            findings[i].num_edits = 0;
        result->findings = findings;
        result->num_outputs = 0;
        const char *text = arena_printf(
            batch->arena, "no patch: the edits to %s do not suit every job that reads it", output->name);
        task_add_message(
            batch, task,
            (shaderhone_message){SHADERHONE_NOTE, task->inputs.items[0].path, 0, text, "shared-file"});
        return true;
    }
    return false;
}

static void drop_duplicate_patches(struct cli_batch *batch)
{
    struct map usages = {.arena = batch->arena};
    array_each (task, &batch->plan.tasks) {
        ARRAY(shaderhone_output) kept = {};
        each_of (output, &(*task)->result, outputs) {
            struct file_usage *usage = get_usage(&usages, output->name);
            usage->last_task = usage->last_task ? usage->last_task : *task;
            if (usage->last_task == *task || output->kind == SHADERHONE_OUTPUT_IR)
                array_push(batch->arena, &kept, *output);
        }
        (*task)->result.outputs = kept.items;
        (*task)->result.num_outputs = kept.count;
    }
}

void patches_reconcile(struct cli_batch *batch)
{
    if (batch->plan.tasks.count < 2)
        return;
    merge_conflicting_tasks(batch);
    for (bool changed = true; changed;) {
        changed = false;
        struct map usages = collect_usages(batch);
        array_each (task, &batch->plan.tasks)
            changed |= drop_conflicting_edits(batch, &usages, *task);
    }
    drop_duplicate_patches(batch);
}

void patches_apply(struct cli_batch *batch)
{
    ARRAY(shaderhone_file) files = {};
    array_each (task, &batch->plan.tasks)
        each_of (output, &(*task)->result, outputs)
            if (output->kind == SHADERHONE_OUTPUT_EDITED)
                array_push(batch->arena, &files, (shaderhone_file){output->name, output->data, output->size});
    write_files(batch->arena, files.items, files.count);
}
