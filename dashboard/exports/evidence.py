"""Tables of what the figures are made of: articles, their sentences, and analysts' corrections."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial

from more_itertools import chunked

from dashboard.exports.request import ExportRequest
from scoring.figures.listing import Entry, entries
from scoring.figures.scope import Scope
from scoring.figures.sentences import Sentence, explain
from scoring.pipeline.corrections import orphans
from store.files.export_table import DECIMAL, FLAG, MOMENT, PRECISE, TEXT, WHOLE, Row, Table
from store.news import articles as stored_articles
from store.news.articles import Heading
from store.postgres.connection import Connection
from store.records import Article
from store.review import corrections as stored_corrections
from store.review.corrections import Correction
from store.scoring.counts import Flag

EXPLAINED_AT_ONCE = 200
MARKS = (Flag.PASSING, Flag.SPONSORED, Flag.PAYWALLED, Flag.PRESS_RELEASE, Flag.CORRECTED)
ARTICLE = {"url": TEXT, "portal": TEXT, "published": MOMENT, "title": TEXT}
HEADING = {"company": TEXT} | ARTICLE


def heading_cells(heading: Heading | Article) -> Row:
    """Under `ARTICLE`."""
    return heading.url, heading.portal, heading.published, heading.title


def articles(conn: Connection, request: ExportRequest) -> Table:
    """Exactly those counted in the companies' figures."""
    scope = request.scope
    listed = (
        (name, entry)
        for name, found in request.subjects(partial(scope.load, conn))
        for entry in entries(conn, scope.counted(found), scope)
    )
    return listed_articles(listed, scope)


def listed_articles(listed: Iterable[tuple[str, Entry]], scope: Scope) -> Table:
    """Any entries, each with its company's name."""
    shown = ~Flag(0) if scope.corrected else ~Flag.CORRECTED
    marks = [int(mark & shown) for mark in MARKS]
    rows = (
        (
            *(name, *heading_cells(entry.heading), entry.story, *entry.tally, entry.ari),
            *(int(entry.flags) & mark for mark in marks),
            entry.left_out and str(entry.left_out.name).lower(),
        )
        for name, entry in listed
    )
    columns = HEADING | dict.fromkeys(("story", "positive", "negative", "neutral"), WHOLE) | {"ari": DECIMAL}
    return Table("articles", columns | {str(mark.name).lower(): FLAG for mark in MARKS} | {"left_out": TEXT}, rows)


def sentences(conn: Connection, request: ExportRequest) -> Table:
    """Those counted in the companies' articles: their tones add up to each article's counts."""
    scope = request.scope

    def rows() -> Iterator[Row]:
        for company in request.companies:
            counted = scope.counted(scope.load(conn, [company.id])).article.tolist()
            for batch in chunked(counted, EXPLAINED_AT_ONCE):
                explained = explain(conn, batch, scope.tool, scope.corrected, scope.newest)
                for each in map(explained.__getitem__, batch):
                    heading = (company.name, *heading_cells(each.stored.article))
                    yield from ((*heading, *cells) for cells in _sentence_cells(each.sentences, company.id, scope))

    columns = HEADING | {"position": WHOLE, "sentence": TEXT, "tone": TEXT, "tool_tone": TEXT, "tool_score": PRECISE}
    columns |= {"about_company": FLAG, "tone_toward_company": TEXT, "corrected_by": TEXT}
    return Table("sentences", columns, rows())


def _sentence_cells(found: list[Sentence], company: int, scope: Scope) -> Iterator[Row]:
    for sentence in found:
        toward = sentence.toward.get(company)
        if counted := toward if scope.focused else sentence.overall:
            yield (
                *(sentence.position + 1, sentence.text, counted.tone.label),
                *(counted.by_tool.tone.label, counted.by_tool.score),
                *(company in sentence.targets, toward and toward.tone.label),
                counted.correction and counted.correction.made.who,
            )


def corrections(conn: Connection, request: ExportRequest) -> Table:
    """Of the companies' articles in the window, counted or not. Oldest first, the undone ones included."""
    names = {company.id: company.name for company in request.companies}
    history = stored_corrections.history(conn, set(request.scope.load(conn, names).article.tolist()))
    history = [each for each in history if each.company is None or each.company in names]
    return listed_corrections(conn, history, names, {each.id for each in orphans(conn, request.language)})


def listed_corrections(
    conn: Connection, history: Sequence[Correction], names: Mapping[int, str], lost: Collection[int]
) -> Table:
    """Any corrections, given the companies' names and the ids of those that lost their sentence."""
    headings = stored_articles.headings(conn, {each.article for each in history})
    rows = (
        (
            *(names.get(each.company or 0), *heading_cells(headings[each.article]), each.kind, each.sentence),
            *(None if each.tone is None else each.tone.label, each.made.who, each.made.when, each.made.why),
            *((each.undone.who, each.undone.when) if each.undone else (None, None)),
            each.id in lost,
        )
        for each in history
    )
    columns = HEADING | {"kind": TEXT, "sentence": TEXT, "tone": TEXT, "made_by": TEXT, "made_at": MOMENT}
    columns |= {"reason": TEXT, "undone_by": TEXT, "undone_at": MOMENT, "sentence_gone": FLAG}
    return Table("corrections", columns, rows)
