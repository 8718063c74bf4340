"""From a page's HTML to an article, or to the reason why it is none."""

from contextlib import suppress
from datetime import datetime
from urllib.parse import urljoin, urlsplit

from crawler.extraction.content import labels
from crawler.extraction.content.dates import publication_time
from crawler.extraction.content.headline import find_headline, title_of
from crawler.extraction.content.selectors import Matches
from crawler.extraction.outcome import Extracted, Reason, Route, Skipped
from crawler.extraction.page.boilerplate import Reading
from crawler.extraction.page.layout import Layout, TooDeep, parse
from crawler.extraction.page.metadata import Markup, read_markup
from crawler.extraction.page.vocabulary import is_written_in, phrases
from crawler.extraction.routes import Draft, shown_draft, with_embedded, with_second_opinion
from crawler.portals.definition import Portal
from store.news.identity import clean_url, is_id_key
from store.records import Article

__all__ = ["Extracted", "Reason", "Route", "Skipped", "extract"]

LARGEST_PAGE = 10_000_000
SHORTEST_TEXT = 40
LONGEST_NOTICE = 1500


def extract(
    html: str, url: str, portal: Portal, now: datetime, language: str, listed_at: datetime | None = None
) -> Extracted | Skipped:
    """`url` is where the page was finally served; `listed_at` is its publication time in a feed or news sitemap."""
    if portal.excludes(url):
        return Skipped(Reason.EXCLUDED)
    if len(html) > LARGEST_PAGE:
        return Skipped(Reason.TOO_LARGE)
    try:
        return _extract(html, url, portal, now, language, listed_at)
    except TooDeep:
        return Skipped(Reason.TOO_LARGE)


def _extract(
    html: str, url: str, portal: Portal, now: datetime, language: str, listed_at: datetime | None
) -> Extracted | Skipped:
    root = parse(html)
    markup, matches = read_markup(root), Matches(portal.selectors, root)
    url = _address(markup.canonical, url, portal)
    layout = Layout(root, language, matches.roles)
    reading = Reading(layout, matches.headline(layout) or find_headline(layout, markup, portal.site))
    draft = shown_draft(reading, markup, matches, title_of(reading.headline, layout, markup, portal.site))

    def is_walled(draft: Draft) -> bool:
        return matches.paywalled or labels.is_paywalled(markup, draft.margins, draft.text, portal.markers, language)

    # What a paywall hides is not ours to look for.
    if not (paywalled := is_walled(draft)) and (other := with_second_opinion(draft, reading, markup)) is not draft:
        draft, paywalled = other, is_walled(other)
    if not paywalled:
        draft = with_embedded(draft, markup, url, language)
    if reason := _refusal(draft, markup, language):
        return Skipped(reason)
    published = publication_time(
        [*matches.times, draft.published], markup, draft.margins, url, listed_at, now, language
    )
    if published is None:
        return Skipped(Reason.NO_DATE)
    author, section = labels.author_of(markup, draft.margins) or draft.author, labels.section_of(markup, url)
    shown = labels.labels_of(draft.margins, draft.text, url, author, section)
    sponsored = labels.is_sponsored(shown, markup, portal.markers, language, author, section)
    article = Article(
        key=portal.key(url),
        url=url,
        portal=portal.name,
        published=published,
        title=draft.title,
        text=draft.text,
        author=author,
        section=section,
        language=language,
        paywalled=paywalled,
        sponsored=sponsored or matches.sponsored or portal.is_sponsored(url),
        press_release=labels.is_press_release(shown, portal.markers, language),
    )
    return Extracted(article, draft.route, fallback=bool(portal.selectors.body) and draft.route is not Route.SELECTOR)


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


def _refusal(draft: Draft, markup: Markup, language: str) -> Reason | None:
    titles = [draft.title.lower(), markup.title.lower(), draft.text.lower() if len(draft.text) < 200 else ""]
    if draft.among_teasers or (len(draft.text) < LONGEST_NOTICE and not markup.article):
        if any(map(phrases(language, "not_found").search, titles)):
            return Reason.SOFT_404
        if any(map(phrases(language, "bot_block").search, titles)):
            return Reason.BOT_BLOCK
    if draft.among_teasers and not markup.article:
        return Reason.LISTING
    if _is_consent_wall(draft, language):
        return Reason.CONSENT_WALL
    if draft.among_teasers or len(draft.text) < SHORTEST_TEXT:
        return Reason.NO_TEXT
    return None if is_written_in(language, draft.text) else Reason.OTHER_LANGUAGE


def _is_consent_wall(draft: Draft, language: str) -> bool:
    """News about cookies names them too, but does not keep addressing the reader."""
    if len(draft.text) > 2 * LONGEST_NOTICE:
        return False
    text = f"{draft.title}\n{draft.text}".lower()
    subject = len(phrases(language, "consent_subject").findall(text))
    address = subject and len(phrases(language, "consent_address").findall(text))
    return min(subject, address) >= max(1, len(text) / 500) and subject + address >= 3
