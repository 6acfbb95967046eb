/* Workers that crash, hang or run out of memory, and threads that share them. Run it under ThreadSanitizer
 * too. */
#include "tests/library/samples.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREAD_COUNT = 4, ROUND_COUNT = 6 };

struct calling_thread {
    shaderhone_context *context;
    int number, success_count;
};

/* Returns the only child of this process, or 0 if it has none. */
static pid_t find_worker(void)
{
    pid_t worker = 0;
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && !worker && (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, nullptr, 10);
        siginfo_t state;
        if (process > 0 && !waitid(P_PID, (id_t)process, &state, WEXITED | WNOHANG | WNOWAIT))
            worker = process;
    }
    if (processes)
        closedir(processes);
    return worker;
}

static pid_t signal_worker(int signal_number)
{
    pid_t worker = find_worker();
    siginfo_t state;
    if (CHECK(worker) && !kill(worker, signal_number))
        waitid(P_PID, (id_t)worker, &state, WEXITED | WSTOPPED | WNOWAIT);
    return worker;
}

static bool include_and_signal(void *signal_number, const char *, shaderhone_file *file)
{
    signal_worker(*(int *)signal_number);
    return serve_diffuse(file);
}

static void check_interrupted(const shaderhone_context_options *limits, int signal_number,
                              const char *message)
{
    shaderhone_context *context = shaderhone_context_create(limits);
    shaderhone_options options = {.include = include_and_signal, .include_user = &signal_number};
    check_failed(optimize_text_unchecked(context, "a.frag", LIT_BY_INCLUDE, &options), SHADERHONE_FAILED,
                 message);
    CHECK_INT(find_worker(), 0);
    if (!limits)
        check_rewritten(optimize_text(context, "a.frag", LIT, nullptr));
    shaderhone_context_destroy(context);
}

static void test_a_crash_fails_only_one_call(void)
{
    check_interrupted(nullptr, SIGKILL, "crashed");
}

static void test_a_hung_worker_is_killed(void)
{
    check_interrupted(&(shaderhone_context_options){.time_limit = 0.05}, SIGSTOP, "time limit");
}

/* A graphics worker is the only child of its supervisor. */
static bool include_and_signal_graphics_worker(void *signal_number, const char *, shaderhone_file *file)
{
    pid_t supervisor = find_worker();
    DIR *processes = opendir("/proc");
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        char path[300], line[256] = "";
        snprintf(path, sizeof path, "/proc/%s/stat", entry->d_name);
        FILE *stream = fopen(path, "r");
        const char *name_end = stream && fgets(line, sizeof line, stream) ? strrchr(line, ')') : nullptr;
        if (name_end && supervisor && strtol(name_end + strlen(") S"), nullptr, 10) == supervisor)
            kill((pid_t)strtol(line, nullptr, 10), *(int *)signal_number);
        if (stream)
            fclose(stream);
    }
    if (processes)
        closedir(processes);
    return serve_diffuse(file);
}

static shaderhone_result *verify_text(shaderhone_context *context, const char *text, int signal_number)
{
    shaderhone_variant variant = {&(shaderhone_source){.name = "a.frag", .data = text, .size = strlen(text)},
                                  .num_sources = 1};
    shaderhone_options options = {.include = include_and_signal_graphics_worker,
                                  .include_user = &signal_number};
    return shaderhone_verify(context, &variant, &variant, &options, nullptr);
}

static bool is_verified(shaderhone_result *result)
{
    bool is_same = result->verdict == SHADERHONE_SAME;
    shaderhone_result_free(result);
    return is_same;
}

static void test_a_hung_graphics_worker_is_killed(void)
{
    shaderhone_context *context = shaderhone_context_create(&(shaderhone_context_options){.time_limit = 0.3});
    check_failed(verify_text(context, LIT_BY_INCLUDE, SIGSTOP), SHADERHONE_FAILED, "time limit");
    CHECK_INT(find_worker(), 0);
    shaderhone_context_destroy(context);
}

static void test_a_graphics_worker_has_no_memory_limit_and_is_replaced_after_a_crash(void)
{
    shaderhone_context *context =
        shaderhone_context_create(&(shaderhone_context_options){.memory_limit = 24 << 20});
    check_failed(verify_text(context, LIT_BY_INCLUDE, SIGKILL), SHADERHONE_FAILED, "crashed while drawing");
    for (int round = 0; round < 2; round++) {
        check_rewritten(optimize_text(context, "a.frag", LIT, nullptr));
        CHECK(is_verified(verify_text(context, LIT, 0)));
    }
    shaderhone_context_destroy(context);
    CHECK_INT(find_worker(), 0);
}

static void test_a_worker_is_reused_and_replaced_if_it_dies(void)
{
    shaderhone_context *context = shaderhone_context_create(nullptr);
    check_rewritten(optimize_text(context, "a.frag", LIT, nullptr));
    pid_t first = find_worker();
    check_rewritten(optimize_text(context, "a.frag", LIT, nullptr));
    CHECK_INT(signal_worker(SIGKILL), first);
    check_rewritten(optimize_text(context, "a.frag", LIT, nullptr));
    shaderhone_context_destroy(context);
    CHECK_INT(find_worker(), 0);
}

