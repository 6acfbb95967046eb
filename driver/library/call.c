#include "driver/library/call.h"

#include "driver/library/pool.h"
#include "driver/render/timing.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>

/* The worker limits its own CPU time. If it sends nothing for this many times as long, it is hung. */
enum { TIMEOUT_FACTOR = 30, MIN_TIMEOUT_SECONDS = 2 };
enum { PROGRESS_INTERVAL_MILLISECONDS = 200, MAX_TIMED_STAGE_COUNT = 2 };

struct worker_call {
    shaderhone_context *context;
    struct wire_request request;
    struct wire_progress progress;
    size_t include_bytes;
    char activity[128];        /* the latest from a graphics worker */
    double next_progress_time; /* for the progress callback */
    const char *rule;          /* `rule` and `failure` describe why there is no result */
    char failure[512];
};

static shaderhone_result *make_error_result(const struct worker_call *call, shaderhone_status status,
                                            const char *text)
{
    shaderhone_message message = {.text = text, .rule = call->rule};
    if (status == SHADERHONE_FAILED && call->progress.source < call->request.num_sources) {
        message.file = call->request.sources[call->progress.source].name;
        message.line = 1;
    }
    shaderhone_result result = {
        .status = status,
        .command = call->request.command,
        .target = call->request.options.target ? call->request.options.target : "generic",
        .messages = &message,
        .num_messages = 1,
        .capture = call->request.capture_path,
    };
    return wire_clone(WIRE_RESULT, &result);
}

static int serve_include(struct worker_call *call, int channel, const char *path)
{
    const shaderhone_options *options = &call->request.options;
    shaderhone_file file = {.name = path};
    if (!path || !options->include || !options->include(options->include_user, path, &file))
        file = (shaderhone_file){};
    else if (!file.data)
        file = (shaderhone_file){file.name, "", 0};
    call->include_bytes += file.size;
    return wire_send(channel, WIRE_INCLUDE, &file);
}

/* Returns the seconds that the worker may stay silent. */
static double get_timeout(const struct worker_call *call)
{
    const struct wire_request *request = &call->request;
    double limit = get_time_limit(request, call->include_bytes);
    if (!is_measuring_command(request->command))
        return MAX(TIMEOUT_FACTOR * limit, MIN_TIMEOUT_SECONDS);
    /* Recording, and timing a shader, report no progress. */
    if (request->command == SHADERHONE_CAPTURE)
        return limit * request->capture.frames + request->capture.timeout + request->capture.delay +
               request->capture.duration;
    return limit + (request->capture_path ? 0 : MAX_TIMED_STAGE_COUNT * request->measure.duration);
}

/* Calls the progress callback until `channel` is readable. A `timeout` of 0 never expires. */
static int wait_with_progress(struct worker_call *call, int channel, double timeout)
{
    const shaderhone_measure_options *measure = &call->request.measure;
    for (double start = timing_read_clock();;) {
        double now = timing_read_clock();
        if (*call->activity && now >= call->next_progress_time) {
            if (!measure->progress(measure->progress_user, call->activity))
                return ECANCELED;
            call->next_progress_time = now + PROGRESS_INTERVAL_MILLISECONDS / 1000.0;
        }
        if (poll(&(struct pollfd){channel, POLLIN, 0}, 1, PROGRESS_INTERVAL_MILLISECONDS) > 0)
            return 0;
        if (timeout > 0 && now - start > timeout)
            return ETIMEDOUT;
    }
}

static int exchange_messages(struct worker_call *call, const struct pool_worker *worker,
                             shaderhone_result **result)
{
    int error = wire_send(worker->channel, worker->kind == WORKER_GRAPHICS ? WIRE_MEASURE : WIRE_REQUEST,
                          &call->request);
    while (!error) {
        double timeout = worker->process ? get_timeout(call) : 0;
        enum wire_kind kind;
        void *value;
        error = call->request.measure.progress ? wait_with_progress(call, worker->channel, timeout) : 0;
        if (!error)
            error = wire_receive(worker->channel, timeout, &kind, &value);
        if (error)
            break;
        if (kind == WIRE_RESULT) {
            *result = value;
            break;
        }
        if (kind == WIRE_INCLUDE)
            error = serve_include(call, worker->channel, ((shaderhone_file *)value)->name);
        else if (kind == WIRE_PROGRESS)
            call->progress = *(struct wire_progress *)value;
        else if (kind == WIRE_ACTIVITY && *(const char **)value)
            snprintf(call->activity, sizeof call->activity, "%s", *(const char **)value);
        else
            error = EPROTO;
        free(value);
    }
    return error;
}

static void describe_graphics_failure(struct worker_call *call, int error)
{
    const char *activity = *call->activity ? call->activity : "starting";
    call->rule = error == ECANCELED ? "canceled" : error == ETIMEDOUT ? "limit" : "crash";
    if (error == ECANCELED)
        snprintf(call->failure, sizeof call->failure, "canceled while %s", activity);
    else if (error == ETIMEDOUT)
        snprintf(call->failure, sizeof call->failure,
                 "%s exceeded the time limit of %.4g seconds; the graphics driver may have hung, and "
                 "--time-limit allows more",
                 activity, get_timeout(call));
    else
        snprintf(call->failure, sizeof call->failure,
                 "the worker process crashed while %s, probably in the graphics driver", activity);
}

