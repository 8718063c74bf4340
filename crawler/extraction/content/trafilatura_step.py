"""Trafilatura, given only what is left after selecting and pruning: on whole pages it takes teasers for the article."""

import warnings
from collections.abc import Callable
from functools import cache, partial
from html import escape

from lxml import etree

from crawler.extraction.content.body import comments_start, outermost
from crawler.extraction.content.text import paragraphs
from crawler.extraction.page.boilerplate import Boilerplate
from crawler.extraction.page.layout import HEADINGS, Box, Line
from scoring.language.text import visible_text

_PRUNED = "data-pruned"


def text_of(lines: list[Line], language: str) -> str:
    """The body as plain text, a paragraph a line."""
    blocks = (
        f"<h2>{escape(text)}</h2>" if line.box.tag in HEADINGS and not line.is_prose else f"<p>{escape(text)}</p>"
        for line, text in paragraphs(lines, language)
    )
    return _extract(f"<html><body><article>{''.join(blocks)}</article></body></html>") if lines else ""


def second_opinion(boilerplate: Boilerplate) -> list[Box]:
    """The paragraphs that trafilatura finds under the headline, once other people's words are gone."""
    layout, headline = boilerplate.layout, boilerplate.headline
    if headline is None:
        return []
    below = layout.lines[headline.index + 1 : comments_start(boilerplate)]
    boxes = {box for line in layout.lines for box in line.box.upwards()}
    pruned = {box for box in boxes if boilerplate.is_others(box) or boilerplate.is_caption(box)}
    left = [line for line in below if not line.is_link and pruned.isdisjoint(line.box.upwards())]
    if not left:
        return []
    for box in pruned:
        box.element.set(_PRUNED, "")
    found = _extract(etree.tostring(layout.root, encoding="unicode", method="html"), f"//*[@{_PRUNED}]")
    said = {visible_text(part).removeprefix("- ") for text in found.splitlines() for part in (text, *text.split("|"))}
    lines = [line for line in left if line.text in said]
    is_near = lines and boilerplate.titles_linked(headline.index, lines[0].index) < 3
    return outermost([line.box for line in lines]) if is_near else []


def _extract(html: str, pruned: str | None = None) -> str:
    return _trafilatura()(html, prune_xpath=pruned) or ""


@cache
def _trafilatura() -> Callable[..., str | None]:
    """Importing it takes a third of a second, which commands that extract nothing should not pay."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")  # Of its downloader, which we do not use.
        from trafilatura import extract
        from trafilatura.settings import Extractor

    # Its cache of duplicates would empty the second copy of a wire story.
    options = Extractor(fast=True, recall=True, comments=False, dedup=False, with_metadata=False)
    # Below this size it would take any text on the page instead, and a wire flash is below it.
    options.min_extracted_size = 0
    return partial(extract, options=options)
