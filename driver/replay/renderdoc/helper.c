#include "driver/replay/renderdoc/helper.h"

#include "driver/support/os.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The first is the time without a heartbeat. The second is the time that the helper has to clean up. */
enum { RESPONSE_TIMEOUT_SECONDS = 120, EXIT_TIMEOUT_SECONDS = 10 };

/* ccache 4.7 does not notice a change to an embedded file, unless the source mentions __TIME__. */
static const unsigned char bootstrap_source[] = {
#embed "helper/bootstrap.py" suffix(, 0)
};

/* The source of each module ends with a zero byte. Each may import those before it. */
static const unsigned char module_sources[] = {
#embed "helper/channel.py" suffix(, 0, )
#embed "helper/process.py" suffix(, 0, )
#embed "helper/api.py" suffix(, 0, )
#embed "helper/recorder.py" suffix(, 0, )
#embed "helper/structure.py" suffix(, 0, )
#embed "helper/rewrite.py" suffix(, 0, )
#embed "helper/egl.py" suffix(, 0, )
#embed "helper/image.py" suffix(, 0, )
#embed "helper/inputs.py" suffix(, 0, )
#embed "helper/session.py" suffix(, 0, )
#embed "helper/replayer.py" suffix(, 0, )
#embed "helper/main.py" suffix(, 0, )
};
static const char *const module_names[] = {"channel", "process", "api",    "recorder", "structure", "rewrite",
                                           "egl",     "image",   "inputs", "session",  "replayer",  "main"};

struct renderdoc_helper {
    struct arena *arena;
    const char *interpreter;
    int process, channel;
    json_t *request, *reply;
};

static void stop_helper(void *data)
{
    struct renderdoc_helper *helper = data;
    if (helper->process) {
        /* The helper's end of the socket closes when it exits. */
        shutdown(helper->channel, SHUT_WR);
        for (char bytes[4096]; !os_receive_bytes(helper->channel, bytes, sizeof bytes, EXIT_TIMEOUT_SECONDS);)
            continue;
        os_stop_process(helper->process, &(size_t){});
    }
    close(helper->channel);
    json_decref(helper->request);
    json_decref(helper->reply);
}

/* The option -I makes Python ignore the working directory and the PYTHON* variables. In its own session, the
 * helper outlives a signal to the caller's process group, and can clean up. */
static int spawn_interpreter(struct renderdoc_helper *helper, int channel)
{
    const char *arguments[] = {helper->interpreter, "-IBc", (const char *)bootstrap_source, nullptr};
    return os_spawn_process(&(struct os_process_request){arguments, .channel = channel, .searches_path = true,
                                                         .starts_session = true},
                            &helper->process);
}

static void check_transfer(struct renderdoc_helper *helper, int error)
{
    if (error == ETIMEDOUT)
        arena_fail(helper->arena, "the RenderDoc helper in %s does not respond", helper->interpreter);
    if (error)
        arena_fail(helper->arena, "the RenderDoc helper in %s exited unexpectedly", helper->interpreter);
}

static void send_part(struct renderdoc_helper *helper, const void *bytes, uint64_t size)
{
    check_transfer(helper, os_send_bytes(helper->channel, &size, sizeof size));
    check_transfer(helper, os_send_bytes(helper->channel, bytes, size));
}

static struct capture_blob receive_part(struct renderdoc_helper *helper, struct arena *arena)
{
    uint64_t size;
    check_transfer(helper, os_receive_bytes(helper->channel, &size, sizeof size, RESPONSE_TIMEOUT_SECONDS));
    uint8_t *bytes = arena_alloc(arena, size + 1, 1);
    check_transfer(helper, os_receive_bytes(helper->channel, bytes, size, RESPONSE_TIMEOUT_SECONDS));
    return (struct capture_blob){bytes, size};
}

static int append_json(const char *bytes, size_t size, void *text)
{
    text_add_bytes(text, bytes, size);
    return 0;
}

static struct helper_reply exchange_messages(struct renderdoc_helper *helper, struct arena *result_arena,
                                             json_t *request, helper_blob_array blobs)
{
    json_decref(helper->request);
    helper->request = request;
    struct text text = {.arena = result_arena};
    if (json_dump_callback(request, append_json, &text, JSON_COMPACT))
        arena_fail(helper->arena, "cannot encode a request to the RenderDoc helper");
    send_part(helper, text.bytes, text.size);
    array_each (blob, &blobs)
        send_part(helper, blob->data, blob->size);

    do {
        struct capture_blob header = receive_part(helper, result_arena);
        json_decref(helper->reply);
        helper->reply = json_loadb((const char *)header.data, header.size, JSON_ALLOW_NUL, nullptr);
        check_transfer(helper, helper->reply ? 0 : EPROTO);
    } while (json_object_get(helper->reply, "heartbeat"));
    const char *error = json_string_value(json_object_get(helper->reply, "error"));
    if (error)
        arena_fail(helper->arena, "%s", error);
    struct helper_reply reply = {.header = helper->reply};
    for (json_int_t i = json_integer_value(json_object_get(helper->reply, "blob_count")); i > 0; i--)
        array_push(result_arena, &reply.blobs, receive_part(helper, result_arena));
    return reply;
}

struct helper_reply helper_call(struct renderdoc_helper *helper, struct arena *result_arena, json_t *request,
                                helper_blob_array blobs)
{
    json_object_set_new(request, "blob_count", json_integer((json_int_t)blobs.count));
    return exchange_messages(helper, result_arena, request, blobs);
}

void helper_add_string(struct arena *arena, helper_blob_array *blobs, const char *string)
{
    array_push(arena, blobs, (struct capture_blob){(const uint8_t *)string, strlen(string)});
}

struct renderdoc_helper *helper_start(struct arena *arena)
{
    struct renderdoc_helper *helper = arena_new(arena, struct renderdoc_helper, 1);
    const char *interpreter = getenv("SHADERHONE_RENDERDOC_PYTHON");
    /* Debian builds the module for this interpreter, and the first one on PATH is often another. */
    helper->interpreter = interpreter && *interpreter ? interpreter : "/usr/bin/python3";
    helper->arena = arena;
    int channels[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channels))
        arena_fail(arena, "cannot create a socket: %s", os_describe_error(errno));
    helper->channel = channels[0];
    int error = spawn_interpreter(helper, channels[1]);
    close(channels[1]);
    arena_defer(arena, stop_helper, helper);
    if (error)
        arena_fail(arena,
                   "native captures need RenderDoc's Python module, and %s cannot be run (%s); install the "
                   "packages python3-renderdoc and librenderdoc, or set SHADERHONE_RENDERDOC_PYTHON to an "
                   "interpreter that has the module",
                   helper->interpreter, os_describe_error(error));

    json_t *modules = json_object();
    const char *source = (const char *)module_sources;
    for (size_t i = 0; i < COUNT_OF(module_names); i++, source += strlen(source) + 1)
        json_object_set_new(modules, module_names[i], json_string(source));
    exchange_messages(helper, arena, modules, (helper_blob_array){});
    return helper;
}
