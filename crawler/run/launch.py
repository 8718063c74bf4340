"""Running a crawl in a process of its own: Scrapy's reactor starts only once, and its memory goes when it ends."""

import logging
import tempfile
import threading
import time
from collections.abc import Callable

from crawler.job import CrawlJob, CrawlProgress, PortalResult
from crawler.run import pipes
from store.crawling.failures import FailureCode
from store.crawling.health import Diagnosis, HealthState
from store.errors import Message

log = logging.getLogger(__name__)

_GRACE_SECONDS = 60
"""Past the job's own time."""
_STOPPING_SECONDS = 5


def launch(
    job: CrawlJob, stop: threading.Event, on_progress: Callable[[CrawlProgress], None] | None = None
) -> list[PortalResult]:
    """An outcome for every portal: one that the process did not answer for has crashed, whatever its exit code."""
    if not job.portals:
        return []
    outcomes: dict[str, PortalResult] = {}
    ended = threading.Event()
    with tempfile.TemporaryFile() as stderr:
        child = pipes.Child("crawler.run.process", stderr)
        try:
            child.send(job)
            threading.Thread(target=_watch, args=(child, job, stop, ended), daemon=True).start()
            for message in child.messages:
                if isinstance(message, PortalResult):
                    outcomes[message.portal] = message
                elif on_progress:
                    on_progress(message)
        finally:
            ended.set()
            child.stop(_STOPPING_SECONDS)
        stderr.seek(0)
        printed = stderr.read(100_000).decode(errors="replace").strip()
    if printed:
        log.info("The crawl's process said:\n%s", printed)
    cause = printed.rpartition("\n")[2][:300] or Message("exit code {number}", number=child.returncode)
    unanswered = Diagnosis(
        HealthState.FAILING, *((FailureCode.INTERRUPTED, "") if stop.is_set() else (FailureCode.CRASHED, cause))
    )
    return [outcomes.get(portal.name) or PortalResult(portal.name, unanswered) for portal in job.portals]


def _watch(child: pipes.Child, job: CrawlJob, stop: threading.Event, ended: threading.Event) -> None:
    overdue = time.monotonic() + job.seconds + _GRACE_SECONDS
    while not ended.wait(0.1):
        if stop.is_set() or time.monotonic() > overdue:
            child.ask_to_stop()
            if not ended.wait(_STOPPING_SECONDS):
                child.kill()
            return
