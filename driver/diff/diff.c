/* Merges the edit sets of all inputs. An edit to a shared file is kept only if every input that runs the
 * edited code has the same edit. */
#include "driver/diff/edit_set.h"

#include <stdlib.h>

struct file_user {
    struct edit_set *set;
    struct edited_file *file;
};

struct shared_file {
    ARRAY(struct file_user) users;
    text_edit_array merged;
};

struct edit_merger {
    struct arena *arena;
    struct edit_set *sets;
    size_t count;
    struct map by_name;
    ARRAY(struct shared_file *) files;
};

static struct shared_file *get_shared_file(struct edit_merger *merger, const struct edited_file *file)
{
    const char *name = file->source.raw.name;
    return intern_record(&merger->by_name, name, strlen(name), sizeof(struct shared_file));
}

static bool is_active(const struct edit_set *set, const struct text_edit *edit)
{
    return !get_group_leader(set, edit->group)->is_rejected;
}

/* Returns whether `user` has the same `edit`, or neither edits nor runs that text. */
static bool accepts_edit(struct file_user user, const struct text_edit *edit)
{
    bool conflicts = false;
    array_each (other, &user.file->edits) {
        if (!is_active(user.set, other))
            continue;
        if (other->start == edit->start && other->end == edit->end && !strcmp(other->text, edit->text))
            return true;
        conflicts |= other->start < edit->end && edit->start < other->end;
    }
    array_each (range, &user.file->called_functions)
        conflicts |= range->start < edit->end && edit->start < range->end;
    return !conflicts;
}

/* Returns whether it rejected any edit. */
static bool reject_conflicts(struct shared_file *shared)
{
    bool has_rejected = false;
    for (size_t i = 0; shared->users.count > 1 && i < shared->users.count; i++) {
        struct file_user owner = shared->users.items[i];
        array_each (edit, &owner.file->edits)
            array_each (other, &shared->users)
                if (is_active(owner.set, edit) && !accepts_edit(*other, edit))
                    has_rejected = get_group_leader(owner.set, edit->group)->is_rejected = true;
    }
    return has_rejected;
}

/* Adds `edit` to `seen`, and returns whether it was absent. */
static bool is_new_edit(struct map *seen, const struct edited_file *file, const struct text_edit *edit)
{
    const char *key = arena_printf(seen->arena, "%u %u %zu %s%s", edit->start, edit->end, strlen(edit->text),
                                   edit->text, file->source.raw.name);
    return !(*(size_t *)intern_record(seen, key, strlen(key), sizeof(size_t)))++;
}

static void collect_merged_edits(struct arena *arena, struct shared_file *shared)
{
    struct map seen = {.arena = arena};
    shared->merged.count = 0;
    array_each (user, &shared->users)
        array_each (edit, &user->file->edits)
            if (is_active(user->set, edit) && is_new_edit(&seen, user->file, edit)) {
                struct text_edit copy = *edit;
                copy.serial = (uint32_t)shared->merged.count;
                array_push(arena, &shared->merged, copy);
            }
    text_edits_sort(&shared->merged);
}

/* Returns whether the input of `set` still compiles, and costs no more, with the merged edits. */
static bool verify_merged_edits(struct edit_merger *merger, struct edit_set *set)
{
    bool is_unchanged = true;
    array_each (file, &set->files) {
        is_unchanged &= get_shared_file(merger, file)->merged.count == file->edits.count;
        array_each (edit, &file->edits)
            is_unchanged &= is_active(set, edit);
    }
    if (is_unchanged || set->cost.failure)
        return true;
    struct source_snapshot snapshot = {.input = set->input};
    array_each (file, &set->files)
        snapshot_add_file(merger->arena, &snapshot, &file->source, get_shared_file(merger, file)->merged,
                          false);
    set->cost.after = snapshot_evaluate(&snapshot, nullptr);
    return set->cost.after <= set->cost.before;
}

/* Rejects every edit to the files of `set`, whichever input made it. Returns whether there was one. */
static bool reject_all_edits(struct edit_merger *merger, struct edit_set *set)
{
    bool has_rejected = false;
    array_each (file, &set->files)
        array_each (user, &get_shared_file(merger, file)->users)
            array_each (edit, &user->file->edits)
                if (is_active(user->set, edit))
                    has_rejected = get_group_leader(user->set, edit->group)->is_rejected = true;
    return has_rejected;
}

static void merge_edit_sets(struct edit_merger *merger)
{
    for (bool changed = true; changed;) {
        changed = false;
        array_each (shared, &merger->files)
            changed |= reject_conflicts(*shared);
        if (changed)
            continue;
        array_each (shared, &merger->files)
            collect_merged_edits(merger->arena, *shared);
        for (size_t i = 0; i < merger->count && !changed; i++)
            changed =
                !verify_merged_edits(merger, &merger->sets[i]) && reject_all_edits(merger, &merger->sets[i]);
    }
}

static size_t get_bom_size(const struct source_file *file)
{
    return file->raw.size - file->size;
}

