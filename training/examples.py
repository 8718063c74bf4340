"""Labelled sentences, from the data folder and from our own files."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from scoring.tone.tool import Passage
from store.errors import UserError
from store.records import Span, Tone

WRITTEN = Path(__file__).parent / "sentences"
SIGNS = {"-": Tone.NEGATIVE, "0": Tone.NEUTRAL, "+": Tone.POSITIVE}
Odds = tuple[float, ...]
"""The probabilities of a negative, a neutral and a positive label."""
GRADES: dict[str, Odds] = {
    "-": (1, 0, 0),
    "-2": (0.9, 0.1, 0),
    "-1": (0.3, 0.7, 0),
    "0": (0, 1, 0),
    "+1": (0, 0.68, 0.32),
    "+2": (0, 0.1, 0.9),
    "+": (0, 0, 1),
}
"""About how often a second coder gives each label to a sentence of that grade."""
COMPANY = re.compile(r"\{([^{}|]+)\|([-0+])\}")


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    origin: str
    tone: Tone | None = None
    companies: tuple[tuple[Span, Tone], ...] = ()
    odds: Odds | None = None
    """How sure the tone is, where that was graded."""


def certain(tone: Tone | None) -> Odds:
    return tuple(float(tone == each) for each in Tone)


def likeliest(odds: Odds) -> Tone:
    return Tone(odds.index(max(odds)) - 1)


Cases = list[tuple[Passage, Tone]]


def sentence_cases(examples: Sequence[Example]) -> Cases:
    return [(Passage(example.text), example.tone) for example in examples if example.tone is not None]


def company_cases(examples: Sequence[Example]) -> Cases:
    return [(Passage(example.text, (span,)), tone) for example in examples for span, tone in example.companies]


def parse_written(line: str) -> Example:
    """A line such as `- Taryba {„Girios prekybai“|-} skyrė baudą.`: the sentence's grade, and each company's tone."""
    grade, _, marked = line.partition(" ")
    text, companies, read = "", [], 0
    for match in COMPANY.finditer(marked):
        text += marked[read : match.start()]
        companies.append((Span(len(text), len(text) + len(match[1])), SIGNS[match[2]]))
        text, read = text + match[1], match.end()
    text += marked[read:]
    if grade not in GRADES or set(text) & set("{|}"):
        raise UserError("This is not a labelled sentence: {line!r}", line=line)
    return Example(text, "written", likeliest(GRADES[grade]), tuple(companies), GRADES[grade])


def read_written(*files: Path) -> list[Example]:
    lines = (line for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return [parse_written(line) for line in lines if line.strip()]


def read_news(data: Path, split: str) -> list[Example]:
    """A sentence that is in both splits belongs to the test."""
    rows = list(_rows(data / "lt-news.csv"))
    taken = {row["text"] for row in rows if row["split"] == "test" and split != "test"}
    wanted = (row for row in rows if row["split"] == split and row["text"] not in taken)
    return [Example(row["text"], row["origin"], _tone(row)) for row in wanted]


def read_dutch(data: Path, split: str) -> list[Example]:
    rows = _rows(data / "other-languages" / "nl-economic-headlines.csv")
    return [Example(row["text"], "dutch", _tone(row)) for row in rows if row["split"] == split]


def read_english_contrasts(data: Path) -> list[Example]:
    """Only the headlines that are better for one company than for another."""
    examples = []
    for text, rows in groupby(_rows(data / "other-languages" / "en-sentfin.csv"), lambda row: row["text"]):
        named = {text.find(row["target"]): row for row in rows}  # the source repeats some rows
        companies = tuple((Span(at, at + len(row["target"])), _tone(row)) for at, row in named.items() if at >= 0)
        if len({tone for _, tone in companies}) > 1:
            examples.append(Example(text, "english", None, companies))
    return examples


def _rows(file: Path) -> Iterator[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines)


def _tone(row: dict[str, str]) -> Tone:
    return Tone[row["label"].upper()]
