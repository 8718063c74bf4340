"""From a page's HTML to an article, or to the reason why it is none."""

from contextlib import suppress
from datetime import datetime
from urllib.parse import urljoin, urlsplit

from crawler.extraction.content import labels
from crawler.extraction.content.dates import publication_time
from crawler.extraction.content.headline import find_headline, title_of
from crawler.extraction.content.selectors import SelectorMatches
from crawler.extraction.outcome import Extracted, Route, Skipped, SkipReason
from crawler.extraction.page.boilerplate import Boilerplate
from crawler.extraction.page.layout import Layout, TooDeep, parse
from crawler.extraction.page.metadata import Metadata, read_metadata
from crawler.extraction.page.vocabulary import is_written_in, phrases
from crawler.extraction.routes import Candidate, visible_candidate, with_embedded, with_second_opinion
from crawler.portals.definition import Portal
from store.news.identity import clean_url, is_id_key
from store.records import Article

__all__ = ["Extracted", "Route", "SkipReason", "Skipped", "extract"]

LARGEST_PAGE = 10_000_000
SHORTEST_TEXT = 40
LONGEST_NOTICE = 1500


def extract(
    html: str, url: str, portal: Portal, now: datetime, language: str, listed_at: datetime | None = None
) -> Extracted | Skipped:
    """`url` is where the page was finally served; `listed_at` is its publication time in a feed or news sitemap."""
    if portal.excludes(url):
        return Skipped(SkipReason.EXCLUDED)
    if len(html) > LARGEST_PAGE:
        return Skipped(SkipReason.TOO_LARGE)
    try:
        return _extract(html, url, portal, now, language, listed_at)
    except TooDeep:
        return Skipped(SkipReason.TOO_LARGE)


def _extract(
    html: str, url: str, portal: Portal, now: datetime, language: str, listed_at: datetime | None
) -> Extracted | Skipped:
    root = parse(html)
    metadata, matches = read_metadata(root), SelectorMatches(portal.selectors, root)
    url = _address(metadata.canonical, url, portal)
    layout = Layout(root, language, matches.hints)
    boilerplate = Boilerplate(layout, matches.headline(layout) or find_headline(layout, metadata, portal.site))
    title = title_of(boilerplate.headline, layout, metadata, portal.site)
    candidate = visible_candidate(boilerplate, metadata, matches, title)

    def is_walled(candidate: Candidate) -> bool:
        return matches.paywalled or labels.is_paywalled(
            metadata, candidate.surrounding, candidate.text, portal.markers, language
        )

    # What a paywall hides is not ours to look for.
    paywalled = is_walled(candidate)
    if not paywalled and (other := with_second_opinion(candidate, boilerplate, metadata)) is not candidate:
        candidate, paywalled = other, is_walled(other)
    if not paywalled:
        candidate = with_embedded(candidate, metadata, url, language)
    if reason := _skip_reason(candidate, metadata, language):
        return Skipped(reason)
    published = publication_time(
        [*matches.times, candidate.published], metadata, candidate.surrounding, url, listed_at, now, language
    )
    if published is None:
        return Skipped(SkipReason.NO_DATE)
    author = labels.author_of(metadata, candidate.surrounding) or candidate.author
    section = labels.section_of(metadata, url)
    shown = labels.labels_of(candidate.surrounding, candidate.text, url, author, section)
    sponsored = labels.is_sponsored(shown, metadata, portal.markers, language, author, section)
    article = Article(
        key=portal.key(url),
        url=url,
        portal=portal.name,
        published=published,
        title=candidate.title,
        text=candidate.text,
        author=author,
        section=section,
        language=language,
        paywalled=paywalled,
        sponsored=sponsored or matches.sponsored or portal.is_sponsored(url),
        press_release=labels.is_press_release(shown, portal.markers, language),
    )
    return Extracted(
        article, candidate.route, fallback=bool(portal.selectors.body) and candidate.route is not Route.SELECTOR
    )


def _address(canonical: str, url: str, portal: Portal) -> str:
    """The canonical link, unless it leaves the portal, or a careless template gives many articles the same one."""
    with suppress(ValueError):
        target = urljoin(url, canonical)
        if portal.owns(target) and not portal.excludes(target) and _may_be_same(target, url, portal):
            return clean_url(target)
    return clean_url(url)


def _may_be_same(canonical: str, url: str, portal: Portal) -> bool:
    theirs, ours = portal.key(canonical), portal.key(url)
    if theirs == ours:
        return True
    if is_id_key(theirs) or is_id_key(ours):
        return not is_id_key(ours)
    target, page = urlsplit(clean_url(canonical)), urlsplit(url)
    folder = target.path.rstrip("/")
    slug = folder.rpartition("/")[2]
    names_an_article = bool(target.query) or slug.count("-") + slug.count("_") >= 2 or any(map(str.isdigit, slug))
    is_its_section = not target.query and page.path.startswith(f"{folder}/") and "-" in page.path[len(folder) :]
    return names_an_article and not is_its_section


def _skip_reason(candidate: Candidate, metadata: Metadata, language: str) -> SkipReason | None:
    short_text = candidate.text if len(candidate.text) < 200 else ""
    titles = [text.lower() for text in (candidate.title, metadata.title, short_text)]
    if candidate.among_teasers or (len(candidate.text) < LONGEST_NOTICE and not metadata.article):
        if any(map(phrases(language, "not_found").search, titles)):
            return SkipReason.SOFT_404
        if any(map(phrases(language, "bot_block").search, titles)):
            return SkipReason.BOT_BLOCK
    if candidate.among_teasers and not metadata.article:
        return SkipReason.LISTING
    if _is_consent_wall(candidate, language):
        return SkipReason.CONSENT_WALL
    if candidate.among_teasers or len(candidate.text) < SHORTEST_TEXT:
        return SkipReason.NO_TEXT
    return None if is_written_in(language, candidate.text) else SkipReason.OTHER_LANGUAGE


def _is_consent_wall(candidate: Candidate, language: str) -> bool:
    """News about cookies names them too, but does not keep addressing the reader."""
    if len(candidate.text) > 2 * LONGEST_NOTICE:
        return False
    text = f"{candidate.title}\n{candidate.text}".lower()
    subject = len(phrases(language, "consent_subject").findall(text))
    address = subject and len(phrases(language, "consent_address").findall(text))
    return min(subject, address) >= max(1, len(text) / 500) and subject + address >= 3
