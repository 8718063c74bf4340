from dataclasses import replace

import pytest

from scoring.companies.editing import choose_companies, preview, save_company
from scoring.language import sentences
from scoring.pipeline.ingest import SaveOutcome, ingest_articles
from store.errors import UserError
from store.news import articles
from store.records import Company
from store.scoring import tasks
from tests.invented_news import BAD, GOOD, NOW, PLAIN, SCOPE, article, match_all, process, publish, track


def articles_of(conn, company):
    return SCOPE.counted(SCOPE.load(conn, [company.id])).article.tolist()


def test_a_new_company_has_its_history_and_a_longer_name_takes_over_from_a_shorter(conn):
    plain, long, _ = publish(conn, article("„Vėjūnai“ skirta bauda"), article("„Vėjūnos grupė“ augo"), article(PLAIN))
    company = track(conn, "Vėjūna")
    process(conn)
    assert articles_of(conn, company) == [plain, long]
    group = track(conn, "Vėjūnos grupė")
    process(conn)
    assert (articles_of(conn, company), articles_of(conn, group)) == ([plain], [long])
    save_company(conn, replace(group, archived=True))
    process(conn)
    assert (articles_of(conn, company), articles_of(conn, group)) == ([plain, long], [])


def test_only_a_change_that_could_alter_matches_looks_through_history(conn, monkeypatch):
    company = track(conn, "Vėjūna")
    publish(conn, article("„Vėjūna“ augo"), article("„Girvaltis“ augo"), article(PLAIN))
    company = save_company(conn, replace(company, groups=("Energetika",)))
    assert match_all(conn) == 0
    save_company(conn, replace(company, aliases=("Girvaltis",)))
    assert match_all(conn) == 2
    monkeypatch.setattr(sentences, "VERSION", "next")
    assert match_all(conn) == 2


def test_a_revised_article_is_counted_anew_and_an_unchanged_one_is_left_alone(conn):
    company = track(conn, "Vėjūna")
    flash = article("„Vėjūnos“\xa0 naujienos\x00", GOOD, "", published="2026-10-25 03:30")
    (first,) = publish(conn, flash)
    assert ingest_articles(conn, [flash], NOW)[0].outcome is SaveOutcome.UNCHANGED
    assert tasks.count(conn, tasks.UNMATCHED) == 0
    assert publish(conn, replace(flash, text=f"{BAD}\n{BAD} {BAD}")) == [first]
    assert SCOPE.scores(SCOPE.load(conn, [company.id])).tolist() == [12.5]
    assert articles.by_ids(conn, [first])[first].article.title == "„Vėjūnos“ naujienos"
    publish(conn, replace(flash, title="Kitos naujienos"))
    assert articles_of(conn, company) == []


def test_a_preview_shows_matches_and_saves_nothing(conn):
    publish(conn, article("Apžvalga", PLAIN, "Kalbėta apie „O'Vėjūną“."), article(PLAIN))
    (match,) = preview(conn, Company("O'Vėjūna"), "lt").matches
    assert (match.passage.text, match.prominent) == ("Kalbėta apie „O'Vėjūną“.", False)
    assert choose_companies(conn) == []


@pytest.mark.parametrize(
    ("name", "message"),
    [('UAB "VĖJŪNA"', "already tracked"), ("„“", "no letters"), ("a" * 201, "longer than 200"), ("a" * 70, "too long")],
)
def test_a_name_that_cannot_be_saved_says_why(conn, name, message):
    track(conn, "Vėjūna")
    with pytest.raises(UserError, match=message):
        track(conn, name)
