/* The command line. It uses the library only through the public header. */
#include "driver/cli/batch.h"
#include "driver/cli/help.h"
#include "driver/cli/measure.h"
#include "driver/cli/write.h"
#include "driver/support/typo.h"

#include <errno.h>
#include <signal.h>

struct cli_invocation {
    struct cli_session session;
    const char *const *words;
    size_t word_count;
    struct cli_settings settings;
    enum cli_status status;
};

static enum cli_status run_eval(struct cli_session *session, const struct cli_settings *settings)
{
    struct arena *arena = session->arena;
    if (settings->operands.count != 2)
        arena_fail(arena, "eval takes a manifest and a file of values");
    const char *const *paths = settings->operands.items, *output = settings->output ? settings->output : "-";
    if (os_is_same_file(output, paths[0]) || os_is_same_file(output, paths[1]))
        arena_fail(arena, "writing %s would overwrite an input", output);
    shaderhone_file manifest = session_read_file(session, paths[0]),
                    values = session_read_file(session, paths[1]);
    session->failure_status = EXIT_INPUT_FAILED;
    shaderhone_result *result = shaderhone_eval(&manifest, &values);
    own_result(arena, result);
    if (!print_report(settings, (const shaderhone_result *[]){result}, 1, SHADERHONE_FORMAT_MESSAGES, stderr))
        arena_fail(arena, "out of memory");
    if (result->status != SHADERHONE_OK)
        return EXIT_INPUT_FAILED;
    write_files(arena, &(shaderhone_file){output, result->outputs->data, result->outputs->size}, 1);
    return EXIT_OK;
}

static enum cli_status run_explain(struct cli_session *session, const struct cli_settings *settings)
{
    if (!settings->operands.count)
        explain_all_rules();
    array_each (name, &settings->operands)
        explain_rule(session->arena, *name);
    return EXIT_OK;
}

static enum cli_status run_manual(struct cli_session *session, const struct cli_settings *)
{
    print_manual(session->arena);
    return EXIT_OK;
}

static const struct subcommand {
    const char *name;
    shaderhone_command batch_command; /* used if `run` is null */
    enum cli_status (*run)(struct cli_session *session, const struct cli_settings *settings);
    bool has_modes; /* `run` checks the options, since they depend on the operands */
} subcommands[] = {
    {"optimize", .batch_command = SHADERHONE_OPTIMIZE},
    {"diff", .batch_command = SHADERHONE_DIFF},
    {"check", .batch_command = SHADERHONE_CHECK},
    {"verify", .run = run_verify, .has_modes = true},
    {"bench", .run = run_bench, .has_modes = true},
    {"capture", .run = run_capture, .has_modes = true},
    {"eval", .run = run_eval},
    {"explain", .run = run_explain},
    {"manual", .run = run_manual},
};

/* Removes the first operand, and runs the subcommand of that name. */
static enum cli_status run_subcommand(struct cli_session *session, struct cli_settings *settings)
{
    if (!settings->operands.count)
        arena_fail(session->arena, "no command given; 'shaderhone --help' lists them");
    struct typo_corrector typo = {.typed = *settings->operands.items++};
    settings->operands.count--;
    for (const struct subcommand *row = subcommands; row < subcommands + COUNT_OF(subcommands); row++) {
        typo_add_candidate(&typo, row->name);
        if (typo.is_valid && !row->has_modes)
            check_mode_options(session->arena, MODE_OTHER, settings);
        if (typo.is_valid)
            return row->run ? row->run(session, settings) : batch_run(session, row->batch_command, settings);
    }
    arena_fail(session->arena, "unknown command '%s'%s", typo.typed,
               typo_format_hint(session->arena, &typo, "", "; 'shaderhone --help' lists them"));
}

static void run_invocation(void *data)
{
    struct cli_invocation *invocation = data;
    struct cli_session *session = &invocation->session;
    struct cli_settings *settings = &invocation->settings;
    settings_parse(session, settings, invocation->words, invocation->word_count);
    if (settings->help || (settings->operands.count && !strcmp(settings->operands.items[0], "help")))
        print_help(session->arena);
    else if (settings->version)
        printf("shaderhone %s\n", shaderhone_version());
    else if (settings->list_targets)
        print_targets();
    else
        invocation->status = run_subcommand(session, settings);
    if (fflush(stdout) || ferror(stdout)) {
        session->failure_status = EXIT_INPUT_FAILED;
        arena_fail(session->arena, "cannot write to standard output: %s", os_describe_error(errno));
    }
}

int main(int argc, char **argv)
{
    /* Makes a write beyond the file size limit fail with an error instead of killing the process. */
    signal(SIGXFSZ, SIG_IGN);
    struct arena *arena = arena_create();
    struct cli_invocation invocation = {
        .session = {.arena = arena, .failure_status = EXIT_USAGE, .files.arena = arena},
        .words = (const char *const *)argv + 1,
        .word_count = argc ? (size_t)argc - 1 : 0,
    };
    const char *failure = arena ? arena_try(arena, run_invocation, &invocation) : "out of memory";
    if (failure) {
        fprintf(stderr, "%s: error: %s\n",
                invocation.session.job_location ? invocation.session.job_location : "shaderhone", failure);
        invocation.status = invocation.session.failure_status;
    }
    arena_destroy(arena);
    return (int)invocation.status;
}
