#include "driver/library/pool.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

shaderhone_context *shaderhone_context_create(const shaderhone_context_options *options)
{
    shaderhone_context *context = calloc(1, sizeof *context);
    if (!context)
        return nullptr;
    pthread_mutex_init(&context->lock, nullptr);
    if (options)
        context->options = *options;
    if (!context->options.memory_limit)
        context->options.memory_limit = (size_t)900 << 20;
    const char *path = context->options.worker_path;
    context->worker_path = path ? strdup(path) : os_make_sibling_path("shaderhone-worker");
    if (context->worker_path)
        return context;
    shaderhone_context_destroy(context);
    return nullptr;
}

/* Makes the supervisor stop its descendants and remove their files. It holds the socket until it is done. */
static void wait_for_supervisor(int channel)
{
    enum { TIMEOUT_SECONDS = 10 };
    shutdown(channel, SHUT_WR);
    for (char bytes[4096]; !os_receive_bytes(channel, bytes, sizeof bytes, TIMEOUT_SECONDS);)
        continue;
}

enum os_exit_reason pool_discard(struct pool_worker *worker, size_t *peak_memory)
{
    enum os_exit_reason reason = OS_EXITED;
    /* After a fork, the child's workers still belong to its parent. */
    if (worker->parent == getpid()) {
        if (worker->process && worker->kind == WORKER_GRAPHICS)
            wait_for_supervisor(worker->channel);
        /* Unlike close, this disconnects even if a forked child holds a copy of the descriptor. */
        shutdown(worker->channel, SHUT_RDWR);
        if (worker->process)
            reason = os_stop_process(worker->process, peak_memory);
        else
            pthread_join(worker->thread, nullptr);
    }
    close(worker->channel);
    free(worker);
    return reason;
}

void shaderhone_context_destroy(shaderhone_context *context)
{
    if (!context)
        return;
    for (int kind = 0; kind < WORKER_KIND_COUNT; kind++)
        for (struct pool_worker *worker = context->idle[kind], *next; worker; worker = next) {
            next = worker->next;
            pool_discard(worker, nullptr);
        }
    pthread_mutex_destroy(&context->lock);
    free(context->worker_path);
    free(context);
}

static int start_worker(const shaderhone_context *context, enum worker_kind kind, struct pool_worker *worker)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return errno;
    *worker =
        (struct pool_worker){.kind = kind, .channel = ends[0], .worker_channel = ends[1], .parent = getpid()};
    int error = context->options.in_process ? worker_start_thread(worker)
                                            : os_start_process(context->worker_path, ends[1],
                                                               kind == WORKER_COMPILER, &worker->process);
    if (error || worker->process)
        close(worker->worker_channel);
    if (error)
        close(worker->channel);
    return error;
}

int pool_start_worker(const shaderhone_context *context, enum worker_kind kind, struct pool_worker **worker)
{
    *worker = malloc(sizeof **worker);
    int error = *worker ? start_worker(context, kind, *worker) : ENOMEM;
    if (error)
        free(*worker);
    return error;
}

static struct pool_worker *pop_idle_worker(shaderhone_context *context, enum worker_kind kind)
{
    pthread_mutex_lock(&context->lock);
    struct pool_worker *worker = context->idle[kind];
    if (worker)
        context->idle[kind] = worker->next;
    pthread_mutex_unlock(&context->lock);
    return worker;
}

int pool_acquire(shaderhone_context *context, enum worker_kind kind, struct pool_worker **worker)
{
    while ((*worker = pop_idle_worker(context, kind))) {
        /* An idle worker's socket is readable only if the worker has died. */
        if ((*worker)->parent == getpid() && !poll(&(struct pollfd){(*worker)->channel, POLLIN, 0}, 1, 0))
            return 0;
        pool_discard(*worker, nullptr);
    }
    return pool_start_worker(context, kind, worker);
}

void pool_release(shaderhone_context *context, struct pool_worker *worker)
{
    pthread_mutex_lock(&context->lock);
    worker->next = context->idle[worker->kind];
    context->idle[worker->kind] = worker;
    pthread_mutex_unlock(&context->lock);
}
