"""The short lines around an article, where its date, byline and labels stand."""

from dataclasses import dataclass
from itertools import takewhile

from crawler.extraction.page.boilerplate import Boilerplate
from crawler.extraction.page.class_hints import Hint
from crawler.extraction.page.layout import HEADINGS, Box, Line
from crawler.extraction.page.vocabulary import phrases


@dataclass(frozen=True, slots=True)
class SurroundingLines:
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


NO_LINES = SurroundingLines([], [], [], [])


def surrounding_lines(boilerplate: Boilerplate, container: Box, text: list[Line]) -> SurroundingLines:
    lines, headline = boilerplate.layout.lines, boilerplate.headline
    top = headline.index if headline and headline.index < text[0].index else text[0].index
    first = next((line for line in text if line in container), text[0])
    frame = next(box for box in container.upwards() if box.start <= top)
    outer = next((box for box in frame.upwards() if box.start < top), frame)
    taken = set(text)

    def own(candidates: list[Line]) -> list[Line]:
        short = (line for line in candidates if line not in taken and len(line.text) < 160)
        return [line for line in short if _is_own(line, boilerplate, container)]

    comments = phrases(boilerplate.layout.language, "comments")
    following = lines[text[-1].index + 1 : text[-1].index + 41]
    after = list(takewhile(lambda line: line.linked or not comments.match(line.text.lower()), following))
    # Tags and share buttons may come first, but no other story's title.
    after = after[:12] if boilerplate.titles_linked(text[-1].index, text[-1].index + 13) else _to_next_story(after)
    ending = [
        line for line in after[:12] if not any(_is_unrelated(box, boilerplate) for box in line.boxes_outside(container))
    ]
    return SurroundingLines(
        above=own(lines[max(outer.start, top - 8) : top])[::-1],
        byline=own(lines[top + 1 : min(first.index, top + 150)]),
        below=own([line for line in after if line in frame]),
        ending=ending,
        walled=any(box.hints & Hint.PAYWALL for line in ending[:6] for box in line.boxes_outside(container)),
    )


def _to_next_story(lines: list[Line]) -> list[Line]:
    return lines[:12] + list(takewhile(lambda line: len(line.text) < 25 or line.box.hints & Hint.BYLINE, lines[12:]))


def _is_unrelated(box: Box, boilerplate: Boilerplate) -> bool:
    if box.hints & Hint.HIDDEN or box.tag == "footer":
        return True
    return boilerplate.is_teaser(box) and any(
        line.is_link and line.box.tag in HEADINGS for line in boilerplate.layout.within(box)
    )


def _is_own(line: Line, boilerplate: Boilerplate, container: Box) -> bool:
    for box in line.boxes_outside(container):
        if box.hints & Hint.BREADCRUMB:
            return True
        if _is_masthead(box, boilerplate):
            return False
        if boilerplate.is_teaser(box):
            if _is_byline_of_links(box, boilerplate, container):
                continue
            return False
        # A date often shares a bar with the share buttons, and an author's box is no part of the text.
        in_byline = (box.hints | line.box.hints) & Hint.BYLINE and not box.hints & (Hint.HIDDEN | Hint.RULED_OUT)
        is_badge = (
            box is line.box
            and box.tag not in HEADINGS
            and box.hints & ~(Hint.OTHERS | Hint.TITLE) == Hint.JUNK
            and _is_label(line, box)
        )
        if boilerplate.is_elsewhere(box) and not (is_badge or (in_byline and _is_bar(box, boilerplate))):
            return False
        if box.hints & Hint.PICTURE and boilerplate.is_apart(box) and not line.box.hints & Hint.BYLINE:
            return False
    return True


def _is_byline_of_links(box: Box, boilerplate: Boilerplate, container: Box) -> bool:
    """Links to an author or to tags look like a teaser's title, but stand alone, right under the headline."""
    headline = boilerplate.headline
    if headline is None or not headline.index < box.start < container.end or box.hints & Hint.JUNK:
        return False
    plain = not any(line.is_prose or line.box.tag in HEADINGS for line in boilerplate.layout.within(box))
    return plain and box.start - headline.index < 5 and boilerplate.titles_linked(box.start, box.end) < 3


def _is_label(line: Line, box: Box) -> bool:
    return box.end - box.start == 1 and not line.linked and not any(map(str.isdigit, line.text))


def _is_bar(box: Box, boilerplate: Boilerplate) -> bool:
    few_lines = box.end - box.start < 10
    return few_lines and not any(line.is_prose or len(line.text) > 60 for line in boilerplate.layout.within(box))


def _is_masthead(box: Box, boilerplate: Boilerplate) -> bool:
    in_article = any(outer.tag in ("article", "main") for outer in box.upwards())
    return box.tag == "header" and not in_article and not boilerplate.holds_headline(box)
