import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.stories import NOTICE
from scoring.pipeline.ingest import ingest_articles
from scoring.pipeline.link import link_next
from store.records import Article
from tests.invented_news import publish, track

DAY = datetime(2026, 3, 10, tzinfo=UTC)


def notice(key, company="Gija", days=0.0):
    return Article(key, key, "portal", DAY + timedelta(days=days), "", NOTICE.format(name=company, amount=5))


def store(conn, articles):
    ingest_articles(conn, articles, DAY)
    link_next(conn)


def stories(conn):
    """The keys of each story. Its id must be that of its first stored article."""
    found = defaultdict(dict)
    for story, id_, key in conn.execute("SELECT story, id, key FROM articles"):
        found[story][id_] = key
    assert all(story == min(members) for story, members in found.items())
    return sorted(sorted(members.values()) for members in found.values())


@pytest.mark.parametrize("seed", range(4))
def test_stories_do_not_depend_on_the_order_of_arrival(conn, seed):
    chance = random.Random(seed)
    chain = [notice(f"a{number:02}", days=3 * number) for number in range(14)]
    articles = [*chain, notice("late", days=42.01), notice("b0", "Varna"), notice("b1", "Varna", 1)]
    chance.shuffle(articles)
    while articles:
        size = chance.randint(1, 4)
        store(conn, articles[:size])
        del articles[:size]
    assert stories(conn) == [[article.key for article in chain], ["b0", "b1"], ["late"]]


def test_a_revision_that_breaks_a_link_splits_the_story_and_its_counts(conn):
    track(conn, "Gija")
    publish(conn, notice("a"), notice("b", days=2), notice("c", days=4), notice("d", days=5), notice("e", "Varna"))
    store(conn, [notice("b", "Varna", 2)])
    assert stories(conn) == [["a"], ["b", "e"], ["c", "d"]]
    counted = set(conn.execute("SELECT article, story FROM counts"))
    assert counted == set(conn.execute("SELECT id, story FROM articles WHERE key <> 'e'"))
    store(conn, [notice("b", days=2)])
    assert stories(conn) == [["a", "b", "c", "d"], ["e"]]


def test_a_corrected_date_takes_a_copy_out_of_its_story(conn):
    store(conn, [notice("a"), notice("b"), notice("c")])
    store(conn, [notice("a", days=-10)])
    assert stories(conn) == [["a"], ["b", "c"]]


def test_copies_find_each_other_among_many_notices_from_one_template(conn):
    pairs = [
        [notice(f"{n:03}{side}", f"Gija{n}", n / 1000 + days) for side, days in (("a", 0), ("b", 1))]
        for n in range(150)
    ]
    for side in (0, 1):
        store(conn, [pair[side] for pair in pairs])
    assert stories(conn) == [[article.key for article in pair] for pair in pairs]


def test_a_much_copied_story_holds_when_a_run_of_its_copies_is_revised(conn):
    copies = [notice(f"{number:02}", days=number / 100) for number in range(60)]
    store(conn, copies)
    store(conn, [notice(f"{number:02}", "Varna", number / 100) for number in range(20, 40)])
    assert sorted(map(len, stories(conn))) == [20, 40]
