"""The labels that are tones."""

from collections.abc import Collection, Mapping

from store.postgres.connection import Connection
from store.records import Prediction, Tone
from store.scoring import labels
from store.scoring.labels import Label

KIND = "tone"


def save(conn: Connection, version: int, predictions: Mapping[int, Prediction]) -> None:
    rows = {
        passage: Label(int(each.tone), each.score, list(each.probabilities) if each.probabilities else None)
        for passage, each in predictions.items()
    }
    labels.save(conn, version, KIND, rows)


def known(conn: Connection, version: int, passages: Collection[int]) -> dict[int, int]:
    """The tone, as -1, 0 or 1, of those passages that have been scored."""
    return labels.values(conn, version, KIND, passages)


def predictions(conn: Connection, version: int, passages: Collection[int]) -> dict[int, Prediction]:
    return {
        passage: Prediction(Tone(tone), score, (shares[0], shares[1], shares[2]) if shares else None)
        for passage, (tone, score, shares, _) in labels.load(conn, version, KIND, passages).items()
    }
