"""How long to wait after a failure."""

from datetime import timedelta


def back_off(failures: int, first: timedelta, longest: timedelta) -> timedelta:
    """`first` after one failure, and twice as long after each further one."""
    return min(longest, first * (1 << min(failures - 1, 30)))