static void describe_worker_failure(struct worker_call *call, int error, enum os_exit_reason reason,
                                    size_t peak_memory)
{
    const char *phase = call->progress.all_valid ? "optimizing" : "compiling";
    call->rule = "limit";
    if (reason == OS_TIMED_OUT || error == ETIMEDOUT) {
        snprintf(call->failure, sizeof call->failure, "%s exceeded the time limit of %.3g seconds", phase,
                 get_time_limit(&call->request, call->include_bytes));
    } else if (error == ENOMEM || peak_memory > call->request.memory_limit / 2) {
        snprintf(call->failure, sizeof call->failure, "%s exceeded the memory limit of %zu MB", phase,
                 call->request.memory_limit >> 20);
    } else if (reason == OS_CRASHED && error != EPROTO) {
        call->rule = "crash";
        snprintf(call->failure, sizeof call->failure, "the worker process crashed while %s", phase);
    } else {
        call->rule = "worker";
        snprintf(call->failure, sizeof call->failure, "%s is not a compatible worker for shaderhone %s",
                 call->context->worker_path, shaderhone_version());
    }
}

static bool is_worker_damaged(const shaderhone_result *result)
{
    /* An interrupted compiler library may have leaked memory or left tables half built. */
    bool is_damaged = find_out_of_memory_message(result);
    each_of (program, result, programs)
        is_damaged |= program->detail && strstr(program->detail, "device was lost");
    return is_damaged || (is_measuring_command(result->command) && result->status != SHADERHONE_OK);
}

/* Returns the result, or null after setting `call->failure`. */
static shaderhone_result *try_request(struct worker_call *call)
{
    struct pool_worker *worker;
    enum worker_kind kind = is_measuring_command(call->request.command) ? WORKER_GRAPHICS : WORKER_COMPILER;
    /* A capture needs the caller's current directory and environment, and its processes must end with it. */
    bool is_single_use = call->request.capture_path;
    int error = is_single_use ? pool_start_worker(call->context, kind, &worker)
                              : pool_acquire(call->context, kind, &worker);
    if (error) {
        call->rule = "worker";
        snprintf(call->failure, sizeof call->failure, "cannot start %s: %s",
                 call->context->options.in_process ? "a thread" : call->context->worker_path,
                 os_describe_error(error));
        return nullptr;
    }
    call->include_bytes = 0;
    shaderhone_result *result = nullptr;
    error = exchange_messages(call, worker, &result);
    if (!error) {
        if (is_single_use || is_worker_damaged(result))
            pool_discard(worker, nullptr);
        else
            pool_release(call->context, worker);
        return result;
    }
    size_t peak_memory = 0;
    enum os_exit_reason reason = pool_discard(worker, &peak_memory);
    if (kind == WORKER_GRAPHICS && (*call->activity || error == ETIMEDOUT))
        describe_graphics_failure(call, error);
    else
        describe_worker_failure(call, error, reason, peak_memory);
    return nullptr;
}

const char *validate_sources(const shaderhone_source *sources, size_t count)
{
    if (!sources || !count)
        return "there are no sources";
    for (const shaderhone_source *source = sources; source < sources + count; source++) {
        if (!source->name || (!source->data && source->size))
            return "a source has no name or no data";
        if ((unsigned)source->stage > SHADERHONE_STAGE_COMPUTE ||
            (unsigned)source->language > SHADERHONE_SPIRV)
            return "a source has an unknown stage or language";
    }
    return nullptr;
}

static shaderhone_result *run_in_context(struct worker_call *call)
{
    call->request.time_limit = call->context->options.time_limit;
    call->request.memory_limit = call->context->options.memory_limit;
    shaderhone_result *result = try_request(call);
    char first_failure[sizeof call->failure];
    /* If the shaders are valid, retry without optimizing: the application still needs them. */
    if (!result && call->progress.all_valid && call->request.command == SHADERHONE_OPTIMIZE &&
        !call->request.options.always_emit) {
        call->request.previous_failure = memcpy(first_failure, call->failure, sizeof first_failure);
        result = try_request(call);
    }
    return result ? result : make_error_result(call, SHADERHONE_FAILED, call->failure);
}

shaderhone_result *call_worker(shaderhone_context *context, const struct wire_request *request,
                               const char *usage_error)
{
    struct worker_call call = {.request = *request, .rule = "usage"};
    char *option_error = shaderhone_validate_options(&request->options);
    const char *error = option_error ? option_error : usage_error;
    if (context && !(context->options.time_limit >= 0))
        error = "the time_limit of the context is negative or not a number";
    shaderhone_result *result = nullptr;
    if (error)
        result = make_error_result(&call, SHADERHONE_BAD_OPTIONS, error);
    else if ((call.context = context ? context : shaderhone_context_create(nullptr)))
        result = run_in_context(&call);
    if (!context)
        shaderhone_context_destroy(call.context);
    free(option_error);
    return result;
}

static shaderhone_result *run_command(shaderhone_command command, shaderhone_context *context,
                                      const shaderhone_source *sources, size_t num_sources,
                                      const shaderhone_options *options)
{
    struct wire_request request = {.command = command, .sources = sources, .num_sources = num_sources};
    if (options)
        request.options = *options;
    return call_worker(context, &request, validate_sources(sources, num_sources));
}

shaderhone_result *shaderhone_optimize(shaderhone_context *context, const shaderhone_source *sources,
                                       size_t num_sources, const shaderhone_options *options)
{
    return run_command(SHADERHONE_OPTIMIZE, context, sources, num_sources, options);
}

shaderhone_result *shaderhone_diff(shaderhone_context *context, const shaderhone_source *sources,
                                   size_t num_sources, const shaderhone_options *options)
{
    return run_command(SHADERHONE_DIFF, context, sources, num_sources, options);
}

shaderhone_result *shaderhone_check(shaderhone_context *context, const shaderhone_source *sources,
                                    size_t num_sources, const shaderhone_options *options)
{
    return run_command(SHADERHONE_CHECK, context, sources, num_sources, options);
}

void shaderhone_result_free(shaderhone_result *result)
{
    free(result);
}

void shaderhone_free(void *memory)
{
    free(memory);
}
