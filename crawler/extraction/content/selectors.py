"""A portal's own selectors, applied to a page."""

from functools import cache

from lxml.cssselect import CSSSelector

from crawler.extraction.content.body import outermost
from crawler.extraction.page.boilerplate import Boilerplate
from crawler.extraction.page.class_hints import Hint
from crawler.extraction.page.layout import Box, Element, Layout, Line, text_in
from crawler.portals.definition import Selectors


@cache
def _compiled(selector: str) -> CSSSelector:
    return CSSSelector(selector, translator="html")


def select(selector: str | None, root: Element) -> list[Element]:
    return list(_compiled(selector)(root)) if selector else []


class SelectorMatches:
    def __init__(self, selectors: Selectors, root: Element) -> None:
        self._titles, self._bodies = select(selectors.title, root), select(selectors.body, root)
        self.hints = dict.fromkeys(self._titles, 0) | dict.fromkeys(self._bodies, Hint.BODY)
        self.hints |= dict.fromkeys(select(selectors.lead, root), Hint.LEAD)
        self.hints |= dict.fromkeys(select(selectors.junk, root), Hint.RULED_OUT)
        self.times = [
            element.get("datetime") or element.get("content") or text_in(element)
            for element in select(selectors.published, root)[:1]
        ]
        self.paywalled = bool(select(selectors.paywall, root))
        self.sponsored = bool(select(selectors.sponsored, root))

    def headline(self, layout: Layout) -> Line | None:
        return next((layout.lines[box.start] for box in _boxes(self._titles, layout)), None)

    def body(self, boilerplate: Boilerplate) -> list[Box]:
        """After a redesign an old selector may match teasers, or the next article too."""
        headline = boilerplate.headline
        boxes = [
            box
            for box in outermost(_boxes(self._bodies, boilerplate.layout))
            if not (headline and box.end <= headline.index)
            and not any(map(boilerplate.is_teaser, box.upwards()))
            and any(line.is_prose for line in boilerplate.layout.within(box))
        ]
        return [box for box in boxes if _article_around(box) is _article_around(boxes[0])]


def _boxes(elements: list[Element], layout: Layout) -> list[Box]:
    return [box for element in elements if (box := layout.selected.get(element)) and box.end > box.start]


def _article_around(box: Box) -> Box | None:
    return next((outer for outer in box.upwards() if outer.tag == "article"), None)
