"""When an article was published. Only what speaks of this article counts; scripts and the day of the crawl never do."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import islice, takewhile

from crawler.extraction.page.class_hints import Hint, hints_of
from crawler.extraction.page.layout import HEADINGS, Box, Element, Line, text_in
from crawler.extraction.page.metadata import Metadata, is_revision_time, names_in
from crawler.extraction.page.surrounding_lines import SurroundingLines
from crawler.extraction.page.vocabulary import phrases
from scoring.language.dates import find_moment
from store.records import VILNIUS, day_of

EARLIEST = datetime(1995, 1, 1, tzinfo=UTC)
# Some portals write Vilnius time and call it UTC.
CLOCK_ERROR = timedelta(hours=3, minutes=10)

_META_NAMES = (
    *("article:published_time", "og:article:published_time", "og:published_time", "datepublished"),
    *("cxenseparse:recs:publishtime", "cxenseparse:publishtime", "parsely-pub-date", "pubdate", "publishdate"),
    *("publish-date", "publish_date", "dc.date.issued", "dcterms.issued", "dcterms.created"),
)
_IN_ADDRESS = re.compile(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)(?=[/-])")
_HOUR = re.compile(r"\W*\d\d?:\d\d")


def publication_time(
    stated: Iterable[str],
    metadata: Metadata,
    surrounding: SurroundingLines,
    url: str,
    listed_at: datetime | None,
    now: datetime,
    language: str,
) -> datetime | None:
    """The first believable time, most trusted source first. A bare day takes its hour from a later source."""

    beside = [*_shown(surrounding.byline, language), *_shown(surrounding.above, language, now)]

    def candidates() -> Iterator[datetime | None]:
        declared = [metadata.first(_META_NAMES[0]), names_in(metadata.article.get("datePublished"))]
        declared += [*map(metadata.first, _META_NAMES[1:]), *stated, names_in(metadata.page.get("datePublished"))]
        yield from (_in_its_true_zone(find_moment(text, language), beside) for text in declared if text)
        yield from beside
        yield listed_at and (listed_at if listed_at.tzinfo else listed_at.replace(tzinfo=VILNIUS))
        if match := _IN_ADDRESS.search(url):
            yield find_moment("-".join(match.groups()), language)
        yield from _shown(surrounding.below, language, now)

    believable = (
        moment.astimezone(VILNIUS) for moment in candidates() if moment and EARLIEST < moment < now + CLOCK_ERROR
    )
    first = next(believable, None)
    if first is None or first.time() != time():
        return first
    return next((moment for moment in believable if moment.date() == first.date() and moment.time() != time()), first)


def _in_its_true_zone(declared: datetime | None, shown: list[datetime]) -> datetime | None:
    """Vilnius time that is called UTC would move an evening's article to the next day. The byline gives it away."""
    if declared is None or not shown or declared.utcoffset() or declared < EARLIEST:
        return declared
    local, seen = declared.replace(tzinfo=VILNIUS), shown[0]
    same_clock = abs(local - seen) < timedelta(minutes=1)
    day_before = seen.time() == time() and seen.date() == local.date() and local.hour >= 21
    return local if same_clock or (day_before and day_of(declared) > seen.date()) else declared


def own_microdata_time(metadata: Metadata, article: list[Box], language: str) -> str:
    """The microdata time that no teaser, comment or other item encloses."""
    own = {outer.element for box in article for outer in box.upwards()}
    for stamp in metadata.time_elements[:100]:
        around = list(takewhile(lambda element: element not in own, stamp.iterancestors()))
        if not any(_is_other_item(element, language) for element in around):
            return str(stamp.get("content") or stamp.get("datetime") or text_in(stamp))
    return ""


def _is_other_item(element: Element, language: str) -> bool:
    if element.tag in ("html", "head", "body"):
        return False
    is_masthead = element.tag == "header" and element.getparent().tag == "body"
    is_item = is_masthead or element.tag in ("article", "aside") or element.get("itemscope") is not None
    if is_item or hints_of(element.get("class", ""), language) & Hint.JUNK:
        return True
    return any(heading.find(".//a") is not None for heading in islice(element.iter(*HEADINGS), 3))


def _shown(lines: list[Line], language: str, now: datetime | None = None) -> Iterator[datetime]:
    """With `now`, leaves out what may be a masthead's or a footer's clock."""
    texts = {line.index: line.text.lower() for line in lines}
    for line in lines:
        # A calendar leaf has a line each for the day, the month and the year, and the hour may have one too.
        parts = takewhile(lambda text: 0 < len(text) < 11, (texts.get(line.index + step, "") for step in (1, 2)))
        moment = _time_in(line, texts.get(line.index - 1, ""), " ".join(parts), language)
        if moment and not (now and _is_clock(moment, now) and not _in_article(line)):
            yield moment


def _is_clock(moment: datetime, now: datetime) -> bool:
    on_the_minute = now - timedelta(minutes=2) < moment < now + timedelta(minutes=2)
    return on_the_minute or moment == datetime.combine(day_of(now), time(), VILNIUS)


def _in_article(line: Line) -> bool:
    return any(box.tag == "article" or box.hints & Hint.BODY for box in line.box.upwards())


def _time_in(line: Line, previous: str, following: str, language: str) -> datetime | None:
    updated = phrases(language, "updated")
    if is_revision_time(line.box.element) or (updated.search(previous) and not any(map(str.isdigit, previous))):
        return None
    text = updated.split(phrases(language, "published").split(line.text.lower())[-1])[0]
    if not text.strip(" ,(|"):
        return None
    for tag in islice(line.box.element.iter("time", "abbr", "span"), 20):
        stamp, label = tag.get("datetime") or tag.get("content") or tag.get("title"), text_in(tag)
        is_own = stamp and label and label.lower()[-8:] in text and not is_revision_time(tag)
        if is_own and (moment := find_moment(stamp, language)):
            return moment
    return find_moment(f"{text} {following}" if len(text) < 11 or _HOUR.match(following) else text, language)
