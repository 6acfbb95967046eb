"""Dispatches the library's requests. Only child processes replay, so this process always stays responsive."""

import resource
import signal
import sys

from channel import Channel
from recorder import record_program
from replayer import Replayer


def serve_requests() -> None:
    # The library's worker limits its own memory, which must not limit a recorded program or a driver.
    _, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (hard_limit, hard_limit))
    for number in [signal.SIGTERM, signal.SIGHUP]:
        signal.signal(number, lambda *_: sys.exit())
    channel = Channel()
    replayer = Replayer(channel)
    channel.send({})
    try:
        while True:
            request, blobs = channel.receive()
            try:
                if request["method"] == "record_program":
                    channel.send(*record_program(channel, request, blobs))
                else:
                    channel.send(*getattr(replayer, request["method"])(request, blobs))
            except Exception as error:
                channel.send_error(error)
    finally:
        replayer.stop_sessions()
