from statistics import mean

import pytest

from benchmarks.extraction import faults, run, saved_pages, trigram_f1
from crawler.portals.definition import load_portals


@pytest.mark.parametrize("rules", [True, False], ids=["portal's rules", "rules off"])
def test_real_pages_hold_the_floor(shared_data, rules):
    portals, address = (load_portals().portals, None) if rules else ({}, "http://127.0.0.1:8000/straipsnis")
    outcomes = [(page, run(page, portals, address)) for page in saved_pages(shared_data / "pages")]
    assert {page["file"]: wrong for page, outcome in outcomes if (wrong := faults(page, outcome))} == {}
    scores = [trigram_f1(found.article.text, page["body"]) for page, found in outcomes if page["kind"] == "article"]
    assert mean(scores) >= 0.99
    assert min(scores) >= 0.95
