"""What an installation gives its users, and how that is compared with what an earlier release gave."""

import csv
import io
import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

DECIMAL = re.compile(r"-?\d+\.(\d+)")
PEOPLES_TABLES = ("articles", "companies", "corrections", "coding_items", "codes", "reports")


def forget_own_settings():
    """So that a script never opens the developer's own database."""
    for name in [name for name in os.environ if name.startswith("ATGARSIS_")]:
        del os.environ[name]


def environment_with(settings):
    return os.environ | {f"ATGARSIS_{name}": str(value) for name, value in settings.items()}


def outputs_of(commands, **settings):
    """Each `atgarsis` command's output. They share one process, since starting one takes longer than an export."""
    command = [sys.executable, "-P", __file__, *commands]
    done = subprocess.run(command, env=environment_with(settings), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def backlog(**settings):
    """The numbers in what `atgarsis status` says is waiting, left to rescore and set aside."""
    command = [sys.executable, "-P", "-m", "atgarsis", "status", "--json", "--only", "scoring"]
    done = subprocess.run(command, env=environment_with(settings), stdout=subprocess.PIPE, check=False)
    return [re.findall(r": (\d+)[;.]", check["summary"]) for check in json.loads(done.stdout)["checks"]]


def peoples_rows(conn):
    conn.execute("SET TimeZone = 'UTC'")
    query = "SELECT jsonb_agg(to_jsonb({0}) ORDER BY id) FROM {0}"
    return {table: conn.execute(query.format(table)).fetchone()[0] for table in PEOPLES_TABLES}


def rows_of(table):
    return list(csv.DictReader(io.StringIO(table)))


def assert_same_rows(table, expected, name):
    """Later releases may add columns, and another processor may round the last digit the other way."""
    rows, expected_rows = rows_of(table), rows_of(expected)
    assert set(_header(table)) >= set(_header(expected)), name
    assert len(rows) == len(expected_rows), name
    for row, expected_row in zip(rows, expected_rows, strict=True):
        differing = {column: cell for column, cell in expected_row.items() if not _same_cell(row[column], cell)}
        assert {column: row[column] for column in differing} == differing, f"{name}: {expected_row}"


def _header(table):
    return next(csv.reader(io.StringIO(table)))


def _same_cell(cell, expected):
    if cell != expected and DECIMAL.fullmatch(cell) and (decimal := DECIMAL.fullmatch(expected)):
        return abs(float(cell) - float(expected)) < 1.5 * 10 ** -len(decimal[1])
    return cell == expected


def _run(command):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "output"
        sys.argv = ["atgarsis", *shlex.split(command), "-o", str(file)]
        try:
            runpy.run_module("atgarsis", run_name="__main__")
        except SystemExit as ended:
            assert not ended.code, f"{command}: {ended.code}"
        return file.read_bytes().decode()


if __name__ == "__main__":
    print(json.dumps({command: _run(command) for command in sys.argv[1:]}))
