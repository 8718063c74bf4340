from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import cache

import pytest

from store.records import VILNIUS
from tests.faults.installation import Installation
from tests.faults.news import news


@pytest.fixture(scope="session")
def items():
    return news(datetime.now(VILNIUS).replace(microsecond=0) - timedelta(hours=1))


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory, new_database):
    """What `crawl`, `score` and `export` make of these articles when nothing goes wrong."""

    @cache
    def exports(items, tool="lexicon"):
        with ExitStack() as stack:
            folder = tmp_path_factory.mktemp("undisturbed")
            calm = Installation(folder / "home", folder, stack, new_database())
            calm.settings["TONE_TOOLS"] = tool
            calm.track_companies()
            calm.publish(items)
            calm.run("crawl")
            calm.run("score")
            tables = calm.exports()
        assert len(tables["articles"]) == len(items)
        assert all(company["ari"] for company in tables["companies"])
        return tables

    return exports


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def site(home, tmp_path, stack, database_url):
    """On the suite's server, with the companies tracked."""
    installation = Installation(home, tmp_path, stack, database_url)
    installation.track_companies()
    return installation


@pytest.fixture
def private_site(home, tmp_path, stack):
    """With a server of its own, which is stopped."""
    installation = Installation(home, tmp_path, stack)
    installation.make_database()
    return installation
