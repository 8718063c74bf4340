"""Scoring of texts that stand apart from any article, as coded ones do."""

from collections.abc import Iterable, Mapping

from more_itertools import chunked

from scoring.pipeline.passages import passage_key
from scoring.tone.tool import Passage, ToneTool
from store.postgres.connection import Connection
from store.review.coding import CodingItem
from store.scoring import tones
from store.scoring.tool_versions import ToolVersion

PASSAGES_AT_ONCE = 256


def passages_of(items: Iterable[CodingItem]) -> dict[int, Passage]:
    sentences = {sentence for item in items for sentence in item.sentences}
    return {passage_key(passage): passage for passage in map(Passage, sorted(sentences))}


def score_unknown(conn: Connection, tool: ToneTool, version: ToolVersion, passages: Mapping[int, Passage]) -> int:
    """Scores those that have no stored tone, and says how many."""
    unknown = sorted(passages.keys() - tones.known(conn, version.id, passages).keys())
    for keys in chunked(unknown, PASSAGES_AT_ONCE):
        tones.save(conn, version.id, dict(zip(keys, tool.predict([passages[key] for key in keys]), strict=True)))
    return len(unknown)
