#include "driver/cli/depfile.h"

#include "driver/cli/write.h"

#include <ctype.h>

struct depfile {
    const char *path;
    struct text rules;
    /* An empty rule for each include lets Make continue when one has been deleted. */
    struct text empty_rules;
    struct map has_empty_rule;
    enum depfile_reader reader;
    const char *error; /* about the last name that cannot be written */
};

static bool is_make_keyword(const char *name)
{
    static const char *const keywords[] = {"define",   "else",     "endef",    "endif",    "export",
                                           "ifdef",    "ifeq",     "ifndef",   "ifneq",    "include",
                                           "-include", "load",     "-load",    "override", "private",
                                           "sinclude", "undefine", "unexport", "vpath"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (!strcmp(name, keywords[i]))
            return true;
    return *name == '.' && !name[1 + strspn(name + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")];
}

/* Returns the first character of `name` that cannot be escaped for `reader`, or null. */
static const char *find_misread_character(const char *name, enum depfile_reader reader, bool is_target)
{
    bool for_make = reader != DEPFILE_FOR_NINJA, for_ninja = reader != DEPFILE_FOR_MAKE;
    for (const char *next = name; *next; next++) {
        bool is_last = !next[1];
        bool breaks_both = (unsigned char)*next < ' ' || *next == 0x7f || (is_last && strchr(" :", *next)) ||
                           (*next == '\\' && (is_last || strchr("#:$\\", next[1])));
        /* Assignments, recipes, order-only prerequisites, wildcards and patterns; then home directories,
         * archive members and grouped targets. */
        bool breaks_make = strchr(is_target ? "=;|*?[%" : "=;|*?[", *next) ||
                           (next == name && *next == '~') || (is_last && strchr(")&", *next));
        if (breaks_both || (for_make && breaks_make) || (for_ninja && strchr("\"&'*;<>?^`|", *next)))
            return next;
    }
    return for_make && is_make_keyword(name) ? name : nullptr;
}

static void check_name(struct depfile *depfile, const char *name, bool is_target)
{
    struct arena *arena = depfile->rules.arena;
    const char *misread = find_misread_character(name, depfile->reader, is_target);
    if (!misread)
        return;
    const char *remedy =
        !find_misread_character(name, DEPFILE_FOR_NINJA, is_target)  ? ", or use --depfile-for ninja"
        : !find_misread_character(name, DEPFILE_FOR_MAKE, is_target) ? ", or use --depfile-for make"
                                                                     : "";
    const char *part = is_make_keyword(name) ? "a keyword of Make"
                       : isprint((unsigned char)*misread)
                           ? arena_printf(arena, "the character '%c'", *misread)
                           : "the tab, line break or control character";
    depfile->error =
        arena_printf(arena, "a depfile cannot contain %s in the path '%s'; rename it%s", part, name, remedy);
}

static void add_escaped_name(struct depfile *depfile, struct text *text, const char *name, bool is_target)
{
    size_t backslashes = 0;
    check_name(depfile, name, is_target);
    for (const char *character = name; *character; character++) {
        for (size_t i = 0; *character == ' ' && i < backslashes; i++)
            text_add(text, "\\");
        text_add(text, *character == '$' ? "$" : strchr(" #:", *character) ? "\\" : "");
        text_add_bytes(text, character, 1);
        backslashes = *character == '\\' ? backslashes + 1 : 0;
    }
}

static void add_prerequisite(struct depfile *depfile, const char *name)
{
    if (!name || !strcmp(name, "-"))
        return;
    text_add(&depfile->rules, " \\\n  ");
    add_escaped_name(depfile, &depfile->rules, name, false);
}

static void add_task_rule(struct depfile *depfile, const struct cli_task *task)
{
    const struct cli_settings *settings = task->settings;
    depfile->reader = settings->depfile_reader;
    if (settings->depfile_target)
        add_escaped_name(depfile, &depfile->rules, settings->depfile_target, true);
    array_each (input, &task->inputs)
        if (!settings->depfile_target && !task_repeats_file(task, input)) {
            text_add(&depfile->rules, input == task->inputs.items ? "" : " ");
            add_escaped_name(depfile, &depfile->rules, input->output, true);
        }
    text_add(&depfile->rules, ":");
    array_each (input, &task->inputs)
        add_prerequisite(depfile, task_repeats_file(task, input) ? nullptr : input->path);
    add_prerequisite(depfile, settings->job_list);
    each_of (file, &settings->options, facts)
        add_prerequisite(depfile, file->name);
    each_of (file, &settings->options, packings)
        add_prerequisite(depfile, file->name);
    array_each (include, &task->includes) {
        add_prerequisite(depfile, *include);
        /* A percent sign would make it a pattern rule that matches other files. */
        if (string_set_add(&depfile->has_empty_rule, *include) && !strchr(*include, '%')) {
            add_escaped_name(depfile, &depfile->empty_rules, *include, true);
            text_add(&depfile->empty_rules, ":\n");
        }
    }
    text_add(&depfile->rules, "\n");
}

static struct depfile *create_depfile(struct arena *arena, const char *path)
{
    struct depfile *depfile = arena_new(arena, struct depfile, 1);
    *depfile = (struct depfile){
        .path = path, .rules.arena = arena, .empty_rules.arena = arena, .has_empty_rule.arena = arena};
    return depfile;
}

const char *depfile_check_task(struct arena *arena, const struct cli_task *task)
{
    if (!task->settings->depfile)
        return nullptr;
    struct depfile *depfile = create_depfile(arena, task->settings->depfile);
    add_task_rule(depfile, task);
    return depfile->error;
}

void depfiles_write(struct arena *arena, const struct cli_plan *plan)
{
    struct map by_path = {.arena = arena};
    ARRAY(struct depfile *) depfiles = {};
    array_each (task, &plan->tasks) {
        const char *path = (*task)->settings->depfile;
        if (!path || depfile_check_task(arena, *task))
            continue;
        task_protect_includes(arena, *task, path);
        void **slot = map_get_slot(&by_path, path, strlen(path));
        if (!*slot) {
            *slot = create_depfile(arena, path);
            array_push(arena, &depfiles, *slot);
        }
        add_task_rule(*slot, *task);
    }
    ARRAY(shaderhone_file) files = {};
    array_each (item, &depfiles) {
        struct depfile *depfile = *item;
        text_add(&depfile->rules, text_get_string(&depfile->empty_rules));
        array_push(arena, &files,
                   (shaderhone_file){depfile->path, depfile->rules.bytes, depfile->rules.size});
    }
    write_files(arena, files.items, files.count);
}