static void test_a_missing_or_incompatible_worker_is_reported(void)
{
    const char *const paths[] = {"/missing/shaderhone-worker", "/bin/true"};
    for (size_t i = 0; i < 2; i++) {
        shaderhone_context *context =
            shaderhone_context_create(&(shaderhone_context_options){.worker_path = paths[i]});
        check_failed(optimize_text(context, "a.frag", LIT, nullptr), SHADERHONE_FAILED, paths[i]);
        shaderhone_context_destroy(context);
    }
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static void test_the_memory_limit_fails_only_one_call(void)
{
    static const char start[] = HEAD "varying float y;\nvoid main() { float x = y;",
                      step[] = "x += sin(x);\n";
    static char text[sizeof start + 30000 * sizeof step];
    char *end = stpcpy(text, start);
    for (int i = 0; i < 30000; i++)
        end = stpcpy(end, step);
    stpcpy(end, "gl_FragColor = vec4(x); }");
    shaderhone_context *context =
        shaderhone_context_create(&(shaderhone_context_options){.memory_limit = 24 << 20});
    check_failed(optimize_text_unchecked(context, "a.frag", text, &(shaderhone_options){.always_emit = true}),
                 SHADERHONE_FAILED, "memory limit");
    check_failed(
        optimize_text_unchecked(
            context, "a.frag",
            "#version 140\nstruct S { float a[10000000]; }; layout(std140) uniform B { S s; }; out float o;"
            "void main() { S copy = s; o = copy.a[1]; }",
            nullptr),
        SHADERHONE_FAILED, "memory limit");
    CHECK_INT(find_worker(), 0);
    check_rewritten(optimize_text(context, "a.frag", LIT, nullptr));
    shaderhone_context_destroy(context);
}
#endif

/* The callers need different built-in functions, so the compiler replaces tables that others use. */
static bool compile_rare_builtin(const struct calling_thread *caller)
{
    bool uses_vote = caller->number % 2;
    char text[512];
    snprintf(text, sizeof text,
             "#version 320 es\n%s\nlayout(set = 0, binding = 0, r32i) uniform highp iimage2D counts;\n"
             "void main() { imageStore(counts, ivec2(1), ivec4(%s)); }",
             uses_vote ? "#extension GL_KHR_shader_subgroup_vote : enable" : "",
             uses_vote ? "subgroupAll(true)" : "imageAtomicAdd(counts, ivec2(0), 1)");
    shaderhone_result *result = optimize_text(caller->context, "a.comp", text, nullptr);
    bool compiled = result->status == SHADERHONE_OK && !result->num_messages;
    shaderhone_result_free(result);
    return compiled;
}

static void *call_repeatedly(void *data)
{
    static const char text[] =
        HEAD DIFFUSE "varying vec3 n, l;\nvoid main() { gl_FragColor = vec4(diffuse(n, l) + N); }\n";
    struct calling_thread *caller = data;
    for (int round = 0; round < ROUND_COUNT; round++) {
        char define[32];
        snprintf(define, sizeof define, "N=%d%d.5", caller->number, round);
        shaderhone_options options = {.defines = (const char *[]){define, nullptr}, .host = round % 2};
        shaderhone_result *result = optimize_text(caller->context, "a.frag", text, &options);
        char *report =
            shaderhone_report((const shaderhone_result *[]){result}, 1,
                              &(shaderhone_report_options){.format = SHADERHONE_FORMAT_SARIF}, nullptr);
        caller->success_count += result->num_outputs && strstr(result->outputs[0].data, define + 2) &&
                                 strstr(report, "normalize-dot");
        shaderhone_free(report);
        shaderhone_result_free(result);
        caller->success_count -= round == caller->number && !compile_rare_builtin(caller);
    }
    return nullptr;
}

static void test_threads_share_a_context(void)
{
    for (int in_process = 0; in_process < 2; in_process++) {
        shaderhone_context *context =
            shaderhone_context_create(&(shaderhone_context_options){.in_process = in_process});
        struct calling_thread callers[THREAD_COUNT];
        pthread_t threads[THREAD_COUNT];
        for (int i = 0; i < THREAD_COUNT; i++) {
            callers[i] = (struct calling_thread){context, i + 1, 0};
            REQUIRE(!pthread_create(&threads[i], nullptr, call_repeatedly, &callers[i]));
        }
        for (int i = 0; i < THREAD_COUNT; i++) {
            pthread_join(threads[i], nullptr);
            CHECK_INT(callers[i].success_count, ROUND_COUNT);
        }
        CHECK((find_worker() == 0) == in_process);
        shaderhone_context_destroy(context);
    }
}

int main(void)
{
    RUN_TEST(test_a_crash_fails_only_one_call);
    RUN_TEST(test_a_hung_worker_is_killed);
    RUN_TEST(test_a_hung_graphics_worker_is_killed);
    RUN_TEST(test_a_graphics_worker_has_no_memory_limit_and_is_replaced_after_a_crash);
    RUN_TEST(test_a_worker_is_reused_and_replaced_if_it_dies);
    RUN_TEST(test_a_missing_or_incompatible_worker_is_reported);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    RUN_TEST(test_the_memory_limit_fails_only_one_call);
#endif
    RUN_TEST(test_threads_share_a_context);
    return check_finish();
}
