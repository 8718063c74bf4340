"""Backup files: pg_dump's archive, and after it a trailer that gives its versions and checksum."""

import hashlib
import logging
import re
import shutil
from collections.abc import Callable, Collection
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from atgarsis.settings import Settings
from store.errors import UserError
from store.files.atomic import DRAFT, atomic_write
from store.postgres import maintenance
from store.postgres.connection import Connection, connect
from store.postgres.dumps import CHUNK, DumpPrograms
from store.postgres.migrate import MIGRATIONS, migrate

log = logging.getLogger(__name__)

ARCHIVE_START = b"PGDMP"
TRAILER = re.compile(rb"\nAtgarsis schema (\d{1,6}), pg_dump (\d{1,3}), SHA-256 ([0-9a-f]{64})\n\Z")
ROOM_FOR_THE_DATABASE = 500 * 2**20


def back_up(
    conn: Connection, url: str, file: Path, emptied: Collection[str] = (), check: Callable[[], None] = lambda: None
) -> None:
    """`check` is called again and again, and ends the backup by raising."""
    if file.exists() and not (file.is_file() and _start_of(file) in (b"", ARCHIVE_START)):
        raise UserError("{file} exists and is not a backup, so it was not replaced. Give another name.", file=file)
    programs, schema = DumpPrograms.matching(conn, url), maintenance.schema_number(conn)
    digest = hashlib.sha256()
    # Whoever restores it has none of our workers.
    with atomic_write(file, private=True) as written, closing(programs.dump(("workers", *emptied))) as pieces:
        for piece in pieces:
            check()
            digest.update(piece)
            written.write(piece)
        versions = f"\nAtgarsis schema {schema}, pg_dump {programs.major}, SHA-256 ".encode()
        digest.update(versions)
        written.write(versions + f"{digest.hexdigest()}\n".encode())


def restore(conn: Connection, url: str, file: Path, safety_copy: Path | None) -> bool:
    """Over data only if given a place to keep it. Says whether it did."""
    programs = DumpPrograms.matching(conn, url, at_least=_verify(file))
    with maintenance.closed_to_commands(conn) as in_use:
        tables = maintenance.tables_with_data(conn)
        if tables and not safety_copy:
            raise UserError(
                "The database is not empty (it has {tables}{more}), so nothing was restored. "
                "Use a new ATGARSIS_HOME, or add --replace, which keeps a copy of the present data.",
                tables=tables[:3],
                more="..." if tables[3:] else "",
            )
        if in_use:
            raise UserError("Atgarsis is running on this database, so nothing was restored. Stop it first.")
        if tables and safety_copy:
            safety_copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            back_up(conn, url, safety_copy)
        try:
            programs.restore(file)
        except UserError as error:
            raise UserError("Nothing was restored or changed. {error}", error=error) from None
        migrate(conn)
    return bool(tables)


def are_nightly(settings: Settings) -> bool:
    """An existing server has its operator's backups, unless a folder asks for ours."""
    return bool(settings.backups_kept and not settings.demo and (settings.backup_folder or not settings.database_url))


def folder_of(settings: Settings) -> Path:
    return settings.home / (settings.backup_folder or Path("backups")).expanduser()


def file_for(settings: Settings, occasion: str, now: datetime) -> Path:
    """Named in UTC, so that names sort by age through a change of the clocks."""
    return folder_of(settings) / f"{occasion}-{now.astimezone(UTC):%Y-%m-%dT%H%M%SZ}.dump"


def nightly_files(settings: Settings) -> list[Path]:
    """The oldest first."""
    return sorted(folder_of(settings).glob("nightly-????-??-??T??????Z.dump"))


def back_up_nightly(settings: Settings, url: str, now: datetime, raise_if_stopped: Callable[[], None]) -> None:
    """Raw pages are left out: they are most of the bytes, and no figure needs them."""
    file = file_for(settings, "nightly", now)

    def check() -> None:
        raise_if_stopped()
        if shutil.disk_usage(file.parent).free < ROOM_FOR_THE_DATABASE:
            raise UserError("The disk of {folder} is too full for a backup.", folder=file.parent)

    with connect(url) as conn:
        # Backups of nothing must not push out those from before a database was lost.
        if not maintenance.tables_with_data(conn):
            return
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for abandoned in file.parent.glob(f"{DRAFT}*nightly-*.dump-*"):
            abandoned.unlink()
        back_up(conn, url, file, ["raw_pages"], check)
    for old in [each for each in nightly_files(settings) if each != file][::-1][settings.backups_kept - 1 :]:
        old.unlink()
    log.info("Backed up to %s.", file)


def _start_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(len(ARCHIVE_START))


def _verify(file: Path) -> int:
    """Gives the version of the pg_dump that made it."""
    if _start_of(file) != ARCHIVE_START:
        raise UserError("{file} is not a backup made by `atgarsis backup`. Nothing was changed.", file=file)
    size, digest = file.stat().st_size, hashlib.sha256()
    with file.open("rb") as opened:
        opened.seek(max(0, size - 200))
        trailer = TRAILER.search(opened.read())
        opened.seek(0)
        left = size - len(trailer[3]) - 1 if trailer else 0
        while left and (piece := opened.read(min(CHUNK, left))):
            digest.update(piece)
            left -= len(piece)
    if not trailer or trailer[3].decode() != digest.hexdigest():
        raise UserError(
            "{file} is damaged or cut short, or `atgarsis backup` did not make it. Nothing was changed.", file=file
        )
    if (schema := int(trailer[1])) > max(int(each.name[:4]) for each in MIGRATIONS.glob("*.sql")):
        raise UserError(
            "{file} is from a newer Atgarsis (schema {schema}). Nothing was changed. Upgrade Atgarsis.",
            file=file,
            schema=schema,
        )
    return int(trailer[2])
