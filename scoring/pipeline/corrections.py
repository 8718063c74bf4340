"""Making and undoing corrections. Figures follow in the same transaction."""

from dataclasses import replace

from scoring.language.sentences import split_document
from scoring.language.text import normalised, one_line
from scoring.pipeline.count import recount
from store.errors import UserError
from store.news import articles
from store.postgres.connection import Connection
from store.postgres.locks import SAVE_WAIT, WriteLock, write_lock
from store.review import corrections
from store.review.corrections import Correction, Signature

LONGEST_NOTE = 2000


def correct(conn: Connection, correction: Correction) -> int:
    with write_lock(conn, WriteLock.COUNTS, SAVE_WAIT):
        made = corrections.add(conn, replace(correction, made=_checked(correction.made)))
        recount(conn, [correction.article])
    return made


def undo(conn: Connection, correction: int, signature: Signature) -> None:
    with write_lock(conn, WriteLock.COUNTS, SAVE_WAIT):
        if article := corrections.undo(conn, correction, _checked(signature)):
            recount(conn, [article])


def _checked(signature: Signature) -> Signature:
    if len(signature.who) + len(signature.why) > LONGEST_NOTE:
        raise UserError("A name and a reason take at most {limit} characters.", limit=LONGEST_NOTE)
    if not one_line(signature.who):
        raise UserError("A correction needs the name of who made it.")
    return replace(signature, who=one_line(signature.who), why=one_line(signature.why))


def orphans(conn: Connection, language: str) -> list[Correction]:
    """Corrections whose sentence is no longer in their article. They apply again if it comes back."""
    in_force = [each for each in corrections.history(conn) if each.sentence and not each.undone]
    present = {}
    for article, stored in articles.by_ids(conn, {each.article for each in in_force}).items():
        text = stored.document
        present[article] = {normalised(text[start:end]) for start, end in split_document(text, language)}
    return [each for each in in_force if normalised(each.sentence or "") not in present[each.article]]
