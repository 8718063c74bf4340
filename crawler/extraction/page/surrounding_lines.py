"""The short lines around an article, where its date, byline and labels stand."""

from dataclasses import dataclass
from itertools import takewhile

from crawler.extraction.page.boilerplate import Reading
from crawler.extraction.page.class_hints import Role
from crawler.extraction.page.layout import HEADINGS, Box, Line
from crawler.extraction.page.vocabulary import phrases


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
    walled: bool = False
    """Some of that is in a box named as a paywall."""


NO_MARGINS = Margins([], [], [], [])


def margins_of(reading: Reading, container: Box, text: list[Line]) -> Margins:
    lines, headline = reading.layout.lines, reading.headline
    top = headline.index if headline and headline.index < text[0].index else text[0].index
    first = next((line for line in text if line in container), text[0])
    frame = next(box for box in container.upwards() if box.start <= top)
    outer = next((box for box in frame.upwards() if box.start < top), frame)
    taken = set(text)

    def own(candidates: list[Line]) -> list[Line]:
        short = (line for line in candidates if line not in taken and len(line.text) < 160)
        return [line for line in short if _is_own(line, reading, container)]

    comments = phrases(reading.layout.language, "comments")
    following = lines[text[-1].index + 1 : text[-1].index + 41]
    after = list(takewhile(lambda line: line.linked or not comments.match(line.text.lower()), following))
    # Tags and share buttons may come first, but no other story's title.
    after = after[:12] if reading.titles_linked(text[-1].index, text[-1].index + 13) else _to_next_story(after)
    ending = [
        line for line in after[:12] if not any(_is_unrelated(box, reading) for box in line.boxes_outside(container))
    ]
    return Margins(
        above=own(lines[max(outer.start, top - 8) : top])[::-1],
        byline=own(lines[top + 1 : min(first.index, top + 150)]),
        below=own([line for line in after if line in frame]),
        ending=ending,
        walled=any(box.role & Role.PAYWALL for line in ending[:6] for box in line.boxes_outside(container)),
    )


def _to_next_story(lines: list[Line]) -> list[Line]:
    return lines[:12] + list(takewhile(lambda line: len(line.text) < 25 or line.box.role & Role.BYLINE, lines[12:]))


def _is_unrelated(box: Box, reading: Reading) -> bool:
    if box.role & Role.HIDDEN or box.tag == "footer":
        return True
    return reading.is_teaser(box) and any(
        line.is_link and line.box.tag in HEADINGS for line in reading.layout.within(box)
    )


def _is_own(line: Line, reading: Reading, container: Box) -> bool:
    for box in line.boxes_outside(container):
        if box.role & Role.BREADCRUMB:
            return True
        if _is_masthead(box, reading):
            return False
        if reading.is_teaser(box):
            if _is_byline_of_links(box, reading, container):
                continue
            return False
        # A date often shares a bar with the share buttons, and an author's box is no part of the text.
        in_byline = (box.role | line.box.role) & Role.BYLINE and not box.role & (Role.HIDDEN | Role.RULED_OUT)
        is_badge = (
            box is line.box
            and box.tag not in HEADINGS
            and box.role & ~(Role.OTHERS | Role.TITLE) == Role.JUNK
            and _is_label(line, box)
        )
        if reading.is_elsewhere(box) and not (is_badge or (in_byline and _is_bar(box, reading))):
            return False
        if box.role & Role.PICTURE and reading.is_apart(box) and not line.box.role & Role.BYLINE:
            return False
    return True


def _is_byline_of_links(box: Box, reading: Reading, container: Box) -> bool:
    """Links to an author or to tags look like a teaser's title, but stand alone, right under the headline."""
    if reading.headline is None or not reading.headline.index < box.start < container.end or box.role & Role.JUNK:
        return False
    plain = not any(line.is_prose or line.box.tag in HEADINGS for line in reading.layout.within(box))
    return plain and box.start - reading.headline.index < 5 and reading.titles_linked(box.start, box.end) < 3


def _is_label(line: Line, box: Box) -> bool:
    return box.end - box.start == 1 and not line.linked and not any(map(str.isdigit, line.text))


def _is_bar(box: Box, reading: Reading) -> bool:
    few_lines = box.end - box.start < 10
    return few_lines and not any(line.is_prose or len(line.text) > 60 for line in reading.layout.within(box))


def _is_masthead(box: Box, reading: Reading) -> bool:
    in_article = any(outer.tag in ("article", "main") for outer in box.upwards())
    return box.tag == "header" and not in_article and not reading.holds_headline(box)
