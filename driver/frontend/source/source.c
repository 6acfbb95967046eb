#include "driver/frontend/source/source.h"

#include "driver/frontend/source/size_limits.h"
#include "passes/support/text.h"

#include <iconv.h>

[[gnu::format(printf, 4, 0)]]
static const char *add_diagnostic(struct sources *sources, enum diagnostic_severity severity,
                                  struct source_location location, const char *format, va_list arguments)
{
    struct text message = {.arena = sources->arena};
    text_vprintf(&message, format, arguments);
    array_push(sources->arena, &sources->diagnostics,
               (struct diagnostic){severity, location, text_get_string(&message)});
    return text_get_string(&message);
}

void sources_report(struct sources *sources, enum diagnostic_severity severity,
                    struct source_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_diagnostic(sources, severity, location, format, arguments);
    va_end(arguments);
}

void sources_fail(struct sources *sources, struct source_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = add_diagnostic(sources, DIAGNOSTIC_ERROR, location, format, arguments);
    va_end(arguments);
    arena_fail(sources->arena, "%s", message);
}

bool sources_have_error(const struct sources *sources, size_t first_index)
{
    for (size_t i = first_index; i < sources->diagnostics.count; i++)
        if (sources->diagnostics.items[i].severity == DIAGNOSTIC_ERROR)
            return true;
    return false;
}

bool sources_try(struct sources *sources, void (*work)(void *data), void *data)
{
    size_t initial_count = sources->diagnostics.count;
    const char *failure = arena_try(sources->arena, work, data);
    const char *name = sources->files.count ? sources->files.items[0].raw.name : "";
    if (failure && !sources_have_error(sources, initial_count))
        sources_report(sources, DIAGNOSTIC_ERROR, (struct source_location){.file = name}, "%s", failure);
    return !failure;
}

void text_add_with_line_feeds(struct text *text, const char *start, const char *end)
{
    for (const char *stop; (stop = memchr(start, '\r', (size_t)(end - start))); start = stop + 1) {
        text_add_bytes(text, start, (size_t)(stop - start));
        text_add(text, stop[1] == '\n' ? "" : "\n");
    }
    text_add_bytes(text, start, (size_t)(end - start));
}

/* Converts `file` to UTF-8 from `encoding`, which is "UTF-16" or "UTF-32". iconv reads the byte order from
 * the byte-order mark, and drops the mark. */
static void transcode_file(struct sources *sources, struct source_file *file, const char *encoding)
{
    size_t input_left = file->size, output_left = 2 * file->size;
    char *input = (char *)file->text, *text = arena_alloc(sources->arena, output_left + 1, 1), *output = text;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter != -1) {
        iconv(converter, &input, &input_left, &output, &output_left);
        iconv_close(converter);
    }
    if (input_left)
        sources_fail(sources, (struct source_location){.file = file->raw.name},
                     "the byte-order mark declares %s, but the bytes at offset %zu are invalid in it; save "
                     "the file as UTF-8",
                     encoding, file->size - input_left);
    *file = (struct source_file){file->raw, text, (size_t)(output - text), .is_transcoded = true};
}

static bool has_mark(const struct source_file *file, const char *mark, size_t size)
{
    return file->size >= size && !memcmp(file->text, mark, size);
}

/* Applies the byte-order mark of `file`. Without a mark the bytes stay as they are, valid UTF-8 or not. */
static void decode_text(struct sources *sources, struct source_file *file)
{
    if (has_mark(file, "\xff\xfe\0\0", 4) || has_mark(file, "\0\0\xfe\xff", 4))
        transcode_file(sources, file, "UTF-32");
    else if (has_mark(file, "\xff\xfe", 2) || has_mark(file, "\xfe\xff", 2))
        transcode_file(sources, file, "UTF-16");
    else if (has_mark(file, "\xef\xbb\xbf", 3))
        *file = (struct source_file){file->raw, file->text + 3, .size = file->size - 3};
    if (strlen(file->text) == file->size)
        return;
    struct source_location location = {.file = file->raw.name, .line = 1};
    for (const char *cursor = file->text; *cursor; cursor++)
        location.line += *cursor == '\n' || (*cursor == '\r' && cursor[1] != '\n');
    sources_fail(
        sources, location,
        "NUL byte, as in UTF-16 without a byte-order mark; save the file as UTF-8, without NUL bytes");
}

uint32_t sources_add_file(struct sources *sources, const struct raw_file *raw)
{
    array_each (existing, &sources->files)
        if (!strcmp(existing->raw.name, raw->name))
            return (uint32_t)(existing - sources->files.items);

    struct arena *arena = sources->arena;
    const char *name = arena_copy(arena, raw->name, strlen(raw->name));
    if (raw->size > (size_t)LIMIT_SOURCE_MIB << 20)
        sources_fail(sources, (struct source_location){.file = name}, "over the limit of %d MiB of source",
                     LIMIT_SOURCE_MIB);
    const char *bytes = arena_copy(arena, raw->bytes, raw->size);
    struct source_file file = {.raw = {name, bytes, raw->size}, .text = bytes, .size = raw->size};
    decode_text(sources, &file);
    array_push(arena, &sources->files, file);
    return (uint32_t)sources->files.count - 1;
}
