#include "driver/support/os.h"
#include "driver/support/names.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Sanitizers reserve terabytes of address space, run many times slower and report on standard error. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { SANITIZED = 1 };
#else
enum { SANITIZED = 0 };
#endif

const char *os_describe_error(int error)
{
    const char *text = strerrordesc_np(error);
    return text ? text : "unknown error";
}

enum os_file_kind os_stat_file(const char *path, struct os_file_id *id)
{
    struct stat status;
    if (stat(path, &status))
        return OS_MISSING;
    if (id)
        *id = (struct os_file_id){status.st_dev, status.st_ino};
    return S_ISREG(status.st_mode) ? OS_FILE : S_ISDIR(status.st_mode) ? OS_DIRECTORY : OS_DEVICE;
}

bool os_is_same_file(const char *path, const char *other_path)
{
    struct os_file_id id, other;
    return os_stat_file(path, &id) != OS_MISSING && os_stat_file(other_path, &other) != OS_MISSING &&
           !memcmp(&id, &other, sizeof id);
}

int os_read_file(const char *path, size_t limit, struct text *content)
{
    int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    if (descriptor < 0)
        return errno;
    int error = 0;
    char block[1 << 16];
    for (ssize_t size; !error && (size = read(descriptor, block, sizeof block));) {
        if (size < 0)
            error = errno == EINTR ? 0 : errno;
        else if (content->size + (size_t)size > limit)
            error = EFBIG;
        else
            text_add_bytes(content, block, (size_t)size);
    }
    if (path)
        close(descriptor);
    return error;
}

int os_list_directory(struct arena *arena, const char *path, string_array *names)
{
    struct dirent **entries;
    int count = scandir(path, &entries, nullptr, alphasort);
    if (count < 0)
        return errno;
    for (int i = 0; i < count; free(entries[i++]))
        if (entries[i]->d_name[0] != '.')
            array_push(arena, names, arena_printf(arena, "%s", entries[i]->d_name));
    free(entries);
    return 0;
}

static const char *get_directory(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : arena_copy(arena, path, (size_t)(slash - path));
}

const char *os_resolve_path(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return arena_copy(arena, real, strlen(real));
    if (!strcmp(path, ".") || strlen(path) >= PATH_MAX)
        return path;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *directory = os_resolve_path(arena, get_directory(arena, path));
    if (!*name || !strcmp(name, "."))
        return directory;
    if (!strcmp(name, ".."))
        return get_directory(arena, directory);
    return arena_printf(arena, "%s/%s", strcmp(directory, "/") ? directory : "", name);
}

static int make_directories(struct arena *arena, const char *path)
{
    if (os_stat_file(path, nullptr) != OS_MISSING || !strcmp(path, "."))
        return 0;
    int error = make_directories(arena, get_directory(arena, path));
    return error ? error : mkdir(path, 0777) && errno != EEXIST ? errno : 0;
}

static int write_all(int descriptor, const char *bytes, size_t size, bool is_socket)
{
    while (size) {
        ssize_t transferred =
            is_socket ? send(descriptor, bytes, size, MSG_NOSIGNAL) : write(descriptor, bytes, size);
        if (transferred < 0 && errno != EINTR)
            return errno;
        bytes += MAX(transferred, 0);
        size -= (size_t)MAX(transferred, 0);
    }
    return 0;
}
/* Returns `error`, or else the error of close: some file systems report a full disk only there. */
static int close_file(int descriptor, int error)
{
    return close(descriptor) && !error ? errno : error;
}

/* Prefers an unnamed file, which disappears if the process is killed. Network file systems lack O_TMPFILE. */
int os_stage_file(struct arena *arena, struct os_staged_file *file, const char *path, const void *bytes,
                  size_t size)
{
    struct stat old;
    bool exists = !stat(path, &old);
    /* rename would replace a read-only file, which version control may have locked. */
    if (exists && access(path, W_OK))
        return errno;
    if (exists && !S_ISREG(old.st_mode)) {
        int device = open(path, O_WRONLY | O_CLOEXEC);
        return device < 0 ? errno : close_file(device, write_all(device, bytes, size, false));
    }
    file->path = os_resolve_path(arena, path);
    const char *directory = get_directory(arena, file->path);
    int error = make_directories(arena, directory);
    if (error)
        return error;
    const char *name = arena_printf(arena, "%s/.shaderhone-%d-%p", directory, getpid(), (void *)file);
    int descriptor =
        access("/proc/self/fd", F_OK) ? -1 : open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    bool is_unnamed = descriptor >= 0;
    if (!is_unnamed && (descriptor = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666)) < 0)
        return errno;
    if (exists)
        fchmod(descriptor, old.st_mode & 0777);
    error = write_all(descriptor, bytes, size, false);
    if (!error && is_unnamed &&
        linkat(AT_FDCWD, arena_printf(arena, "/proc/self/fd/%d", descriptor), AT_FDCWD, name,
               AT_SYMLINK_FOLLOW))
        error = errno;
    file->temporary_path = error && is_unnamed ? nullptr : name;
    return close_file(descriptor, error);
}

int os_commit_file(struct os_staged_file *file)
{
    if (file->temporary_path && rename(file->temporary_path, file->path))
        return errno;
    file->temporary_path = nullptr;
    return 0;
}

