#include "driver/replay/capture_file.h"
#include "tests/renderdoc/fixture.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_POLL_COUNT = 3000, POLL_MICROSECONDS = 10'000 };

static const char *get_recording_error(const char *const *command, double delay, double timeout)
{
    struct record_settings settings = make_settings(2, command);
    settings.delay = delay;
    settings.timeout = timeout;
    const char *error = get_error(run_recorder, &settings);
    CHECK_INT(os_stat_file(settings.output, nullptr), OS_MISSING);
    return error;
}

static const char *read_text(const char *path)
{
    struct text text = {.arena = arena};
    os_read_file(path, 1 << 20, &text);
    return text_get_string(&text);
}

static void test_errors_name_their_cause(void)
{
    CHECK_CONTAINS(get_recording_error(COMMAND("./absent"), 0, 60), "cannot run './absent': No such file");
    CHECK_CONTAINS(get_recording_error(COMMAND("./gl-program", "gl", "crash"), 60, 60), "crashed (Aborted)");
    CHECK_CONTAINS(get_recording_error(COMMAND("./gl-program", "gl", "fixed-function"), 0, 60),
                   "calls glBegin");
    CHECK_CONTAINS(get_recording_error(COMMAND("sleep", "60"), 0, 0.3),
                   "presented no frame within 0.3 seconds");
    const char *error =
        get_recording_error(COMMAND("sh", "-c", "printf '\\377 no \\033[1mdisplay' >&2; exit 3"), 0, 60);
    CHECK_CONTAINS(error, "exited with status 3 before a frame was captured");
    CHECK_CONTAINS(error, " no display");
}

static void test_a_program_that_ends_early_gives_its_frames(void)
{
    struct record_settings settings = make_settings(3, COMMAND("./gl-program", "gl", "exit"));
    settings.duration = 60;
    struct record_summary summary = record_program(arena, &settings);
    CHECK_INT(summary.frame_count, 1);
    REQUIRE(summary.warnings.count == 1);
    CHECK_CONTAINS(summary.warnings.items[0], "captured 1 of 3 frames: './gl-program' exited with status 0");
    CHECK_INT(capture_read_file(arena, settings.output).blobs.count, 1);

    settings.delay = 60;
    summary = record_program(arena, &settings);
    CHECK_INT(summary.frame_count, 1);
    REQUIRE(summary.warnings.count == 1);
    CHECK_CONTAINS(summary.warnings.items[0], "only a frame that precedes the delay");
}

static void test_a_program_that_stops_drawing_gives_its_frames(void)
{
    struct record_settings settings = make_settings(2, COMMAND("./gl-program", "gl", "stall"));
    settings.duration = 0;
    /* A loaded machine may need longer for the first frame. */
    for (settings.timeout = 1; settings.timeout < 60 && *get_error(run_recorder, &settings);)
        settings.timeout *= 4;
    CHECK_INT(capture_read_file(arena, settings.output).blobs.count, 1);
}

static void test_a_launcher_keeps_its_variables_and_opens_no_port(void)
{
    static const char script[] =
        "export LD_LIBRARY_PATH=/launcher; "
        "env stdbuf -oL sh -c 'echo \"$LD_LIBRARY_PATH $LD_PRELOAD\"; ls -l /proc/$$/fd' >\"$0/report\"; "
        "bash -c '\"$@\"; true' bash \"$@\" &";
    setenv("LD_PRELOAD", "libm.so.6", true);
    struct record_settings settings =
        make_settings(2, COMMAND("sh", "-c", script, directory, VULKAN_COMMAND));
    CHECK_STRING(get_error(run_recorder, &settings), "");
    unsetenv("LD_PRELOAD");
    CHECK_INT(capture_read_file(arena, settings.output).blobs.count, 2);
    const char *report = read_text(arena_printf(arena, "%s/report", directory));
    CHECK_CONTAINS(report, "/launcher libm.so.6:");
    CHECK_CONTAINS(report, "librenderdoc.so");
    CHECK_CONTAINS(report, "/log");
    CHECK(!strstr(report, "socket:"));
}

