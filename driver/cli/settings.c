#include "driver/cli/settings.h"

#include "driver/support/names.h"
#include "driver/support/typo.h"

#include <math.h>
#include <stdlib.h>

#define ROW(member, kind) \
    .field = #member, .offset = offsetof(struct cli_settings, member), .type = SHADERHONE_OPTION_##kind

static const char *const format_names[] = {"text", "json", "sarif", "html", nullptr};
static const char *const depfile_reader_names[] = {"all", "make", "ninja", nullptr};
static const char *const color_names[] = {"auto", "always", "never", nullptr};

// clang-format off
static const shaderhone_option cli_options[] = {
    {ROW(output, STRING), "output", 'o', "PATH", "a directory, a file, or - for standard output; verify: a directory for images"},
    {ROW(in_place, FLAG), "in-place", .help = "optimize: allow replacing the inputs"},
    {ROW(rename, FLAG), "rename", .help = "with --emit, in a directory: change each suffix to the new language"},
    {ROW(stage, CHOICE), "stage", .choices = stage_suffixes, .help = "the inputs' stage, overriding their suffixes"},
    {ROW(language, CHOICE), "language", .choices = language_names, .help = "the inputs' language, overriding their suffixes"},
    {ROW(entry, STRING), "entry", 'E', "NAME", "the entry point of inputs that name none"},
    {ROW(depfile, STRING), "depfile", 0, "FILE", "optimize: write the dependencies, in Make's syntax"},
    {ROW(depfile_target, STRING), "depfile-target", 0, "NAME", "the target that the depfile names; by default the outputs"},
    {ROW(depfile_reader, CHOICE), "depfile-for", .choices = depfile_reader_names, .help = "reject only the paths that this tool misreads"},
    {ROW(format, CHOICE), "format", .choices = format_names, .help = "the format of the report"},
    {ROW(color, CHOICE), "color", .choices = color_names, .help = "by default on a terminal, unless NO_COLOR is set"},
    {ROW(share_packing, FLAG), "share-packing", .help = "with --pack-attributes: one vertex layout for all these programs"},
    {ROW(apply, FLAG), "apply", .help = "diff: make the changes in the files"},
    {ROW(exit_code, FLAG), "exit-code", .help = "diff, check: exit with 1 if there is anything to suggest"},
    {ROW(quiet, FLAG), "quiet", 'q', .help = "print no summary, notes or progress"},
    {ROW(verbose, FLAG), "verbose", 'v', .help = "list every rewrite in the summary"},
    {ROW(jobs, NUMBER), "jobs", 'j', "N", "programs to process in parallel; by default one for each core"},
    {ROW(time_limit, NUMBER), "time-limit", 0, "SECONDS", "CPU time for one program; in measuring, time without progress"},
    {ROW(memory_limit, NUMBER), "memory-limit", 0, "MB", "memory for one worker; by default 900"},
    {ROW(in_process, FLAG), "in-process", .help = "use no worker processes, and so no limits; for debuggers"},
    {ROW(frames, NUMBER), "frames", 0, "N", "capture: the number of frames; by default 4"},
    {ROW(duration, NUMBER), "duration", 0, "SECONDS", "capture: spread the frames over this time; bench: measure for this time"},
    {ROW(delay, NUMBER), "delay", 0, "SECONDS", "capture: skip this time after the first frame"},
    {ROW(timeout, NUMBER), "timeout", 0, "SECONDS", "capture: wait this long for the first frame; by default 60"},
    {ROW(browser, STRING), "browser", 0, "PATH", "capture URL: by default $CHROMIUM, or Chromium or Chrome on PATH"},
    {ROW(size, STRING), "size", 0, "WxH", "capture URL: the size of the page; by default 1280x720"},
    {ROW(headless, FLAG), "headless", .help = "capture URL: open no window"},
    {ROW(save_shaders, STRING), "save-shaders", 0, "DIRECTORY", "capture, bench CAPTURE: write the captured programs"},
    {ROW(min_psnr, NUMBER), "min-psnr", 0, "DB", "verify CAPTURE: require this PSNR instead of a limit for each pixel"},
    {ROW(list_targets, FLAG), "list-targets", .help = "print the targets"},
    {ROW(help, FLAG), "help", 'h', .help = "print this help"},
    {ROW(version, FLAG), "version", .help = "print the version"},
};
// clang-format on

bool get_cli_option(size_t index, shaderhone_option *option)
{
    if (index >= COUNT_OF(cli_options))
        return shaderhone_option_at(index - COUNT_OF(cli_options), option);
    *option = cli_options[index];
    return true;
}

shaderhone_file session_read_file(struct cli_session *session, const char *path)
{
    shaderhone_file *file = map_get_or_create(&session->files, path, strlen(path), sizeof *file);
    if (file->data)
        return *file;
    struct text content = {.arena = session->arena};
    int error = os_read_file(strcmp(path, "-") ? path : nullptr, MAX_FILE_SIZE, &content);
    if (error) {
        session->failure_status = EXIT_INPUT_FAILED;
        arena_fail(session->arena, "cannot read %s: %s", path, os_describe_error(error));
    }
    return *file = (shaderhone_file){path, text_get_string(&content), content.size};
}

/* Also accepts a fraction, such as 1/255. */
static double parse_number(struct arena *arena, const shaderhone_option *option, const char *value)
{
    char *end;
    double number = strtod(value, &end);
    if (*end == '/')
        number /= strtod(end + 1, &end);
    bool allows_zero = option->offset == offsetof(struct cli_settings, delay);
    if (*end || !isfinite(number) || number < 0 || (number == 0 && !allows_zero))
        arena_fail(arena, "--%s takes a positive number, not '%s'", option->name, value);
    return number;
}

