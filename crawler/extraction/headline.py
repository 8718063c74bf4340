"""Which line is the article's title."""

import re

from crawler.extraction.layout import HEADINGS, Layout, Line, tidy
from crawler.extraction.markup import Markup
from crawler.extraction.roles import Role
from crawler.extraction.vocabulary import bare

_SEPARATOR = re.compile(r" (?:[-–—|»•·/]|::) ")
_HOME = re.compile(r"/|(?:https?:)?//[^/]+/?")
_COMMENT_COUNT = re.compile(r"\s*\(\d+\)$")


def find_headline(layout: Layout, markup: Markup) -> Line | None:
    """The heading that the page's declared titles repeat, or else its `h1`: those may be for search engines."""
    declared = [bare(title) for title in markup.titles]
    openings = {part[:6].lower() for title in markup.titles for part in _SEPARATOR.split(title)}
    site = bare(markup.first("og:site_name"))
    best, best_score = None, 0.0
    for line in layout.lines:
        tag = _heading_tag(line)
        if len(line.text) > 400 or not (tag or line.text[:6].lower() in openings):
            continue
        text = bare(_COMMENT_COUNT.sub("", line.text))
        if not text or text == site or _is_logo(line) or not (tag == "h1" or any(text in title for title in declared)):
            continue
        share = max((len(text) / len(title) for title in declared if text in title), default=0)
        score = (2 + share if share > 0.4 else 0) + (1.5 + min(len(text), 40) / 100 if tag == "h1" else 0.5 * bool(tag))
        score -= 1.2 * line.is_link + 1.2 * any(box.role & _ELSEWHERE for box in list(line.box.upwards())[:3])
        if score > max(best_score, 0.6):
            best, best_score = line, score
    names_the_article = markup.article or markup.first("og:title", "twitter:title")
    return best if best or names_the_article else _first_heading_over_prose(layout)


def _is_logo(line: Line) -> bool:
    links = [*line.box.element.iter("a"), *line.box.element.iterancestors("a")] if line.is_link else []
    return any(_HOME.fullmatch(link.get("href", "")) for link in links)


def _first_heading_over_prose(layout: Layout) -> Line | None:
    """For a site that gives every page the same title."""
    for line in layout.lines:
        if line.box.tag in HEADINGS and not line.is_link and line.text.count(" ") >= 2:
            following = layout.lines[line.index + 1 : line.index + 7]
            if sum(after.is_prose for after in following) >= 2 and not any(
                box.role & _ELSEWHERE for box in line.box.upwards()
            ):
                return line
    return None


_ELSEWHERE = Role.JUNK | Role.BREADCRUMB | Role.HIDDEN


def _heading_tag(line: Line) -> str:
    box = line.box.parent if line.box.tag in ("span", "a") and line.box.parent else line.box
    return box.tag if box.tag in HEADINGS else ""


def title_of(headline: Line | None, layout: Layout, markup: Markup, site: str) -> str:
    if headline is None:
        return _without_site_name(markup.titles[0], markup, site) if markup.titles else ""
    # A line break or a badge splits a heading into several lines.
    parts = [line.text for line in layout.within(headline.box) if line.box is headline.box]
    text = " ".join(parts) if headline.box.tag in HEADINGS else headline.text
    if any(bare(text) in bare(title) for title in markup.titles):
        return text
    declared = {bare(_without_site_name(title, markup, site)) for title in markup.titles}
    for badge in (tidy("".join(child.itertext())) for child in headline.box.element[:1] + headline.box.element[-1:]):
        for rest in (text.removeprefix(badge).strip(), text.removesuffix(badge).strip()):
            if len(rest) > len(badge) and bare(rest) in declared:
                return rest
    return _COMMENT_COUNT.sub("", text)


def _without_site_name(title: str, markup: Markup, site: str) -> str:
    names = {site.partition(".")[0], bare(markup.first("og:site_name")).replace(" ", "")} - {""}
    title = max(title.split(" | "), key=len)
    if separators := list(_SEPARATOR.finditer(title)):
        tail = bare(title[separators[-1].end() :])
        if len(tail.split()) <= 3 and (tail.endswith(" lt") or tail.replace(" ", "").startswith(tuple(names))):
            return title[: separators[-1].start()]
    return title
