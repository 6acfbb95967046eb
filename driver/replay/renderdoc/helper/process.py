"""Runs an object's methods in a child process, so that a crash or hang of RenderDoc becomes an error."""

import ctypes
import os
import pickle
import signal
import socket
from collections.abc import Callable
from typing import Any, NoReturn

from channel import DESCRIPTOR, Channel, Failure, describe_error

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
DEFAULT_TIMEOUT = 300.0


def set_process_option(option: int, value: int) -> None:
    ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, [value, 0, 0, 0]))


def exit_with_parent() -> None:
    set_process_option(PR_SET_PDEATHSIG, signal.SIGKILL)


def describe_exit(wait_status: int) -> str:
    code = os.waitstatus_to_exitcode(wait_status)
    return f"exited with status {code}" if code >= 0 else f"crashed ({signal.strsignal(-code)})"


def get_timeout() -> float:
    text = os.environ.get("SHADERHONE_RENDERDOC_TIMEOUT") or str(DEFAULT_TIMEOUT)
    if not text.replace(".", "", 1).isdecimal() or float(text) <= 0:
        raise Failure(f"SHADERHONE_RENDERDOC_TIMEOUT must be a positive number of seconds, not '{text}'")
    return float(text)


class ChildProcess:
    """Holds the result of `create()` in a fork of this process."""

    def __init__(self, channel: Channel, create: Callable[[], object]) -> None:
        self.channel = channel
        self.timeout = get_timeout()
        parent_socket, child_socket = socket.socketpair()
        self.pid = os.fork()
        if not self.pid:
            parent_socket.close()
            serve_calls(child_socket, create)
        child_socket.close()
        self.stream = parent_socket.makefile("rwb")
        self.socket = parent_socket

    def call(self, method: str, *arguments: object) -> Any:
        try:
            pickle.dump((method, arguments), self.stream)
            self.stream.flush()
            if not self.channel.wait_for_input([self.socket.fileno()], self.timeout):
                self.stop()
                raise Failure(f"RenderDoc did not respond within {self.timeout:g} seconds; "
                              "SHADERHONE_RENDERDOC_TIMEOUT sets this limit")
            error, result = pickle.load(self.stream)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise Failure(f"RenderDoc or the graphics driver {describe_exit(self.stop())}") from None
        if error:
            raise Failure(error)
        return result

    def stop(self) -> int:
        """Kills the process if it is running, and returns its wait status."""
        pid, self.pid = self.pid, 0
        if not pid:
            return 0
        os.kill(pid, signal.SIGKILL)
        return os.waitpid(pid, 0)[1]


def serve_calls(connection: socket.socket, create: Callable[[], object]) -> NoReturn:
    try:
        exit_with_parent()
        os.close(DESCRIPTOR)
        stream = connection.makefile("rwb")
        target = None
        while True:
            method, arguments = pickle.load(stream)
            try:
                target = target or create()
                pickle.dump((None, getattr(target, method)(*arguments)), stream)
            except Exception as error:
                pickle.dump((describe_error(error), None), stream)
            stream.flush()
    finally:
        os._exit(1)
