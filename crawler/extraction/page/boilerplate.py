"""Which boxes of a page are something other than its article: teasers, captions, menus and footers."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile, islice, takewhile

from crawler.extraction.page.class_hints import Hint
from crawler.extraction.page.layout import HEADINGS, Box, Layout, Line
from crawler.extraction.page.vocabulary import phrases

_SURELY_APART = Hint.OTHERS | Hint.HIDDEN | Hint.RULED_OUT | Hint.PAYWALL
_APART = _SURELY_APART | Hint.JUNK | Hint.BREADCRUMB


@dataclass
class Boilerplate:
    """One page's lines, classified in relation to its headline."""

    layout: Layout
    headline: Line | None
    _teasers: dict[Box, bool] = field(default_factory=dict)

    def is_apart(self, box: Box) -> bool:
        """Whether the box is something other than the article, whatever lies around it."""
        return self.is_elsewhere(box) or self.is_caption(box)

    def is_elsewhere(self, box: Box) -> bool:
        is_page = box.tag in ("html", "body") or self.holds_headline(box) or box in self._around_entry
        return not is_page and bool(box.hints & _APART or self.is_teaser(box))

    def is_others(self, box: Box) -> bool:
        """Whether it is surely not the article, as against only named like a menu or a sidebar."""
        surely = box.hints & _SURELY_APART or box.tag in ("aside", "footer") or self.is_teaser(box)
        return bool(surely) and box.tag not in ("html", "body") and not self.holds_headline(box)

    @cached_property
    def _around_entry(self) -> set[Box]:
        """A column named for the sidebar beside it is no sidebar, if the article's text is in it."""
        below = self.layout.lines[self.headline.index + 1 :] if self.headline else []
        for line in islice((line for line in below if line.is_prose), 5):
            boxes = list(dropwhile(lambda box: not box.hints & Hint.ENTRY, line.box.upwards()))
            if boxes and not any(map(self.is_others, boxes)):
                return set(boxes)
        return set()

    def holds_headline(self, box: Box) -> bool:
        return self.headline is not None and self.headline in box

    def is_teaser(self, box: Box) -> bool:
        """Another story's linked title, with at most its summary after it."""
        if box.end - box.start < 2 or self.holds_headline(box):
            return False
        if box not in self._teasers:
            self._teasers[box] = self._opens_with_linked_title(box) or self._ends_with_read_on(box)
        return self._teasers[box]

    def _opens_with_linked_title(self, box: Box) -> bool:
        opening = self.layout.lines[box.start : min(box.end, box.start + 5)]
        for line in takewhile(lambda line: not line.is_prose, opening):
            if not line.is_link or len(line.text) < 12:
                continue
            if any(inner.hints & (_APART | Hint.BYLINE) for inner in line.boxes_outside(box)):
                continue
            if line.box.tag in HEADINGS and (box.tag == "article" or self.paragraphs(box) < 3):
                return True
            if len(line.text) >= 25 and self.paragraphs(box) < 2:
                return True
        return False

    def _ends_with_read_on(self, box: Box) -> bool:
        first, last = self.layout.lines[box.start], self.layout.lines[box.end - 1]
        is_card = last.is_link and first.box.tag in HEADINGS and box.end - box.start <= 5 and self.paragraphs(box) < 2
        return is_card and bool(phrases(self.layout.language, "read_on").fullmatch(last.text.lower()))

    def paragraphs(self, box: Box) -> int:
        return sum(line.is_prose for line in self.layout.lines[box.start : min(box.end, box.start + 60)])

    def is_caption(self, box: Box) -> bool:
        """A little text in one box with a picture."""
        if not (box.pictures or box.hints & Hint.PICTURE) or box.hints & (Hint.LEAD | Hint.QUOTE):
            return False
        if (
            box.end - box.start > 4
            or box.tag in ("li", "html", "body")
            or self.paragraphs(box) > 1
            or self.holds_headline(box)
        ):
            return False
        size = sum(len(line.text) for line in self.layout.within(box))
        if box.hints & Hint.PICTURE:
            return size < 500 and (box.tag != "figure" or bool(box.pictures))
        has_lead = any(line.box.hints == Hint.LEAD and line.ends_sentence for line in self.layout.within(box))
        return box.tag != "p" and not box.hints & Hint.BODY and size < 200 and not has_lead

    def in_apart(self, line: Line, around: Box) -> bool:
        return any(self.is_apart(box) or self._is_list_of_stories(box) for box in line.boxes_outside(around))

    def _is_list_of_stories(self, box: Box) -> bool:
        """A heading over linked titles, with hardly a paragraph of its own."""
        if box.end - box.start < 4 or self.layout.lines[box.start].box.tag not in HEADINGS or self.holds_headline(box):
            return False
        end = min(box.end, box.start + 40)
        paragraphs = (line for line in self.layout.lines[box.start : end] if line.box.tag == "p" and line.is_prose)
        own = sum(not any(map(self.is_apart, line.boxes_outside(box))) for line in paragraphs)
        return self.titles_linked(box.start, end) >= 3 * (own + 1)

    def titles_linked(self, start: int = 0, end: int | None = None) -> int:
        return sum(line.is_link and len(line.text) >= 25 for line in self.layout.lines[start:end])
