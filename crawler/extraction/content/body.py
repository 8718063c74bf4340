"""Which boxes hold the article: running prose that follows the headline, as against teasers and other boilerplate."""

from collections.abc import Iterator
from itertools import takewhile

from more_itertools import map_reduce

from crawler.extraction.page.boilerplate import Boilerplate
from crawler.extraction.page.class_hints import Hint
from crawler.extraction.page.layout import HEADINGS, Box, Layout, Line
from crawler.extraction.page.vocabulary import phrases
from scoring.language.text import words_only

_PARTS_OF_TEXT = HEADINGS | {"p", "li", "ul", "ol", "blockquote", "span", "strong", "b", "em", "i", "a", "dd", "dl"}


def find_body(boilerplate: Boilerplate, description: str) -> list[Box]:
    """The body's containers, in order."""
    containers = map_reduce(_prose(boilerplate), lambda line: _container(line, boilerplate))
    if not containers:
        return []
    comments = comments_start(boilerplate)
    main = max(_scores(containers, boilerplate, words_only(description)[:40], comments), key=lambda pair: pair[1])[0]
    main = _after_lead(main, containers, boilerplate)
    # A long quotation or a fact box can outweigh the text that it stands in.
    while main.parent and len(containers.get(main.parent, ())) >= 2 and not main.hints & Hint.BODY:
        main = main.parent
    parts = [
        part
        for box, lines in containers.items()
        if (lines[0].index < comments) == (main.start < comments)
        for part in (box, *(wrapper for line in lines if line not in main for wrapper in _wrappers(line, box)))
        if _continues(main, part, boilerplate)
    ]
    return outermost([main, *parts])


def _after_lead(main: Box, containers: dict[Box, list[Line]], boilerplate: Boilerplate) -> Box:
    """A lead can outweigh the body of a short article."""
    lines = containers[main]
    if len(lines) > 1 or not any(box.hints & Hint.LEAD for box in (main, *lines[0].boxes_outside(main))):
        return main
    near = (box for box in containers if 0 < box.start - lines[0].index < 25 and not _doubts(box, boilerplate))
    return next((box for box in near if box.hints & Hint.BODY), main)


def _wrappers(line: Line, container: Box) -> list[Box]:
    return [box for box in line.boxes_outside(container) if _kind(box)[1] or box.tag == "section"]


def comments_start(boilerplate: Boilerplate) -> int:
    """The label after the first prose. One before it only counts the comments."""
    lines, start = boilerplate.layout.lines, boilerplate.headline.index if boilerplate.headline else 0
    first = next((line.index for line in lines[start + 1 :] if line.is_prose), start)
    label = phrases(boilerplate.layout.language, "comments")
    labels = (
        line.index
        for line in lines[first:]
        if len(line.text) < 40 and label.match(line.text.lower()) and not line.linked
    )
    return next(labels, len(lines))


def outermost(boxes: list[Box]) -> list[Box]:
    kept: list[Box] = []
    for box in sorted(boxes, key=lambda box: (box.start, -box.end)):
        if not kept or box.start >= kept[-1].end:
            kept.append(box)
    return kept


def _prose(boilerplate: Boilerplate) -> Iterator[Line]:
    """Up to the next article, which endless scrolling puts on the same page."""
    headline, found = boilerplate.headline, 0
    for line in boilerplate.layout.lines:
        if headline and found > 150 and _is_next_headline(line, headline):
            return
        if line is not headline and line.is_prose:
            found += len(line.text) if headline and line.index > headline.index else 0
            yield line


def _is_next_headline(line: Line, headline: Line) -> bool:
    alike = line.box.tag == "h1" and _kind(line.box) == _kind(headline.box)
    return alike and line.text != headline.text and line.box.parent is not headline.box.parent


def _container(line: Line, boilerplate: Boilerplate) -> Box:
    """The nearest box that holds more than this one paragraph, since some sites wrap each in boxes of its own."""
    box = line.box
    while box.parent and not boilerplate.is_apart(box):
        wraps = box.end - box.start == 1 and not (box.hints & Hint.BODY and _is_alone(box, boilerplate.layout))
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


