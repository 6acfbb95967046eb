#include "driver/cli/client.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_THREADS = 256 };

shaderhone_context *create_context(const struct cli_settings *settings)
{
    return shaderhone_context_create(&(shaderhone_context_options){
        .in_process = settings->in_process,
        .time_limit = settings->time_limit,
        .memory_limit = (size_t)ceil(MIN(settings->memory_limit, 1e9) * (1 << 20)),
    });
}

bool read_include_file(void *reader, const char *path, shaderhone_file *file)
{
    struct include_reader *includes = reader;
    if (os_stat_file(path, nullptr) != OS_FILE)
        return false;
    struct text content = {.arena = includes->arena};
    int error = os_read_file(path, MAX_FILE_SIZE, &content);
    /* Searching the next directory would silently compile another file. */
    if (error)
        includes->error = arena_printf(includes->arena, "cannot read %s: %s", path, os_describe_error(error));
    *file = (shaderhone_file){path, text_get_string(&content), content.size};
    return !error;
}

static void free_result(void *result)
{
    shaderhone_result_free(result);
}

void own_result(struct arena *arena, shaderhone_result *result)
{
    if (!result)
        arena_fail(arena, "out of memory");
    arena_defer(arena, free_result, result);
}

static bool should_use_color(const struct cli_settings *settings, FILE *stream)
{
    const char *no_color = getenv("NO_COLOR");
    return settings->color == COLOR_ALWAYS ||
           (settings->color == COLOR_AUTO && !(no_color && *no_color) && isatty(fileno(stream)));
}

bool print_report(const struct cli_settings *settings, const shaderhone_result *const *results, size_t count,
                  shaderhone_format format, FILE *stream)
{
    shaderhone_report_options options = {format, should_use_color(settings, stream), settings->verbose};
    size_t size;
    char *text = shaderhone_report(results, count, &options, &size);
    if (!text)
        return false;
    fwrite(text, 1, size, stream);
    fflush(stream);
    shaderhone_free(text);
    return true;
}

bool should_show_progress(const struct cli_settings *settings)
{
    return !settings->quiet && isatty(STDERR_FILENO);
}

size_t count_threads(const struct cli_settings *settings, size_t task_count)
{
    double jobs = settings->jobs > 0 ? settings->jobs : os_count_processors();
    return MIN((size_t)MIN(jobs, MAX_THREADS), task_count);
}

void run_threads(size_t thread_count, void *(*run)(void *data), void *data)
{
    pthread_t threads[MAX_THREADS];
    size_t started_count = 0;
    while (started_count + 1 < thread_count && !os_start_thread(&threads[started_count], 0, run, data))
        started_count++;
    run(data);
    while (started_count)
        pthread_join(threads[--started_count], nullptr);
}
