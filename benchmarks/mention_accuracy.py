"""Precision and recall of the matcher on real sentences, given each company's name alone.

The labels are model-labelled. A sentence is referred to by the start of its SHA-256, since its text is its publisher's.
Those with an even hash are for development; the labelled ones all have an odd hash.
"""

import csv
import hashlib
from pathlib import Path

from benchmarks.sentence_accuracy import Scores
from scoring.mentions import Matcher
from store.records import Company, Span
from tests.conftest import SHARED_DATA


def labelled_pairs(data):
    with (data / "tone" / "lt-news.csv").open(encoding="utf-8") as file:
        sentences = [row["text"] for row in csv.DictReader(file)]
    sentences += (data / "tone" / "lt-unlabelled.txt").read_text(encoding="utf-8").splitlines()
    by_hash = {hashlib.sha256(sentence.encode()).hexdigest()[:12]: sentence for sentence in sentences}
    with Path(__file__).with_name("mention_labels.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {(row["company"], by_hash[row["sentence_sha256"]]): row["model_label"] == "name" for row in rows}


def matched(pairs):
    return {(name, text) for name, text in pairs if Matcher([Company(name)]).find(text, [Span(0, len(text))])}


def mention_scores(pairs):
    return Scores.of(matched(pairs), {pair for pair, is_name in pairs.items() if is_name})


if __name__ == "__main__":
    pairs = labelled_pairs(SHARED_DATA)
    print("| names | pairs | mentions | precision | recall | F1 |\n|---|---|---|---|---|---|")
    print(f"| {len({name for name, _ in pairs})} | {len(pairs)} | {sum(pairs.values())} | {mention_scores(pairs)} |")
