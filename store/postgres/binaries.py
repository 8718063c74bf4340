"""Finds the machine's PostgreSQL programs."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from store.errors import UserError
from store.postgres.migrate import OLDEST_SERVER

# Debian, Red Hat, Homebrew and Postgres.app keep them off PATH.
USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def installed(program: str = "initdb") -> dict[int, Path]:
    """The folder of each major version that has the program. A client's package has no `initdb`."""
    # Without root, `make` puts a conda-forge build inside the virtual environment.
    folders = [Path(sys.prefix) / "postgresql" / "bin"]
    folders += [folder for pattern in USUAL_PLACES for folder in Path("/").glob(pattern)]
    folders += [Path(found).resolve().parent for name in ("pg_dump", "initdb") if (found := shutil.which(name))]
    files = [folder / program for folder in reversed(dict.fromkeys(folders))]
    return {_major(file): file.parent for file in files if file.is_file()}


def programs(major: int | None = None) -> Path:
    """The programs of that major version, or of the newest."""
    found = installed()
    wanted = major or max([OLDEST_SERVER, *found])
    if wanted not in found:
        needed = f"PostgreSQL {major}, which this data folder uses," if major else f"PostgreSQL {wanted} or newer"
        raise UserError(
            "{needed} is not installed. "
            "Install it (`apt install postgresql`, `brew install postgresql@17`, or `make setup` in a checkout), or "
            "set ATGARSIS_DATABASE_URL to an existing server.",
            needed=needed,
        )
    return found[wanted]


def _major(program: Path) -> int:
    printed = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    found = re.search(r"\d+", printed)
    return int(found[0]) if found else 0


if __name__ == "__main__":
    # For the Makefile: is a usable version there?
    sys.exit(max(installed(), default=0) < OLDEST_SERVER)
