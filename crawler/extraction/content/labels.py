"""Who wrote an article, in which section, and whether it is paid for, a press release or behind a paywall."""

import re
from urllib.parse import urlsplit

from crawler.extraction.page.class_hints import Hint
from crawler.extraction.page.layout import Line
from crawler.extraction.page.metadata import Metadata, names_in, objects_in
from crawler.extraction.page.surrounding_lines import SurroundingLines
from crawler.extraction.page.vocabulary import phrases
from crawler.portals.definition import Markers
from scoring.language.text import words_only

_STUB_SIZE = 1000
_BYLINE_SEPARATOR = re.compile(r"\s*[|•·/,]\s*|\s+[–—-]\s+|\s*(?=\b\d{4}\b)|:\s+")


def author_of(metadata: Metadata, surrounding: SurroundingLines) -> str:
    metas = ("author", "og:article:author", "article:author", "cxenseparse:recs:author", "lrt_authors")
    declared = [names_in(metadata.article.get("author")), *map(metadata.first, metas)]
    shown = (line.text for line in surrounding.byline + surrounding.above if _names_author(line))
    return next((name for name in (*declared, *shown) if name and "//" not in name), "").strip(" ,")[:200]


def _names_author(line: Line) -> bool:
    elements = (line.box.element, line.box.element.getparent())
    names = " ".join(
        element.get(name, "") for element in elements if element is not None for name in ("class", "itemprop")
    )
    return bool(re.search("author|autori|byline", names)) and len(line.text) > 2 and not re.search(r"\d{4}", line.text)


def section_of(metadata: Metadata, url: str) -> str:
    declared = metadata.first("article:section", "og:article:section", "section", "lrt_section")
    folders = [part for part in urlsplit(url).path.split("/")[1:-1] if len(part) > 2 and not part.isdecimal()]
    if urlsplit(url).path.endswith("/"):
        folders = folders[:-1]
    return (declared or names_in(metadata.article.get("articleSection")) or "/".join(folders[:2]))[:200]


def labels_of(surrounding: SurroundingLines, text: str, url: str, *fields: str) -> set[str]:
    """Whole labels, so that an article about advertising, or one that quotes a press release, has none."""
    # A link before the headline is the menu's, unless it is the last step of a breadcrumb.
    above = [line for line in surrounding.above if not (line.is_link and _in_menu(line))]
    shown = [
        line.text
        for line in above + surrounding.byline + surrounding.below
        if not line.is_link or line not in surrounding.below
    ]
    ends = [line for line in (text.partition("\n")[0], text.rpartition("\n")[2]) if len(line) < 120]
    folders = [part.replace("-", " ") for part in urlsplit(url).path.split("/")[:-1]]
    whole = [label.lower() for label in (*shown, *ends, *fields, *folders)]
    return {part.strip(" .:*()[]") for label in whole for part in (label, *_BYLINE_SEPARATOR.split(label))}


def _in_menu(line: Line) -> bool:
    boxes = list(line.box.upwards())[:4]
    return not any(box.hints & Hint.BREADCRUMB for box in boxes) and any(
        box.tag in ("li", "header") for box in boxes[:2]
    )


def is_sponsored(labels: set[str], metadata: Metadata, markers: Markers, language: str, *fields: str) -> bool:
    return (
        "Advertiser" in str(metadata.article.get("@type"))
        or any(phrases(language, "advertising").fullmatch(field.lower()) for field in fields)
        or _has_label(labels, phrases(language, "sponsored"), markers.sponsored)
    )


def is_press_release(labels: set[str], markers: Markers, language: str) -> bool:
    return _has_label(labels, phrases(language, "press_release"), markers.press_release)


def _has_label(labels: set[str], pattern: re.Pattern[str], markers: tuple[str, ...]) -> bool:
    return any(map(pattern.fullmatch, labels)) or any(marker.lower() in labels for marker in markers)


def is_paywalled(metadata: Metadata, surrounding: SurroundingLines, text: str, markers: Markers, language: str) -> bool:
    free = [node.get("isAccessibleForFree") for node in objects_in([metadata.article, metadata.page])]
    if any(str(value).lower() == "false" for value in (*free, metadata.first("isaccessibleforfree"))):
        return True
    if surrounding.walled or metadata.first("article:content_tier") == "locked":
        return True
    ending = [line.text.lower() for line in surrounding.ending]
    if any(map(phrases(language, "paywall").search, ending)):
        return True
    if any(words_only(marker) in words_only(line) for marker in markers.paywall for line in ending):
        return True
    if len(text) < _STUB_SIZE and any(map(phrases(language, "subscribe_now").search, ending[:2])):
        return True
    cut_short = text.endswith(("...", "…")) or any(map(phrases(language, "read_on").fullmatch, ending[:4]))
    return cut_short and any(map(phrases(language, "subscription").search, ending[:4]))
