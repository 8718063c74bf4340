"""The stage that asks a tone tool about the articles that mention a tracked company."""

import logging
from collections.abc import Collection
from itertools import islice

from scoring.pipeline import passages
from scoring.pipeline.count import recount
from scoring.pipeline.rescore import switch_if_ready
from scoring.tone.tool import Passage, ToneTool, ToolUnavailable
from store.news import articles
from store.postgres.connection import Connection
from store.postgres.locks import write_lock
from store.scoring import mentions, tones
from store.scoring.tones import ToolVersion

log = logging.getLogger(__name__)

BATCH = 32
"""Articles: enough sentences to sort into even batches, and few enough that fresh news is never long behind."""
RECOUNT_BATCH = 2000


def register_tool(conn: Connection, tool: ToneTool) -> ToolVersion:
    """Records the tool's version. Figures keep to an earlier one until this one has caught up with it."""
    with write_lock(conn):
        first = not tones.versions(conn)
        version = tones.register(conn, tool.name, tool.version, tool.reads_target)
        waiting = iter(mentions.articles_with_any(conn) if first else ())
        while batch := list(islice(waiting, RECOUNT_BATCH)):
            recount(conn, batch)
    return version


def score_next(conn: Connection, tool: ToneTool, version: ToolVersion) -> int:
    """Takes on the newest pending articles, and says how many. Zero when none is left for this worker."""
    with tones.claim(conn, version.id, BATCH) as claimed:
        if claimed:
            _score_claimed(conn, tool, version, claimed)
    if not version.shown:
        switch_if_ready(conn, tool, version)
    return len(claimed)


def retry_set_aside(conn: Connection) -> None:
    with write_lock(conn):
        recount(conn, tones.allow_another_try(conn))


def _score_claimed(conn: Connection, tool: ToneTool, version: ToolVersion, claimed: Collection[int]) -> None:
    # A model that cannot be loaded is no article's fault.
    tool.predict([])
    tries = {article: attempt.tries for article, attempt in tones.attempts(conn, version.id, claimed).items()}
    suspects = [article for article in claimed if tries.get(article)]
    if sound := [article for article in claimed if article not in suspects]:
        _score(conn, tool, version, sound)
    for article in suspects:
        if tries[article] < tones.MAX_TRIES:
            _score(conn, tool, version, [article])
        else:
            with write_lock(conn):
                recount(conn, [article])


def _score(conn: Connection, tool: ToneTool, version: ToolVersion, batch: Collection[int]) -> None:
    unknown = _unknown_passages(conn, version, batch)
    tones.count_tries(conn, version.id, batch, +1, None)
    try:
        predictions = dict(zip(unknown, tool.predict(list(unknown.values())), strict=True))
    except (ToolUnavailable, KeyboardInterrupt):
        tones.count_tries(conn, version.id, batch, -1, None)
        raise
    except Exception as error:
        log.warning("%s failed on articles %s: %r", tool.name, sorted(batch), error)
        with write_lock(conn):
            tones.count_tries(conn, version.id, batch, 0, repr(error))
            recount(conn, batch)
        return
    # Apart from saving, so that a full disk is not held against the articles.
    tones.clear_attempts(conn, version.id, batch)
    with write_lock(conn):
        tones.save(conn, version.id, predictions)
        recount(conn, batch)


def _unknown_passages(conn: Connection, version: ToolVersion, batch: Collection[int]) -> dict[int, Passage]:
    stored = articles.by_ids(conn, batch)
    asked: list[Passage] = []
    for article, reading in mentions.matched_articles(conn, batch).items():
        # The offsets of an article revised since are useless. It is waiting to be matched again.
        if reading.revision == stored[article].revision:
            document = stored[article].document
            asked += passages.whole_passages(document, reading.sentences)
            for mention in reading.mentions if version.reads_target else ():
                asked += passages.targeted_passages(document, reading.sentences, mention)
    keyed = {passages.passage_key(passage): passage for passage in asked}
    known = tones.known(conn, version.id, keyed)
    return {key: passage for key, passage in keyed.items() if key not in known}
