"""The words of each alert."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dashboard.alerts.message import AlertLine, AlertMessage, Section
from dashboard.presentation import wording
from dashboard.presentation.accuracy_wording import accuracy_sentence, new_version_note
from dashboard.presentation.locale import Locale
from dashboard.presentation.templates import web_link
from dashboard.url_state import UrlState
from scoring.figures.brief import Brief, BriefItem, News, quotes
from scoring.figures.listing import by_story, entries
from scoring.figures.scope import Scope
from scoring.figures.spikes import Spike
from scoring.validation.tool_accuracy import tool_accuracy
from store.crawling.health import PortalHealth
from store.postgres.connection import Connection
from store.records import Company
from store.scoring.counts import Flag

MOST_COMPANIES = 30
MOST_STORIES = 5


@dataclass(frozen=True, slots=True)
class Composer:
    locale: Locale
    dashboard_url: str
    demo: bool = False

    def brief(self, conn: Connection, found: Brief, unmatched: int) -> AlertMessage:
        say, locale, scope = self.locale.say, self.locale, found.scope
        sections = [
            Section(self._spike_heading(company), self._spike_lead(spike), self._company_link(scope, company))
            for company, spike in found.spikes.items()
        ]
        sections += [self._news(conn, scope, news) for news in found.news[:MOST_COMPANIES]]
        others = {
            say("More companies in the news"): [news.company.name for news in found.news[MOST_COMPANIES:]],
            say("Nothing new on the portals that were crawled"): [company.name for company in found.quiet],
            say("Not crawled, so their news is missing"): [portal.name for portal in found.not_crawled],
        }
        sections += [Section(heading, self._some_of(names)) for heading, names in others.items() if names]
        if unmatched:
            waiting = locale.plural("{n} article", "{n} articles", unmatched)
            sections.append(Section(say("Not read yet, and left for the next brief"), waiting))
        stories = locale.plural("{n} story", "{n} stories", len({i.entry.story for n in found.news for i in n.items}))
        subject = say("Morning brief, {day}: {stories}", day=locale.day(found.until), stories=stories)
        since = say("New since {moment}.", moment=locale.moment(found.since))
        return self._message("brief", subject, sections, self._link("/today"), f"{since} {self._accuracy(conn, scope)}")

    def spike(self, conn: Connection, scope: Scope, company: Company, spike: Spike) -> AlertMessage:
        listed = {each.heading.id: each for each in entries(conn, scope.load(conn, [company.id], spike.window), scope)}
        items = [BriefItem(copies[0], len(copies)) for copies in by_story(listed[each] for each in spike.articles)]
        page = self._company_link(scope, company, as_of=scope.as_of, window="7d")
        section = Section(company.name, self._spike_lead(spike), page, self._lines(conn, scope, items))
        return self._message("spike", self._spike_heading(company), [section], page, self._accuracy(conn, scope))

    def failing(self, portals: Sequence[PortalHealth]) -> AlertMessage:
        say = self.locale.say
        lines = tuple(
            AlertLine(
                portal.name,
                quote=self.locale.message(portal.reason.words) if portal.reason else "",
                note=say("Last good crawl: {moment}.", moment=self.locale.moment(portal.last_success))
                if portal.last_success
                else say("It has never been crawled."),
            )
            for portal in portals
        )
        section = Section(say("Until crawling works again, news from here is missing"), lines=lines)
        subject = say("Crawling fails: {portals}", portals=", ".join(portal.name for portal in portals))
        return self._message("portal", subject, [section], self._link("/sources"))

    def trial(self) -> AlertMessage:
        section = Section(self.locale.say("Alerts from Atgarsis will arrive here."))
        return self._message("test", self.locale.say("A test alert"), [section], self._link("/today"))

    def _news(self, conn: Connection, scope: Scope, news: News) -> Section:
        lead = self.locale.plural("{n} article", "{n} articles", sum(item.copies for item in news.items))
        page = self._company_link(scope, news.company, window="7d")
        return Section(news.company.name, lead, page, self._lines(conn, scope, news.items))

    def _lines(self, conn: Connection, scope: Scope, items: Sequence[BriefItem]) -> tuple[AlertLine, ...]:
        shown, more = items[:MOST_STORIES], len(items[MOST_STORIES:])
        quoted = quotes(conn, [item.entry for item in shown], scope)
        below_title = {article: sentence.text for (article, _), sentence in quoted.items() if sentence.paragraph}
        rest = [AlertLine(self.locale.plural("and {n} more story", "and {n} more stories", more))] if more else []
        return (*(self._line(item, below_title) for item in shown), *rest)

    def _line(self, item: BriefItem, quoted: Mapping[int, str]) -> AlertLine:
        locale, heading, ari = self.locale, item.entry.heading, item.entry.ari
        notes = [heading.portal, locale.moment(heading.published)]
        if item.copies > 1:
            notes.append(locale.plural("published {n} time", "published {n} times", item.copies))
        line = AlertLine(
            _cut(heading.title or heading.url, 250), web_link(heading.url), _cut(quoted.get(heading.id, ""), 400)
        )
        if ari is None:
            return replace(
                line, note=" · ".join([locale.say(wording.REASONS[item.entry.left_out or Flag.PENDING]), *notes])
            )
        tone = wording.tone_of(ari)
        score = f"{wording.SIGNS[tone]} {locale.say(wording.TONES[tone])}, {locale.number(ari)}"
        return replace(line, note=" · ".join([score, *notes]), tone=tone.label)

    def _spike_heading(self, company: Company) -> str:
        return self.locale.say("Spike in negative coverage: {company}", company=company.name)

    def _spike_lead(self, spike: Spike) -> str:
        values = {"stories": self.locale.number(spike.stories), "usual": self.locale.number(spike.usual, 1)}
        return self.locale.say("Clearly negative stories in two days: {stories}. Usually: {usual}.", **values)

    def _some_of(self, names: Sequence[str]) -> str:
        return ", ".join(names[:MOST_COMPANIES]) + (
            f" (+{len(names) - MOST_COMPANIES})" if names[MOST_COMPANIES:] else ""
        )

    def _accuracy(self, conn: Connection, scope: Scope) -> str:
        if scope.newest:
            return new_version_note(scope.tool, self.locale)
        return accuracy_sentence(tool_accuracy(conn, scope.tool), self.locale)

    def _company_link(self, scope: Scope, company: Company, **parts: object) -> str:
        """The company's page lacks the articles that only a new version has scored."""
        if scope.newest:
            return self._link("/articles", company=company.id, as_of=scope.as_of, window="7d", sort="worst", newest=1)
        return self._link("/company", company=company.id, **parts)

    def _link(self, path: str, **parts: object) -> str:
        return self.dashboard_url + UrlState(path, {}).link(lang=self.locale.language, **parts)

    def _message(
        self, kind: str, subject: str, sections: Sequence[Section], url: str, footer: str = ""
    ) -> AlertMessage:
        if self.demo:
            subject = self.locale.say("{subject} (demonstration, invented news)", subject=subject)
        return AlertMessage(kind, self.locale.language, subject, tuple(sections), url, footer)


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
