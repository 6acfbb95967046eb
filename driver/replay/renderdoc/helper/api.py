"""RenderDoc's Python module, and its log."""

import importlib
import os
import sys
from typing import Any

from channel import Failure, MemoryFile

# Without this, importing the module creates a log file in /tmp.
initial_log = MemoryFile()
os.environ["RENDERDOC_DEBUG_LOG_FILE"] = initial_log.path
try:
    rd: Any = importlib.import_module("renderdoc")
except ImportError as error:
    raise Failure(
        f"native captures need RenderDoc, which {sys.executable} cannot import ({error}); install the "
        "packages python3-renderdoc and librenderdoc, or set SHADERHONE_RENDERDOC_PYTHON to an interpreter "
        "that has the module"
    ) from None


class Log:
    """Redirects the log of this process."""

    def __init__(self) -> None:
        self.file = MemoryFile()
        rd.SetDebugLogFile(self.file.path)

    def read_new_text(self) -> str:
        text = self.file.read().decode(errors="replace")
        self.file.file.truncate(0)
        return text


def check_result(result: Any, context: str) -> None:
    if not result.OK():
        raise Failure(f"{context}: {result.Message()}")


def open_file(path: str) -> Any:
    """Returns the CaptureFile at `path`."""
    file = rd.OpenCaptureFile()
    check_result(file.OpenFile(path, "rdc", None), "the capture is truncated or damaged, or too new")
    return file
