"""Child processes that end with their parent, even by kill -9: their input is a pipe that only it holds open."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any


class ChildProcess(subprocess.Popen[bytes]):
    stdin: IO[bytes]

    def __init__(self, module: str, *arguments: str, **options: Any) -> None:
        # In a session of its own, Ctrl-C reaches it only through the parent.
        command = [sys.executable, "-P", "-m", module, *arguments]
        super().__init__(command, stdin=subprocess.PIPE, start_new_session=True, **options)

    def ask_to_stop(self) -> None:
        with suppress(BrokenPipeError):
            self.stdin.close()

    def stop(self, seconds: float = 0) -> None:
        """Kills it if it has not ended in that time."""
        self.ask_to_stop()
        with suppress(subprocess.TimeoutExpired):
            self.wait(seconds)
        self.kill()
        self.wait()


def stop_with_parent(stop: Callable[[], object], seconds: float) -> None:
    """For the child: when its parent asks or dies, `stop` is called, and the process has that time to end."""

    def watch() -> None:
        os.read(0, 1)
        stop()
        time.sleep(seconds)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
