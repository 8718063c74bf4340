"""How well and how fast copies are linked into stories, on real texts with generated edits.

Usage: python -m benchmarks.stories FILE [NOTICES], where FILE is JSON Lines with `title` and `text`.
"""

import json
import random
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from scoring.pipeline.ingest import ingest_articles
from scoring.pipeline.link import link_next
from store.news.stories import stories_of
from store.postgres.connection import connect, scalar
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer
from store.records import Article

DAY = datetime(2026, 3, 10, tzinfo=UTC)
NOTICE = (
    "Bendrovė „{name}“ akcininkams išmokės {amount} tūkst. eurų dividendų. Sprendimą priėmė visuotinis akcininkų "
    "susirinkimas, pranešė įmonė per Vilniaus biržą. Dividendus gaus asmenys, kurie bus akcininkai teisių apskaitos "
    "dienos pabaigoje. Likusį pelną nuspręsta perkelti į kitus finansinius metus ir skirti gamybos plėtrai."
)


def reworded(text, chance, share):
    words = text.split(" ")
    return " ".join(chance.choice(["taip", "dar", "jau", "gana"]) if chance.random() < share else w for w in words)


EDITS = {
    "5% of words replaced": lambda text, other, chance: reworded(text, chance, 0.05),
    "12% of words replaced": lambda text, other, chance: reworded(text, chance, 0.12),
    "first third kept": lambda text, other, chance: text[: max(200, len(text) // 3)],
    "last half kept": lambda text, other, chance: text[len(text) // 2 :],
    "half as much added": lambda text, other, chance: f"{text}\n{other[: len(text) // 2]}",
    "first half kept, 5% replaced": lambda text, other, chance: reworded(text[: len(text) // 2], chance, 0.05),
}


def stored(conn, texts, day):
    """The articles' stories, in order, and the milliseconds of CPU an article, the server's included."""
    server = psutil.Process(scalar(conn, "SELECT pg_backend_pid()"))
    ids, spent = [], 0.0
    for start in range(0, len(texts), 200):
        batch = [
            Article(f"{day}/{number}", "", "portal", day + timedelta(seconds=number), title, text)
            for number, (title, text) in enumerate(texts[start : start + 200], start)
        ]
        ids += [each.id for each in ingest_articles(conn, batch, day)]
        spent -= time.process_time() + sum(server.cpu_times()[:2])
        link_next(conn)
        spent += time.process_time() + sum(server.cpu_times()[:2])
    story = stories_of(conn, ids)
    return [story[id_] for id_ in ids], spent * 1000 / len(texts)


def main(file, notices=2000):
    rows = [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]
    texts = list({row["text"]: (row["title"], row["text"]) for row in rows if len(row["text"]) > 400}.values())
    days = (DAY + timedelta(days=10 * number) for number in range(100))
    chance, originals, notices = random.Random(1), texts[:200], int(notices)
    with tempfile.TemporaryDirectory() as folder, PrivateServer(Path(folder)).running() as url, connect(url) as conn:
        migrate(conn)
        print("| articles | result | CPU ms an article |\n|---|---|---|")
        found, cost = stored(conn, texts, next(days))
        print(f"| {len(texts)} different articles on one day | {len(set(found))} stories | {cost:.2f} |")
        for name, edit in EDITS.items():
            others = (text for _, text in reversed(texts))
            copies = [("Kita antraštė", edit(text, next(others), chance)) for _, text in originals]
            found, cost = stored(conn, originals + copies, next(days))
            joined = sum(one == other for one, other in zip(found, found[len(originals) :], strict=False))
            print(f"| {len(originals)} retitled copies, {name} | {joined} joined | {cost:.2f} |")
        for size in (notices // 4, notices):
            templated = [("", NOTICE.format(name=f"Gija{number}", amount=number + 7)) for number in range(size)]
            found, cost = stored(conn, templated * 2, next(days))
            print(f"| {size} companies' notices, each twice | {len(set(found))} stories | {cost:.2f} |")
        found, cost = stored(conn, originals[:1] * notices, next(days))
        print(f"| one article {notices} times | {len(set(found))} stories | {cost:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
