"""What goes wrong in an import, the worker or a crawl is said in the reader's language."""

import pytest

from atgarsis.wiring.database import now
from atgarsis.worker.jobs import answer
from scoring.language import sentences
from scoring.pipeline.ingest import ingest_articles
from scoring.tone.model.hub import HubModel, ModelOptions
from scoring.tone.tool import ToolUnavailable
from store.crawling.failures import FailureCode
from store.crawling.health import Diagnosis, HealthState
from store.errors import Message, UserError
from store.worker import requests
from store.worker.requests import RequestKind
from tests.dashboard.pages import agency
from tests.invented_news import BAD, GOOD, Keywords, article, publish, track


def test_a_bad_import_names_its_rows(analyst, conn):
    track(conn, "Rytmetis")
    analyst.open("/companies")
    analyst.follow("Import a list")
    analyst.follow("LT")
    analyst.sees("Importas tik papildo")
    sheet = {"name": "{row}.csv", "mimeType": "text/csv", "buffer": b"name;group\nVakaris;Duona\n;Duona\n{?};Duona"}
    analyst.page.locator("input[type=file]").set_input_files(sheet)
    analyst.press("Importuoti")
    analyst.sees("Failas {row}.csv neimportuotas: 3 eilutė: trūksta pavadinimo. 4 eilutė: „{?}“ negali būti įmonės")


def test_a_workers_error_a_failed_request_and_a_diagnosis_are_translated(analyst, conn, database):
    def refuse(request):
        raise UserError("The article was not added. {reason}", reason=FailureCode.BLOCKED.explain("HTTP 403"))

    track(conn, "Rytmetis")
    with pytest.raises(ToolUnavailable) as missing:
        HubModel("nėra/tokio", "main").locate(ModelOptions(offline=True))
    agency.report_for_work(conn, now(), missing.value.message)
    detail = Message("{part} of the last {whole} articles", part=7, whole=9)
    agency.crawl(conn, now(), diagnosis=Diagnosis(HealthState.DEGRADED, FailureCode.RULES_STALE, detail))
    requests.ask(conn, RequestKind.ADD_ARTICLE, "https://aidas.example/1", "Ona", now())
    answer(database, requests.waiting(conn, list(RequestKind))[0], now, refuse)

    analyst.open("/sources")
    analyst.sees("The article was not added. The portal refuses this crawler (HTTP 403).")
    analyst.follow("LT")
    analyst.sees("Straipsnis nepridėtas. Portalas neįsileidžia šio rinkiklio (HTTP 403).")
    analyst.sees("straipsniai skaitomi bendruoju būdu. 7 iš 9 naujausių straipsnių")
    analyst.sees("Modelio nėra/tokio šiame kompiuteryje nėra, o atsisiuntimas išjungtas. Prisijungę prie interneto")


def test_an_article_that_cannot_be_matched_is_reported_with_the_figures(analyst, conn, database_url, cli, monkeypatch):
    company, tool = track(conn, "Rytmetis"), Keywords("lexicon")
    publish(conn, article("„Rytmetis“ plečiasi", GOOD, published=now()), tool=tool)
    monkeypatch.setattr(sentences, "split_document", lambda *_: 1 / 0)
    publish(conn, article("„Rytmetis“ klysta", BAD, published=now(), url="https://aidas.example/bloga"), tool=tool)

    analyst.open(f"/company?company={company.id}")
    analyst.sees("Could not be read: 1")
    analyst.open("/sources")
    analyst.sees("Articles that could not be read, and may be missing from figures: 1.")
    given = {"DATABASE_URL": database_url, "TONE_TOOLS": "lexicon"}
    assert "could not be read: 1" in cli("export", "companies", **given).stderr
    assert "https://aidas.example/bloga (match: ZeroDivisionError" in cli("status", **given).stdout
    report = cli("report", "Rytmetis", "--month", f"{now():%Y-%m}", "--language", "en", **given)
    assert "missing from figures: 1." in report.stdout


def test_an_article_that_is_not_matched_yet_says_that_it_waits(analyst, conn):
    track(conn, "Rytmetis")
    (stored,) = ingest_articles(conn, [article("„Rytmetis“ plečiasi", GOOD)], now())
    analyst.open(f"/article?article={stored.id}")
    analyst.sees("Waiting to be scored")