/* Counts the processes whose environment has `variable`. */
static size_t count_processes(const char *variable)
{
    struct arena *scratch = arena_create_scratch(arena);
    string_array names = {};
    os_list_directory(scratch, "/proc", &names);
    size_t count = 0;
    array_each (name, &names) {
        struct text environment = {.arena = scratch};
        os_read_file(arena_printf(scratch, "/proc/%s/environ", *name), 1 << 20, &environment);
        count += environment.size && memmem(environment.bytes, environment.size, variable, strlen(variable));
    }
    arena_clear(scratch);
    return count;
}

static bool wait_for_process_count(const char *variable, size_t expected_count)
{
    for (int i = 0; i < MAX_POLL_COUNT && count_processes(variable) != expected_count; i++)
        usleep(POLL_MICROSECONDS);
    return count_processes(variable) == expected_count;
}

static void test_nothing_survives_a_killed_caller(void)
{
    struct record_settings settings = make_settings(2, COMMAND("./gl-program", "gl", "ignore-sigterm"));
    settings.delay = 600;
    const char *variable = arena_printf(arena, "TMPDIR=%s", directory);
    pid_t caller = fork();
    if (!caller) {
        putenv((char *)variable);
        get_error(run_recorder, &settings);
        _exit(1);
    }
    /* They are the helper, the program and its child. */
    CHECK(wait_for_process_count(variable, 3));
    string_array names = {};
    os_list_directory(arena, directory, &names);
    CHECK_INT(names.count, 1);

    kill(caller, SIGKILL);
    waitpid(caller, nullptr, 0);
    CHECK(wait_for_process_count(variable, 0));
    names.count = 0;
    os_list_directory(arena, directory, &names);
    CHECK_INT(names.count, 0);
}

static void test_a_missing_renderdoc_names_the_packages(void)
{
    /* The option -S hides the installed packages. */
    const char *interpreter = arena_printf(arena, "%s/python", directory);
    static const char script[] = "#!/bin/sh\nexec /usr/bin/python3 -S \"$@\"\n";
    system_write_file(arena, interpreter, script, strlen(script));
    chmod(interpreter, S_IRWXU);
    for (const char *const *path = COMMAND(interpreter, "/absent/python"); *path; path++) {
        setenv("SHADERHONE_RENDERDOC_PYTHON", *path, true);
        CHECK_CONTAINS(get_recording_error(COMMAND("./gl-program"), 0, 60),
                       "install the packages python3-renderdoc");
    }
    setenv("SHADERHONE_RENDERDOC_PYTHON", "true", true);
    CHECK_CONTAINS(get_recording_error(COMMAND("./gl-program"), 0, 60), "exited unexpectedly");
    unsetenv("SHADERHONE_RENDERDOC_PYTHON");
}

static void test_the_helper_ignores_python_settings(void)
{
    static const char module[] = "raise SystemExit\n";
    system_write_file(arena, arena_printf(arena, "%s/json.py", directory), module, strlen(module));
    setenv("PYTHONPATH", directory, true);
    setenv("PYTHONHOME", directory, true);
    CHECK_CONTAINS(get_recording_error(COMMAND("sh", "-c", "echo $PYTHONPATH"), 0, 60), directory);
    unsetenv("PYTHONPATH");
    unsetenv("PYTHONHOME");
}

int main(void)
{
    RUN_IN_ARENA(test_errors_name_their_cause);
    RUN_IN_ARENA(test_a_program_that_ends_early_gives_its_frames);
    RUN_IN_ARENA(test_a_program_that_stops_drawing_gives_its_frames);
    RUN_IN_ARENA(test_a_launcher_keeps_its_variables_and_opens_no_port);
    RUN_IN_ARENA(test_nothing_survives_a_killed_caller);
    RUN_IN_ARENA(test_a_missing_renderdoc_names_the_packages);
    RUN_IN_ARENA(test_the_helper_ignores_python_settings);
    return check_finish();
}
