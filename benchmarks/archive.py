"""An invented archive of any size, stored, matched and counted by the product's own stages.

Articles are 25 of the model-written sentences, about 1,800 characters, over 12 portals and two years. One in six names
some of 500 companies, the first of which gets a twelfth of all mentions; one in ten is a copy. A hash stands in for the
model, which would need days. Past 100,000, articles are repeated under new addresses and stories, in SQL.
"""

import itertools
import random
import time
import zlib
from dataclasses import dataclass, replace
from datetime import timedelta

from scoring.companies.editing import save_company
from scoring.pipeline import link, match, score
from scoring.pipeline.ingest import ingest_articles
from scoring.pipeline.tools import register_tool
from store.news.articles import FIELDS
from store.postgres.connection import scalar
from store.records import Article, Company, Prediction, Tone
from training.examples import WRITTEN, read_written

MOST_INVENTED = 100_000
PORTALS = [f"portalas{number}" for number in range(12)]
SYLLABLES = ["Žver", "Plum", "Skrub", "Gniol", "Trev", "Dziub", "Šnek", "Kriv", "Blez", "Vrom"]
STEMS = [a + b + c for a in SYLLABLES for b in ("al", "en", "ir", "ov", "ut") for c in "bdgklmnprs"]
WEIGHTS = list(itertools.accumulate(1 / (rank + 2) for rank in range(len(STEMS))))
COMPANIES = [Company(f"{stem}a", groups=(f"Sektorius {rank % 50}",)) for rank, stem in enumerate(STEMS)]


@dataclass
class Hashes:
    """Passes for the tool that the settings name."""

    name: str
    version: str
    reads_target: bool = True

    def predict(self, passages):
        tones = (Tone((0, 0, -1, 1)[zlib.crc32(passage.text.encode()) % 4]) for passage in passages)
        return [Prediction(tone, tone, (0.2, 0.6, 0.2)) for tone in tones]


def invent(count, end, days=730, tracked_share=1 / 6, seed=0):
    """Oldest first."""
    chance = random.Random(seed)
    written = read_written(*sorted(WRITTEN.glob("*.txt")))
    plain = [each.text.rstrip(".") + "." for each in written]
    named = [(text, each.companies[0][0]) for text, each in zip(plain, written, strict=True) if each.companies]
    marked = [f"{text[:start]}@{text[end:]}" for text, (start, end) in named]
    last = None
    for number in range(count):
        published, portal = end - timedelta(days=days * (1 - number / count)), chance.choice(PORTALS)
        url = f"https://{portal}.example/verslas/naujiena-{seed + 1}{number:07}"
        if last and chance.random() < 0.1:
            yield replace(last, key=url, url=url, portal=portal, published=published)
            continue
        sentences = chance.choices(plain, k=25)
        if chance.random() < tracked_share:
            for stem in chance.choices(STEMS, cum_weights=WEIGHTS, k=chance.choice([1, 1, 1, 2])):
                for at in chance.sample(range(25), chance.choice([1, 2, 3, 4])):
                    sentences[at] = chance.choice(marked).replace("@", f"„{stem}{chance.choice(['a', 'os', 'ai'])}“")
        text = "\n".join(" ".join(sentences[at : at + 3]) for at in range(1, 25, 3))
        yield (last := Article(url, url, portal, published, sentences[0].rstrip("."), text))


def repeat(conn, stored, count):
    kept = ", ".join(name for name in FIELDS if name not in ("key", "url"))
    offsets = f"generate_series({stored}, {count - 1}, {stored}) AS later"
    conn.execute(
        f"""INSERT INTO articles (id, story, key, url, stored_at, {kept})
            SELECT id + later, story + later, key || later, url || later, stored_at, {kept} FROM articles, {offsets};
            SELECT setval('articles_id_seq', {count});
            SET CONSTRAINTS ALL IMMEDIATE;
            DROP INDEX article_words_index;
            INSERT INTO article_words SELECT article + later, words FROM article_words, {offsets};
            SET maintenance_work_mem = '1GB';
            CREATE INDEX article_words_index ON article_words USING gin (words);
            INSERT INTO tasks (stage, article, published)
            SELECT 'match', id, published FROM articles WHERE id > {stored}"""
    )


def build(conn, count, tool, now):
    """Returns the seconds that each stage took."""
    stored = min(count, MOST_INVENTED)
    articles, storing = invent(stored, now), 0.0
    while batch := list(itertools.islice(articles, 1000)):
        started = time.perf_counter()
        ingest_articles(conn, batch, now)
        link.link_next(conn)
        storing += time.perf_counter() - started
    seconds = {"Storing and linking copies": storing} if stored == count else {}
    if stored < count:
        repeat(conn, stored, count)
    with conn.transaction():
        for company in COMPANIES:
            save_company(conn, company)
    for portal in PORTALS:
        conn.execute(
            "INSERT INTO portals (name, home, enabled) VALUES (%s, %s, true)", [portal, f"https://{portal}.example"]
        )
    conn.execute("INSERT INTO covered_days SELECT name, %s::date - generate_series(1, 730) FROM portals", [now])
    conn.execute("ANALYZE")
    version = register_tool(conn, Hashes(tool.name, tool.version))
    stages = {
        "Matching against 500 companies": lambda: match.match_next(conn, "lt"),
        "Scoring, the model apart": lambda: score.score_next(conn, Hashes(tool.name, tool.version), version),
    }
    for name, step in stages.items():
        started = time.perf_counter()
        while step():
            pass
        seconds[name] = time.perf_counter() - started
    conn.execute("VACUUM ANALYZE")
    assert scalar(conn, "SELECT count(*) FROM tasks") == 0
    return seconds
