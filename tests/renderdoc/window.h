/* The window of the recorded test programs. */
#ifndef SHADERHONE_TESTS_RENDERDOC_WINDOW_H
#define SHADERHONE_TESTS_RENDERDOC_WINDOW_H

#include "tests/renderdoc/scene.h"

#include <X11/Xlib.h>

static inline Window create_window(Display *display)
{
    Window window =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, SCENE_WIDTH, SCENE_HEIGHT, 0, 0, 0);
    XMapWindow(display, window);
    XSync(display, False);
    return window;
}

#endif
