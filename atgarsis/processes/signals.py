"""How a long-running command is asked to stop."""

import os
import signal

from crawler.run.child_process import stop_with_parent

SUPERVISED = "ATGARSIS_PART_OF_UP"
"""Set in the environment of the processes that `up` starts."""
SECONDS_TO_STOP = 20


def interrupt_once() -> None:
    """Every way of asking to stop is Ctrl-C, and a second one does not cut the tidying up short."""
    signals = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for each in signals:
            signal.signal(each, lambda *_: None)
        raise KeyboardInterrupt

    for each in signals:
        # `nohup` asks for hang-ups to be ignored.
        if each != signal.SIGHUP or signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, interrupt)


def stop_with_supervisor() -> None:
    if os.environ.pop(SUPERVISED, None):
        stop_with_parent(lambda: os.kill(os.getpid(), signal.SIGTERM), SECONDS_TO_STOP)
