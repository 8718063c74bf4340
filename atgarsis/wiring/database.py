"""From settings to the database and the clock that the other packages are handed."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime

from atgarsis.settings import Settings
from store.errors import UserError
from store.postgres.connection import Database, DatabaseDown, connect
from store.postgres.migrate import migrate
from store.postgres.server import PrivateServer
from store.records import VILNIUS


def now() -> datetime:
    return datetime.now(VILNIUS)


@contextmanager
def open_server(settings: Settings) -> Iterator[str]:
    """The address of the database, running but not migrated."""
    given = settings.database_url and settings.database_url.get_secret_value()
    with nullcontext(given) if given else PrivateServer(settings.home).running() as url:
        try:
            yield url
        except DatabaseDown as error:
            raise unavailable(error) from None


@contextmanager
def open_database(settings: Settings) -> Iterator[Database]:
    """The database, running and migrated."""
    with open_server(settings) as url:
        with connect(url) as conn:
            migrate(conn)
        with Database(url) as database:
            yield database


def unavailable(error: Exception) -> UserError:
    return UserError("The database is not available: {reason}", reason=" ".join(str(error).split()))


def database_address(settings: Settings) -> str:
    """Where the database is, if it is running."""
    return settings.database_url.get_secret_value() if settings.database_url else PrivateServer(settings.home).url


def restart_private_server(settings: Settings) -> None:
    """Starts the private server again if it has died. An existing server is its operator's to restart."""
    if not settings.database_url:
        PrivateServer(settings.home).start()
