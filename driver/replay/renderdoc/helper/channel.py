"""The connection to the C library. helper.h describes the messages."""

import json
import os
import select
import socket
import struct
import time
from collections.abc import Sequence
from typing import Any

Json = dict[str, Any]
Message = tuple[Json, list[bytes]]

DESCRIPTOR = 3
HEARTBEAT_SECONDS = 1.0


class Failure(Exception):
    """An error whose message is for the user."""


def describe_error(error: Exception) -> str:
    return str(error) if isinstance(error, Failure) else f"internal error in the RenderDoc helper: {error!r}"


class Channel:
    """Raises SystemExit as soon as the library closes the connection or dies."""

    def __init__(self) -> None:
        self.socket = socket.socket(fileno=DESCRIPTOR)
        self.socket.set_inheritable(False)
        self.next_heartbeat = 0.0

    def receive_part(self) -> bytes:
        size, = struct.unpack("=Q", self.receive_bytes(8))
        return self.receive_bytes(size)

    def receive_bytes(self, size: int) -> bytes:
        parts = []
        while size:
            parts.append(self.socket.recv(size, socket.MSG_WAITALL))
            if not parts[-1]:
                raise SystemExit
            size -= len(parts[-1])
        return b"".join(parts)

    def receive(self) -> Message:
        header = json.loads(self.receive_part())
        return header, [self.receive_part() for _ in range(header["blob_count"])]

    def send(self, header: Json, blobs: Sequence[bytes] = ()) -> None:
        text = json.dumps({**header, "blob_count": len(blobs)}, ensure_ascii=False).encode(errors="replace")
        try:
            for part in [text, *blobs]:
                self.socket.sendall(struct.pack("=Q", len(part)))
                self.socket.sendall(part)
        except OSError:
            raise SystemExit from None

    def send_error(self, error: Exception) -> None:
        self.send({"error": describe_error(error)})

    def wait_for_input(self, descriptors: list[int], seconds: float) -> bool:
        """Returns whether one of `descriptors` becomes readable within `seconds`, during a request."""
        deadline = time.monotonic() + seconds
        while True:
            now = time.monotonic()
            if now >= self.next_heartbeat:
                self.send({"heartbeat": True})
                self.next_heartbeat = now + HEARTBEAT_SECONDS
            timeout = max(0.0, min(deadline, self.next_heartbeat) - now)
            ready = select.select([DESCRIPTOR, *descriptors], [], [], timeout)[0]
            if DESCRIPTOR in ready:
                raise SystemExit
            if ready or time.monotonic() >= deadline:
                return bool(ready)


class MemoryFile:
    """A file with no directory entry, which disappears however the process ends."""

    def __init__(self, content: bytes = b"") -> None:
        self.file = open(os.memfd_create("shaderhone"), "w+b")
        self.file.write(content)
        self.file.flush()
        self.path = f"/proc/self/fd/{self.file.fileno()}"

    def read(self) -> bytes:
        self.file.seek(0)
        return self.file.read()
