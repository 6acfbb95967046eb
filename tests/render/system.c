#include "tests/render/system.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct render_string_list string_list_split(struct arena *arena, const char *text, const char *separators)
{
    struct render_string_list list = {};
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t size = strcspn(text, separators);
        array_push(arena, &list, arena_copy(arena, text, size));
        text += size;
    }
    return list;
}

void string_list_add(struct arena *arena, struct render_string_list *list, ...)
{
    va_list arguments;
    va_start(arguments, list);
    for (const char *string; (string = va_arg(arguments, const char *));)
        array_push(arena, list, string);
    va_end(arguments);
}

void string_list_append(struct arena *arena, struct render_string_list *list,
                        const struct render_string_list *other)
{
    array_each (string, other)
        array_push(arena, list, *string);
}

bool string_list_contains(const struct render_string_list *list, const char *string)
{
    array_each (item, list)
        if (are_strings_equal(*item, string))
            return true;
    return false;
}

static struct text read_and_close_file(struct arena *arena, FILE *file)
{
    struct text text = {.arena = arena};
    char chunk[1 << 14];
    for (bool more = fseek(file, 0, SEEK_SET) == 0; more; more = !feof(file) && !ferror(file))
        text_add_bytes(&text, chunk, fread(chunk, 1, sizeof chunk, file));
    fclose(file);
    return text;
}

const char *system_read_file(struct arena *arena, const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return nullptr;
    struct text text = read_and_close_file(arena, file);
    if (size)
        *size = text.size;
    return text_get_string(&text);
}

struct raw_file system_load_file(struct arena *arena, const char *path)
{
    struct raw_file file = {.name = path};
    if (!(file.bytes = system_read_file(arena, path, &file.size)))
        arena_fail(arena, "cannot read %s: %s", path, strerror(errno));
    return file;
}

void system_write_file(struct arena *arena, const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        arena_fail(arena, "cannot write %s: %s", path, strerror(errno));
    bool written = fwrite(bytes, 1, size, file) == size;
    if (fclose(file) != 0 || !written)
        arena_fail(arena, "cannot write %s: %s", path, strerror(errno));
}

const char *system_resolve_path(struct arena *arena, const char *path)
{
    char *absolute = realpath(path, nullptr);
    if (!absolute)
        arena_fail(arena, "%s: %s", path, strerror(errno));
    arena_defer(arena, free, absolute);
    return absolute;
}

const char *system_get_directory(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? arena_copy(arena, path, (size_t)(slash - path)) : ".";
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

static void remove_tree(void *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *system_create_temp_directory(struct arena *arena)
{
    const char *root = getenv("TMPDIR");
    const char *pattern = arena_printf(arena, "%s/shaderhone-test-XXXXXX", root ? root : P_tmpdir);
    char *path = arena_copy(arena, pattern, strlen(pattern));
    if (!mkdtemp(path))
        arena_fail(arena, "cannot create %s: %s", path, strerror(errno));
    arena_defer(arena, remove_tree, path);
    return path;
}

void system_list_files(struct arena *arena, const char *path, struct render_string_list *files)
{
    struct dirent **entries;
    int count = scandir(path, &entries, nullptr, alphasort);
    if (count < 0 && errno != ENOTDIR)
        arena_fail(arena, "%s: %s", path, strerror(errno));
    if (count < 0) {
        array_push(arena, files, path);
        return;
    }
    const char *slash = has_suffix(path, "/") ? "" : "/";
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            system_list_files(arena, arena_printf(arena, "%s%s%s", path, slash, entries[i]->d_name), files);
        free(entries[i]);
    }
    free(entries);
}

struct command_result system_run_command(struct arena *arena, const char *directory,
                                         const struct render_string_list *command)
{
    char **arguments = arena_new(arena, char *, command->count + 1);
    memcpy(arguments, command->items, command->count * sizeof *arguments);
    FILE *output = fdopen(memfd_create("output", MFD_CLOEXEC), "rb");
    FILE *errors = fdopen(memfd_create("errors", MFD_CLOEXEC), "rb");
    if (!output || !errors)
        arena_fail(arena, "cannot capture the output of a command: %s", strerror(errno));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
    if (directory)
        posix_spawn_file_actions_addchdir_np(&actions, directory);
    pid_t child;
    int status = 0, error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (!error)
        waitpid(child, &status, 0);

    struct text output_text = read_and_close_file(arena, output),
                error_text = read_and_close_file(arena, errors);
    if (error)
        arena_fail(arena, "cannot run %s: %s", arguments[0], strerror(error));
    return (struct command_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                                   text_get_string(&output_text), text_get_string(&error_text)};
}

struct system_main_call {
    struct arena *arena;
    int (*run)(struct arena *arena, int argc, char **argv);
    char **argv;
    int argc, status;
};

static void call_main(void *data)
{
    struct system_main_call *call = data;
    call->status = call->run(call->arena, call->argc, call->argv);
}

int system_run_main(int argc, char **argv, int (*run)(struct arena *arena, int argc, char **argv))
{
    struct system_main_call call = {arena_create(), run, argv, argc, 2};
    const char *failure = call.arena ? arena_try(call.arena, call_main, &call) : "out of memory";
    if (failure)
        fprintf(stderr, "%s: %s\n", path_get_file_name(argv[0]), failure);
    arena_destroy(call.arena);
    return call.status;
}
