#include "driver/cli/unmatched.h"

static bool is_mismatch_fatal(const struct cli_task *task, bool is_keep)
{
    const shaderhone_options *options = &task->settings->options;
    return !options->allow_unmatched && (is_keep ? options->keep != nullptr : options->strict_facts);
}

bool unmatched_may_fail_run(const struct cli_task *task)
{
    return is_mismatch_fatal(task, true) || is_mismatch_fatal(task, false);
}

static const char *make_fact_key(struct arena *arena, const char *file, unsigned line)
{
    return arena_printf(arena, "%u:%s", line, file);
}

static void add_message(struct unmatched_list *list, shaderhone_message message, const char *key,
                        bool fails_run)
{
    struct arena *arena = list->arena;
    struct unmatched_message *entry =
        map_get_or_create(&list->messages_by_key, key, strlen(key), sizeof *entry);
    if (!entry->key) {
        message.file = message.file ? arena_printf(arena, "%s", message.file) : nullptr;
        message.text = arena_printf(arena, "%s", message.text);
        message.rule = arena_printf(arena, "%s", message.rule);
        *entry = (struct unmatched_message){message, key};
        array_push(arena, &list->messages, entry);
    }
    if (fails_run)
        entry->message.severity = SHADERHONE_ERROR;
}

static bool is_note(const shaderhone_message *message, const char *rule)
{
    return message->severity == SHADERHONE_NOTE && !strcmp(message->rule, rule);
}

/* The key is the name in quotes, as in the message. A failed task counts as a match, since it may have the
 * name. */
static void collect_keep_names(struct unmatched_list *list, const struct cli_task *task)
{
    for (const char *const *name = task->settings->options.keep; name && *name; name++) {
        const char *key = arena_printf(list->arena, "'%s'", *name);
        const shaderhone_message *message = nullptr;
        each_of (candidate, &task->result, messages)
            if (is_note(candidate, "unmatched-keep") && strstr(candidate->text, key))
                message = candidate;
        if (message)
            add_message(list, *message, key, is_mismatch_fatal(task, true));
        else
            string_set_add(&list->matched_keys, key);
    }
}

void unmatched_collect(struct unmatched_list *list, struct cli_task *task)
{
    struct arena *arena = list->arena;
    shaderhone_result *result = &task->result;
    each_of (fact, result, matched_facts)
        string_set_add(&list->matched_keys, make_fact_key(arena, fact->file, fact->line));
    collect_keep_names(list, task);
    ARRAY(shaderhone_message) kept = {};
    each_of (message, result, messages) {
        if (is_note(message, "unmatched-fact"))
            add_message(list, *message, make_fact_key(arena, message->file, message->line),
                        is_mismatch_fatal(task, false));
        else if (!is_note(message, "unmatched-keep") &&
                 !(list->is_quiet && message->severity == SHADERHONE_NOTE))
            array_push(arena, &kept, *message);
    }
    result->messages = kept.items;
    result->num_messages = kept.count;
}

shaderhone_result unmatched_make_result(struct unmatched_list *list, shaderhone_command command)
{
    shaderhone_result result = {.command = command, .target = "generic"};
    ARRAY(shaderhone_message) messages = {};
    array_each (item, &list->messages) {
        const struct unmatched_message *unmatched = *item;
        bool fails_run = unmatched->message.severity == SHADERHONE_ERROR;
        if (map_get(&list->matched_keys, unmatched->key, strlen(unmatched->key)) ||
            (list->is_quiet && !fails_run))
            continue;
        result.status = fails_run ? SHADERHONE_FAILED : result.status;
        array_push(list->arena, &messages, unmatched->message);
    }
    result.messages = messages.items;
    result.num_messages = messages.count;
    return result;
}