def _scores(
    containers: dict[Box, list[Line]], boilerplate: Boilerplate, opening: str, comments: int
) -> Iterator[tuple[Box, float]]:
    headline, passed, paragraphs_passed = boilerplate.headline, 0, 0
    for box, lines in containers.items():
        size = sum(len(line.text) for line in lines)
        score = size * _weight_of_name(box) * (1.2 if len(lines) > 1 else 1)
        if opening and any(opening in words_only(line.text[:80]) for line in lines[:2]):
            score *= 1.5
        doubts = _doubts(box, boilerplate) + (
            lines[0].index > comments and len(lines) < 4 and not box.hints & Hint.BODY
        )
        if headline and lines[-1].index < headline.index:
            doubts += 1
        elif headline:
            # The body comes soon after the headline, with no more than a lead in between.
            distance = lines[0].index - headline.index
            score /= 1 + max(0, passed - 400) / 300 + max(0, distance - 20) / 40
            if (
                paragraphs_passed < 2
                and distance < 30
                and box.start < comments
                and _is_misnamed(box, lines, boilerplate)
            ):
                doubts = 0
            if not doubts:
                passed, paragraphs_passed = passed + size, paragraphs_passed + len(lines)
        yield box, score * 0.1 ** min(doubts, 3)


def _weight_of_name(box: Box) -> float:
    wrappers = takewhile(lambda outer: outer.end - outer.start <= box.end - box.start + 1, box.upwards())
    return 3 if any(outer.hints & Hint.ENTRY for outer in wrappers) else 1.5 if box.hints & Hint.BODY else 1


def _doubts(box: Box, boilerplate: Boilerplate) -> int:
    elsewhere = sum(map(boilerplate.is_elsewhere, box.upwards())) + any(map(boilerplate.is_teaser, box.upwards()))
    return min(2, elsewhere) or int(boilerplate.is_apart(box))


def _is_misnamed(box: Box, lines: list[Line], boilerplate: Boilerplate) -> bool:
    """Paragraph after paragraph under the headline is the article, even in a box called "share-text"."""
    if len(lines) < 4 or any(outer.hints & Hint.RULED_OUT or boilerplate.is_teaser(outer) for outer in box.upwards()):
        return False
    opening = " ".join(line.text for line in lines[:3]).lower()
    pleads = any(
        phrases(boilerplate.layout.language, topic).search(opening) for topic in ("consent_subject", "subscription")
    )
    return not pleads and not box.hints & Hint.HIDDEN


def _continues(main: Box, box: Box, boilerplate: Boilerplate) -> bool:
    """Whether a box is another part of the same text, cut off by an advertisement or a picture."""
    if box is main or (boilerplate.headline and box.start <= boilerplate.headline.index):
        return False
    for distance, (mine, theirs) in enumerate(zip(main.upwards(), box.upwards(), strict=False)):
        if distance > 3 or mine.tag == "article" or boilerplate.is_apart(theirs) or theirs.hints & Hint.BYLINE:
            return False
        if mine.parent and mine.parent is theirs.parent:
            if distance and _is_column(mine):
                return False
            if box.hints & main.hints & Hint.BODY or (_kind(box) == _kind(main) and _kind(box)[1]):
                return True
            # With no name to go by, it has to open like running text, and not with a commenter's name.
            first = boilerplate.layout.lines[box.start]
            in_article = mine.parent.tag == "article" or bool(mine.parent.hints & Hint.BODY)
            alike = (_kind(box), _kind(theirs)) == (_kind(main), _kind(mine))
            sized = boilerplate.paragraphs(box) > 1 or (alike and in_article)
            return (alike or in_article) and sized and (first.is_prose or (in_article and first.box.tag in HEADINGS))
    return False


def _is_column(box: Box) -> bool:
    return box.tag == "td" or _kind(box)[1].startswith("col") or "column" in _kind(box)[1]
