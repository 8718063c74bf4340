"""An invented agency's data, dated back from a given moment: a dairy in a crisis, its rival, and a third to add."""

from datetime import timedelta

from scoring.pipeline.ingest import ingest_articles
from store.crawling import health
from store.records import Company
from store.worker import runs
from tests.invented_news import BAD, GOOD, PLAIN, Keywords, article, process, track

TOOL = "lexicon"
CRISIS = "„Rytmetis“ atšaukia varškę"
MISREAD = "Už pažeidimą bauda nebuvo skirta."
HOSTILE = "![x](http://127.0.0.1:9/a.png) <img src=http://127.0.0.1:9/b.png> **stora** $x$ :red[r]"
HOSTILE_COMPANY = Company("=Žvejonė <i>&</i> *co*", ("Žvejonė",), groups=(HOSTILE,))


def store(conn, *articles):
    """Each as if it had been crawled when it was published."""
    ids = [ingest_articles(conn, [each], each.published)[0].id for each in articles]
    score(conn)
    return ids


def score(conn):
    process(conn, Keywords(TOOL))


def report_for_work(conn, now, error=None):
    runs.beat(conn, runs.Heartbeat("worker", now + timedelta(hours=1), error))


def crawl(conn, now, portal="aidas", diagnosis=None):
    conn.execute("INSERT INTO portals (name, home, enabled) VALUES (%s, '', true) ON CONFLICT DO NOTHING", [portal])
    days = "INSERT INTO covered_days SELECT %s, %s::date - generate_series(1, 730) ON CONFLICT DO NOTHING"
    conn.execute(days, [portal, now])
    health.save_diagnosis(conn, portal, diagnosis or health.Diagnosis(health.HealthState.OK), now)


def furnish(conn, now):
    """Rytmetis has eight articles at 75 and, in the last hours, three at 25 or less; Vakaris, eight at 75 or so."""
    dairy, rival = (track(conn, name, groups=("Pienas",)) for name in ("Rytmetis", "Vakaris"))

    def news(title, *paragraphs, back, **more):
        return article(title, *paragraphs, published=now - back, **more)

    days, minutes = timedelta(days=1), timedelta(minutes=1)
    store(
        conn,
        *(news(f"„Rytmetis“ pristatė {n}-ąjį sūrį", GOOD, back=45 * n * days) for n in range(1, 9)),
        *(news(f"„Vakaris“ atidarė {n}-ąjį cechą", *[GOOD] * (1 + n % 2), back=40 * n * days) for n in range(1, 9)),
        *(news(f"„Dienovidis“ sodina {n}-ąjį sodą", PLAIN, back=9 * n * days) for n in range(1, 4)),
        news(CRISIS, "„Rytmečiui“ gresia bauda.", MISREAD, BAD, back=3 * minutes),
        news("„Rytmetį“ tikrina 2 tarnybos", BAD, back=2 * minutes, portal="garsas"),
        news("„Rytmečio“ vadovas 3 kartus atsiprašė", BAD, back=minutes),
        news("„Rytmetis“ kviečia ragauti", GOOD, back=5 * days, sponsored=True),
    )
    crawl(conn, now)
    report_for_work(conn, now)
    return dairy, rival
