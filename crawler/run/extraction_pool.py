"""Extraction in processes of its own: it uses the other cores, and a page that crashes or hangs it costs one page."""

import gc
import os
import signal
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from queue import Empty, LifoQueue
from typing import NamedTuple

from crawler import limits
from crawler.extraction import Extracted, Skipped, extract
from crawler.portals.definition import Portal
from crawler.run import pipes

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_MODULE = "crawler.run.extraction_pool"


class ExtractionTask(NamedTuple):
    """The arguments of `extract`."""

    html: str
    url: str
    portal: Portal
    now: datetime
    language: str
    listed_at: datetime | None


Extraction = tuple[Extracted | Skipped | None, bytes]
"""What came of a page, None if it broke the extractor, and the page compressed."""


def unpack(packed: bytes) -> str:
    return str(zstd.decompress(packed).decode())


class ExtractionPool:
    def __init__(self) -> None:
        # The one process that downloads and stores cannot keep more than three busy.
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, 3))
        self._idle: LifoQueue[pipes.Child] = LifoQueue()

    def warm_up(self) -> None:
        self._idle.put(pipes.Child(_MODULE))

    def submit(self, task: ExtractionTask) -> Future[Extraction]:
        return self._threads.submit(self._run, task)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        while not self._idle.empty():
            self._idle.get().stop()

    def _run(self, task: ExtractionTask) -> Extraction:
        packed = zstd.compress(task.html.encode(errors="replace"), level=1)
        # The second try tells a bad page from a process that something else had killed.
        for _ in range(2):
            try:
                child = self._idle.get_nowait()
            except Empty:
                child = pipes.Child(_MODULE)
            child.send(tuple(task))
            for outcome in child.messages:
                self._idle.put(child)
                return outcome, packed
            child.stop()
            if child.returncode == -signal.SIGALRM:
                break
        return None, packed


def _serve() -> None:
    tasks, output = pipes.parent()
    gc.freeze()
    for task in tasks:
        # With no handler the signal ends the process, even in the middle of lxml's C code.
        signal.alarm(limits.EXTRACTION_SECONDS)
        pipes.send(output, extract(*task))
        signal.alarm(0)


if __name__ == "__main__":
    _serve()
