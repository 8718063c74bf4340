import threading
from datetime import timedelta

import pytest

from atgarsis.settings import Settings
from atgarsis.worker.maintenance import Maintenance
from store.worker import runs
from store.worker.runs import Job
from tests.invented_news import GOOD, NOW, article, publish, track


@pytest.fixture
def night(conn, database, home):
    track(conn, "Žarkana")
    publish(conn, article("Žarkana", GOOD))
    runs.finish(conn, runs.start(conn, Job.NIGHTLY, NOW), NOW)

    def run_maintenance(**settings):
        given = Settings(home=home, tone_tools="keywords", **settings)
        Maintenance(given, database, lambda: NOW + timedelta(minutes=1), threading.Event()).run_due()
        return runs.last_finished(conn, Job.EXPORT)

    return run_maintenance


def test_the_nightly_run_drops_tables(night, home):
    assert night(export_folder="lentelės", export_format="excel-csv").error is None
    dropped = {file.name: file.read_text("utf-8-sig").splitlines() for file in (home / "lentelės").iterdir()}
    assert sorted(dropped) == ["atgarsis-articles.csv", "atgarsis-companies.csv", "atgarsis-trend.csv"]
    assert dropped["atgarsis-companies.csv"][1].startswith("Žarkana;1;1;1;0;0;75,00;")


@pytest.mark.parametrize("settings", [{}, {"export_folder": ""}, {"export_folder": "lentelės", "demo": True}])
def test_none_are_dropped_unasked_or_by_the_demonstration(night, settings):
    assert night(**settings) is None


def test_a_fault_is_recorded(night, home):
    (home / "a" / "atgarsis-trend.csv").mkdir(parents=True)
    assert "atgarsis-trend.csv is a folder" in night(export_folder="a").error
