/* Cleans up after a worker that may crash, hang, or lose its caller while it runs other programs. */
#include "driver/support/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void interrupt_poll(int)
{
}

/* Returns whether `process` is an unreaped child of this process. */
static bool is_child(pid_t process, bool *has_ended)
{
    siginfo_t state = {};
    bool is_found = !waitid(P_PID, (id_t)process, &state, WEXITED | WNOHANG | WNOWAIT);
    *has_ended = !is_found || state.si_pid;
    return is_found;
}

/* This process is a subreaper, so each round makes the next generation its children. */
static void kill_descendants(void)
{
    for (bool has_children = true, has_ended; has_children;) {
        has_children = false;
        DIR *processes = opendir("/proc");
        for (const struct dirent *entry; processes && (entry = readdir(processes));) {
            pid_t process = (pid_t)strtol(entry->d_name, nullptr, 10);
            if (process > 0 && is_child(process, &has_ended) && !kill(process, SIGKILL))
                has_children |= waitpid(process, nullptr, 0) == process;
        }
        if (processes)
            closedir(processes);
    }
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    remove(path);
    return 0;
}

static void remove_tree(void *directory)
{
    nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Returns `path`, or null if the directory cannot be created. */
static char *make_temporary_directory(char path[PATH_MAX])
{
    const char *parent_directory = getenv("TMPDIR");
    snprintf(path, PATH_MAX, "%s/shaderhone-XXXXXX",
             parent_directory && *parent_directory == '/' ? parent_directory : "/tmp");
    return mkdtemp(path);
}

const char *os_create_temporary_directory(struct arena *arena)
{
    char *path = arena_new(arena, char, PATH_MAX);
    if (!make_temporary_directory(path))
        arena_fail(arena, "cannot create %s: %s", path, os_describe_error(errno));
    arena_defer(arena, remove_tree, path);
    return path;
}

[[noreturn]] static void supervise_child(pid_t child, int channel, char *directory)
{
    sigset_t blocked, unblocked;
    sigfillset(&blocked);
    sigprocmask(SIG_SETMASK, &blocked, nullptr);
    unblocked = blocked;
    sigdelset(&unblocked, SIGCHLD);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = interrupt_poll}, nullptr);
    for (bool has_ended; is_child(child, &has_ended) && !has_ended;) {
        if (ppoll(&(struct pollfd){.fd = channel, .events = POLLRDHUP}, 1, nullptr, &unblocked) > 0)
            break;
        /* The application may wait for an orphan to disappear. */
        for (siginfo_t state = {};
             !waitid(P_ALL, 0, &state, WEXITED | WNOHANG | WNOWAIT) && state.si_pid && state.si_pid != child;
             state.si_pid = 0)
            waitpid(state.si_pid, nullptr, 0);
    }
    kill(-child, SIGKILL);
    kill_descendants();
    if (directory)
        remove_tree(directory);
    _exit(EXIT_SUCCESS);
}

void os_fork_supervised(int channel)
{
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    char path[PATH_MAX];
    /* Without the directory, only the commands that need temporary files fail. */
    char *directory = make_temporary_directory(path);
    pid_t child = fork();
    if (child < 0)
        _exit(EXIT_FAILURE);
    if (child > 0)
        supervise_child(child, channel, directory);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (directory)
        setenv("TMPDIR", directory, true);
}
