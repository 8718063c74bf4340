"""Child processes that exchange pickled messages with their parent, and see its death as the end of their input."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any


class Child:
    def __init__(self, module: str, stderr: IO[bytes] | None = None) -> None:
        # In a session of its own, Ctrl-C reaches it only through the parent.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            start_new_session=True,
        )
        assert self.process.stdin and self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        self.messages = receive(self._output)

    def send(self, message: object) -> None:
        """A child that has died shows when its answer is read."""
        with suppress(BrokenPipeError):
            send(self._input, message)

    def hang_up(self) -> None:
        with suppress(BrokenPipeError):
            self._input.close()

    def end(self, patience: float = 0) -> None:
        self.hang_up()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        self.process.kill()
        self.process.wait()
        self._output.close()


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
