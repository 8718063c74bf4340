"""The title and text of a page, by the portal's selectors, by its structure or from its embedded data."""

from dataclasses import dataclass

from crawler.extraction.content import embedded
from crawler.extraction.content.body import find_body
from crawler.extraction.content.dates import own_microdata_time
from crawler.extraction.content.selectors import SelectorMatches
from crawler.extraction.content.text import article_lines
from crawler.extraction.content.trafilatura_step import second_opinion, text_of
from crawler.extraction.outcome import Route
from crawler.extraction.page.boilerplate import Boilerplate
from crawler.extraction.page.class_hints import Hint
from crawler.extraction.page.layout import Box, Layout, parse
from crawler.extraction.page.metadata import Metadata
from crawler.extraction.page.surrounding_lines import NO_LINES, SurroundingLines, surrounding_lines
from scoring.language.text import words_only

# A page that shows no more than this may be showing only its lead.
_LEAD_SIZE = 700
_LITTLE = 350


@dataclass(frozen=True, slots=True)
class Candidate:
    title: str
    text: str = ""
    route: Route = Route.GENERIC
    surrounding: SurroundingLines = NO_LINES
    among_teasers: bool = False
    """The page is mostly other stories' teasers, and this text is not clearly anything else."""
    published: str = ""
    author: str = ""


def visible_candidate(boilerplate: Boilerplate, metadata: Metadata, matches: SelectorMatches, title: str) -> Candidate:
    selected = _candidate(boilerplate, matches.body(boilerplate), Route.SELECTOR, metadata, title)
    if selected.text:
        return selected
    return _candidate(boilerplate, find_body(boilerplate, metadata.description), Route.GENERIC, metadata, title)


def with_second_opinion(shown: Candidate, boilerplate: Boilerplate, metadata: Metadata) -> Candidate:
    """Our rules were drawn from few pages. Where they find little in a declared article, trafilatura may find more."""
    size = 0 if shown.among_teasers else len(shown.text)
    # Sections call themselves articles too, but their names are short.
    is_article = metadata.declares_article and not metadata.declares_listing and len(shown.title.split()) >= 4
    if size >= _LITTLE or not is_article or shown.route is not Route.GENERIC:
        return shown
    other = _candidate(boilerplate, second_opinion(boilerplate), Route.SECOND_OPINION, metadata, shown.title)
    return other if len(other.text) > max(2 * size, _LITTLE / 2) else shown


def _candidate(boilerplate: Boilerplate, body: list[Box], route: Route, metadata: Metadata, title: str) -> Candidate:
    language = boilerplate.layout.language
    lines = article_lines(boilerplate, body, metadata.description)
    if not (text := text_of(lines, language)):
        return Candidate(
            title, among_teasers=boilerplate.titles_linked() >= 3, published=own_microdata_time(metadata, [], language)
        )
    stamp = own_microdata_time(
        metadata, [body[0], *([boilerplate.headline.box] if boilerplate.headline else [])], language
    )
    stray = route is Route.GENERIC and _is_stray(boilerplate, body[0], len(text), metadata)
    return Candidate(title, text, route, surrounding_lines(boilerplate, body[0], lines), stray, stamp)


def _is_stray(boilerplate: Boilerplate, container: Box, size: int, metadata: Metadata) -> bool:
    """Whether the best prose found is only a teaser, a footer or a section's introduction."""
    if metadata.declares_listing or any(map(boilerplate.is_teaser, container.upwards())):
        return True
    headline = boilerplate.headline
    if boilerplate.titles_linked() < 3:
        return False
    if headline is None:
        return size < (300 if metadata.declares_article else 1000)
    far = container.end <= headline.index or boilerplate.titles_linked(headline.index, container.start) >= 10
    astray = far or any(map(boilerplate.is_elsewhere, container.upwards()))
    named_like_section = (
        len(headline.text.split()) < 3 and boilerplate.titles_linked(headline.index, container.end + 15) >= 3
    )
    if metadata.declares_article:
        if container.hints & Hint.BODY and container.start > headline.index and len(headline.text.split()) >= 4:
            astray = any(map(boilerplate.is_elsewhere, container.upwards()))
        return size < 500 if astray else size < 300 and named_like_section and not metadata.article
    return size < 2000 if astray else size < 1000 and named_like_section


def with_embedded(shown: Candidate, metadata: Metadata, url: str, language: str) -> Candidate:
    """The page's data takes over only where it holds much more of the article than the page shows."""
    lead = "" if shown.among_teasers else shown.text
    found = [embedded.from_json_ld(metadata), embedded.from_scripts(metadata, url) if len(lead) < _LEAD_SIZE else None]
    # JSON-LD bodies are often the container's whole text, captions and teasers included.
    enough = len(lead) * (1.5 if len(lead) < _LEAD_SIZE else 3)
    texts = {
        article: _embedded_text(article.html, language) for article in found if article and len(article.html) > enough
    }
    article = max(texts, key=lambda article: len(texts[article]), default=None)
    if article is None or len(text := texts[article]) <= enough:
        return shown
    if lead and lead.count("\n") < 2 and words_only(lead)[:40] not in words_only(text[:2000]):
        text = f"{lead}\n{text}"
    title = shown.title if lead and shown.title else article.title or shown.title
    return Candidate(
        title, text, Route.EMBEDDED, shown.surrounding, False, shown.published or article.published, article.author
    )


def _embedded_text(html: str, language: str) -> str:
    layout = Layout(parse(html), language)
    return text_of(article_lines(Boilerplate(layout, None), [layout.top], ""), language)
