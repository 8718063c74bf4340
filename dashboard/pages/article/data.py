"""One article, sentence by sentence."""

from dataclasses import dataclass, replace

from dashboard.pages.shared.data import named
from dashboard.request import RequestContext
from dashboard.url_state import BadUrl
from scoring.figures.listing import Entry, entries
from scoring.figures.scope import Window
from scoring.figures.sentences import Explanation, Sentence, SentenceTone, explain
from scoring.language.text import normalised
from scoring.validation.tool_accuracy import ToolAccuracy, tool_accuracy
from store.news import articles, companies
from store.news.articles import StoredArticle
from store.postgres.connection import Connection
from store.records import Company, day_of
from store.review.corrections import Correction
from store.scoring import tasks


@dataclass(frozen=True, slots=True)
class ArticleData:
    explanation: Explanation
    companies: dict[int, Company]
    """Every one, by id."""
    company: Company | None
    """The one that the article is read for."""
    entry: Entry | None
    """How it counts for that company."""
    focused: bool
    selected: Sentence | None
    copies: list[StoredArticle]
    """The first to be published first, this one included."""
    accuracy: ToolAccuracy
    waiting: bool
    """It names a company, or has yet to be searched for one."""

    def counted_tone(self, sentence: Sentence) -> SentenceTone | None:
        """The one that goes into the sum. In the company-focused figure, other sentences have none."""
        return sentence.toward.get(self.company.id) if self.focused and self.company else sentence.overall

    @property
    def in_force(self) -> list[Correction]:
        return [correction for correction in self.explanation.corrections if not correction.undone]

    def lost_its_sentence(self, correction: Correction) -> bool:
        present = {normalised(sentence.text) for sentence in self.explanation.sentences}
        return bool(present and correction.sentence and normalised(correction.sentence) not in present)


def load(conn: Connection, ctx: RequestContext) -> ArticleData:
    article, scope = ctx.url.number("article") or 0, ctx.scope
    if not (found := explain(conn, [article], scope.tool, scope.corrected, scope.newest).get(article)):
        raise BadUrl("article")
    every = {company.id: company for company in companies.every(conn)}
    mentioned = [every[each] for each in sorted(found.prominent, key=lambda each: not found.prominent[each])]
    company = next((each for each in (*named(conn, ctx), *mentioned) if each in mentioned), None)
    day, entry = day_of(found.stored.article.published), None
    if company:
        unfiltered = replace(scope, portals=())
        counts = unfiltered.load(conn, [company.id], Window(day, day))
        entry = next(entries(conn, counts[counts.article == article], scope), None)
    position = ctx.url.number("sentence")
    return ArticleData(
        found,
        every,
        company,
        entry,
        scope.focused,
        next((sentence for sentence in found.sentences if sentence.position == position), None),
        articles.of_story(conn, found.stored.story),
        tool_accuracy(conn, scope.tool),
        bool(company) or tasks.is_unmatched(conn, article),
    )
