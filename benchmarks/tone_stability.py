"""How many labels change with a company's name, and with the arithmetic.

python -m benchmarks.tone_stability [SENTENCES]
"""

import random
import sys
from pathlib import Path
from unittest.mock import patch

from atgarsis.settings import read_settings
from atgarsis.wiring.tone_tools import open_tool
from scoring.companies.starter import starter_companies
from scoring.tone.model.hardware import FULL_PRECISION
from scoring.tone.tool import Passage
from store.records import Span
from tests.conftest import SHARED_DATA
from training.examples import company_cases, read_news, read_written

TOWARD_COMPANY = Path(__file__).parents[1] / "tests" / "scoring" / "tone" / "model" / "toward-company.txt"


def named(passages, form, seed, *, targeted):
    chance, names = random.Random(seed), [company.name for company in starter_companies()]
    for passage in passages:
        ((start, end),) = passage.target
        as_written = "„{}“" if passage.text[start] == "„" else "{}"
        name = (form or as_written).format(chance.choice(names))
        target = (Span(start, start + len(name)),) if targeted else ()
        yield Passage(passage.text[:start] + name + passage.text[end:], target)


def changed(first, second):
    return f"{sum(a.tone != b.tone for a, b in zip(first, second, strict=True))} of {len(first)}"


def main(size=1000):
    cases = [passage for passage, _ in company_cases(read_written(TOWARD_COMPANY))][: int(size)]
    news = [Passage(example.text) for example in read_news(SHARED_DATA / "tone", "test")][: int(size)]
    tool = open_tool(read_settings(), "default")
    print("| change | labels that change |\n|---|---|")
    for title, form, targeted in (
        ("another name, tone toward the company", "{}", True),
        ("another name, quoted only if the first was, whole sentence", None, False),
        ("another name in quotation marks, whole sentence", "„{}“", False),
        ("another name in no quotation marks, whole sentence", "{}", False),
    ):
        both = [passage for seed in (1, 2) for passage in named(cases, form, seed, targeted=targeted)]
        judged = tool.predict(both)
        print(f"| {title} | {changed(judged[: len(cases)], judged[len(cases) :])} |", flush=True)
    usual = tool.predict(news)
    with patch("scoring.tone.model.cascade.claim_hardware", return_value=FULL_PRECISION):
        precise = open_tool(read_settings(), "default").predict(news)
    print(f"| float32 instead of this machine's best | {changed(usual, precise)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
