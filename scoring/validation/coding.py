"""Coding the sample: one item at a time, or in a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from scoring.language.tables import Upload
from scoring.language.text import one_line, text_key
from scoring.validation.study import Case
from scoring.validation.study_file import is_article, read_study, sentences_of
from store.errors import UserError
from store.postgres.connection import Connection
from store.records import Tone
from store.review import coding
from store.review.coding import Code, CodingItem, Unit

LONGEST_NAME = 100
MOST_IMPORTED = 20_000


def coder_name(typed: str, known: Sequence[str]) -> str:
    """Spelled as before, or "Ona" and "ona" would be two coders who agree perfectly."""
    name = one_line(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError("A code needs its coder's name, of at most {limit} characters.", limit=LONGEST_NAME)
    return next((coder for coder in known if coder.casefold() == name.casefold()), name)


def code(conn: Connection, item: int, coder: str, tone: Tone | None, now: datetime) -> None:
    """No tone skips the item. Coding it again replaces the coder's earlier code, which is kept."""
    name = coder_name(coder, coding.coders(conn))
    coding.add_codes(conn, [Code(item, name, None if tone is None else int(tone))], now)


def still_to_code(items: Sequence[CodingItem], coder: str, uncoded_only: bool) -> list[CodingItem]:
    """Everyone goes through the sample in the same random order, so whatever part is done is a random sample too."""
    return [item for item in items if coder not in item.codes and not (uncoded_only and item.codes)]


@dataclass(frozen=True, slots=True)
class Imported:
    in_sample: int
    outside: int
    """New or changed codes."""


def import_codes(conn: Connection, source: Path | Upload, who: str, language: str, now: datetime) -> Imported:
    """A row joins the random sample only with both the id and the text of a drawn item."""
    cases = [case for case in read_study(source, language).study.cases if case.codes]
    if len(cases) > MOST_IMPORTED:
        raise UserError(
            "{file} has more than {limit:,} items. Use `atgarsis validate` for it.",
            file=source.name,
            limit=MOST_IMPORTED,
        )
    with conn.transaction():
        stored = coding.items(conn)
        drawn = {(str(item.id), item.key): item.id for item in stored if item.article}
        outside = {(item.unit, item.key): item.id for item in stored if not item.article}
        names = {name.casefold(): name for name in coding.coders(conn)}
        given: dict[tuple[int, str], int] = {}
        for case in cases:
            item = _outside_item(case, source.name, language)
            if not (number := drawn.get((case.id, item.key)) or outside.get((item.unit, item.key))):
                number = outside[item.unit, item.key] = _add(conn, item, who, now)
            for coder, tone in case.codes.items():
                name = coder_name(coder or who, ())
                given[number, names.setdefault(name.casefold(), name)] = int(tone)
        before = {(item.id, coder): tone for item in stored for coder, tone in item.codes.items()}
        changed = [Code(*key, tone) for key, tone in given.items() if before.get(key) != tone]
        coding.add_codes(conn, changed, now)
    ids = set(drawn.values())
    in_sample = sum(each.item in ids for each in changed)
    return Imported(in_sample, len(changed) - in_sample)


def _outside_item(case: Case, file: str, language: str) -> CodingItem:
    if case.target:
        raise UserError("{file} codes the tone toward a company. Use `atgarsis validate` for it.", file=file)
    if not (sentences := sentences_of(case, language) or ([case.text] if case.text else [])):
        raise UserError(
            "{file} was refused, and nothing was changed: the item {id!r} has no text.", file=file, id=case.id[:40]
        )
    unit = Unit.ARTICLE if is_article(case) else Unit.HEADLINE if case.unit == Unit.HEADLINE else Unit.SENTENCE
    return CodingItem(unit, None, text_key(case.text), case.text, sentences, case.day)


def _add(conn: Connection, item: CodingItem, who: str, now: datetime) -> int:
    if not (added := coding.add_item(conn, item, who, now)):
        raise UserError("Somebody else is importing the same texts. Nothing was changed: try again.")
    return added
