"""Our grades of real news sentences. The text is its publishers', so `news-grades.txt` has only a hash of each."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from scoring.language import sentences
from store.errors import UserError
from training.examples import GRADES, Example, Odds, certain, likeliest

GRADES_FILE = Path(__file__).with_name("news-grades.txt")


def sentence_key(text: str) -> str:
    """Of the exact text, unlike `text_key`. The grades are listed by it, so it cannot change."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def with_grade(example: Example) -> Example:
    """The sentence's label and our grade of it count equally."""
    graded = _grades().get(sentence_key(example.text))
    if graded is None:
        return example
    return replace(example, odds=tuple((a + b) / 2 for a, b in zip(graded, certain(example.tone), strict=True)))


def read_graded(data: Path, articles: Path) -> list[Example]:
    """The sentences that have a grade, from the unlabelled list and from the articles."""
    lines = (data / "lt-unlabelled.txt").read_text(encoding="utf-8").splitlines()
    odds = {text: _grades().get(sentence_key(text)) for text in (*lines, *_article_sentences(articles))}
    return [Example(text, "graded", likeliest(each), odds=each) for text, each in odds.items() if each]


def _article_sentences(folder: Path) -> Iterator[str]:
    files = sorted(folder.glob("*.jsonl"))
    if not files:
        raise UserError(
            "There are no .jsonl files of articles in {folder}. Name their folder with --articles.", folder=folder
        )
    for file in files:
        with file.open(encoding="utf-8") as lines:
            for article in map(json.loads, lines):
                text = f"{article.get('title', '')}\n{article['text']}"
                yield from (text[start:end] for start, end in sentences.split(text))


@cache
def _grades() -> dict[str, Odds]:
    pairs = (line.split() for line in GRADES_FILE.read_text(encoding="utf-8").splitlines())
    return {key: GRADES[grade] for key, grade in pairs}
