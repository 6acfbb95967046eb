"""What RenderDoc's interface lacks for OpenGL: choosing a device, and checking that a program links."""

import ctypes
import functools
import os
from ctypes import byref, c_char_p, c_int, c_void_p
from typing import Any

from channel import Failure
from structure import GL_STAGES, STAGE_NAMES, Pipeline, Source

EGL_NONE = 0x3038
EGL_OPENGL_ES_API = 0x30A0
EGL_OPENGL_API = 0x30A2
EGL_CONTEXT_MAJOR_VERSION = 0x3098
EGL_PLATFORM_DEVICE_EXT = 0x313F
GL_RENDERER = 0x1F01
GL_COMPILE_STATUS = 0x8B81
GL_LINK_STATUS = 0x8B82
GL_INTERLEAVED_ATTRIBS = 0x8C8C
GL_PROGRAM_SEPARABLE = 0x8258
MAX_DEVICE_COUNT = 64
MAX_LOG_BYTES = 4096


@functools.cache
def get_function(name: str, result_type: Any = c_int) -> Any:
    try:
        get_address = ctypes.CDLL("libEGL.so.1").eglGetProcAddress
    except OSError as error:
        raise Failure(f"replaying OpenGL needs EGL (the package libegl1 on Debian): {error}") from None
    get_address.restype = c_void_p
    address = get_address(name.encode())
    if not address:
        raise Failure(f"the EGL driver lacks {name}")
    return ctypes.CFUNCTYPE(result_type)(address)


def list_devices() -> list[int]:
    devices, count = (c_void_p * MAX_DEVICE_COUNT)(), c_int()
    get_function("eglQueryDevicesEXT")(MAX_DEVICE_COUNT, devices, byref(count))
    return [device or 0 for device in devices[:count.value]]


def get_device_name(device: int, is_es: bool) -> str | None:
    """Returns None if the device cannot create a context."""
    get_display = get_function("eglGetPlatformDisplayEXT", c_void_p)
    display = c_void_p(get_display(EGL_PLATFORM_DEVICE_EXT, c_void_p(device), None))
    if not get_function("eglInitialize")(display, None, None):
        return None
    get_function("eglBindAPI")(EGL_OPENGL_ES_API if is_es else EGL_OPENGL_API)
    attributes = (c_int * 3)(EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE)
    context = c_void_p(get_function("eglCreateContext", c_void_p)(display, None, None, attributes))
    if not context or not get_function("eglMakeCurrent")(display, None, None, context):
        return None
    return str(get_function("glGetString", c_char_p)(GL_RENDERER).decode(errors="replace"))


def select_device(environment: Any, index: int) -> None:
    """RenderDoc passes the Wayland display of its GlobalEnvironment to eglGetDisplay, and uses it for nothing
    else. EGL_PLATFORM makes libglvnd treat that pointer as a device. Python cannot assign to the member."""
    os.environ["EGL_PLATFORM"] = "device"
    device = list_devices()[index]
    c_void_p.from_address(int(environment.this) + ctypes.sizeof(c_void_p)).value = device
    if int(environment.waylandDisplay or 0) != device:
        raise Failure("this release of RenderDoc is not supported: it does not accept an EGL device")


def check_status(kind: str, name: int, status_name: int, message: str) -> None:
    """`kind` is "Shader" or "Program"."""
    status, log = c_int(), ctypes.create_string_buffer(MAX_LOG_BYTES)
    get_function(f"glGet{kind}iv")(name, status_name, byref(status))
    if not status.value:
        get_function(f"glGet{kind}InfoLog")(name, len(log), None, log)
        raise Failure(f"{message}:\n{log.value.decode(errors='replace').strip()}")


def link_program(name: str, pipeline: Pipeline, sources: dict[int, Source]) -> None:
    program = get_function("glCreateProgram")()
    try:
        for stage, source in sources.items():
            shader = get_function("glCreateShader")(GL_STAGES[stage])
            get_function("glAttachShader")(program, shader)
            get_function("glDeleteShader")(shader)
            get_function("glShaderSource")(shader, 1, byref(c_char_p(source.code)), None)
            get_function("glCompileShader")(shader)
            message = f"the {STAGE_NAMES[stage]} shader of program {name} does not compile"
            check_status("Shader", shader, GL_COMPILE_STATUS, message)
        if pipeline.is_separable:
            get_function("glProgramParameteri")(program, GL_PROGRAM_SEPARABLE, 1)
        if pipeline.feedback_varyings:
            names = (c_char_p * len(pipeline.feedback_varyings))(*map(str.encode, pipeline.feedback_varyings))
            get_function("glTransformFeedbackVaryings")(program, len(names), names, GL_INTERLEAVED_ATTRIBS)
        get_function("glLinkProgram")(program)
        check_status("Program", program, GL_LINK_STATUS, f"program {name} does not link")
    finally:
        get_function("glDeleteProgram")(program)


def check_pipeline(name: str, pipeline: Pipeline, sources: tuple[Source | None, ...]) -> None:
    """Compiles and links `sources` in place of the GLSL of `pipeline`, in the current context."""
    programs: dict[int, dict[int, Source]] = {}
    for stage, (shader, source) in enumerate(zip(pipeline.shaders, sources)):
        if shader and source and source.entry is None:
            programs.setdefault(shader.owner, {})[stage] = source
    for program_sources in programs.values():
        link_program(name, pipeline, program_sources)
