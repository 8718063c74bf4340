"""When an article was published. Only what speaks of this article counts; scripts and the day of the crawl never do."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from itertools import takewhile

from crawler.extraction.layout import HEADINGS, Box, Element, Line, tidy
from crawler.extraction.margins import Margins
from crawler.extraction.markup import Markup, names_in
from crawler.extraction.roles import Role, role_of
from crawler.extraction.vocabulary import phrases
from scoring.languages import language_data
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
_MODIFIED = re.compile("updat|modif|edit", re.IGNORECASE)


def publication_time(
    stated: Iterable[str],
    markup: Markup,
    margins: Margins,
    url: str,
    listed_at: datetime | None,
    now: datetime,
    language: str,
) -> datetime | None:
    """The first believable time, most trusted source first. A bare day takes its hour from a later source."""

    def candidates() -> Iterator[datetime | None]:
        declared = [markup.first(_META_NAMES[0]), names_in(markup.article.get("datePublished"))]
        declared += [*map(markup.first, _META_NAMES[1:]), *stated, names_in(markup.page.get("datePublished"))]
        yield from (read_time(text, language) for text in declared if text)
        yield from _shown(margins.byline, language)
        yield from (moment for moment in _shown(margins.above, language) if not _is_clock(moment, now))
        yield listed_at and (listed_at if listed_at.tzinfo else listed_at.replace(tzinfo=VILNIUS))
        if match := _IN_ADDRESS.search(url):
            yield read_time("-".join(match.groups()), language)
        yield from (moment for moment in _shown(margins.below, language) if not _is_clock(moment, now))

    believable = (
        moment.astimezone(VILNIUS) for moment in candidates() if moment and EARLIEST < moment < now + CLOCK_ERROR
    )
    first = next(believable, None)
    if first is None or first.time() != time():
        return first
    return next((moment for moment in believable if moment.date() == first.date() and moment.time() != time()), first)


def own_stamp(markup: Markup, article: list[Box], language: str) -> str:
    """The microdata time that no teaser, comment or other item encloses."""
    own = {outer.element for box in article for outer in box.upwards()}
    for stamp in markup.stamps:
        around = list(takewhile(lambda element: element not in own, stamp.iterancestors()))
        if not any(_is_other_item(element, language) for element in around):
            return str(stamp.get("content") or stamp.get("datetime") or tidy("".join(stamp.itertext())))
    return ""


def _is_other_item(element: Element, language: str) -> bool:
    if element.tag in ("html", "head", "body"):
        return False
    is_item = element.tag in ("article", "aside") or element.get("itemscope") is not None
    has_title = any(heading.find(".//a") is not None for heading in element.iter(*HEADINGS))
    return is_item or has_title or bool(role_of(element.get("class", ""), language) & Role.JUNK)


def _is_clock(moment: datetime, now: datetime) -> bool:
    """Mastheads and footers show today's date."""
    return day_of(moment) == day_of(now) and (moment.time() == time() or abs(now - moment) < timedelta(minutes=2))


def _shown(lines: list[Line], language: str) -> Iterator[datetime]:
    updated = phrases(language, "updated")
    texts = {line.index: line.text for line in lines}
    for line in lines:
        label = texts.get(line.index - 1, "").lower()
        if _MODIFIED.search(line.box.element.get("class", "")) and "publish" not in line.box.element.get("class", ""):
            continue
        if updated.search(label) and not any(map(str.isdigit, label)):
            continue
        text = updated.split(line.text.lower())[0]
        if not text.strip(" ,(|"):
            continue
        stamp = next((tag.get("datetime") for tag in line.box.element.iter("time") if _is_own_stamp(tag, line)), None)
        # The hour may be a line of its own.
        hour = following if re.fullmatch(r"\W*\d\d?:\d\d\W*", following := texts.get(line.index + 1, "")) else ""
        if moment := (stamp and read_time(stamp, language)) or read_time(f"{text} {hour}".strip(), language):
            yield moment


def _is_own_stamp(tag: Element, line: Line) -> bool:
    marks = f"{tag.get('class', '')} {tag.get('itemprop', '')}"
    return tidy("".join(tag.itertext()) or "\n?") in line.text and ("ublish" in marks or not _MODIFIED.search(marks))


def read_time(text: str, language: str) -> datetime | None:
    """A time as machines or people write it. Without a zone it is Vilnius time."""
    text = text.strip()[:200]
    moment = None
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"1\d{9}(?:\d{3})?", text):
            return datetime.fromtimestamp(int(text[:10]), UTC)
        is_mail_style = re.match(r"[A-Z][a-z]{2}, \d", text)
        moment = parsedate_to_datetime(text) if is_mail_style else datetime.fromisoformat(text.upper())
    moment = moment or _written_time(text.lower(), language)
    return moment and (moment if moment.tzinfo else moment.replace(tzinfo=VILNIUS))


def _written_time(text: str, language: str) -> datetime | None:
    months = language_data(language, "pages")["months"]
    for pattern in _written_forms(language):
        if match := pattern.search(text):
            name = match["month"]
            month = (
                int(name) if name.isdecimal() else next(n for n, stem in enumerate(months, 1) if re.match(stem, name))
            )
            clock = (int(match[part] or 0) for part in ("hour", "minute", "second"))
            with suppress(ValueError):
                return datetime(int(match["year"]), month, int(match["day"]), *clock, tzinfo=VILNIUS)
    return None


@cache
def _written_forms(language: str) -> list[re.Pattern[str]]:
    data = language_data(language, "pages")
    year, day, number = r"(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)", r"(?P<month>\d\d?)"
    name = rf"(?P<month>(?:{'|'.join(data['months'])})(?:{'|'.join(data['month_endings'])})?)\b\.?"
    clock = r"(?!\d)(?:[\W_t]{1,5}(?P<hour>[0-2]?\d):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    year_word, day_word = (rf"(?: ?{data[word]})?" for word in ("year_word", "day_word"))
    forms = (
        rf"{year} ?[-./ ] ?{number} ?[-./ ] ?{day}",
        rf"{year}{year_word},? ?{name} ?{day}{day_word}",
        rf"{day}[-./]{number}[-./]{year}",
        rf"{day}{day_word} {name},? {year}",
        rf"{name} {day}{day_word},? {year}",
    )
    return [re.compile(rf"(?<!\d){form}{clock}") for form in forms]
