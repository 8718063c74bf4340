"""A linear model on the beginnings of words. It costs next to nothing, and knows words that the small model misses."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

SLOTS = 2**19
LENGTHS = (3, 4, 5, 6, 8)
LETTERS = re.compile(r"[^\W\d]+")
"""The weights were fitted on words without digits."""


@dataclass(frozen=True, slots=True)
class Bags:
    slots: Tensor
    """Of the stems of all the texts, laid end to end."""
    starts: Tensor

    def sums(self, table: Tensor) -> Tensor:
        return embedding_bag(self.slots, table, self.starts, mode="sum")


def bags(texts: Sequence[str]) -> Bags:
    slots = [_slots(text) for text in texts]
    sizes = torch.tensor([len(each) for each in slots], dtype=torch.long)
    return Bags(torch.tensor([slot for each in slots for slot in each], dtype=torch.long), sizes.cumsum(0) - sizes)


def lengths(texts: Bags, rarity: Tensor) -> Tensor:
    """Of each text's TF-IDF vector."""
    return texts.sums(rarity.square()).sqrt().clamp_min(1)


def stem_probabilities(weights: Mapping[str, Tensor], texts: Sequence[str]) -> Tensor:
    bagged = bags(texts)
    odds = (bagged.sums(weights["effect"]) / lengths(bagged, weights["rarity"]) + weights["usual"]).clamp_min(0)
    return odds / odds.sum(-1, keepdim=True)


def _slots(text: str) -> set[int]:
    # A capital inside a sentence marks a name, which must not sway the tone.
    words = (word.lower() for place, word in enumerate(LETTERS.findall(text)) if not place or word.islower())
    return {zlib.crc32(word[:length].encode()) % SLOTS for word in words for length in LENGTHS}
