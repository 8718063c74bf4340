from dataclasses import replace
from datetime import UTC, datetime, timedelta

from store import frontier
from store.frontier import TOO_OLD, Page, PageState, Priority

NOW = datetime(2026, 3, 2, tzinfo=UTC)
SINCE, OLD = NOW - timedelta(days=731), NOW - timedelta(days=900)


def page(number, **changes):
    return replace(Page(f"example.lt#{number}", f"https://example.lt/a-{number}", Priority.ARCHIVE), **changes)


def waiting(conn, since=SINCE):
    return [int(each.key.partition("#")[2]) for each in frontier.untried(conn, "example", list(Priority), since, 99)]


def test_a_page_is_queued_once_and_a_feed_moves_it_up(conn):
    assert frontier.add(conn, "example", [page(1), page(2), page(2)]) == 2
    assert frontier.add(conn, "example", [page(1, priority=Priority.FEED)]) == 0
    assert waiting(conn) == [1]


def test_a_page_with_no_date_is_tried_again_when_a_listing_gives_one(conn):
    frontier.add(conn, "example", [page(1)])
    frontier.save(conn, "example", [page(1, state=PageState.SKIPPED, reason="no_date")])
    frontier.add(conn, "example", [page(1)])
    assert waiting(conn) == []
    frontier.add(conn, "example", [page(1, listed_at=NOW)])
    assert waiting(conn) == [1]


def test_an_undated_archive_ends_where_its_ids_prove_too_old(conn):
    frontier.add(conn, "example", [page(number) for number in (7, *range(500_000, 500_006))])
    frontier.save(conn, "example", [page(500_005, state=PageState.STORED, dated=NOW)])
    frontier.save(conn, "example", [page(number, dated=OLD, reason=TOO_OLD) for number in (500_004, 500_003)])

    frontier.date_by_ids(conn, "example", SINCE, sample=3)
    assert waiting(conn) == [500_002, 500_001, 500_000, 7]
    frontier.date_by_ids(conn, "example", SINCE, sample=2)
    assert waiting(conn) == [7]
    assert waiting(conn, since=OLD) == list(range(500_004, 499_999, -1))
