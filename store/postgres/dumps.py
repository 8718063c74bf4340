"""A whole database out through pg_dump, and back in through pg_restore and psql."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from store.errors import UserError
from store.postgres.binaries import installed
from store.postgres.connection import Connection

CHUNK = 2**20
BEGINNING = b"""BEGIN;
DO $$
DECLARE statement text;
BEGIN
    FOR statement IN
        SELECT format('DROP TABLE IF EXISTS %I CASCADE', tablename) FROM pg_tables WHERE schemaname = current_schema()
        UNION ALL
        SELECT format('DROP ROUTINE IF EXISTS %s CASCADE', oid::regprocedure) FROM pg_proc
        WHERE pronamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
              AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_proc.oid AND deptype = 'e')
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;
"""
END = b"\nANALYZE;\nCOMMIT;\n"
# From version 17, every script begins with a setting that older servers refuse.
NEW_SETTING = b"\nSET transaction_timeout = 0;"


@dataclass(frozen=True, slots=True)
class DumpPrograms:
    """PostgreSQL's programs for one database."""

    url: str
    major: int
    folder: Path

    @classmethod
    def matching(cls, conn: Connection, url: str, at_least: int = 0) -> Self:
        """Of the server's version or the nearest newer one: older programs cannot do the job."""
        needed, found = max(conn.info.server_version // 10_000, at_least), installed("pg_dump")
        major = min((each for each in found if each >= needed), default=None)
        if major is None:
            raise UserError(
                "This needs pg_dump, pg_restore and psql of PostgreSQL {needed} or newer. "
                "Install them (`apt install postgresql-client-{needed}`, `brew install postgresql@{needed}`).",
                needed=needed,
            )
        return cls(url, major, found[major])

    def dump(self, emptied: Collection[str]) -> Generator[bytes]:
        """One moment of the database in pg_dump's archive format, without the rows of the `emptied` tables."""
        options = ["--format=custom", "--compress=1", *(f"--exclude-table-data={table}" for table in emptied)]
        with self._running("pg_dump", *options, *self._address()) as (_, archive):
            yield from iter(lambda: archive.read(CHUNK), b"")

    def restore(self, archive: Path) -> None:
        """Replaces every table in one transaction. COMMIT is sent last, so a failure or a kill changes nothing."""
        options = ("--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", f"--output={os.devnull}")
        plain = ("--no-owner", "--no-privileges", "--no-tablespaces", "--file=-", str(archive.resolve()))
        # When psql hangs up, its own error is the one to report.
        with self._running("psql", *options, *self._address()) as (server, _), suppress(BrokenPipeError):
            with self._running("pg_restore", *plain) as (_, script):
                server.write(BEGINNING + script.read(CHUNK).replace(NEW_SETTING, b"", 1))
                shutil.copyfileobj(script, server)
            server.write(END)

    def _address(self) -> tuple[str, str]:
        """Anyone can read a process's arguments, so the password goes in its environment."""
        parts = conninfo_to_dict(self.url)
        public = {name: value for name, value in parts.items() if "password" not in name and "secret" not in name}
        return "--no-password", f"--dbname={make_conninfo('', **public)}"

    @contextmanager
    def _running(self, program: str, *arguments: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """Gives its input and output, and raises UserError afterwards if it failed."""
        password = conninfo_to_dict(self.url).get("password")
        with tempfile.TemporaryFile() as stderr:
            process = subprocess.Popen(
                [self.folder / program, *arguments],
                env=os.environ | ({"PGPASSWORD": str(password)} if password else {}),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
            assert process.stdin and process.stdout
            try:
                yield process.stdin, process.stdout
            except BaseException:
                process.kill()
                raise
            finally:
                with suppress(BrokenPipeError):
                    process.stdin.close()
                process.stdout.close()
                process.wait()
            if process.returncode:
                stderr.seek(0)
                lines = [
                    line for line in stderr.read().decode(errors="replace").splitlines() if "error" in line.lower()
                ]
                reason = " ".join(lines)[:500] or f"status {process.returncode}"
                raise UserError("{program} failed: {reason}", program=program, reason=reason)
