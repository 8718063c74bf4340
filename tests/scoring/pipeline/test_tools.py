"""Tools that leave the settings and come back, and counts that do not depend on the order of events."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest

from scoring.companies.editing import save_company
from scoring.figures.reputation import by_portal, reputation
from scoring.pipeline import link, match, score
from scoring.pipeline.corrections import correct
from scoring.pipeline.ingest import ingest_articles
from scoring.pipeline.tools import register_tool, retire_other_tools
from store.postgres.connection import connect, scalar
from store.review.corrections import Correction, CorrectionKind, Signature
from store.scoring import counts, tasks, tool_versions
from store.scoring.counts import NAMES
from tests.invented_news import BAD, GOOD, NOW, PLAIN, SCOPE, Keywords, article, process, publish, track

OTHER = replace(SCOPE, tool="other")


@pytest.fixture
def company(conn):
    """One article is scored by both tools, and three more after `other` has left the settings."""
    company = track(conn, "Vėjūna")
    publish(conn, article("„Vėjūnos“ naujiena", GOOD), tool=Keywords("other"))
    process(conn)
    retire_other_tools(conn, ["keywords"])
    publish(conn, *(article(f"„Vėjūnos“ {n} bėda", BAD) for n in range(3)))
    return company


def figure(conn, company):
    found = reputation(OTHER.load(conn, [company.id]), OTHER)
    return found.articles, found.scored_share


def test_a_tool_out_of_use_gains_no_rows_and_its_figure_says_what_it_lacks(conn, company):
    version = tool_versions.shown(conn, "other")
    assert scalar(conn, "SELECT count(*) FROM counts WHERE tool_version = %s", [version.id]) == 1
    assert tasks.count(conn, [version.queue]) == 0
    assert figure(conn, company) == (1, 0.25)
    assert by_portal(conn, OTHER, company.id)["aidas"].scored_share == 0.25
    assert counts.progress(conn, version.id) == counts.Progress(scored=1, pending=3, set_aside=0)


def test_it_keeps_its_figure_when_its_articles_are_matched_again(conn, company):
    save_company(conn, replace(company, aliases=("Girvaltis",)))
    process(conn)
    assert figure(conn, company) == (1, 0.25)


def test_it_catches_up_when_it_comes_back_and_scores_nothing_twice(conn, company):
    tool = Keywords("other")
    process(conn, tool)
    assert figure(conn, company) == (4, 1)
    assert GOOD not in [passage.text for passage in tool.asked]


def test_a_running_worker_takes_its_tool_back_from_a_command_with_other_settings(conn, company):
    version = register_tool(conn, Keywords("other"))
    retire_other_tools(conn, ["keywords"])
    publish(conn, article("„Vėjūnos“ kita naujiena", GOOD))
    assert score.score_next(conn, Keywords("other"), version) == 4
    assert figure(conn, company) == (5, 1)


def test_a_version_that_comes_back_after_it_was_replaced_is_scored_anew(conn, company):
    for version in "212":
        process(conn, Keywords(version=version))
        assert tool_versions.shown(conn, "keywords").version == version
    assert scalar(conn, "SELECT count(*) FROM tool_versions") == 2
    assert scalar(conn, "SELECT count(DISTINCT tool_version) FROM labels") == 2


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_events_ends_in_the_counts_of_a_fresh_start(conn, new_database, seed):
    chance = random.Random(seed)
    companies = [track(conn, name) for name in ("Vėjūna", "Girvaltis")]
    tools = {name: Keywords(name) for name in ("keywords", "other")}
    versions = {name: register_tool(conn, tool) for name, tool in tools.items()}
    latest, excluded = {}, []

    def store():
        number, name = chance.randrange(12), chance.choice(["Vėjūna", "Girvaltis", "Žarkana", "Niekas"])
        text = " ".join(chance.choices([GOOD, BAD, PLAIN], k=3))
        latest[number] = article(f"„{name}“ skelbia", text, url=str(number), published=NOW - timedelta(days=9 * number))
        (stored,) = ingest_articles(conn, [latest[number]], NOW)
        if chance.random() < 0.2:
            excluded.append(number)
            correct(conn, Correction(stored.id, CorrectionKind.EXCLUSION, Signature("analitikė", NOW)))

    def edit():
        companies[0] = save_company(conn, replace(companies[0], aliases=chance.choice([(), ("Žarkana",)])))

    def upgrade(name):
        tools[name] = Keywords(name, chance.choice("123"))
        versions[name] = register_tool(conn, tools[name])

    for _ in range(80):
        name = chance.choice(list(tools))
        events = {
            store: 4,
            edit: 1,
            lambda: link.link_next(conn): 3,
            lambda: match.match_next(conn, "lt"): 3,
            lambda name=name: score.score_next(conn, tools[name], versions[name]): 3,
            lambda name=name: upgrade(name): 1,
            lambda name=name: retire_other_tools(conn, [name]): 1,
        }
        chance.choices(list(events), list(events.values()))[0]()

    def outcome(conn):
        for tool in tools.values():
            process(conn, tool)
        assert scalar(conn, "SELECT count(*) FROM tasks") == 0
        loaded = [scope.load(conn, [1, 2]) for scope in (SCOPE, OTHER)]
        return [[getattr(each, name).tolist() for name in NAMES if name not in ("article", "story")] for each in loaded]

    with connect(new_database()) as fresh:
        for company in companies:
            save_company(fresh, replace(company, id=0))
        ids = dict(zip(latest, ingest_articles(fresh, list(latest.values()), NOW), strict=True))
        for number in excluded:
            correct(fresh, Correction(ids[number].id, CorrectionKind.EXCLUSION, Signature("analitikė", NOW)))
        assert outcome(conn) == outcome(fresh)
