"""A model that crashes, is missing, or has lost its hub."""

import pytest

from scoring.tone.model.hub import ModelOptions
from scoring.tone.model.manifest import BASES
from scoring.tone.tool import ToolUnavailable
from store.scoring.tasks import MAX_TRIES
from tests.crawler.loopback import LoopbackPortal, Reply
from tests.faults.news import ARTICLES, Item

POISON = "Šis sakinys nuodingas."


@pytest.fixture
def dead_hub(site, stack):
    hub = stack.enter_context(LoopbackPortal("hub"))
    hub.fallback = lambda path: Reply("", 403)
    site.variables |= {"HF_ENDPOINT": hub.home.rstrip("/"), "HF_HUB_OFFLINE": 0}
    site.settings["TONE_TOOLS"] = "fast"
    return hub


def test_an_article_that_kills_the_process_is_set_aside_and_holds_up_no_other(site, items, undisturbed):
    bad = Item("/nuodai", items[3].published, "„Zentvo“ skelbia", (f"„Zentvo“ teigia. {POISON}", *items[1].paragraphs))
    site.publish([*items, bad])
    site.run("crawl")
    site.faults["POISON"] = POISON
    for _ in range(MAX_TRIES):
        assert site.start("worker").wait() == -9
    worker = site.start("worker")
    site.settle(ARTICLES + 1)

    figures, expected = site.exports(), undisturbed(items)
    assert figures["articles"] == expected["articles"]
    for company, same in zip(figures["companies"], expected["companies"], strict=True):
        assert {name for name in company if company[name] != same[name]} <= {"left_out_set_aside", "scored_share"}
    assert f"Articles set aside: 1. {site.portal.url(bad.path)} (lexicon: it crashed" in site.ask("status").stdout

    site.stop(worker)
    del site.faults["POISON"]
    assert "pending again: 1." in site.ask("retry").output
    assert f"{ARTICLES + 1} articles scored, 0 pending, 0 set aside" in site.ask("score").output


def test_a_missing_model_leaves_the_articles_pending_and_says_why(site, dead_hub, items):
    site.variables["HF_HUB_CACHE"] = site.scratch / "empty"
    site.publish(items[:3])
    worker = site.start("worker")
    site.wait_until(
        lambda: site.column("SELECT name FROM workers WHERE error IS NOT NULL") and site.finished("nightly")
    )
    site.wait_until(lambda: "to score: 3" in site.ask("status").stdout)

    status = site.ask("status")
    assert status.exit_code == 1
    assert "could not be downloaded" in status.stdout
    assert "atgarsis models" in status.stdout
    assert site.column("TABLE labels") == site.column("SELECT id FROM tasks WHERE tries > 0") == []
    site.stop(worker)


def test_a_downloaded_model_scores_without_its_hub(site, dead_hub, items, undisturbed):
    try:
        for base in BASES:
            base.model.locate(ModelOptions(offline=True))
    except ToolUnavailable:
        pytest.skip("the model is not downloaded; run `atgarsis models`")
    site.publish(items[:3])
    site.start("worker")
    site.settle(3)
    assert dead_hub.requests == []
    assert site.exports() == undisturbed(items[:3], "fast")
