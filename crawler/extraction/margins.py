"""The short lines around an article, where its date, byline and labels stand."""

from dataclasses import dataclass

from crawler.extraction.body import Reading
from crawler.extraction.layout import Box, Line
from crawler.extraction.roles import Role


@dataclass(frozen=True, slots=True)
class Margins:
    """Other stories' teasers, captions and menus are left out of all but `ending`."""

    above: list[Line]
    """Before the headline, nearest first."""
    byline: list[Line]
    """Between the headline and the text."""
    below: list[Line]
    ending: list[Line]
    """Everything visible where the text stops, which is where a paywall stands."""


NO_MARGINS = Margins([], [], [], [])


def margins_of(reading: Reading, container: Box, text: list[Line]) -> Margins:
    lines, headline = reading.layout.lines, reading.headline
    top = headline.index if headline and headline.index < text[0].index else text[0].index
    first = next((line for line in text if line in container), text[0])
    frame = next(box for box in container.upwards() if box.start <= top)
    outer = next((box for box in frame.upwards() if box.start < top), frame)
    taken = set(text)

    def own(candidates: list[Line]) -> list[Line]:
        return [
            line
            for line in candidates
            if line not in taken and len(line.text) < 160 and _is_own(line, reading, container)
        ]

    after = lines[text[-1].index + 1 : text[-1].index + 13]
    return Margins(
        above=own(lines[max(outer.start, top - 8) : top])[::-1],
        byline=own(lines[top + 1 : min(first.index, top + 150)]),
        below=own([line for line in after if line in frame]),
        ending=[line for line in after if not any(box.role & Role.HIDDEN for box in _own_boxes(line, container))],
    )


def _own_boxes(line: Line, container: Box) -> list[Box]:
    return [box for box in line.box.upwards() if not (box.start <= container.start and container.end <= box.end)]


def _is_own(line: Line, reading: Reading, container: Box) -> bool:
    for box in _own_boxes(line, container):
        if box.role & Role.BREADCRUMB:
            return True
        is_masthead = (
            box.tag == "header"
            and not (reading.headline and reading.headline in box)
            and box.end <= container.start
            and box.parent is not None
            and box.parent.tag == "body"
        )
        # A byline has the author's photograph beside it, and often shares a bar with the share buttons.
        is_byline = (
            (box.role | line.box.role) & Role.BYLINE
            and box.end - box.start < 8
            and not reading.is_teaser(box)
            and not box.role & Role.JUNK
        )
        if is_masthead or (reading.is_apart(box) and not is_byline):
            return False
    return True
