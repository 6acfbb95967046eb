/* Records a page: injects the recorder into each of its frames and workers, and receives the file from it. */
#include "driver/replay/record.h"

#include "driver/render/timing.h"
#include "driver/replay/webgl/browser.h"
#include "driver/replay/webgl/capture.h"
#include "driver/support/os.h"

#include <ctype.h>
#include <resolv.h>

/* Defined by a file that the build generates from recorder/. */
extern const char webgl_recorder_source[];

/* The recorder's session.js has these names too. */
#define BINDING_NAME "shaderhoneSend"
#define SETTINGS_NAME "shaderhoneSettings"

struct page_recorder {
    struct arena *arena;
    const struct record_settings *settings;
    struct browser *browser;
    const char *url, *script;
    json_int_t preparation_id, navigation_id;
    const char
        *page_error; /* the first exception or HTTP error, which may explain why a page draws nothing */
    double deadline;
    bool has_drawn, is_complete;
    const char *sender; /* identifies the script context whose file is being received */
    struct text file;
};

static const char *convert_to_url(struct arena *arena, const char *location)
{
    if (os_stat_file(location, nullptr) != OS_FILE) {
        if (!strstr(location, "://") && strncmp(location, "data:", strlen("data:")) != 0)
            arena_fail(arena, "%s is neither a file nor a URL such as http://localhost:8000/", location);
        return location;
    }
    struct text url = {.arena = arena};
    text_add(&url, "file://");
    for (const char *next = os_resolve_path(arena, location); *next; next++)
        text_printf(&url, isalnum((uint8_t)*next) || strchr("/-._", *next) ? "%c" : "%%%02X", (uint8_t)*next);
    return text_get_string(&url);
}

/* Returns the value at `path` below `object`. `path` is a list of keys that are separated by dots. */
static const json_t *get_value(const json_t *object, const char *path)
{
    size_t size = strcspn(path, ".");
    const json_t *value = json_object_getn(object, path, size);
    return path[size] ? get_value(value, path + size + 1) : value;
}

static const char *get_string(const json_t *object, const char *path)
{
    const char *string = json_string_value(get_value(object, path));
    return string ? string : "";
}

static void attach_to_children(struct browser *browser, const char *session)
{
    browser_send_request(
        browser, session, "Target.setAutoAttach",
        json_pack("{sb sb sb}", "autoAttach", true, "waitForDebuggerOnStart", true, "flatten", true));
}

/* Runs when a page, a frame in another process or a worker has been created, before any of its scripts. */
static void inject_recorder(struct page_recorder *recorder, const char *session, const char *type)
{
    struct browser *browser = recorder->browser;
    bool is_page = !strcmp(type, "page"), is_document = is_page || !strcmp(type, "iframe");
    if (is_document || !strcmp(type, "worker")) {
        browser_send_request(browser, session, "Runtime.enable", json_object());
        browser_send_request(browser, session, "Runtime.addBinding", json_pack("{ss}", "name", BINDING_NAME));
        if (is_document)
            browser_send_request(browser, session, "Page.enable", json_object());
        browser_send_request(browser, session,
                             is_document ? "Page.addScriptToEvaluateOnNewDocument" : "Runtime.evaluate",
                             json_pack("{ss}", is_document ? "source" : "expression", recorder->script));
        attach_to_children(browser, session);
    }
    browser_send_request(browser, session, "Runtime.runIfWaitingForDebugger", json_object());
    if (!is_page || recorder->preparation_id)
        return;
    browser_send_request(browser, session, "Log.enable", json_object());
    browser_send_request(browser, session, "Inspector.enable", json_object());
    browser_send_request(browser, session, "Emulation.setDeviceMetricsOverride",
                         json_pack("{si si si sb}", "width", recorder->settings->width, "height",
                                   recorder->settings->height, "deviceScaleFactor", 1, "mobile", false));
    /* A navigation would overtake these requests, so it waits for a response from the page's process. */
    recorder->preparation_id =
        browser_send_request(browser, session, "Runtime.evaluate", json_pack("{ss}", "expression", "0"));
}

