"""Child processes that exchange pickled messages with their parent."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

from crawler.run.child_process import ChildProcess


class Child(ChildProcess):
    stdout: IO[bytes]

    def __init__(self, module: str, stderr: IO[bytes] | None = None) -> None:
        super().__init__(module, stdout=subprocess.PIPE, stderr=stderr)
        self.messages = receive(self.stdout)

    def send(self, message: object) -> None:
        """A child that has died shows when its answer is read."""
        with suppress(BrokenPipeError):
            send(self.stdin, message)

    def stop(self, seconds: float = 0) -> None:
        super().stop(seconds)
        self.stdout.close()


def parent() -> tuple[Iterator[Any], IO[bytes]]:
    """The parent's messages, and the way back. Whatever a library prints goes to standard error instead."""
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return receive(sys.stdin.buffer), output


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def receive(stream: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)
