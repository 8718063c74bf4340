"""A table as an Excel workbook, written in constant memory."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_col_to_name

from store.files.export_table import DAY, DECIMAL, FLAG, MOMENT, PRECISE, TEXT, WHOLE, Row, Table, is_empty, rounded
from store.records import VILNIUS

SHEET_ROWS = 1_048_576
CELL_UNITS = 32_767
"""UTF-16 units, of which a character takes one or two."""
PART = 16_000
HEADING_COLOUR = "#e7edf6"
PATTERNS = {WHOLE: "0", DECIMAL: "0.00", PRECISE: "0.000000", DAY: "yyyy-mm-dd", MOMENT: "yyyy-mm-dd hh:mm"}
WIDTHS = {TEXT: 18, DAY: 12, MOMENT: 17}
WIDE = {"company": 28, "url": 40, "title": 60, "sentence": 90, "reason": 40}


def workbook_chunks(table: Table, size: int) -> Iterator[bytes]:
    with TemporaryDirectory(prefix="atgarsis-") as folder:
        file = Path(folder) / "table.xlsx"
        book = Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheets = _Sheets(book, table)
        for row in table.rows:
            sheets.add(row)
        sheets.finish()
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        with file.open("rb") as written:
            yield from iter(lambda: written.read(size), b"")


class _Sheets:
    """Rows past a worksheet's end go on in another, and text past a cell's end after the last column."""

    def __init__(self, book: Any, table: Table) -> None:
        self._book, self._table = book, table
        self._formats = {kind: book.add_format({"num_format": pattern}) for kind, pattern in PATTERNS.items()}
        # With this, not even editing the cell turns "=..." into a formula.
        self._formats[TEXT] = book.add_format({"quote_prefix": True})
        self._heading = book.add_format({"bold": True, "bg_color": HEADING_COLOUR, "quote_prefix": True})
        self._begin()

    def _begin(self) -> None:
        number = len(self._book.worksheets()) + 1
        name = re.sub(r"[^\w-]+", " ", self._table.name)[:26].strip() or "table"
        self._sheet, self._row = self._book.add_worksheet(name if number == 1 else f"{name} {number}"), 0
        self._sheet.freeze_panes(1, 0)
        for column, (heading, kind) in enumerate(self._table.columns.items()):
            self._sheet.set_column(column, column, max(len(heading) + 4, WIDE.get(heading) or WIDTHS.get(kind, 9)))
            self._sheet.write_string(0, column, heading, self._heading)

    def finish(self) -> None:
        self._sheet.autofilter(0, 0, self._row, len(self._table.columns) - 1)

    def add(self, row: Row) -> None:
        if self._row + 1 == SHEET_ROWS:
            self.finish()
            self._begin()
        self._row += 1
        self._spare = len(row)
        for column, (kind, value) in enumerate(zip(self._table.columns.values(), row, strict=True)):
            if is_empty(value):
                continue
            if kind is TEXT:
                self._write_text(column, str(value))
            elif kind is FLAG:
                self._sheet.write_boolean(self._row, column, bool(value))
            elif kind in (DAY, MOMENT):
                local = value.astimezone(VILNIUS).replace(tzinfo=None, microsecond=0) if kind is MOMENT else value
                self._sheet.write_datetime(self._row, column, local, self._formats[kind])
            else:
                self._sheet.write_number(self._row, column, rounded(value, kind), self._formats[kind])

    def _write_text(self, column: int, text: str) -> None:
        parts = [text]
        if len(text.encode("utf-16-le")) > 2 * CELL_UNITS:
            parts = [text[start : start + PART] for start in range(0, len(text), PART)]
        for part in parts[:-1]:
            onward = f" [continued in column {xl_col_to_name(self._spare)}]"
            self._sheet.write_string(self._row, column, part + onward, self._formats[TEXT])
            column, self._spare = self._spare, self._spare + 1
        self._sheet.write_string(self._row, column, parts[-1], self._formats[TEXT])
