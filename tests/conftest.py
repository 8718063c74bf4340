import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from psycopg.conninfo import make_conninfo

from store.postgres.connection import Database, connect
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

SHARED_DATA = Path(os.environ.get("SHARED_DATA", Path(__file__).parents[2] / "shared" / "data"))
database_numbers = itertools.count()


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test reads the developer's own settings or data, or crawls a real portal."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("ATGARSIS_")]:
            patch.delenv(name)
        patch.setenv("ATGARSIS_PORTALS", "")
        patch.setenv("ATGARSIS_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Other people's pages and labelled sentences, which are not in the repository."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the data folder is absent; set SHARED_DATA")
    return SHARED_DATA


@pytest.fixture(scope="session")
def new_database(tmp_path_factory):
    """Makes a database on the suite's own server, and gives its address."""
    with PrivateServer(tmp_path_factory.mktemp("server")).running() as url, connect(url) as admin:
        admin.execute("ALTER SYSTEM SET fsync = off")
        admin.execute("SELECT pg_reload_conf()")
        admin.execute("CREATE DATABASE migrated")
        with connect(make_conninfo(url, dbname="migrated")) as conn:
            migrate(conn)

        def make(migrated=True):
            name = f"test_{next(database_numbers)}"
            admin.execute(
                f"CREATE DATABASE {name} TEMPLATE {'migrated' if migrated else 'template0'} STRATEGY FILE_COPY"
            )
            return make_conninfo(url, dbname=name)

        yield make


@pytest.fixture
def database_url(new_database):
    return new_database()


@pytest.fixture
def conn(database_url):
    with connect(database_url) as conn:
        yield conn


@pytest.fixture
def database(database_url):
    with Database(database_url) as database:
        yield database


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "duomenų aplankas"
    folder.mkdir()
    return folder


@pytest.fixture
def cli(home):
    """Runs `atgarsis` in its own process. Keywords in capitals are settings: `cli("score", DATABASE_URL=url)`."""

    def run(*arguments, stdin=None, check=True, **settings):
        given = {f"ATGARSIS_{name}": str(value) for name, value in ({"HOME": home} | settings).items()}
        command = [sys.executable, "-m", "atgarsis", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, env=os.environ | given, capture_output=True, text=True, check=False)
        assert "Traceback" not in done.stderr, done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    return run