/* An edit that several inputs share is attached to the suggestion of the first. */
static void attach_edits(struct edit_merger *merger, struct edit_set *set, struct map *attached)
{
    array_each (file, &set->files)
        array_each (edit, &file->edits)
            if (is_active(set, edit) && is_new_edit(attached, file, edit))
                array_push(merger->arena, &get_group_leader(set, edit->group)->suggestion.edits,
                           (struct diff_edit){edit->start + get_bom_size(&file->source),
                                              edit->end - edit->start, locate_offset(file, edit->start),
                                              locate_offset(file, edit->end), edit->text});
}

static int compare_suggestions(const void *left, const void *right)
{
    const struct suggestion *a = left, *b = right;
    int order = strcmp(a->source_location.file, b->source_location.file);
    if (order || a->source_location.line != b->source_location.line)
        return order ? order : a->source_location.line < b->source_location.line ? -1 : 1;
    if (a->source_location.column != b->source_location.column)
        return a->source_location.column < b->source_location.column ? -1 : 1;
    order = strcmp(a->rule->name, b->rule->name);
    return order ? order : (a->edits.count < b->edits.count) - (a->edits.count > b->edits.count);
}

/* Merges `member` into `leader`. The member with the largest saving describes the group. */
static void merge_suggestion(struct grouped_suggestion *leader, const struct suggestion *member)
{
    double largest = leader->suggestion.saving - leader->absorbed_saving;
    struct suggestion merged = member->saving > largest ? *member : leader->suggestion;
    /* `member` may lie in text that `leader` added, which has no location in the original file. */
    if (merged.rule == leader->suggestion.rule)
        merged.source_location = leader->suggestion.source_location;
    merged.edits = leader->suggestion.edits;
    merged.saving = leader->suggestion.saving + member->saving;
    leader->absorbed_saving = merged.saving - MAX(member->saving, largest);
    leader->suggestion = merged;
}

static void add_suggestions(struct arena *arena, struct diff_result *result, struct edit_set *set,
                            size_t input)
{
    size_t first = result->suggestions.count;
    for (size_t i = set->suggestions.count; i--;) {
        struct grouped_suggestion *member = &set->suggestions.items[i], *leader = get_group_leader(set, i);
        if (member != leader)
            merge_suggestion(leader, &member->suggestion);
        else if (member->is_rejected || member->suggestion.edits.count)
            array_push(arena, &result->suggestions, member->suggestion);
    }
    array_each (note, &set->notes)
        array_push(arena, &result->suggestions, *note);
    size_t count = result->suggestions.count - first, kept = 0;
    if (!count)
        return;
    struct suggestion *added = result->suggestions.items + first;
    qsort(added, count, sizeof *added, compare_suggestions);
    /* Merge the notes that the inlined copies of a function give for one location. */
    for (size_t i = 0; i < count; i++) {
        added[i].input = input;
        if (kept && !added[i].edits.count && !compare_suggestions(&added[kept - 1], &added[i]) &&
            added[kept - 1].kind == added[i].kind)
            added[kept - 1].saving += added[i].saving;
        else
            added[kept++] = added[i];
    }
    result->suggestions.count = first + kept;
}

static struct diff_file format_file(struct arena *arena, struct shared_file *shared)
{
    const struct source_file *source = &shared->users.items->file->source;
    array_each (edit, &shared->merged) {
        edit->start += (uint32_t)get_bom_size(source);
        edit->end += (uint32_t)get_bom_size(source);
    }
    struct text hunks = {.arena = arena}, edited = {.arena = arena};
    text_edits_write_hunks(&hunks, source->raw.bytes, source->raw.size, shared->merged);
    text_edits_apply(&edited, source->raw.bytes, 0, source->raw.size, shared->merged, false);
    return (struct diff_file){source->raw.name, text_get_string(&hunks), text_get_string(&edited), hunks.size,
                              edited.size};
}

struct diff_result diff_run(struct arena *arena, const struct diff_input *inputs, size_t count)
{
    struct edit_merger merger = {arena, arena_new(arena, struct edit_set, count), count,
                                 .by_name = {.arena = arena}};
    struct map uniform_names = {.arena = arena}, attached = {.arena = arena};
    for (size_t i = 0; i < count; i++) {
        struct sources sources = {.arena = arena};
        if (!inputs[i].options->host)
            continue;
        sources_add_file(&sources, &inputs[i].request.file);
        collect_identifiers(&sources, &uniform_names);
    }
    for (size_t i = 0; i < count; i++) {
        struct edit_set *set = &merger.sets[i];
        *set = build_edit_set(arena, &inputs[i], &uniform_names);
        array_each (file, &set->files) {
            struct shared_file *shared = get_shared_file(&merger, file);
            if (!shared->users.count)
                array_push(arena, &merger.files, shared);
            array_push(arena, &shared->users, (struct file_user){set, file});
        }
    }
    merge_edit_sets(&merger);

    struct diff_result result = {.costs = arena_new(arena, struct diff_cost, count)};
    for (size_t i = 0; i < count; i++) {
        attach_edits(&merger, &merger.sets[i], &attached);
        add_suggestions(arena, &result, &merger.sets[i], i);
        result.costs[i] = merger.sets[i].cost;
    }
    array_each (shared, &merger.files)
        if ((*shared)->merged.count)
            array_push(arena, &result.files, format_file(arena, *shared));
    return result;
}
