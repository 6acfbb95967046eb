"""Runs a program under RenderDoc, and collects its frames. trigger.c is the part inside the program."""

import contextlib
import fcntl
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import BinaryIO

from api import check_result, open_file
from channel import Channel, Failure, Json, MemoryFile, Message
from process import PR_SET_CHILD_SUBREAPER, ChildProcess, describe_exit, exit_with_parent, set_process_option

POLL_SECONDS = 0.01
TERMINATION_SECONDS = 2.0
MAX_OUTPUT_BYTES = 1000
MAX_OUTPUT_LINES = 3


def find_loaded_library(name: str) -> list[str]:
    """Returns the path of the library in this process whose file name starts with `name`, if there is one."""
    maps = Path("/proc/self/maps").read_text(errors="surrogateescape")
    return re.findall(rf"(/(?:.*/)?{re.escape(name)}[^/\n]*)$", maps, re.MULTILINE)[:1]


def make_environment(directory: Path, trigger_library: str) -> dict[bytes, bytes]:
    # os.environ has the changes that Python and RenderDoc made.
    entries = [entry.partition(b"=") for entry in Path("/proc/self/environ").read_bytes().split(b"\0")]
    environment = {name: value for name, separator, value in entries if separator}
    # libstb precedes the program's libraries, some of which export incompatible functions of the same names.
    libraries = [*find_loaded_library("libstb.so"), trigger_library, *find_loaded_library("librenderdoc.so")]
    # LD_PRELOAD has no way to escape its separators.
    libraries = [
        f"/proc/{os.getpid()}/fd/{os.open(path, os.O_RDONLY)}" if re.search("[ :]", path) else path
        for path in libraries
    ]
    preload = [environment.get(b"LD_PRELOAD", b""), *map(os.fsencode, libraries)]
    return environment | {
        b"LD_PRELOAD": b":".join(filter(None, preload)),
        b"ENABLE_VULKAN_RENDERDOC_CAPTURE": b"1",
        b"RENDERDOC_DEBUG_LOG_FILE": bytes(directory / "log"),
        b"RENDERDOC_TEMP": bytes(directory),
        b"SHADERHONE_TRIGGER_FILE": bytes(directory / "trigger"),
    }


def list_children() -> list[int]:
    children = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            if int(path.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(path.parent.name))
    return children


