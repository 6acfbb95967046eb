#include "driver/replay/webgl/browser.h"

#include "driver/render/gl_context.h"
#include "driver/render/timing.h"
#include "driver/support/os.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_MESSAGE_SIZE = 256 << 20 };

static const char *const executable_names[] = {"chromium", "chromium-browser", "google-chrome",
                                               "google-chrome-stable"};

static const char *const fixed_arguments[] = {
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    /* The browser makes no request of its own. */
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-breakpad",
    /* A page keeps drawing behind another window, and however slow its frames are. */
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-background-timer-throttling",
    "--disable-gpu-watchdog",
    "--disable-hang-monitor",
};

struct browser {
    struct arena *arena;
    const char *executable, *log_path;
    int process, channel;
    json_int_t request_count;
    json_t *message;
    struct text input; /* received bytes, from `input_start` on, of messages that have not been returned */
    size_t input_start, searched_size;
};

void browser_stop(struct browser *browser)
{
    if (!browser->process)
        return;
    kill(-browser->process, SIGKILL);
    waitpid(browser->process, nullptr, 0);
    browser->process = 0;
}

static void release_browser(void *data)
{
    struct browser *browser = data;
    browser_stop(browser);
    json_decref(browser->message);
    close(browser->channel);
}

static bool has_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value;
}

struct browser_command {
    struct arena *arena;
    string_array arguments, environment; /* each ends with null */
    const struct renderer *renderer;
};

static void find_renderer(void *data)
{
    struct browser_command *command = data;
    command->renderer = gl_activate_context(command->arena, true);
    gl_release_context();
}

/* Makes the browser draw with the driver that replays, since drivers differ in their noise functions and
 * filters. */
static void select_driver(struct browser_command *command, bool is_headless)
{
    struct arena *arena = command->arena;
    if (arena_try(arena, find_renderer, command)) {
        array_push(arena, &command->arguments, "--use-angle=swiftshader");
        array_push(arena, &command->arguments, "--enable-unsafe-swiftshader");
        return;
    }
    array_push(arena, &command->arguments, "--enable-gpu");
    array_push(arena, &command->arguments, "--ignore-gpu-blocklist");
    if (is_headless || command->renderer->is_software)
        array_push(arena, &command->arguments, "--use-angle=gles-egl");
    if (is_headless)
        array_push(arena, &command->environment, "EGL_PLATFORM=surfaceless");
    if (command->renderer->is_software) {
        array_push(arena, &command->arguments, "--disable-gpu-compositing");
        array_push(arena, &command->environment, "LIBGL_ALWAYS_SOFTWARE=1");
    }
}

static struct browser_command build_command(struct arena *arena, const struct record_settings *settings,
                                            const char *directory)
{
    struct browser_command command = {.arena = arena};
    array_push(arena, &command.arguments, nullptr);
    for (size_t i = 0; i < COUNT_OF(fixed_arguments); i++)
        array_push(arena, &command.arguments, fixed_arguments[i]);
    array_push(arena, &command.arguments, arena_printf(arena, "--user-data-dir=%s/profile", directory));
    array_push(arena, &command.arguments,
               arena_printf(arena, "--window-size=%u,%u", settings->width, settings->height));
    bool is_headless = settings->headless || !(has_variable("DISPLAY") || has_variable("WAYLAND_DISPLAY"));
    if (is_headless)
        array_push(arena, &command.arguments, "--headless");
    for (char **variable = environ; *variable; variable++)
        if (strstr(*variable, "EGL_PLATFORM=") != *variable)
            array_push(arena, &command.environment, *variable);
    select_driver(&command, is_headless);
    /* The sandbox does not start as root. */
    if (!geteuid())
        array_push(arena, &command.arguments, "--no-sandbox");
    array_push(arena, &command.arguments, "about:blank");
    array_push(arena, &command.arguments, nullptr);
    array_push(arena, &command.environment, nullptr);
    return command;
}

