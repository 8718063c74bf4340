"""A long list, a page at a time."""

from dataclasses import dataclass
from math import ceil

from dashboard.url_state import UrlState


@dataclass(frozen=True, slots=True)
class Paging:
    number: int
    size: int
    total: int

    @property
    def pages(self) -> int:
        return max(1, ceil(self.total / self.size))

    @property
    def rows(self) -> slice:
        return slice((self.number - 1) * self.size, min(self.number * self.size, self.total))


def paging(url: UrlState, total: int, size: int) -> Paging:
    """A page past the end is the last one: the list may have shrunk since the address was made."""
    return Paging(max(1, min(url.number("page") or 1, ceil(total / size))), size, total)
