#include "tests/render/glsl_text.h"

#include <stdlib.h>

enum { MAX_INCLUDE_DEPTH = 16 };

static const char *skip_line(const char *text)
{
    text += strcspn(text, "\n");
    return *text ? text + 1 : text;
}

/* Returns the text after the directive's name if `line` is the directive `name`, or else null. */
static const char *match_directive(const char *line, const char *name)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return nullptr;
    line += 1 + strspn(line + 1, " \t");
    return has_prefix(line, name) ? line + strlen(name) : nullptr;
}

static const char *find_version_directive(const char *text)
{
    for (const char *line = has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text; *line; line = skip_line(line))
        if (match_directive(line, "version"))
            return match_directive(line, "version");
    return nullptr;
}

struct render_glsl_version source_parse_version(const char *text)
{
    const char *body = find_version_directive(text);
    int number = body ? (int)strtol(body, nullptr, 10) : 100;
    return (struct render_glsl_version){number, number == 100 || (number >= 300 && number <= 320),
                                        body != nullptr};
}

const char *source_strip_comments(struct arena *arena, const char *text)
{
    char *copy = arena_copy(arena, text, strlen(text));
    for (char *cursor = copy; (cursor = strchr(cursor, '/'));) {
        char *end = cursor[1] == '/'   ? cursor + strcspn(cursor, "\n")
                    : cursor[1] == '*' ? strstr(cursor + 2, "*/")
                                       : nullptr;
        if (!end) {
            cursor++;
            continue;
        }
        for (end += *end == '*' ? 2 : 0; cursor < end; cursor++)
            *cursor = *cursor == '\n' ? '\n' : ' ';
    }
    return copy;
}

static void expand_includes(struct text *result, const char *text, const char *directory,
                            const struct render_string_list *include_directories, int depth)
{
    struct arena *arena = result->arena;
    text += has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    for (const char *line = text; *line; line = skip_line(line)) {
        const char *copy = arena_copy(arena, line, (size_t)(skip_line(line) - line));
        const char *body = match_directive(copy, "include"), *included = nullptr, *path = nullptr;
        const char *name = body ? source_find_match(arena, body, "[\"<]([^\">]+)[\">]") : nullptr;
        for (size_t i = 0; name && !included && i <= include_directories->count; i++) {
            path = arena_printf(arena, "%s/%s", i ? include_directories->items[i - 1] : directory, name);
            included = system_read_file(arena, path, nullptr);
        }
        if (included && depth < MAX_INCLUDE_DEPTH)
            expand_includes(result, included, system_get_directory(arena, path), include_directories,
                            depth + 1);
        if (included || (match_directive(copy, "extension") && strstr(copy, "_include")))
            text_add(result, "\n");
        else
            text_add(result, copy);
    }
}

const char *source_assemble_text(struct arena *arena, const char *text, const char *directory,
                                 const struct render_string_list *options)
{
    struct render_string_list include_directories = render_get_option_values(arena, options, "-I");
    array_each (path, &include_directories)
        if (**path != '/')
            *path = arena_printf(arena, "%s/%s", directory, *path);
    struct text expanded = {.arena = arena}, defines = {.arena = arena};
    expand_includes(&expanded, text, directory, &include_directories, 0);

    struct render_string_list macros = render_get_option_values(arena, options, "-D");
    array_each (macro, &macros) {
        const char *value = strchr(*macro, '=');
        text_printf(&defines, "#define %.*s %s\n", (int)strcspn(*macro, "="), *macro,
                    value ? value + 1 : "1");
    }
    return source_insert_preamble(arena, text_get_string(&expanded), text_get_string(&defines));
}