int os_check_writable(struct arena *arena, const char *path)
{
    struct os_staged_file file = {};
    int error = os_stage_file(arena, &file, path, "", 0);
    if (file.temporary_path)
        unlink(file.temporary_path);
    return error;
}

size_t os_get_file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) ? 0 : (size_t)status.st_size;
}

int os_start_thread(pthread_t *thread, size_t stack_size, void *(*run)(void *), void *data)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_size)
        pthread_attr_setstacksize(&attributes, stack_size);
    int error = pthread_create(thread, &attributes, run, data);
    pthread_attr_destroy(&attributes);
    return error;
}

const char *os_try_in_default_env(struct arena *arena, void (*run)(void *), void *data)
{
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0), previous = uselocale(c_locale);
    const char *failure = arena_try(arena, run, data);
    uselocale(previous);
    freelocale(c_locale);
    fesetenv(&environment);
    return failure;
}

unsigned os_count_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (unsigned)CPU_COUNT(&allowed);
}

int os_send_bytes(int channel, const void *bytes, size_t size)
{
    return write_all(channel, bytes, size, true);
}

int os_receive_bytes(int channel, void *bytes, size_t size, double timeout)
{
    int milliseconds = timeout > 0 ? (int)MIN(1000 * timeout * (SANITIZED ? 10 : 1), INT_MAX) : -1;
    for (char *next = bytes; size;) {
        int ready = poll(&(struct pollfd){.fd = channel, .events = POLLIN}, 1, milliseconds);
        if (!ready)
            return ETIMEDOUT;
        ssize_t transferred = ready < 0 ? -1 : read(channel, next, size);
        if (!transferred || (transferred < 0 && errno != EINTR))
            return EPIPE;
        next += MAX(transferred, 0);
        size -= (size_t)MAX(transferred, 0);
    }
    return 0;
}

char *os_make_sibling_path(const char *name)
{
    static const char anchor;
    Dl_info info;
    char real[PATH_MAX], *path;
    const char *binary = !dladdr(&anchor, &info)          ? "./"
                         : realpath(info.dli_fname, real) ? real
                                                          : info.dli_fname;
    return asprintf(&path, "%.*s%s", (int)(path_get_file_name(binary) - binary), binary, name) < 0 ? nullptr
                                                                                                   : path;
}

/* Copies the environment and requests huge pages, which glibc accepts only there. glslang's start-up touches
 * 30 MB of heap, and small page faults take a fifth of its time. */
static char **make_worker_environment(bool uses_huge_pages)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **variables = calloc(count + 2, sizeof *variables);
    for (size_t i = 0; variables && i < count; i++)
        variables[i] = environ[i];
    if (variables && uses_huge_pages && !getenv("GLIBC_TUNABLES"))
        variables[count] = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1";
    return variables;
}

int os_spawn_process(const struct os_process_request *request, int *process)
{
    int last_channel = OS_WORKER_CHANNEL + request->duplicates_channel;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int descriptor = OS_WORKER_CHANNEL; descriptor <= last_channel; descriptor++)
        posix_spawn_file_actions_adddup2(&files, request->channel, descriptor);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO,
                                     request->log_path ? request->log_path : "/dev/null",
                                     O_WRONLY | (request->log_path ? O_CREAT | O_TRUNC : 0), 0600);
    if (!request->inherits_errors)
        posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, last_channel + 1);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                 (request->starts_session ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP));

    int error = (request->searches_path ? posix_spawnp : posix_spawn)(
        process, request->arguments[0], &files, &attributes, (char *const *)request->arguments,
        request->environment ? (char *const *)request->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

int os_start_process(const char *path, int channel, bool uses_huge_pages, int *process)
{
    char **environment = make_worker_environment(uses_huge_pages);
    struct os_process_request request = {(const char *[]){path, nullptr}, (const char *const *)environment,
                                         channel, .inherits_errors = SANITIZED};
    int error = environment ? os_spawn_process(&request, process) : ENOMEM;
    free(environment);
    return error;
}

enum os_exit_reason os_stop_process(int process, size_t *peak_memory)
{
    int status = 0;
    struct rusage usage = {};
    /* An application that reaps every child may have reaped this one, and the PID may have been reused. */
    if (!wait4(process, &status, WNOHANG, &usage)) {
        /* An idle worker exits when its socket closes, which lets a sanitizer check for leaks. */
        if (!SANITIZED || peak_memory)
            kill(process, SIGKILL);
        while (wait4(process, &status, 0, &usage) < 0 && errno == EINTR)
            continue;
    }
    if (peak_memory)
        *peak_memory = (size_t)usage.ru_maxrss << 10;
    return !WIFSIGNALED(status) ? OS_EXITED : WTERMSIG(status) == SIGPROF ? OS_TIMED_OUT : OS_CRASHED;
}

void os_prepare_worker(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, 4 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

void os_set_limits(double seconds, size_t bytes)
{
    long long microseconds = (long long)(1e6 * MIN(seconds, 1e6) * (SANITIZED ? 10 : 1)) + 1;
    struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_PROF, &timer, nullptr);
    struct rlimit limit;
    if (SANITIZED || getrlimit(RLIMIT_DATA, &limit))
        return;
    limit.rlim_cur = MIN(bytes, limit.rlim_max);
    setrlimit(RLIMIT_DATA, &limit);
}
