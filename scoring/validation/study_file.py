"""A user's table of people's codes, with the texts or with other tools' labels and scores."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from scoring.language.data import language_data
from scoring.language.dates import read_moment
from scoring.language.sentences import split
from scoring.language.tables import InputTable, Row, Upload, read_table
from scoring.language.text import composed, normalised
from scoring.mentions import target_spans
from scoring.tone.parsing import cell_key, read_score, read_tone
from scoring.tone.scales import are_labels
from scoring.tone.tool import Passage
from scoring.validation.study import Case, Study
from store.errors import UserError
from store.records import Tone, day_of
from store.review.coding import Unit

DETAILS = ("text", "id", "coder", "date", "unit", "target")
MOST_TOOLS = 50
MOST_UNITS = 20
LONGEST_SENTENCE = 1000
"""In characters. A longer text with no unit is taken for an article."""


@dataclass(frozen=True, slots=True)
class StudyFile:
    study: Study
    has_text: bool
    ignored: list[str]
    """The columns that were not read."""


def read_study(source: Path | Upload, language: str, columns: Sequence[str] = ()) -> StudyFile:
    """`columns` hold tools' answers. By default all that can do, except beside `text` and `label`."""
    table, people = _open(source, language)
    others = [column for column in table.columns if column not in (people, *DETAILS)]
    if unknown := [column for column in columns if column not in others]:
        raise UserError(
            "{file} has no column {unknown}. Its others are: {others}.", file=table.name, unknown=unknown, others=others
        )
    rows = list(table.parse(lambda row: row))
    while rows and _is_summary(rows[-1], language):
        rows.pop()
    if not columns and not (people == "label" and "text" in table.columns):
        columns = [column for column in others if _holds_answers(rows, column, language)]
    if len(columns) > MOST_TOOLS:
        raise UserError(
            "{file} has more than {limit} tools' columns. Choose some with --column.", file=table.name, limit=MOST_TOOLS
        )
    reader = _Reader(people, columns, language)
    list(InputTable(table.name, table.columns, iter(rows)).parse(reader.take))
    study = Study(list(reader.cases.values()), {})
    if not any(case.codes for case in study.cases):
        raise UserError("{file} has no codes in its column {column}.", file=table.name, column=people)
    if len(study.units) > MOST_UNITS:
        raise UserError(
            "{file} has more than {limit} units. A unit is sentence, headline or article.",
            file=table.name,
            limit=MOST_UNITS,
        )
    for column in columns:
        answers = [reader.answers[column].get(key, np.nan) for key in reader.cases]
        scores = np.array(answers, dtype=float)
        if not are_labels(scores) and any(isinstance(answer, Tone) for answer in answers):
            raise UserError(
                "{file}: the column {column} mixes tones in words with scores. Keep to one kind.",
                file=table.name,
                column=column,
            )
        study = study.with_scores(column, scores)
    return StudyFile(study, "text" in table.columns, [column for column in others if column not in columns])


def _open(source: Path | Upload, language: str) -> tuple[InputTable, str]:
    table = read_table(source, ["human|label"], DETAILS, language)
    if "human" not in table.columns:
        return table, "label"
    # Beside `human`, a column headed `label` or `tone` is a tool's, and keeps its name.
    return read_table(source, ["human"], DETAILS, language) if "label" in table.columns else table, "human"


def _is_summary(row: Row, language: str) -> bool:
    """A spreadsheet's row of totals would pass for an item, and its sums would bend every z-score."""
    first = next(filter(None, map(row.text, row.cells)), "")
    return cell_key(first) in map(cell_key, language_data(language, "coding")["summaries"])


def _holds_answers(rows: Sequence[Row], column: str, language: str) -> bool:
    """Mostly tones or numbers. The rest are then mistakes to report, not a sign of a column of notes."""
    answers = others = 0
    for row in rows:
        try:
            answers += read_score(row.text(column), language) is not None
        except UserError:
            others += 1
    return answers >= max(1, others)


@dataclass
class _Reader:
    """Gathers rows into cases. Rows that name their coder are one case if they share an id or, without ids, a text."""

    people: str
    columns: Sequence[str]
    language: str
    cases: dict[object, Case] = field(default_factory=dict)
    answers: dict[str, dict[object, float]] = field(default_factory=lambda: defaultdict(dict))

    def take(self, row: Row) -> None:
        day = day_of(read_moment(row.cells["date"], self.language)) if row.text("date") else None
        text, id_, coder, unit, target = (composed(row.text(name)) for name in DETAILS if name != "date")
        unit, id_ = read_unit(unit, self.language), id_.removesuffix(".0")
        key = (coder and (id_ or normalised(text))) or row.number, unit, target
        case = self.cases.get(key, Case(id_ or f"row {row.number}", {}, text, unit, day, target))
        if text and case.text and normalised(text) != normalised(case.text):
            raise UserError("the id {id} stands for another text in an earlier row.", id=case.id[:40])
        codes, tone = dict(case.codes), read_tone(row.text(self.people), self.language)
        if tone is not None and codes.setdefault(coder, tone) != tone:
            raise UserError("the coder {coder!r} gave the same item another tone in an earlier row.", coder=coder[:40])
        self.cases[key] = replace(case, codes=codes, text=case.text or text, day=case.day or day)
        self._take_answers(row, key)

    def _take_answers(self, row: Row, key: object) -> None:
        for column in self.columns:
            try:
                score = read_score(row.text(column), self.language)
                if score is not None and self.answers[column].setdefault(key, score) != score:
                    raise UserError("an earlier row gives another answer for the same item.")
            except UserError as fault:
                raise UserError("{column}: {fault}", column=column, fault=fault) from None


def read_unit(cell: str, language: str) -> str:
    """One of `Unit`, or as it is written."""
    units = language_data(language, "coding")["units"]
    return cell and next((unit for unit, words in units.items() if cell_key(cell) in map(cell_key, words)), cell)


def is_article(case: Case) -> bool:
    if case.unit in tuple(Unit):
        return case.unit == Unit.ARTICLE
    return len(case.text) > LONGEST_SENTENCE or "\n" in case.text


def sentences_of(case: Case, language: str) -> list[str]:
    if is_article(case):
        return [case.text[start:end] for start, end in split(case.text, language)]
    return [" ".join(case.text.split())] if case.text else []


def passages_of(case: Case, language: str) -> list[Passage]:
    return [
        Passage(sentence, tuple(target_spans(case.target, sentence, language)) if case.target else ())
        for sentence in sentences_of(case, language)
    ]
