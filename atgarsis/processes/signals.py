"""How a long-running command is asked to stop."""

import signal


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
