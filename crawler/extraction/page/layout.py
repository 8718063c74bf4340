"""A page as a reader meets it: lines of text, in order, inside nested boxes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TypeAlias

from lxml import etree

from crawler.extraction.page.class_hints import Hint, hints_of
from scoring.language.text import visible_text

Element: TypeAlias = etree._Element

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins",
    "kbd", "mark", "nobr", "q", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var",
    "wbr",
})  # fmt: skip
_PICTURES = frozenset({"img", "picture", "video", "iframe", "amp-img"})
_UNREAD = frozenset({
    "title", "script", "style", "noscript", "template", "svg", "canvas", "audio", "object", "select",
    "textarea", "button", "label", "input", "nav", "meta", "link",
})  # fmt: skip
_TAG_HINTS = dict.fromkeys(("aside", "footer", "figcaption", "form", "dialog"), Hint.JUNK) | {
    "figure": Hint.PICTURE,
    "blockquote": Hint.QUOTE,
    "address": Hint.BYLINE,
}
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_SENTENCE_END = re.compile(r"[.!?…:;][\"“”»'’)\s]*$")


class TooDeep(Exception):
    """The parser stopped at its limit of nesting, so the rest of the page is missing."""


def parse(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    root = etree.fromstring(html.replace("\0", "").encode("utf-8", "replace") or b" ", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log.filter_from_fatals()):
        raise TooDeep
    return etree.Element("html") if root is None else root


def text_in(element: Element) -> str:
    return visible_text("".join(element.itertext()))


def _is_link(anchor: Element) -> bool:
    return anchor.get("href") is not None or not (anchor.get("name") or anchor.get("id"))


@dataclass(slots=True, eq=False)
class Box:
    """An element that holds `lines[start:end]`."""

    element: Element
    tag: str
    parent: "Box | None"
    hints: int
    start: int
    end: int = 0
    pictures: int = 0

    def __contains__(self, line: "Line") -> bool:
        return self.start <= line.index < self.end

    def upwards(self) -> Iterator["Box"]:
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True, eq=False)
class Line:
    index: int
    text: str
    linked: int
    """How many of its characters are in links."""
    box: Box

    def boxes_outside(self, container: Box) -> list[Box]:
        """Its boxes, innermost first, up to the one that it shares with the container."""
        start, end = container.start, container.end
        return list(takewhile(lambda box: start < box.start or box.end < end, self.box.upwards()))

    @property
    def is_link(self) -> bool:
        return self.linked > 0.7 * len(self.text)

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text[-6:]))

    @property
    def is_prose(self) -> bool:
        size = len(self.text)
        if size < (12 if self.box.tag == "p" else 25) or self.is_link:
            return False
        return size >= (45 if self.box.tag == "li" else 150) or self.ends_sentence


@dataclass(slots=True)
class Layout:
    """Reads the tree in one pass. `selector_hints` are those that a portal's selectors assign."""

    root: Element
    language: str
    selector_hints: Mapping[Element, int] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    selected: dict[Element, Box] = field(default_factory=dict)
    top: Box = field(init=False)
    _pieces: list[str] = field(default_factory=list)
    _linked: int = 0
    _pictures: int = 0

    def __post_init__(self) -> None:
        self.top = Box(self.root, "html", None, 0, 0)
        self._read(self.root, self.top, False)
        self._end_line(self.top)
        self.top.end = len(self.lines)

    def within(self, box: Box) -> list[Line]:
        return self.lines[box.start : box.end]

    def _read(self, element: Element, box: Box, in_link: bool) -> None:
        pieces = self._pieces
        if (text := element.text) and (pieces or not text.isspace()):
            self._add(text, in_link)
        for child in element:
            tag = child.tag
            if tag in _PICTURES:
                self._pictures += 1
            elif tag == "br":
                self._end_line(box)
            elif tag not in _UNREAD:
                self._read_child(child, tag, box, in_link or (tag == "a" and _is_link(child)))
            if (text := child.tail) and (pieces or not text.isspace()):
                self._add(text, in_link)

    def _read_child(self, child: Element, tag: str, box: Box, in_link: bool) -> None:
        # Text pasted from Word brings tags such as <st1:place>.
        if tag in _INLINE or ":" in tag:
            # Within a sentence a class only styles words. Alone, an inline element may be a caption or a lead.
            in_sentence = child not in self.selector_hints and (self._pieces or (child.tail or "").strip())
            if in_sentence and box.tag in HEADINGS and self._hints(child, tag) & Hint.BYLINE:
                in_sentence = False
            if in_sentence or not (hints := self._hints(child, tag)):
                return self._read(child, box, in_link)
        else:
            hints = self._hints(child, tag)
        if self._pieces:
            self._end_line(box)
        inner, pictures = Box(child, tag, box, hints, len(self.lines)), self._pictures
        self._read(child, inner, in_link)
        if self._pieces:
            self._end_line(inner)
        inner.end, inner.pictures = len(self.lines), self._pictures - pictures
        if child in self.selector_hints:
            self.selected[child] = inner
        return None

    def _hints(self, element: Element, tag: str) -> int:
        hints = _TAG_HINTS.get(tag, 0) | self.selector_hints.get(element, 0)
        for name, value in element.items():
            if name in ("class", "id", "itemprop"):
                hints |= hints_of(value, self.language)
            elif name == "hidden" or (name == "style" and _HIDING_STYLE.search(value)):
                hints |= Hint.HIDDEN
        return hints

    def _add(self, text: str, in_link: bool) -> None:
        self._pieces.append(text)
        if in_link:
            self._linked += len(text.strip())

    def _end_line(self, box: Box) -> None:
        if text := visible_text("".join(self._pieces)):
            self.lines.append(Line(len(self.lines), text, self._linked, box))
        self._pieces.clear()
        self._linked = 0
