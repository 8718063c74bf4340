"""From masked text to what a network reads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from scoring.tone.model.masking import Masked

WINDOW = 160
"""The most tokens read at once: more than nearly any real sentence has."""
STAND_IN_TOKENS = 4


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: tuple[int, ...]
    targets: tuple[tuple[int, ...], ...]
    """For each company, its positions in `ids`."""


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "</s>" in an article is text
    return tokenizer


def tokenize(tokenizer: Tokenizer, masked: Masked) -> Tokens:
    encoding = tokenizer.encode(masked.text)
    ends = [end for _, end in encoding.offsets]
    return Tokens(tuple(encoding.ids), tuple(_positions(ends, target) for target in masked.targets))


def _positions(ends: Sequence[int], target: Sequence[tuple[int, int]]) -> tuple[int, ...]:
    inside = {offset for start, end in target for offset in range(start + 1, end + 1)}
    return tuple(position for position, end in enumerate(ends) if end in inside)


def even_parts(ids: Sequence[int], longest: int) -> list[tuple[int, ...]]:
    count = math.ceil(len(ids) / longest)
    return [tuple(ids[len(ids) * part // count : len(ids) * (part + 1) // count]) for part in range(count)]


def windows(sentence: Tokens) -> list[Tokens]:
    """A sentence about one company or none, in parts that a network can read. An empty one has no parts."""
    first, *words, last = sentence.ids
    if len(words) <= WINDOW:
        return [sentence] if words else []
    target = [position for positions in sentence.targets for position in positions]
    parts, start, named = [], 0, set(target)
    for part in even_parts(words, WINDOW // 2):
        inside = tuple(place for place in range(1, len(part) + 1) if start + place in named)
        start += len(part)
        if target and not inside:
            # The part is still about the company, so it opens with the name.
            name = [sentence.ids[position] for position in target[:STAND_IN_TOKENS]]
            part, inside = (*name, *part), tuple(range(1, len(name) + 1))
        parts.append(Tokens((first, *part, last), (inside,) if target else ()))
    return parts
