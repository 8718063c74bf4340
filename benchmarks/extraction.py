"""Accuracy and CPU time of extraction on saved pages, against plain trafilatura.

Usage: python -m benchmarks.extraction FOLDER [ROUNDS], where FOLDER holds the pages and `expected.jsonl`.
"""

import json
import re
import sys
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

import trafilatura

from crawler.extraction import Extracted, extract
from crawler.portals.definition import load_portals, portal_for

NOW = datetime(2027, 1, 1, tzinfo=UTC)


def saved_pages(folder):
    pages = [json.loads(line) for line in (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
    return [page | {"html": (folder / page["file"]).read_bytes().decode(page["charset"], "replace")} for page in pages]


def trigram_f1(found, expected):
    def trigrams(text):
        words = re.findall(r"\w+", text.lower())
        return Counter(zip(words, words[1:], words[2:], strict=False))

    found, expected = trigrams(found), trigrams(expected)
    return 2 * (found & expected).total() / (found.total() + expected.total())


def run(page, portals, url=None):
    url = url or page["url"]
    return extract(page["html"], url, portal_for(url, portals), NOW, "lt")


def faults(page, outcome):
    """What is wrong beside the wording of the body."""
    if page["kind"] != "article" or not isinstance(outcome, Extracted):
        return [] if (page["kind"] == "article") == isinstance(outcome, Extracted) else ["kind"]
    article = outcome.article
    right = {
        "title": article.title == page["title"],
        "date": article.published.date().isoformat() == page["published"],
        "paywalled": article.paywalled == page["paywalled"],
        "sponsored": article.sponsored == page["sponsored"],
        "absent": not any(text in article.text for text in page["absent"]),
    }
    return [name for name, is_right in right.items() if not is_right]


def main(folder, rounds=3):
    pages, portals = saved_pages(Path(folder)), load_portals().portals
    articles = [page for page in pages if page["kind"] == "article"]
    ways = {
        "portal's rules": lambda page: run(page, portals),
        "rules off": lambda page: run(page, {}),
        "rules off, another address": lambda page: run(page, {}, "http://127.0.0.1:8000/straipsnis"),
        "plain trafilatura": lambda page: trafilatura.extract(page["html"], include_comments=False) or "",
    }
    print("| way | mean F1 | lowest F1 | pages with another fault | CPU ms a page |\n|---|---|---|---|---|")
    for name, way in ways.items():
        texts = [
            found if isinstance(found, str) else found.article.text if isinstance(found, Extracted) else ""
            for found in map(way, articles)
        ]
        scores = [trigram_f1(text, page["body"]) for text, page in zip(texts, articles, strict=True)]
        wrong = "-" if "trafilatura" in name else sum(bool(faults(page, way(page))) for page in pages)
        started = time.process_time()
        for page in articles * int(rounds):
            way(page)
        cost = (time.process_time() - started) * 1000 / len(articles) / int(rounds)
        print(f"| {name} | {mean(scores):.3f} | {min(scores):.3f} | {wrong} | {cost:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
