#include "tests/render/system.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A reply is one packet: '+' if the task finished or '-' if it failed, then the text. */
enum { MAX_REPLY_SIZE = 1 << 16 };

struct process_pool_worker {
    pid_t process;
    size_t task_index;
};

struct process_pool_task {
    const struct process_pool *pool;
    struct arena *arena;
    size_t task_index;
    const char *result;
};

static void call_task(void *data)
{
    struct process_pool_task *task = data;
    task->result = task->pool->run_task(task->arena, task->task_index, task->pool->data);
}

[[noreturn]] static void serve_tasks(const struct process_pool *pool, int channel)
{
    static char reply[MAX_REPLY_SIZE];
    struct process_pool_task task = {.pool = pool};
    while (recv(channel, &task.task_index, sizeof task.task_index, 0) > 0 && (task.arena = arena_create())) {
        alarm(pool->timeout_seconds);
        const char *failure = arena_try(task.arena, call_task, &task);
        snprintf(reply, sizeof reply, "%c%s", failure ? '-' : '+', failure ? failure : task.result);
        arena_destroy(task.arena);
        alarm(0);
        send(channel, reply, strlen(reply) + 1, 0);
    }
    _exit(0);
}

static void start_worker(struct arena *arena, const struct process_pool *pool,
                         struct process_pool_worker *worker, struct pollfd *channel)
{
    int sockets[2];
    fflush(nullptr);
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0 || (worker->process = fork()) < 0)
        arena_fail(arena, "cannot start a worker process: %s", strerror(errno));
    if (worker->process == 0) {
        close(sockets[0]);
        serve_tasks(pool, sockets[1]);
    }
    close(sockets[1]);
    *channel = (struct pollfd){.fd = sockets[0], .events = POLLIN};
}

/* Waits for `worker` to exit. Returns the signal that ended it, or 0. */
static int stop_worker(const struct process_pool_worker *worker, struct pollfd *channel)
{
    int status = 0;
    /* Workers that were forked later inherited this descriptor, so close alone would not signal end of file.
     */
    shutdown(channel->fd, SHUT_RDWR);
    close(channel->fd);
    channel->fd = -1;
    waitpid(worker->process, &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void receive_reply(const struct process_pool *pool, const struct process_pool_worker *worker,
                          struct pollfd *channel)
{
    static char reply[MAX_REPLY_SIZE];
    if (recv(channel->fd, reply, sizeof reply, 0) > 0) {
        pool->collect_result(worker->task_index, reply[0] == '+' ? POOL_FINISHED : POOL_FAILED, reply + 1,
                             pool->data);
        return;
    }
    bool timed_out = stop_worker(worker, channel) == SIGALRM;
    pool->collect_result(worker->task_index, POOL_CRASHED,
                         timed_out ? "timed out" : "the harness or the graphics driver crashed", pool->data);
}

void pool_run_tasks(struct arena *arena, const struct process_pool *pool)
{
    size_t max_workers =
        (size_t)(pool->worker_count > 0 ? pool->worker_count : sysconf(_SC_NPROCESSORS_ONLN));
    size_t count = MIN(max_workers, pool->task_count), next_task = 0, done_count = 0;
    struct process_pool_worker *workers = arena_new(arena, struct process_pool_worker, count);
    struct pollfd *channels = arena_new(arena, struct pollfd, count);
    for (size_t i = 0; i < count; i++) {
        start_worker(arena, pool, &workers[i], &channels[i]);
        workers[i].task_index = next_task++;
        send(channels[i].fd, &workers[i].task_index, sizeof(size_t), MSG_NOSIGNAL);
    }
    while (done_count < pool->task_count) {
        if (poll(channels, count, -1) < 0)
            continue;
        for (size_t i = 0; i < count; i++) {
            if (channels[i].fd < 0 || !channels[i].revents)
                continue;
            receive_reply(pool, &workers[i], &channels[i]);
            done_count++;
            if (next_task == pool->task_count) {
                if (channels[i].fd >= 0)
                    stop_worker(&workers[i], &channels[i]);
                continue;
            }
            if (channels[i].fd < 0)
                start_worker(arena, pool, &workers[i], &channels[i]);
            workers[i].task_index = next_task++;
            send(channels[i].fd, &workers[i].task_index, sizeof(size_t), MSG_NOSIGNAL);
        }
    }
}
