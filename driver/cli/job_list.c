#include "driver/cli/settings.h"

#include <ctype.h>

/* Quotes group words. A backslash is an ordinary character, as in Windows paths. */
static string_array split_words(struct arena *arena, const char *next, const char *end)
{
    string_array words = {};
    for (;;) {
        while (next < end && isblank((unsigned char)*next))
            next++;
        if (next == end || *next == '#')
            return words;
        struct text word = {.arena = arena};
        while (next < end && !isblank((unsigned char)*next)) {
            if (*next != '"' && *next != '\'') {
                text_add_bytes(&word, next++, 1);
                continue;
            }
            const char *closing = memchr(next + 1, *next, (size_t)(end - next - 1));
            if (!closing)
                arena_fail(arena, "the quote %c is not closed", *next);
            text_add_bytes(&word, next + 1, (size_t)(closing - next - 1));
            next = closing + 1;
        }
        array_push(arena, &words, text_get_string(&word));
    }
}

void job_list_read(struct cli_session *session, const char *path, const struct cli_settings *inherited,
                   void (*add_job)(void *data, const struct cli_settings *job), void *data)
{
    struct arena *arena = session->arena;
    shaderhone_file file = session_read_file(session, path);
    if (strlen(file.data) != file.size)
        arena_fail(arena, "the job list %s contains NUL bytes, as UTF-16 does; save it as UTF-8", path);
    const char *next = file.data + (strncmp(file.data, "\xef\xbb\xbf", 3) ? 0 : 3);
    bool has_jobs = false;
    for (unsigned line = 1; *next; line++) {
        const char *end = next + strcspn(next, "\r\n");
        session->job_location = arena_printf(arena, "%s:%u", path, line);
        string_array words = split_words(arena, next, end);
        if (words.count) {
            struct cli_settings *job = arena_copy(arena, inherited, sizeof *job);
            job->job_list = path;
            has_jobs = true;
            settings_parse(session, job, words.items, words.count);
            add_job(data, job);
        }
        next = end + (!strncmp(end, "\r\n", 2) ? 2 : *end != '\0');
    }
    session->job_location = nullptr;
    if (!has_jobs)
        fprintf(stderr, "%s:1: warning: the list has no jobs [input]\n", path);
}
