"""Brings a database up to this version's schema, by the numbered files in `migrations`."""

from pathlib import Path

from psycopg import errors

from store.errors import UserError
from store.postgres.connection import Connection, column, scalar

MIGRATIONS = Path(__file__).parents[1] / "migrations"
OLDEST_SERVER = 15


def migrate(conn: Connection, folder: Path = MIGRATIONS) -> None:
    """Applies what is missing, all or nothing."""
    _check_server(conn)
    try:
        _apply(conn, folder)
    except (errors.InsufficientPrivilege, errors.ReadOnlySqlTransaction) as error:
        raise UserError(
            "The database refuses: {reason}. "
            "Atgarsis needs one that it can write to, owned by its account (ALTER DATABASE name OWNER TO account).",
            reason=error.diag.message_primary,
        ) from None


def _apply(conn: Connection, folder: Path) -> None:
    files = {int(file.name[:4]): file for file in sorted(folder.glob("*.sql"))}
    with conn.transaction():
        conn.execute("SELECT pg_advisory_xact_lock(hashtextextended('migrating', 0))")
        conn.execute("CREATE TABLE IF NOT EXISTS migrations (number integer PRIMARY KEY)")
        applied = set(column(conn, "SELECT number FROM migrations"))
        if unknown := applied - files.keys():
            raise UserError(
                "This database was written by a newer Atgarsis (schema {found}; this one knows up to {known}). "
                "Nothing was changed. Upgrade Atgarsis to open it.",
                found=max(unknown),
                known=max(files),
            )
        for number in sorted(files.keys() - applied):
            conn.execute(files[number].read_bytes())
            conn.execute("INSERT INTO migrations VALUES (%s)", [number])


def _check_server(conn: Connection) -> None:
    if (major := conn.info.server_version // 10_000) < OLDEST_SERVER:
        raise UserError(
            "Atgarsis needs PostgreSQL {oldest_server} or newer, and this server is version {major}.",
            oldest_server=OLDEST_SERVER,
            major=major,
        )
    if (encoding := scalar(conn, "SHOW server_encoding")) != "UTF8":
        raise UserError("The database's encoding is {encoding}. Create it with ENCODING 'UTF8'.", encoding=encoding)
