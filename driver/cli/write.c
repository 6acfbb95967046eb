#include "driver/cli/write.h"

#include <unistd.h>

static bool is_up_to_date(struct arena *arena, const shaderhone_file *file)
{
    struct text old = {.arena = arena};
    return os_stat_file(file->name, nullptr) == OS_FILE && !os_read_file(file->name, file->size, &old) &&
           old.size == file->size && !memcmp(text_get_string(&old), file->data, file->size);
}

void write_files(struct arena *arena, const shaderhone_file *files, size_t count)
{
    struct os_staged_file *staged = arena_new(arena, struct os_staged_file, count);
    const shaderhone_file *file = nullptr;
    int error = 0;
    for (size_t i = 0; !error && i < count; i++) {
        file = &files[i];
        if (!strcmp(file->name, "-"))
            fwrite(file->data, 1, file->size, stdout); /* main checks the stream for errors */
        else if (!is_up_to_date(arena, file))
            error = os_stage_file(arena, &staged[i], file->name, file->data, file->size);
    }
    for (size_t i = 0; !error && i < count; i++) {
        file = &files[i];
        error = os_commit_file(&staged[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (staged[i].temporary_path)
            unlink(staged[i].temporary_path);
    if (error)
        arena_fail(arena, "cannot write %s: %s", file->name, os_describe_error(error));
}
