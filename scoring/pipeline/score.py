"""The stage that asks a tone tool about the articles that mention a tracked company."""

from collections.abc import Collection, Sequence
from functools import partial

from scoring.pipeline import passages
from scoring.pipeline.attempts import Save, run_tasks
from scoring.pipeline.count import recount
from scoring.pipeline.rescore import switch_if_ready
from scoring.pipeline.tools import catch_up
from scoring.tone.tool import Passage, ToneTool
from store.news import articles
from store.postgres.connection import Connection
from store.postgres.locks import WriteLock, write_lock
from store.scoring import mentions, tasks, tones
from store.scoring.tasks import Task
from store.scoring.tool_versions import ToolVersion

BATCH = 32
"""Articles: enough sentences to sort into even batches, and few enough that fresh news is never long behind."""


def score_next(conn: Connection, tool: ToneTool, version: ToolVersion) -> int:
    """Takes on the newest pending articles, and says how many. Zero when none is left for this worker."""
    catch_up(conn, tool.name)
    with tasks.claim(conn, version.queue, BATCH) as claimed:
        if claimed:
            # A model that cannot be loaded is no article's fault.
            tool.predict([])
            run_tasks(conn, claimed, partial(_score, conn, tool, version))
    if not version.shown:
        switch_if_ready(conn, tool, version)
    return len(claimed)


def _score(conn: Connection, tool: ToneTool, version: ToolVersion, batch: Sequence[Task]) -> Save:
    article_ids = [task.article for task in batch]
    unknown = _unknown_passages(conn, version, article_ids)
    predictions = dict(zip(unknown, tool.predict(list(unknown.values())), strict=True))

    def save() -> None:
        with write_lock(conn, WriteLock.COUNTS):
            tones.save(conn, version.id, predictions)
            tasks.finish(conn, version.queue, batch)
            recount(conn, article_ids)

    return save


def _unknown_passages(conn: Connection, version: ToolVersion, batch: Collection[int]) -> dict[int, Passage]:
    stored = articles.by_ids(conn, batch)
    asked: list[Passage] = []
    for article, matched in mentions.matched_articles(conn, batch).items():
        # The offsets of an article revised since are useless. It is waiting to be matched again.
        if matched.revision == stored[article].revision:
            document = stored[article].document
            asked += passages.whole_passages(document, matched.sentences)
            for mention in matched.mentions if version.reads_target else ():
                asked += passages.targeted_passages(document, matched.sentences, mention)
    keyed = {passages.passage_key(passage): passage for passage in asked}
    known = tones.known(conn, version.id, keyed)
    return {key: passage for key, passage in keyed.items() if key not in known}
