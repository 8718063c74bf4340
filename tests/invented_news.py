"""Invented articles and a predictable tone tool, for tests whose subject is not the model."""

import itertools
from dataclasses import dataclass, field
from datetime import datetime

from scoring.companies.editing import save_company
from scoring.figures.scope import Scope
from scoring.pipeline import link, match, score
from scoring.pipeline.ingest import ingest_articles
from scoring.pipeline.tools import register_tool
from store.records import VILNIUS, Article, Company, Prediction, Tone

NOW = datetime(2027, 1, 2, 12, tzinfo=VILNIUS)
SCOPE = Scope(NOW.date(), "keywords")
GOOD, BAD, PLAIN = "Pelnas augo.", "Skirta bauda.", "Posėdis vyks rytoj."
numbers = itertools.count(1)


@dataclass
class Keywords:
    """ "augo" is positive and "bauda" negative. Toward a company, only the words after its name count."""

    name: str = "keywords"
    version: str = "1"
    reads_target: bool = True
    asked: list = field(default_factory=list)

    def predict(self, passages):
        self.asked += passages
        texts = [each.text[each.target[0].end :].split(",")[0] if each.target else each.text for each in passages]
        return [Prediction(Tone(tone), tone) for tone in (("augo" in text) - ("bauda" in text) for text in texts)]


class Failing(Keywords):
    failure = ValueError("cannot read it")

    def predict(self, passages):
        if any(BAD in passage.text for passage in passages):
            raise self.failure
        return super().predict(passages)


def article(title, *paragraphs, published=NOW, portal="aidas", url=None, **more):
    if isinstance(published, str):
        published = datetime.fromisoformat(published).replace(tzinfo=VILNIUS)
    url = url or f"https://{portal}.example/{next(numbers)}"
    return Article(url, url, portal, published, title, "\n".join(paragraphs), **more)


def track(conn, name, **more):
    return save_company(conn, Company(name, **more))


def publish(conn, *articles, tool=None):
    """Stores, matches and scores them, and gives their ids."""
    ids = [each.id for each in ingest_articles(conn, articles, NOW)]
    process(conn, tool)
    return ids


def match_all(conn):
    """Links and matches what is waiting, and says how many articles were matched."""
    while link.link_next(conn):
        pass
    return sum(iter(lambda: match.match_next(conn, "lt"), 0))


def process(conn, tool=None):
    tool = tool or Keywords()
    version = register_tool(conn, tool)
    while match_all(conn) or score.score_next(conn, tool, version):
        pass


def begin_rescoring(conn, batches=0, tool=None):
    """A second version arrives, or goes on, and scores only so many batches."""
    tool = tool or Keywords(version="2")
    version = register_tool(conn, tool)
    match_all(conn)
    for _ in range(batches):
        score.score_next(conn, tool, version)
