"""What is trained on, and what is held back to choose the cuts."""

import random
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from scoring.companies.starter import starter_companies
from scoring.tone.model.masking import quoted_names
from store.records import Span
from training import examples
from training.examples import Example
from training.graded_news import read_graded, with_grade

RENAMED_SHARE = 0.25

# The share of each origin that is held back. None of the business news: there is too little of it to spare.
HELD_BACK = {"news-2011": 0.066, "headline": 0.09, "dutch": 0.05, "written": 0.06}


def is_held_back(example: Example) -> bool:
    return zlib.crc32(example.text.encode()) / 2**32 < HELD_BACK.get(example.origin, 0)


@dataclass(frozen=True, slots=True)
class Mix:
    news: list[Example]
    written: list[Example]
    dutch: list[Example]


def read_mix(data: Path, *, held_back: bool) -> Mix:
    parts = (
        map(with_grade, examples.read_news(data, "train")),
        examples.read_written(*sorted(examples.WRITTEN.glob("*.txt"))),
        examples.read_dutch(data, "train"),
    )
    return Mix(*([example for example in part if is_held_back(example) == held_back] for part in parts))


def read_examples(data: Path, articles: Path, rng: random.Random) -> list[Example]:
    mix, names = read_mix(data, held_back=False), [company.name for company in starter_companies()]
    labelled = {example.text for split in ("train", "test") for example in examples.read_news(data, split)}
    more_news = [example for example in read_graded(data, articles) if example.text not in labelled]
    lithuanian = [
        renamed(example, rng.choice(names), rng) if rng.random() < RENAMED_SHARE else example
        for example in mix.news + mix.written + more_news
    ]
    return lithuanian + mix.dutch + examples.read_english_contrasts(data)


def renamed(example: Example, name: str, rng: random.Random) -> Example:
    """With one name swapped for a real one in no quotation marks, which masking misses: it must not sway the tone."""
    spans = [span for span, _ in example.companies] or list(quoted_names(example.text))
    if not spans:
        return example
    start, end = rng.choice(spans)
    shift = len(name) - (end - start)
    others = tuple(
        (span if span.start < start else Span(span.start + shift, span.end + shift), tone)
        for span, tone in example.companies
        if span.start != start
    )
    return replace(example, text=example.text[:start] + name + example.text[end:], companies=others)
