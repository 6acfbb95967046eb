/* The context, a pool of idle workers. A worker is a process, or with `in_process` a thread, behind a socket.
 */
#ifndef SHADERHONE_POOL_H
#define SHADERHONE_POOL_H

#include "driver/library/include/shaderhone.h"
#include "driver/support/os.h"

/* A compiler worker has limits on CPU time and memory, which no graphics driver or application could run
 * under. A graphics worker has none. */
enum worker_kind { WORKER_COMPILER, WORKER_GRAPHICS, WORKER_KIND_COUNT };

struct pool_worker {
    struct pool_worker *next;
    enum worker_kind kind;
    int channel, worker_channel; /* the two ends of the socket */
    int process;                 /* 0 for a thread */
    pthread_t thread;
    int parent; /* the PID of the process that started it */
};

struct shaderhone_context {
    shaderhone_context_options options;
    char *worker_path;
    pthread_mutex_t lock;
    struct pool_worker *idle[WORKER_KIND_COUNT];
};

/* These return 0 or an errno value. */
int pool_start_worker(const shaderhone_context *context, enum worker_kind kind, struct pool_worker **worker);
/* Takes an idle worker or starts one. */
int pool_acquire(shaderhone_context *context, enum worker_kind kind, struct pool_worker **worker);
void pool_release(shaderhone_context *context, struct pool_worker *worker);
/* Stops and frees `worker`. `peak_memory` is null if it is idle. */
enum os_exit_reason pool_discard(struct pool_worker *worker, size_t *peak_memory);
/* worker.c: serves requests on `worker_channel` until it closes. Returns 0 or an errno value. */
int worker_start_thread(struct pool_worker *worker);

#endif
