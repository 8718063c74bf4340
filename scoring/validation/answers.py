"""What a tool says of a whole item, be it one sentence or an article."""

from collections.abc import Sequence

from scoring.pipeline.passages import passage_key
from scoring.tone.tool import Passage
from store.postgres.connection import Connection
from store.records import Prediction, Tone
from store.review.coding import CodingItem
from store.scoring import tones, tool_versions


def overall(sentences: Sequence[Prediction]) -> Prediction:
    """A text of several sentences is scored as the figures score an article: by (f − u) / T."""
    if len(sentences) == 1:
        return sentences[0]
    balance = sum(sentence.tone for sentence in sentences)
    return Prediction(Tone((balance > 0) - (balance < 0)), balance / len(sentences))


def stored_answers(conn: Connection, tool: str, items: Sequence[CodingItem]) -> list[Prediction | None]:
    """By the version that figures use, and before any correction. None where it has not scored the item."""
    version = tool_versions.shown(conn, tool)
    keys = [[passage_key(Passage(sentence)) for sentence in item.sentences] for item in items]
    known = tones.predictions(conn, version.id, set().union(*keys)) if version else {}
    return [overall([known[key] for key in own]) if known.keys() >= set(own) else None for own in keys]
