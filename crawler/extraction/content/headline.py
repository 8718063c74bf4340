"""Which line is the article's title."""

import re
from collections import Counter
from itertools import combinations, islice

from crawler.extraction.page.class_hints import Hint
from crawler.extraction.page.layout import HEADINGS, Layout, Line, text_in
from crawler.extraction.page.metadata import Metadata
from scoring.language.text import slug, words_only

_SEPARATOR = re.compile(r" (?:[-–—|»•·/]|::) ")
_HOME = re.compile(r"/|(?:https?:)?//[^/]+/?")
_COMMENT_COUNT = re.compile(r"\s*\(\d+\)$")
_ELSEWHERE = Hint.JUNK | Hint.BREADCRUMB | Hint.HIDDEN


def find_headline(layout: Layout, metadata: Metadata, site: str) -> Line | None:
    """The heading that the page's declared titles repeat, or else its `h1`: those may be for search engines."""
    declared = [words_only(title) for title in metadata.titles]
    parts = [part for title in metadata.titles for part in _parts(title)]
    openings, whole_parts = {part[:6].lower() for part in parts}, {words_only(part) for part in parts if " " in part}
    names = _site_names(metadata, site)
    best, best_score, best_text = None, 0.0, ""
    for line in layout.lines:
        tag = _heading_tag(line)
        if len(line.text) > 400 or not (tag or line.text[:6].lower() in openings):
            continue
        text = words_only(_COMMENT_COUNT.sub("", line.text))
        share = max((len(text) / len(title) for title in declared if text and text in title), default=0)
        is_main = tag == "h1" or (tag and not line.is_link and _is_marked_as_headline(line))
        if not text or not (is_main or share) or _as_in_address(text) in names or _is_logo(line):
            continue
        score = 2 + share if share > 0.4 or (tag and text in whole_parts) else 0
        score += 1.5 + min(len(text), 40) / 100 if is_main else 0.5 * bool(tag)
        elsewhere = any(box.hints & _ELSEWHERE for box in islice(line.box.upwards(), 3))
        score -= 1.2 * (line.is_link + elsewhere)
        # The title may also name the site or the section, whose heading then comes first.
        follows = tag and not elsewhere and {text, best_text} <= whole_parts and len(text) > 1.5 * len(best_text)
        if follows or score > max(best_score, 0.6):
            best, best_score, best_text = line, max(best_score, score), text
    own_titles = {_as_in_address(metadata.first(name)) for name in ("og:title", "twitter:title")} - names - {""}
    return best if best or metadata.article or own_titles else _first_heading_over_prose(layout)


def _parts(title: str) -> list[str]:
    """What its separators could be setting apart. A headline may have a dash of its own."""
    pieces = _SEPARATOR.split(title)[:8]
    return [" ".join(pieces[start:end]) for start, end in combinations(range(len(pieces) + 1), 2)]


def _site_names(metadata: Metadata, site: str) -> set[str]:
    return set(map(_as_in_address, (site, site.partition(".")[0], metadata.first("og:site_name")))) - {""}


def _as_in_address(name: str) -> str:
    return slug(name, separator="")


def _is_marked_as_headline(line: Line) -> bool:
    element = line.box.element
    return "entry-title" in element.get("class", "").split() or element.get("itemprop") == "headline"


def _is_logo(line: Line) -> bool:
    links = [*line.box.element.iter("a"), *line.box.element.iterancestors("a")] if line.is_link else []
    return any(_HOME.fullmatch(link.get("href", "")) for link in links)


def _first_heading_over_prose(layout: Layout) -> Line | None:
    """For a site that gives every page the same title. A listing has many headings of one kind, an article one."""
    kinds = Counter((line.box.tag, line.box.element.get("class")) for line in layout.lines if line.box.tag != "td")
    for line in layout.lines:
        if line.is_link or line.text.count(" ") < 2 or len(line.text) > 200:
            continue
        prose = sum(after.is_prose for after in layout.lines[line.index + 1 : line.index + 7])
        is_unique = kinds[line.box.tag, line.box.element.get("class")] <= 1
        if prose + is_unique < 2 or any(box.hints & _ELSEWHERE for box in line.box.upwards()):
            continue
        if line.box.tag in HEADINGS or (not line.is_prose and _is_styled_as_title(line)):
            return line
    return None


def _is_styled_as_title(line: Line) -> bool:
    element = line.box.element
    bold = (text_in(tag) for tag in islice(element.iter("b", "strong"), 3))
    return bool(line.box.hints & Hint.TITLE) or line.text in bold


def _heading_tag(line: Line) -> str:
    box = line.box.parent if line.box.tag in ("span", "a") and line.box.parent else line.box
    return box.tag if box.tag in HEADINGS else ""


def title_of(headline: Line | None, layout: Layout, metadata: Metadata, site: str) -> str:
    if headline is None:
        return _without_site_name(metadata.titles[0], metadata, site) if metadata.titles else ""
    # A line break or a badge splits a heading into several lines.
    parts = [line.text for line in layout.within(headline.box) if line.box is headline.box]
    text = " ".join(parts) if headline.box.tag in HEADINGS else headline.text
    if any(words_only(text) in words_only(title) for title in metadata.titles):
        return text
    declared = {words_only(_without_site_name(title, metadata, site)) for title in metadata.titles}
    for badge in (text_in(child) for child in headline.box.element[:1] + headline.box.element[-1:]):
        for rest in (text.removeprefix(badge).strip(), text.removesuffix(badge).strip()):
            if len(rest) > len(badge) and words_only(rest) in declared:
                return rest
    return _COMMENT_COUNT.sub("", text)


def _without_site_name(title: str, metadata: Metadata, site: str) -> str:
    names = tuple(_site_names(metadata, site))
    title = max(title.split(" | "), key=len)
    if separators := list(_SEPARATOR.finditer(title)):
        tail = words_only(title[separators[-1].end() :])
        if len(tail.split()) <= 3 and (tail.endswith(" lt") or _as_in_address(tail).startswith(names)):
            return title[: separators[-1].start()]
    return title
