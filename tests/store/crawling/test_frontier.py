from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from store.crawling import covered_days, frontier
from store.crawling.frontier import TOO_OLD, FrontierPage, PageState, Priority

NOW = datetime(2026, 3, 2, tzinfo=UTC)
SINCE, OLD = NOW - timedelta(days=731), NOW - timedelta(days=900)


def page(number, **changes):
    return replace(FrontierPage(f"example.lt#{number}", f"https://example.lt/a-{number}", Priority.ARCHIVE), **changes)


def waiting(conn, since=SINCE):
    pages = frontier.untried(conn, "example", list(Priority), since, None, 99)
    return [int(each.key.partition("#")[2]) for each in pages]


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


def test_a_dead_address_is_tried_under_a_new_spelling_but_not_without_end(conn):
    frontier.add(conn, "example", [page(1), page(2)])
    gone = {"state": PageState.SKIPPED, "reason": "gone"}
    frontier.save(conn, "example", [page(1, attempts=1, **gone), page(2, attempts=3, **gone)])
    frontier.add(conn, "example", [page(number, url=f"https://example.lt/b-{number}") for number in (1, 2)])
    assert [each.url for each in frontier.due_again(conn, "example", NOW, 9)] == ["https://example.lt/b-1"]


def test_a_second_look_is_not_stuck_behind_pages_that_fail_for_ever(conn):
    frontier.add(conn, "example", [page(1), page(2)])
    frontier.save(conn, "example", [page(1, attempts=40, due_at=OLD), page(2, state=PageState.STORED, due_at=NOW)])
    assert [each.key for each in frontier.due_again(conn, "example", NOW, 1)] == [page(2).key]


@pytest.mark.parametrize(
    ("lost", "changes", "is_open"),
    [
        (1, {"attempts": 1, "due_at": NOW}, True),
        (1, {"attempts": 9, "due_at": NOW}, False),
        (5, {"attempts": 9, "due_at": NOW}, True),
        (5, {"state": PageState.SKIPPED, "reason": "no_text"}, False),
        (50, {"state": PageState.SKIPPED, "reason": "no_text"}, True),
    ],
)
def test_a_day_of_forty_articles_stays_open_for_many_lost_pages_but_not_for_one(conn, lost, changes, is_open):
    pages = [page(number, dated=NOW, state=PageState.STORED) for number in range(40)]
    pages += [page(100 + number, dated=NOW, **changes) for number in range(lost)]
    frontier.add(conn, "example", pages)
    frontier.save(conn, "example", pages)
    assert covered_days.evidence(conn, "example").open_days == ({NOW.date()} if is_open else set())


def test_an_undated_archive_ends_where_its_ids_prove_too_old(conn):
    frontier.add(conn, "example", [page(number) for number in (7, *range(500_000, 500_006))])
    frontier.save(conn, "example", [page(500_005, state=PageState.STORED, dated=NOW)])
    frontier.save(conn, "example", [page(number, dated=OLD, reason=TOO_OLD) for number in (500_004, 500_003)])

    frontier.date_by_ids(conn, "example", SINCE, sample=3)
    assert waiting(conn) == [500_002, 500_001, 500_000, 7]
    frontier.date_by_ids(conn, "example", SINCE, sample=2)
    assert waiting(conn) == [7]
    assert waiting(conn, since=OLD) == list(range(500_004, 499_999, -1))
