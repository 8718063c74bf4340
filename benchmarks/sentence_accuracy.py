"""Boundary F1 of the splitter on the ALKSNIS treebank's sentences, joined by spaces."""

import re
from itertools import accumulate
from typing import NamedTuple

from scoring.language.sentences import split
from tests.conftest import SHARED_DATA

DEVELOPED_ON = 1200


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, found, true):
        right = len(found & true)
        return cls(right / len(found), right / len(true), 2 * right / (len(found) + len(true)))

    def __str__(self):
        return " | ".join(f"{score:.3f}" for score in self)


def gold_sentences(data):
    """Headings and list items are left out: in an article a line break ends them, and nothing else could."""
    lines = (data / "sentences" / "alksnis.txt").read_text(encoding="utf-8").splitlines()
    parts = {"development": lines[:DEVELOPED_ON], "held out": lines[DEVELOPED_ON:]}
    return {name: [line.strip() for line in part if re.search(r"[.!?…]\W*$", line)] for name, part in parts.items()}


def boundary_scores(sentences):
    true = {end - 1 for end in accumulate(len(sentence) + 1 for sentence in sentences)}
    return Scores.of({span.end for span in split(" ".join(sentences))}, true)


if __name__ == "__main__":
    print("| part | sentences | precision | recall | F1 |\n|---|---|---|---|---|")
    for name, sentences in gold_sentences(SHARED_DATA).items():
        print(f"| {name} | {len(sentences)} | {boundary_scores(sentences)} |")
