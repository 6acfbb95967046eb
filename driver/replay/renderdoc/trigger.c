/* The library that is preloaded, beside RenderDoc, into a recorded program and each of its descendants. It
 * captures the first two frames, and another whenever the file $SHADERHONE_TRIGGER_FILE grows.
 *
 * It precedes RenderDoc in LD_PRELOAD, so its constructor runs after RenderDoc's. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <renderdoc_app.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10'000 };

static RENDERDOC_API_1_1_0 *api;
static char *trigger_path;

static bool is_in_renderdoc(const void *address)
{
    Dl_info caller, renderdoc;
    return dladdr(address, &caller) && dladdr(dlsym(RTLD_DEFAULT, "RENDERDOC_GetAPI"), &renderdoc) &&
           caller.dli_fbase == renderdoc.dli_fbase;
}

/* RenderDoc listens on all network interfaces, without authentication, and has no setting for that. It
 * captures equally well without the socket. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int bind(int descriptor, __CONST_SOCKADDR_ARG address, socklen_t size)
{
    if (is_in_renderdoc(__builtin_return_address(0))) {
        errno = EACCES;
        return -1;
    }
    typeof(bind) *next = dlsym(RTLD_NEXT, "bind");
    return next(descriptor, address, size);
}

/* RenderDoc clears the dynamic linker's variables, which the program behind a launcher still needs. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int setenv(const char *name, const char *value, int overwrite)
{
    if ((!strcmp(name, "LD_PRELOAD") || !strcmp(name, "LD_LIBRARY_PATH")) &&
        is_in_renderdoc(__builtin_return_address(0)))
        return 0;
    typeof(setenv) *next = dlsym(RTLD_NEXT, "setenv");
    return next(name, value, overwrite);
}

static void *watch_trigger_file(void *)
{
    off_t handled_size = -1;
    for (struct stat status; !stat(trigger_path, &status); usleep(POLL_MICROSECONDS)) {
        if (handled_size >= 0 && status.st_size > handled_size)
            api->TriggerCapture();
        handled_size = status.st_size;
    }
    return nullptr;
}

[[gnu::constructor]]
static void start_trigger(void)
{
    pRENDERDOC_GetAPI get_api = dlsym(RTLD_DEFAULT, "RENDERDOC_GetAPI");
    const char *path = getenv("SHADERHONE_TRIGGER_FILE");
    char *capture_prefix;
    if (!path || !get_api || !get_api(eRENDERDOC_API_Version_1_1_0, (void **)&api) ||
        !(trigger_path = strdup(path)) || asprintf(&capture_prefix, "%s-%d", path, getpid()) < 0)
        return;
    api->SetCaptureFilePathTemplate(capture_prefix);
    free(capture_prefix);
    api->MaskOverlayBits(0, 0);
    api->SetCaptureKeys(nullptr, 0);
    api->SetFocusToggleKeys(nullptr, 0);
    api->TriggerMultiFrameCapture(2);

    /* The program's signals must not be delivered to this thread. */
    sigset_t all_signals, previous;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &previous);
    pthread_t thread;
    if (!pthread_create(&thread, nullptr, watch_trigger_file, nullptr))
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}