static int parse_choice(struct arena *arena, const shaderhone_option *option, const char *value)
{
    struct typo_corrector typo = {.typed = value};
    struct text choices = {.arena = arena};
    for (int i = 0; option->choices[i]; i++) {
        if (!strcasecmp(value, option->choices[i]) ||
            (option->choices == stage_suffixes && i && !strcasecmp(value, stage_titles[i])))
            return i;
        typo_add_candidate(&typo, option->choices[i]);
        text_printf(&choices, "%s%s", !i ? "" : option->choices[i + 1] ? ", " : " or ", option->choices[i]);
    }
    arena_fail(arena, "--%s takes %s, not '%s'%s", option->name, text_get_string(&choices), value,
               typo_format_hint(arena, &typo, "", ""));
}

/* The old list may be shared with other jobs, so it is copied. */
static void append_string(struct arena *arena, const char *const **list, const char *value, size_t size)
{
    size_t count = 0;
    while (*list && (*list)[count])
        count++;
    const char **copy = arena_new(arena, const char *, count + 2);
    for (size_t i = 0; i < count; i++)
        copy[i] = (*list)[i];
    copy[count] = arena_copy(arena, value, size);
    *list = copy;
}

static void append_names(struct arena *arena, const shaderhone_option *option, const char *const **list,
                         const char *value)
{
    const char *next = value + strspn(value, ", ");
    if (!*next)
        arena_fail(arena, "--%s takes a list of names", option->name);
    while (*next) {
        size_t size = strcspn(next, ", ");
        append_string(arena, list, next, size);
        next += size + strspn(next + size, ", ");
    }
}

static void append_file(struct cli_session *session, void *field, const char *path)
{
    struct {
        const shaderhone_file *items;
        size_t count;
    } list;
    memcpy(&list, field, sizeof list);
    shaderhone_file *copy = arena_new(session->arena, shaderhone_file, list.count + 1);
    for (size_t i = 0; i < list.count; i++)
        copy[i] = list.items[i];
    copy[list.count++] = session_read_file(session, path);
    list.items = copy;
    memcpy(field, &list, sizeof list);
}

static void store_option(struct cli_session *session, struct cli_settings *settings,
                         const shaderhone_option *option, const char *value)
{
    struct arena *arena = session->arena;
    void *field = (char *)settings + option->offset;
    if (settings->job_list && option->offset >= offsetof(struct cli_settings, format))
        arena_fail(arena, "--%s applies to the whole run, so it cannot be in a job list", option->name);
    switch (option->type) {
    case SHADERHONE_OPTION_FLAG: *(bool *)field = true; break;
    case SHADERHONE_OPTION_NUMBER: *(double *)field = parse_number(arena, option, value); break;
    case SHADERHONE_OPTION_CHOICE: *(int *)field = parse_choice(arena, option, value); break;
    case SHADERHONE_OPTION_STRING: *(const char **)field = value; break;
    case SHADERHONE_OPTION_STRINGS: append_string(arena, field, value, strlen(value)); break;
    case SHADERHONE_OPTION_NAMES: append_names(arena, option, field, value); break;
    case SHADERHONE_OPTION_FILES: append_file(session, field, value); break;
    }
}

/* Parses `word`, which is -X, -XVALUE, --NAME or --NAME=VALUE. Sets `*value` to VALUE or null. */
static shaderhone_option find_option(struct arena *arena, const char *word, const char **value)
{
    bool is_long = word[1] == '-';
    size_t size = strcspn(word, "=");
    const char *typed = arena_copy(arena, word, size);
    struct typo_corrector typo = {.typed = typed + 1 + is_long};
    shaderhone_option option;
    for (size_t i = 0; get_cli_option(i, &option); i++) {
        if (is_long && !strcmp(typo.typed, option.name)) {
            *value = word[size] ? word + size + 1 : nullptr;
            return option;
        }
        if (!is_long && word[1] == option.letter && (option.type != SHADERHONE_OPTION_FLAG || !word[2])) {
            *value = word[2] ? word + 2 : nullptr;
            return option;
        }
        typo_add_candidate(&typo, option.name);
    }
    arena_fail(arena, "unknown option '%s'%s", typed, typo_format_hint(arena, &typo, "--", ""));
}

void settings_parse(struct cli_session *session, struct cli_settings *settings, const char *const *words,
                    size_t count)
{
    struct arena *arena = session->arena;
    bool options_ended = false;
    settings->operands = (string_array){};
    settings->given_options = (typeof(settings->given_options)){};
    for (size_t i = 0; i < count; i++) {
        if (options_ended || words[i][0] != '-' || !words[i][1]) {
            array_push(arena, &settings->operands, words[i]);
            settings->literal_operand_count += options_ended;
        } else if (!strcmp(words[i], "--")) {
            options_ended = true;
        } else {
            const char *value;
            shaderhone_option option = find_option(arena, words[i], &value);
            bool is_flag = option.type == SHADERHONE_OPTION_FLAG;
            if (!is_flag && !value && i + 1 < count)
                value = words[++i];
            if (is_flag ? value != nullptr : !value || !*value)
                arena_fail(arena, "--%s %s value", option.name, is_flag ? "takes no" : "needs a");
            store_option(session, settings, &option, is_flag ? "" : value);
            array_push(arena, &settings->given_options, option);
        }
    }
}
