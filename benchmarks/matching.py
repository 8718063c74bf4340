"""CPU time per article of each step of matching, on real articles and 500 companies."""

import json
import re
import sys
import time
from collections import Counter

from scoring.companies.starter import starter_companies
from scoring.language.sentences import split_document
from scoring.mentions import Matcher, index_words, name_key
from store.records import Company, document
from tests.conftest import SHARED_DATA

LENGTH = 2500


def tracked(documents, count):
    """The starter list, and then names that the articles quote in one place only."""
    quoted = Counter(name for text in documents for name in set(re.findall(r"„([A-ZŠŽČ][\w ]{3,30})“", text)))
    companies = {name_key(company.name): company for company in starter_companies()}
    for name in (name for name, articles in quoted.items() if articles == 1):
        companies.setdefault(name_key(name), Company(name))
    return list(companies.values())[:count]


def microseconds(step, documents):
    for text in documents:
        step(text)
    started = time.process_time()
    for text in documents:
        step(text)
    return f"{(time.process_time() - started) / len(documents) * 1e6:,.0f} µs"


def main(count=500):
    lines = (SHARED_DATA / "text" / "delfi-2017.jsonl").read_text(encoding="utf-8").splitlines()
    whole = [document(article["title"], article["text"]) for article in map(json.loads, lines)]
    documents = [text[:LENGTH] for text in whole if len(text) >= LENGTH]
    companies = tracked(whole, count)
    started = time.process_time()
    matcher = Matcher(companies, "lt")
    built = time.process_time() - started
    mentioning = [text for text in documents if matcher.may_mention(text)]
    steps = {
        "`index_words`": (index_words, documents),
        "`may_mention`": (matcher.may_mention, documents),
        "split": (split_document, mentioning),
        "split and find": (lambda text: matcher.find(text, split_document(text)), mentioning),
    }
    print(f"| {len(companies)} companies, articles of {LENGTH:,} characters | CPU time |\n|---|---|")
    print(f"| load the dictionary and build the matcher | {built:.2f} s |")
    for name, (step, given) in steps.items():
        print(f"| {name} ({len(given)} articles) | {microseconds(step, given)} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
