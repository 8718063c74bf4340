"""Cells from the bytes of CSV, XLSX and JSON Lines files."""

import csv
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from store.errors import Message, UserError

MEGABYTE = 2**20
LARGEST_UNPACKED = 512 * MEGABYTE
MOST_CELLS = 20_000_000
LONGEST_CELL = 1_000_000

Cell = str | float | bool | datetime | date | time | timedelta | list[str]
Grid = Iterator[list[Cell]]

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>""")


def csv_grid(text: str, separator: str) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL + 1))
    lines = (line[0] for line in _LINE.finditer(text))
    number = 0
    try:
        for cells in csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True):
            number += 1
            yield list(cells)
    except csv.Error as error:
        too_long = Message("a cell is longer than {limit:,} characters, or ", limit=LONGEST_CELL)
        raise UserError(
            'row {row}: {too_long}a cell that starts with " does not end with one. '
            'Put the whole cell in quotation marks and double those inside it: """Achema"" AB".',
            row=number + 1,
            too_long=too_long if "field limit" in str(error) else "",
        ) from None


def json_records(text: str) -> Iterator[tuple[int, dict[str, Cell] | None]]:
    """Each line that is not blank, with its number. None stands for one that is not a JSON object."""
    for number, line in enumerate(_LINE.finditer(text), 1):
        if line[0].strip():
            try:
                record = json.loads(line[0].lstrip("\ufeff"), strict=False, parse_constant=lambda _: None)
                yield number, {key: _json_cell(value) for key, value in record.items()}
            except (ValueError, RecursionError, AttributeError):
                yield number, None


def _json_cell(value: object) -> Cell:
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def sheet_grids(content: bytes) -> Iterator[Grid]:
    """The visible sheets of a workbook, in order."""
    try:
        _check_workbook(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in workbook.sheets_metadata:
            if str(sheet.visible).endswith(".Visible"):
                yield _cells(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise UserError("the workbook is damaged or is not an XLSX file ({error}).", error=error) from None


def _cells(sheet: CalamineSheet) -> Grid:
    """A cell merged down several rows, such as a sector beside its companies, belongs to each of them."""
    rows: list[list[Cell]] = [list(row) for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for number in range(top + 1, min(bottom + 1, len(rows))):
            if column >= len(rows[number]) or rows[number][column] != "" or rows[top][column] == "":
                break
            rows[number][column] = rows[top][column]
    return iter(rows)


def _check_workbook(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise UserError("this is an archive or a document, not an XLSX workbook. Save it as XLSX or CSV.")
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            raise UserError(
                "the workbook unpacks to more than {limit} MB. Split it.", limit=LARGEST_UNPACKED // MEGABYTE
            )
        # A sheet is read as one rectangle, so a single stray cell in its far corner would exhaust the memory.
        for part in archive.infolist():
            if _area(archive.read(part)) > MOST_CELLS:
                raise UserError(
                    "a sheet spans more than {limit:,} cells. Delete its stray cells, or split it.", limit=MOST_CELLS
                )


def _area(sheet: bytes) -> int:
    rows, letters = 0, set()
    for cell in _FILLED_CELL.finditer(sheet):
        rows = max(rows, int(cell[2]))
        letters.add(cell[1].upper())
    widths = (sum((letter - 64) * 26**place for place, letter in enumerate(column[:-6:-1])) for column in letters)
    return rows * max(widths, default=0)