/* `payload` is a keyword, a space and an argument. */
static void handle_report(struct page_recorder *recorder, const char *sender, const char *payload)
{
    struct arena *arena = recorder->arena;
    const struct record_settings *settings = recorder->settings;
    const char *argument = strchr(payload, ' ');
    recorder->has_drawn = true;
    recorder->deadline = timing_read_clock() + settings->delay + settings->duration + settings->timeout;
    if (!argument++ || !strncmp(payload, "progress ", strlen("progress ")) ||
        (recorder->sender && strcmp(sender, recorder->sender) != 0))
        return;
    if (!strncmp(payload, "error ", strlen("error ")))
        arena_fail(arena, "cannot capture %s: %.1000s", settings->url, argument);
    recorder->sender = sender;
    recorder->is_complete = !*argument;
    struct text *file = &recorder->file;
    size_t capacity = strlen(argument) + 1;
    file->bytes = arena_reserve(arena, file->bytes, &file->capacity, file->size + capacity, 1);
    int size = b64_pton(argument, (uint8_t *)file->bytes + file->size, capacity);
    if (size < 0 || (file->size += (size_t)size) > UINT32_MAX)
        arena_fail(arena, "%s sent invalid data", settings->url);
}

static void handle_message(struct page_recorder *recorder, const json_t *message)
{
    struct arena *arena = recorder->arena;
    const char *method = get_string(message, "method"), *session = get_string(message, "sessionId");
    const char *error =
        get_string(message, json_object_get(message, "error") ? "error.message" : "result.errorText");
    json_int_t id = json_integer_value(json_object_get(message, "id"));
    if (id && id == recorder->preparation_id)
        recorder->navigation_id = browser_send_request(recorder->browser, session, "Page.navigate",
                                                       json_pack("{ss}", "url", recorder->url));
    if (*error && id == recorder->navigation_id)
        arena_fail(arena, "cannot load %s: %s", recorder->settings->url, error);
    if (!strcmp(method, "Target.attachedToTarget"))
        inject_recorder(recorder, get_string(message, "params.sessionId"),
                        get_string(message, "params.targetInfo.type"));
    else if (!strcmp(method, "Inspector.targetCrashed"))
        arena_fail(arena, "the page %s crashed", recorder->settings->url);
    else if (!strcmp(method, "Page.javascriptDialogOpening"))
        browser_send_request(recorder->browser, session, "Page.handleJavaScriptDialog",
                             json_pack("{sb}", "accept", false));
    else if (!strcmp(method, "Runtime.bindingCalled"))
        handle_report(recorder,
                      arena_printf(arena, "%s %lld", session,
                                   json_integer_value(get_value(message, "params.executionContextId"))),
                      get_string(message, "params.payload"));

    const char *page_error = get_string(message, "params.exceptionDetails.exception.description");
    if (!strcmp(get_string(message, "params.entry.level"), "error") &&
        !strstr(get_string(message, "params.entry.url"), "favicon"))
        page_error = get_string(message, "params.entry.text");
    if (*page_error && !recorder->page_error)
        recorder->page_error = arena_copy(arena, page_error, MIN(strcspn(page_error, "\n"), 300));
}

[[noreturn]] static void fail_on_timeout(const struct page_recorder *recorder)
{
    const struct record_settings *settings = recorder->settings;
    arena_fail(recorder->arena, "%s %s within --timeout %g%s%s", settings->url,
               recorder->has_drawn ? "uses WebGL, but drew no further frame on a canvas"
                                   : "drew no WebGL frame",
               settings->timeout, recorder->page_error ? "; its first error was: " : "",
               recorder->page_error ? recorder->page_error : "");
}

struct record_summary record_page(struct arena *arena, const struct record_settings *settings)
{
    struct page_recorder recorder = {
        arena,
        settings,
        .url = convert_to_url(arena, settings->url),
        .script = arena_printf(
            arena, "globalThis." SETTINGS_NAME " = {frameCount: %u, delay: %g, duration: %g};\n%s",
            settings->frame_count, settings->delay, settings->duration, webgl_recorder_source),
        .deadline = timing_read_clock() + settings->timeout,
        .file.arena = arena,
    };
    recorder.browser = browser_start(arena, settings);
    attach_to_children(recorder.browser, nullptr);
    while (!recorder.is_complete) {
        const json_t *message = browser_receive_message(recorder.browser, recorder.deadline);
        if (!message)
            fail_on_timeout(&recorder);
        handle_message(&recorder, message);
    }
    browser_stop(recorder.browser);
    struct capture_file *file = arena_new(arena, struct capture_file, 1);
    *file = capture_parse_file(arena, "the recording", recorder.file.bytes, recorder.file.size);
    const struct webgl_capture *capture = webgl_decode_capture(arena, "the recording", file);
    capture_write_bytes(arena, settings->output, recorder.file.bytes, recorder.file.size);
    return (struct record_summary){capture->frames.count, capture->warnings};
}
