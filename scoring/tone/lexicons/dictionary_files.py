"""Dictionaries in the files that their makers publish."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

from scoring.language.tables import Row, read_table
from scoring.tone.lexicons.word_list import Entry
from scoring.tone.parsing import read_score
from store.errors import UserError
from store.files.decoding import decode

LIWC_POSITIVE = ("tone_pos", "posemo", "emo_pos")
LIWC_NEGATIVE = ("tone_neg", "negemo", "emo_neg")


def read_lines(file: Path) -> list[str]:
    return [line.strip() for line in decode(file.read_bytes()).splitlines() if line.strip()]


def read_signs(file: Path, language: str) -> list[Entry]:
    """+1 or −1 for each word: from a table of words and labels, or from JSON lists with exceptions."""
    entries = _json_lists(file) if file.suffix.lower() == ".json" else _table(file, "label|score", language)
    return [(word, (value > 0) - (value < 0)) for word, value in entries]


def read_valences(file: Path, column: str, language: str) -> list[Entry]:
    """+1 above the table's mean and −1 below it."""
    entries = _table(file, column, language)
    mean = fmean(value for _, value in entries) if entries else 0.0
    return [(word, (value > mean) - (value < mean)) for word, value in entries]


def read_strengths(file: Path, column: str, language: str) -> list[Entry]:
    """From Pattern's XML, SentiStrength's lines of a word, a tab and a number, or a table with headings."""
    if file.suffix.lower() == ".xml":
        return _pattern_xml(file, language)
    lines = read_lines(file) if file.suffix.lower() != ".xlsx" else []
    if not (lines and re.match(r"[^\t]+\t\s*[+-]?\d", lines[0])):
        return _table(file, column, language)
    rows = ([*line.split("\t"), ""] for line in lines)
    return [(word, _number(file, word, value, language)) for word, value, *_ in rows]


def read_liwc(file: Path, positive: str, negative: str) -> list[Entry]:
    """A category that is not named is looked for under its usual names."""
    lines = read_lines(file)
    marks = [number for number, line in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise UserError(
            "{file} is not a LIWC dictionary: its categories must stand between two lines of %.", file=file.name
        )
    named = (re.match(r"(\d+)\s+([^\s(]+)", line) for line in lines[marks[0] + 1 : marks[1]])
    categories = {match[2].lower(): int(match[1]) for match in named if match}
    good = _category(file, categories, [positive] if positive else LIWC_POSITIVE)
    bad = _category(file, categories, [negative] if negative else LIWC_NEGATIVE)
    entries: list[Entry] = []
    for line in lines[marks[1] + 1 :]:
        word, *rest = line.split("\t") if "\t" in line else line.split()
        # A category with a condition, such as "<of>131/125", is not a bare number and is left out.
        numbers = {int(field) for part in rest if "/" not in part for field in part.split() if field.isdecimal()}
        entries.append((word, (good in numbers) - (bad in numbers)))
    return entries


def _category(file: Path, categories: dict[str, int], names: Sequence[str]) -> int:
    for name in names:
        if name.lower() in categories:
            return categories[name.lower()]
    raise UserError(
        "{file} has no category {names: or }. Set positive_category and negative_category to two of: {categories}.",
        file=file.name,
        names=names,
        categories=categories,
    )


def _table(file: Path, column: str, language: str) -> list[Entry]:
    table = read_table(file, ["word", column], language=language)
    heading = next(name for name in column.split("|") if name in table.columns)

    def entry(row: Row) -> tuple[str, float | None]:
        return row.text("word"), read_score(row.text(heading), language)

    return [(word, value) for word, value in table.parse(entry) if value is not None]


def _json_lists(file: Path) -> list[Entry]:
    def entries(lists: list[str] | dict[str, list[str]], sign: int) -> Iterator[Entry]:
        words, exceptions = (lists["list"], lists.get("except_when", [])) if isinstance(lists, dict) else (lists, [])
        if not isinstance(words, list) or not isinstance(exceptions, list):
            raise TypeError
        yield from ((word.strip(), sign) for word in words)
        yield from ((word.strip(), 0) for word in exceptions)

    try:
        lists = json.loads("\n".join(read_lines(file)))
        return [*entries(lists["positive"], 1), *entries(lists["negative"], -1)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UserError(
            '{file} must be JSON like {{"positive": ["hope*"], "negative": ["fear*"]}}.', file=file.name
        ) from None


def _pattern_xml(file: Path, language: str) -> list[Entry]:
    try:
        words = [(word.get("form", ""), word.get("polarity", "")) for word in ElementTree.parse(file).iter("word")]
    except ElementTree.ParseError as error:
        raise UserError("{file} is not XML: {error}.", file=file.name, error=error) from None
    return [(word, _number(file, word, polarity, language)) for word, polarity in words]


def _number(file: Path, word: str, value: str, language: str) -> float:
    try:
        return read_score(value.strip(), language) or 0.0
    except UserError as fault:
        raise UserError("{file}, at {word!r}: {fault}", file=file.name, word=word[:40], fault=fault) from None
