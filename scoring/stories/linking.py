"""Keeps each article's story equal to the smallest id among the copies that it is connected to."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import NamedTuple

from scoring.stories.copies import Wording, are_copies, is_band_of_facts
from store.news import articles as stored_articles
from store.news import stories
from store.news.stories import Banded, Bucket
from store.postgres.connection import Connection
from store.records import Article

WINDOW = timedelta(days=3)
# More articles than this in one band are a template or a much-copied story: comparing them all would be quadratic.
CROWD = 12
TRIED_FROM_CROWDS = 4

Pair = tuple[int, int]


class LinkChanges(NamedTuple):
    made: set[Pair]
    broken: set[Pair]


class BandedWording(NamedTuple):
    wording: Wording
    banded: Banded


def read_wordings(conn: Connection, article_ids: Collection[int]) -> dict[int, BandedWording]:
    return {
        id_: BandedWording(wording := _wording(article), Banded(id_, article.published, wording.bands()))
        for id_, article in _load(conn, article_ids).items()
    }


def find_copies(conn: Connection, articles: dict[int, BandedWording]) -> LinkChanges:
    """Records the copies of articles just stored or revised. `update_stories` follows, in the same transaction."""
    before = stories.unlink(conn, articles)
    stories.add_bands(conn, [each.banded for each in articles.values()])
    # In a crowd, copies hang together through their neighbours, so those of a revised article look again too.
    looking = articles | read_wordings(conn, {copy for _, copy in before} - articles.keys())
    candidates = _candidates(stories.buckets(conn, [each.banded for each in looking.values()], WINDOW, CROWD))

    wordings = {id_: each.wording for id_, each in looking.items()}
    missing = {id_ for pair in candidates for id_ in pair} - wordings.keys()
    wordings |= {id_: _wording(article) for id_, article in _load(conn, missing).items()}
    pairs = {(one, other) for one, other in candidates if are_copies(wordings[one], wordings[other])}
    if pairs:
        stories.link(conn, pairs)
    return LinkChanges(pairs, {_ordered(*pair) for pair in before} - pairs)


def update_stories(conn: Connection, changes: LinkChanges) -> None:
    """Under the articles lock and the counts lock."""
    if changes.broken:
        _split(conn, changes.broken)
    if changes.made:
        _merge(conn, changes.made)


def _load(conn: Connection, ids: Collection[int]) -> dict[int, Article]:
    return {id_: stored.article for id_, stored in stored_articles.by_ids(conn, ids).items()} if ids else {}


def _wording(article: Article) -> Wording:
    return Wording(article.title, article.text, article.language)


def _ordered(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)


def _candidates(buckets: Iterable[Bucket]) -> set[Pair]:
    pairs: set[Pair] = set()
    crowds: dict[int, Counter[int]] = defaultdict(Counter)
    for article, band, others, crowded in buckets:
        if crowded and not is_band_of_facts(band):
            crowds[article].update(others)
        else:
            pairs.update(_ordered(article, other) for other in others)
    for article, shared_bands in crowds.items():
        pairs.update(_ordered(article, other) for other, _ in shared_bands.most_common(TRIED_FROM_CROWDS))
    return pairs


def _split(conn: Connection, broken: Collection[Pair]) -> None:
    members = stories.members(conn, set(stories.stories_of(conn, [one for one, _ in broken]).values()))
    smallest = _smallest_connected(pair for pair in stories.links_of(conn, members) if pair[1] in members)
    stories.assign(conn, {id_: smallest.get(id_, id_) for id_ in members})


def _merge(conn: Connection, pairs: Collection[Pair]) -> None:
    story = stories.stories_of(conn, {id_ for pair in pairs for id_ in pair})
    smallest = _smallest_connected((story[one], story[other]) for one, other in pairs)
    if absorbed := {old: new for old, new in smallest.items() if old != new}:
        stories.assign(conn, {id_: absorbed[old] for id_, old in stories.members(conn, absorbed).items()})


def _smallest_connected(pairs: Iterable[Pair]) -> dict[int, int]:
    neighbours = defaultdict(list)
    for one, other in pairs:
        neighbours[one].append(other)
        neighbours[other].append(one)
    smallest: dict[int, int] = {}
    for first in sorted(neighbours):
        waiting = [first]
        while waiting:
            if (id_ := waiting.pop()) not in smallest:
                smallest[id_] = first
                waiting += neighbours[id_]
    return smallest