class RecordedProgram:
    """A process and all its descendants, which become children of this process when they are orphaned."""

    def __init__(self, channel: Channel, directory: Path, trigger_library: str, command: list[bytes]) -> None:
        self.channel = channel
        self.name = os.fsdecode(command[0])
        self.trigger_file = open(directory / "trigger", "wb", buffering=0)
        self.log_file = open(directory / "log", "w+b")
        # The last process that holds this lock deletes the log.
        fcntl.flock(self.log_file, fcntl.LOCK_SH)
        self.log = self.output = b""
        self.wait_status = 0
        self.has_processes = True
        set_process_option(PR_SET_CHILD_SUBREAPER, 1)
        self.output_pipe, write_end = os.pipe()
        os.set_blocking(self.output_pipe, False)
        environment = make_environment(directory, trigger_library)
        try:
            self.process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=write_end, stderr=write_end,
                start_new_session=True, preexec_fn=exit_with_parent)
        except OSError as error:
            raise Failure(f"cannot run '{self.name}': {error.strerror}") from None

    def poll(self) -> None:
        try:
            while (child := os.waitpid(-1, os.WNOHANG))[0]:
                if child[0] == self.process.pid:
                    self.wait_status = child[1]
        except ChildProcessError:
            self.has_processes = False
        with contextlib.suppress(BlockingIOError):
            self.output = (self.output + os.read(self.output_pipe, 1 << 20))[-MAX_OUTPUT_BYTES:]
        self.log += self.log_file.read()

    def list_frames(self) -> list[bytes]:
        """Omits frame 0, which starts before the size of the window is known, and includes the loading."""
        paths = re.findall(rb"Written to disk: (.*)\n", self.log)
        return [path for path in paths if not path.endswith(b"_frame0.rdc")]

    def find_unsupported_function(self) -> str | None:
        match = re.search(rb"Unsupported function (\w+) used", self.log)
        return match[1].decode() if match else None

    def is_running(self) -> bool:
        """A launcher may exit successfully and leave the program running."""
        return self.has_processes and not self.wait_status

    def wait_until(self, deadline: float, frame_count: int | None = None) -> None:
        """Also returns once there are `frame_count` frames, or if no more can come."""
        while self.is_running() and not self.find_unsupported_function() and time.monotonic() < deadline:
            if frame_count is not None and len(self.list_frames()) >= frame_count:
                return
            self.channel.wait_for_input([self.output_pipe], POLL_SECONDS)
            self.poll()

    def capture_frame(self, timeout: float) -> bytes | None:
        index = len(self.list_frames())
        self.trigger_file.write(b".")
        self.wait_until(time.monotonic() + timeout, index + 1)
        return next(iter(self.list_frames()[index:]), None)

    def describe_missing_frame(self, timeout: float) -> str:
        if function := self.find_unsupported_function():
            return (f"'{self.name}' calls {function}, which RenderDoc cannot capture; it supports neither "
                    "fixed-function OpenGL nor every extension")
        if self.is_running():
            message = f"'{self.name}' presented no frame within {timeout:g} seconds"
        else:
            message = f"'{self.name}' {describe_exit(self.wait_status)}"
        if self.list_frames():
            return message
        if not self.is_running():
            message += " before a frame was captured"
        if b"Written to disk" in self.log:
            message += "; the first frame that a program presents cannot be captured"
        elif b"Loading into" not in self.log:
            message += "; RenderDoc cannot load into a statically linked, setuid or 32-bit program"
        elif b"created without attribs" in self.log and b"created with attribs" not in self.log:
            message += "; it uses a legacy OpenGL context, and RenderDoc needs OpenGL 3.2 or later"
        return message

    def format_output(self) -> str:
        text = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", self.output.decode(errors="replace"))
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        output = "\n".join(lines[-MAX_OUTPUT_LINES:])
        return f". Its last output was:\n{output}" if output else ""

    def stop(self) -> None:
        if not self.has_processes:
            return
        with contextlib.suppress(OSError):
            os.killpg(self.process.pid, signal.SIGTERM)
        deadline = time.monotonic() + TERMINATION_SECONDS
        while self.has_processes and time.monotonic() < deadline + TERMINATION_SECONDS:
            for pid in list_children() if time.monotonic() > deadline else []:
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(POLL_SECONDS)
            self.poll()


def collect_frames(program: RecordedProgram, settings: Json) -> tuple[list[bytes], list[str]]:
    """Returns the paths of the frames, and warnings."""
    frame_count, timeout = settings["frame_count"], settings["timeout"]
    program.wait_until(time.monotonic() + timeout, 1)
    first_frame = program.list_frames()[:1]
    if not first_frame:
        raise Failure(program.describe_missing_frame(timeout) + program.format_output())
    start = time.monotonic() + settings["delay"]
    frames = [] if settings["delay"] else first_frame
    while len(frames) < frame_count:
        program.wait_until(start + settings["duration"] * len(frames) / max(frame_count - 1, 1))
        frame = program.capture_frame(timeout)
        if frame:
            frames.append(frame)
            continue
        reason = program.describe_missing_frame(timeout)
        if frames:
            return frames, [f"captured {len(frames)} of {frame_count} frames: {reason}"]
        if program.wait_status or program.find_unsupported_function():
            raise Failure(reason + program.format_output())
        return first_frame, [f"captured only a frame that precedes the delay: {reason}"]
    return frames, []


class Compressor:
    def compress_frame(self, path: str) -> bytes:
        """RenderDoc captures with LZ4, and converts to Zstandard."""
        output = MemoryFile()
        check_result(open_file(path).Convert(output.path, "rdc", None, None), "cannot compress a frame")
        return output.read()


def record_program(channel: Channel, settings: Json, blobs: list[bytes]) -> Message:
    """`blobs` holds the path of the trigger library, and the command. The reply's blobs are the frames."""
    with tempfile.TemporaryDirectory(prefix="shaderhone-", ignore_cleanup_errors=True) as directory:
        program = RecordedProgram(channel, Path(directory).resolve(), os.fsdecode(blobs[0]), blobs[1:])
        try:
            paths, warnings = collect_frames(program, settings)
            files: list[BinaryIO] = [open(path, "rb") for path in paths]
        finally:
            program.stop()
    compressor = ChildProcess(channel, Compressor)
    frames = [compressor.call("compress_frame", f"/proc/self/fd/{file.fileno()}") for file in files]
    compressor.stop()
    return {"warnings": warnings}, frames
