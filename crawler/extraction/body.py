"""Which boxes hold the article: running prose that follows the headline, as against teasers and furniture."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from crawler.extraction.layout import HEADINGS, Box, Layout, Line
from crawler.extraction.roles import Role
from crawler.extraction.vocabulary import bare, phrases

_PARTS_OF_TEXT = HEADINGS | {"p", "li", "ul", "ol", "blockquote", "span", "strong", "b", "em", "i", "a", "dd", "dl"}
_APART = Role.JUNK | Role.HIDDEN | Role.RULED_OUT | Role.BREADCRUMB | Role.PAYWALL


@dataclass(slots=True)
class Reading:
    """One page's lines, judged in relation to its headline."""

    layout: Layout
    headline: Line | None
    _teasers: dict[Box, bool] = field(default_factory=dict)

    def is_apart(self, box: Box) -> bool:
        """Whether the box is something other than the article, whatever lies around it."""
        return self.is_elsewhere(box) or (not self.holds_headline(box) and self._is_caption(box))

    def is_elsewhere(self, box: Box) -> bool:
        is_page = box.tag in ("html", "body") or self.holds_headline(box)
        return not is_page and bool(box.role & _APART or self.is_teaser(box))

    def holds_headline(self, box: Box) -> bool:
        return self.headline is not None and self.headline in box

    def is_teaser(self, box: Box) -> bool:
        """Another story's linked title, with at most its summary after it."""
        if box.end - box.start < 2 or self.holds_headline(box):
            return False
        if box not in self._teasers:
            self._teasers[box] = self._opens_with_linked_title(box)
        return self._teasers[box]

    def _opens_with_linked_title(self, box: Box) -> bool:
        opening = self.layout.lines[box.start : min(box.end, box.start + 5)]
        for line in takewhile(lambda line: not line.is_prose, opening):
            if not line.is_link or len(line.text) < 12:
                continue
            if any(inner.role & (_APART | Role.BYLINE) for inner in takewhile(box.__ne__, line.box.upwards())):
                continue
            if line.box.tag in HEADINGS and (box.tag == "article" or self._paragraphs(box) < 3):
                return True
            if len(line.text) >= 25 and self._paragraphs(box) < 2:
                return True
        return False

    def _paragraphs(self, box: Box) -> int:
        return sum(line.is_prose for line in self.layout.lines[box.start : min(box.end, box.start + 60)])

    def _is_caption(self, box: Box) -> bool:
        """A little text in one box with a picture."""
        if not (box.pictures or box.role & Role.PICTURE) or box.role & (Role.LEAD | Role.QUOTE):
            return False
        if box.end - box.start > 4 or box.tag in ("li", "html", "body") or self._paragraphs(box) > 1:
            return False
        size = sum(len(line.text) for line in self.layout.within(box))
        if box.role & Role.PICTURE:
            return size < 500 and (box.tag != "figure" or bool(box.pictures))
        return box.tag != "p" and not box.role & Role.BODY and size < 200

    def in_apart(self, line: Line, around: Box) -> bool:
        return any(map(self.is_apart, line.boxes_outside(around)))

    def titles_linked(self, start: int = 0, end: int | None = None) -> int:
        return sum(line.is_link and len(line.text) >= 25 for line in self.layout.lines[start:end])


def find_body(reading: Reading, description: str) -> list[Box]:
    """The body's containers, in order."""
    containers: dict[Box, list[Line]] = defaultdict(list)
    for line in _prose(reading):
        containers[_container(line, reading)].append(line)
    if not containers:
        return []
    main = max(_scores(containers, reading, bare(description)[:40]), key=lambda pair: pair[1])[0]
    # A long quotation or a fact box can outweigh the text that it stands in.
    while main.parent and len(containers.get(main.parent, ())) >= 2 and not main.role & Role.BODY:
        main = main.parent
    parts = [box for box, lines in containers.items() if _continues(main, box, lines, reading)]
    return outermost([main, *parts])


def outermost(boxes: list[Box]) -> list[Box]:
    kept: list[Box] = []
    for box in sorted(boxes, key=lambda box: (box.start, -box.end)):
        if not kept or box.start >= kept[-1].end:
            kept.append(box)
    return kept


def _prose(reading: Reading) -> Iterator[Line]:
    """Up to the comments or the next article, which endless scrolling puts on the same page."""
    headline, found = reading.headline, 0
    comments = phrases(reading.layout.language, "comments")
    for line in reading.layout.lines:
        if line is not headline and line.is_prose:
            found += len(line.text) if headline and line.index > headline.index else 0
            yield line
        elif headline and found > 150 and line.box.tag in HEADINGS and not line.linked:
            is_next = line.box.tag == "h1" and line.box.element.get("class") == headline.box.element.get("class")
            if (is_next and line.text != headline.text) or comments.match(line.text.lower()):
                return


def _container(line: Line, reading: Reading) -> Box:
    """The nearest box that holds more than this one paragraph, since some sites wrap each in boxes of its own."""
    box = line.box
    while box.parent and not reading.is_apart(box):
        wraps = box.end - box.start == 1 and not (box.role & Role.BODY and _is_alone(box, reading.layout))
        if not (wraps or box.tag in _PARTS_OF_TEXT):
            break
        box = box.parent
    return box


def _is_alone(box: Box, layout: Layout) -> bool:
    """Whether no neighbour is a box of the same kind."""
    near = layout.lines[max(0, box.start - 4) : box.end + 4]
    cousins = (other for line in near for other in line.box.upwards() if other.parent is box.parent)
    return not any(other is not box and _kind(other) == _kind(box) for other in cousins)


def _kind(box: Box) -> tuple[str, str]:
    return box.tag, next(iter(box.element.get("class", "").split()), "")


def _scores(containers: dict[Box, list[Line]], reading: Reading, opening: str) -> Iterator[tuple[Box, float]]:
    headline, passed = reading.headline, 0
    for box, lines in containers.items():
        size = sum(len(line.text) for line in lines)
        score = size * (1.5 if box.role & Role.BODY else 1) * (1.2 if len(lines) > 1 else 1)
        if opening and any(opening in bare(line.text[:80]) for line in lines[:2]):
            score *= 1.5
        apart = sum(map(reading.is_apart, box.upwards()))
        if headline and lines[-1].index < headline.index:
            score *= 0.1
        elif headline:
            # The body comes soon after the headline, with no more than a lead in between.
            score /= 1 + max(0, passed - 400) / 300 + max(0, lines[0].index - headline.index - 20) / 40
            passed += 0 if apart else size
        yield box, score * 0.1 ** min(apart, 2)


def _continues(main: Box, box: Box, lines: list[Line], reading: Reading) -> bool:
    """Whether a container is another part of the same text, cut off by an advertisement or a picture."""
    if box is main or (reading.headline and lines[0].index < reading.headline.index):
        return False
    for distance, (mine, theirs) in enumerate(zip(main.upwards(), box.upwards(), strict=False)):
        if distance > 3 or mine.tag == "article" or reading.is_apart(theirs) or theirs.role & Role.BYLINE:
            return False
        if mine.parent is theirs.parent:
            alike = _kind(box) == _kind(main) and (bool(_kind(box)[1]) or _kind(mine) == _kind(theirs))
            named = box.role & main.role & Role.BODY
            in_body = distance == 0 and mine.parent is not None and mine.parent.role & Role.BODY and len(lines) > 1
            beside = _is_column(mine) and distance > 0
            return not beside and bool(alike or named or in_body)
    return False


def _is_column(box: Box) -> bool:
    return box.tag == "td" or _kind(box)[1].startswith("col")
