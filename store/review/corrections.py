"""Analysts' corrections. Rows are only ever added, and are keyed by a sentence's text, so they outlive rescoring."""

from collections.abc import Collection, Iterable
from dataclasses import astuple, dataclass
from datetime import datetime
from enum import StrEnum

from store.postgres.connection import Connection, column, scalar
from store.records import Tone


class CorrectionKind(StrEnum):
    TONE = "tone"
    EXCLUSION = "exclusion"
    NOT_THIS_COMPANY = "not_this_company"


@dataclass(frozen=True, slots=True)
class Signature:
    who: str
    when: datetime
    why: str = ""


@dataclass(frozen=True, slots=True)
class Correction:
    article: int
    kind: CorrectionKind
    made: Signature
    company: int | None = None
    """The one company that it is for; None for all. A tone with a company is the tone toward it."""
    sentence: str | None = None
    tone: Tone | None = None
    id: int = 0
    undone: Signature | None = None
    targets: frozenset[tuple[str, int]] = frozenset()
    """Tools and companies: under an earlier version of the tool, it also corrected the tone toward the company."""


def add(conn: Connection, correction: Correction) -> int:
    query = """INSERT INTO corrections (article, kind, company, sentence, tone, made_by, made_at, reason)
               VALUES (%s, %s, %s, %s, %s, %s, %s, %s) RETURNING id"""
    change = correction.article, correction.kind, correction.company, correction.sentence, correction.tone
    return int(scalar(conn, query, [*change, *astuple(correction.made)]))


def undo(conn: Connection, correction: int, signature: Signature) -> int | None:
    """Returns its article, or None if there was nothing left to undo."""
    article: int | None = scalar(
        conn,
        """INSERT INTO corrections (article, kind, undoes, made_by, made_at, reason)
           SELECT article, 'undo', id, %s, %s, %s FROM corrections WHERE id = %s AND kind <> 'undo'
           ON CONFLICT (undoes) DO NOTHING RETURNING article""",
        [signature.who, signature.when, signature.why, correction],
    )
    return article


def history(conn: Connection, articles: Collection[int] | None = None) -> list[Correction]:
    """Of those articles or of all, oldest first, the undone ones included."""
    rows = conn.execute(
        """SELECT made.article, made.kind, made.company, made.sentence, made.tone, made.id,
                  (SELECT json_agg(json_build_array(tool, company)) FROM correction_targets
                   WHERE correction = made.id),
                  made.made_by, made.made_at, made.reason, undo.made_by, undo.made_at, undo.reason
           FROM corrections AS made LEFT JOIN corrections AS undo ON undo.undoes = made.id
           WHERE made.kind <> 'undo' AND (%(articles)s::bigint[] IS NULL OR made.article = ANY(%(articles)s::bigint[]))
           ORDER BY made.id""",
        {"articles": None if articles is None else list(articles)},
    )
    return [
        Correction(
            article,
            CorrectionKind(kind),
            Signature(*signed[:3]),
            company,
            sentence,
            None if tone is None else Tone(tone),
            id_,
            Signature(*signed[3:]) if signed[4] else None,
            frozenset(map(tuple, targets or ())),
        )
        for article, kind, company, sentence, tone, id_, targets, *signed in rows
    ]


def articles_with_corrected_sentences(conn: Connection) -> list[int]:
    return column(conn, "SELECT DISTINCT article FROM corrections WHERE kind = 'tone' AND company IS NULL")


def add_targets(conn: Connection, tool: str, targets: Iterable[tuple[int, int]]) -> None:
    """Each is a correction and a company."""
    query = "INSERT INTO correction_targets (tool, correction, company) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING"
    conn.cursor().executemany(query, [(tool, *target) for target in targets])