struct browser *browser_start(struct arena *arena, const struct record_settings *settings)
{
    const char *directory = os_create_temporary_directory(arena);
    struct browser *browser = arena_new(arena, struct browser, 1);
    struct browser_command command = build_command(arena, settings, directory);
    int ends[2], error = ENOENT;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        arena_fail(arena, "cannot create a socket: %s", os_describe_error(errno));
    *browser = (struct browser){arena, .log_path = arena_printf(arena, "%s/log", directory),
                                .channel = ends[0], .input.arena = arena};
    arena_defer(arena, release_browser, browser);
    const char *chosen = settings->browser          ? settings->browser
                         : has_variable("CHROMIUM") ? getenv("CHROMIUM")
                                                    : nullptr;
    for (size_t i = 0; error == ENOENT && i < (chosen ? 1 : COUNT_OF(executable_names)); i++) {
        browser->executable = chosen ? chosen : executable_names[i];
        command.arguments.items[0] = browser->executable;
        /* --remote-debugging-pipe reads descriptor 3 and writes descriptor 4. */
        struct os_process_request request = {
            command.arguments.items,    command.environment.items, ends[1],
            .duplicates_channel = true, browser->log_path,         .searches_path = true};
        error = os_spawn_process(&request, &browser->process);
    }
    close(ends[1]);
    if (error == ENOENT && !chosen)
        arena_fail(
            arena,
            "Chromium is not on PATH; install the package chromium, or name the browser with --browser");
    if (error)
        arena_fail(arena, "cannot start the browser %s: %s", browser->executable, os_describe_error(error));
    return browser;
}

[[noreturn]] static void fail_on_exit(const struct browser *browser)
{
    struct text log = {.arena = browser->arena};
    os_read_file(browser->log_path, 1 << 20, &log);
    while (log.size && log.bytes[log.size - 1] == '\n')
        log.bytes[--log.size] = '\0';
    const char *text = text_get_string(&log), *last_line = strrchr(text, '\n');
    arena_fail(browser->arena, "the browser %s exited before the capture was complete%s%.300s",
               browser->executable, *text ? "; its last message was: " : "",
               last_line ? last_line + 1 : text);
}

json_int_t browser_send_request(struct browser *browser, const char *session, const char *method,
                                json_t *parameters)
{
    json_t *request = json_pack("{sI ss ss* so}", "id", ++browser->request_count, "method", method,
                                "sessionId", session, "params", parameters);
    char *text = json_dumps(request, JSON_COMPACT);
    json_decref(request);
    if (!text)
        arena_fail(browser->arena, "cannot send %s to the browser: its arguments are not UTF-8", method);
    int error = os_send_bytes(browser->channel, text, strlen(text) + 1);
    free(text);
    if (error)
        fail_on_exit(browser);
    return browser->request_count;
}

/* Appends some bytes to the input, or returns false at `deadline`. */
static bool receive_bytes(struct browser *browser, double deadline)
{
    struct text *input = &browser->input;
    if (browser->input_start) {
        memmove(input->bytes, input->bytes + browser->input_start, input->size -= browser->input_start);
        browser->input_start = 0;
    }
    browser->searched_size = input->size;
    if (input->size > MAX_MESSAGE_SIZE)
        arena_fail(browser->arena, "a message from the browser exceeds the limit of %d MB",
                   MAX_MESSAGE_SIZE >> 20);
    while (poll(&(struct pollfd){browser->channel, POLLIN, 0}, 1, 100) <= 0)
        if (timing_read_clock() > deadline)
            return false;
    char block[1 << 16];
    ssize_t size = read(browser->channel, block, sizeof block);
    if (size <= 0)
        fail_on_exit(browser);
    text_add_bytes(input, block, (size_t)size);
    return true;
}

const json_t *browser_receive_message(struct browser *browser, double deadline)
{
    const struct text *input = &browser->input;
    for (;;) {
        size_t unsearched_size = input->size - browser->searched_size;
        const char *end =
            unsearched_size ? memchr(input->bytes + browser->searched_size, '\0', unsearched_size) : nullptr;
        if (timing_read_clock() > deadline || (!end && !receive_bytes(browser, deadline)))
            return nullptr;
        if (!end)
            continue;
        json_decref(browser->message);
        browser->message = json_loads(input->bytes + browser->input_start, JSON_ALLOW_NUL, nullptr);
        browser->input_start = browser->searched_size = (size_t)(end + 1 - input->bytes);
        /* A page's own text may have unpaired surrogates, which make an event invalid. */
        if (browser->message)
            return browser->message;
    }
}
