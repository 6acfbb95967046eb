/* The worker's side of the protocol. */
#include "driver/library/job.h"
#include "driver/library/pool.h"
#include "driver/render/gl_context.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* glslang and the passes recurse once for each term of an expression. Untouched stack uses no memory. */
enum { STACK_SIZE = 128 << 20 };

static void set_limits(const struct job *job)
{
    /* The data limit counts the whole stack, though a job touches little of it. */
    size_t memory = MIN(job->request->memory_limit, SIZE_MAX - STACK_SIZE) + STACK_SIZE;
    if (job->has_own_process && !is_measuring_command(job->request->command))
        os_set_limits(get_time_limit(job->request, job->include_bytes), memory);
}

const shaderhone_file *job_fetch_include(struct job *job, const char *path)
{
    enum wire_kind kind;
    void *file;
    if (wire_send(job->channel, WIRE_INCLUDE, &(shaderhone_file){.name = path}) ||
        wire_receive(job->channel, 0, &kind, &file))
        arena_fail(job->arena, "the caller did not answer the request for %s", path);
    arena_defer(job->arena, free, file);
    job->include_bytes += ((shaderhone_file *)file)->size;
    return file;
}

void job_send_progress(struct job *job, struct wire_progress progress)
{
    /* Includes count toward the default time limit, so it is set again once they are all known. */
    if (progress.all_valid)
        set_limits(job);
    if (job->has_own_process)
        wire_send(job->channel, WIRE_PROGRESS, &progress);
}

void job_send_activity(void *data, const char *activity)
{
    struct job *job = data;
    if (wire_send(job->channel, WIRE_ACTIVITY, &activity))
        arena_fail(job->arena, "the call was canceled");
}

static int handle_request(const struct pool_worker *worker, const struct wire_request *request)
{
    struct job job = {
        .request = request, .channel = worker->worker_channel, .has_own_process = worker->process};
    set_limits(&job);
    job.arena = arena_create();
    if (!job.arena)
        return -1;
    shaderhone_result result = job_run(&job);
    char text[256];
    shaderhone_message *message = (shaderhone_message *)find_out_of_memory_message(&result);
    if (message && job.has_own_process && worker->kind == WORKER_COMPILER) {
        snprintf(text, sizeof text, "%s; the memory limit is %zu MB", message->text,
                 request->memory_limit >> 20);
        message->text = text;
    }
    int error = wire_send(job.channel, WIRE_RESULT, &result);
    if (error == ENOMEM && result.num_images) {
        result.num_images = result.num_outputs = 0;
        result.status = SHADERHONE_FAILED;
        result.messages = &(shaderhone_message){.text = "the images exceed 1 GiB", .rule = "limit"};
        result.num_messages = 1;
        error = wire_send(job.channel, WIRE_RESULT, &result);
    }
    arena_destroy(job.arena);
    return error;
}

/* The threads of a process share its graphics contexts. */
static int handle_graphics_request(const struct pool_worker *worker, const struct wire_request *request)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    int error = handle_request(worker, request);
    gl_release_context();
    pthread_mutex_unlock(&lock);
    return error;
}

static void *serve_requests(void *data)
{
    const struct pool_worker *worker = data;
    bool is_graphics = worker->kind == WORKER_GRAPHICS;
    enum wire_kind kind;
    void *request;
    for (int error = 0; !error && !wire_receive(worker->worker_channel, 0, &kind, &request); free(request))
        error = kind != (is_graphics ? WIRE_MEASURE : WIRE_REQUEST) ? -1
                : is_graphics                                       ? handle_graphics_request(worker, request)
                                                                    : handle_request(worker, request);
    close(worker->worker_channel);
    return nullptr;
}

int worker_start_thread(struct pool_worker *worker)
{
    return os_start_thread(&worker->thread, STACK_SIZE, serve_requests, worker);
}

int shaderhone_worker_main(void)
{
    struct pool_worker worker = {.worker_channel = OS_WORKER_CHANNEL, .process = getpid()};
    worker.kind = wire_peek_kind(OS_WORKER_CHANNEL) == WIRE_MEASURE ? WORKER_GRAPHICS : WORKER_COMPILER;
    if (worker.kind == WORKER_GRAPHICS)
        os_fork_supervised(OS_WORKER_CHANNEL);
    else
        os_prepare_worker();
    int status =
        worker_start_thread(&worker) || pthread_join(worker.thread, nullptr) ? EXIT_FAILURE : EXIT_SUCCESS;
    /* The supervisor is about to kill this process, so the exit handlers of a driver must not start. */
    if (worker.kind == WORKER_GRAPHICS)
        _exit(status);
    return status;
}
