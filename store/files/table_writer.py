"""A table's bytes, a chunk at a time, and files that are never left half written."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from store.errors import UserError
from store.files.atomic import atomic_write
from store.files.export_table import DAY, DECIMALS, FLAG, MOMENT, TEXT, ColumnType, Format, Table, is_empty, rounded
from store.records import VILNIUS

CHUNK = 2**16
# Spreadsheets skip blanks and invisible marks before a formula, and take full-width signs for plain ones.
_FORMULA = re.compile(r"\t|[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[-+=@－＋＝＠]")


def stream(table: Table, form: Format) -> Iterator[bytes]:
    if form is Format.XLSX:
        from store.files.xlsx_writer import workbook_chunks

        return workbook_chunks(table, CHUNK)
    return _csv_chunks(table, excel=form is Format.EXCEL_CSV)


def _csv_chunks(table: Table, excel: bool) -> Iterator[bytes]:
    buffer = io.StringIO()
    buffer.write("\ufeff" * excel)
    writer = csv.writer(buffer, delimiter=";" if excel else ",", lineterminator="\r\n" if excel else "\n")
    writer.writerow(map(_as_text, table.columns))
    formatters = [_formatter(kind, excel) for kind in table.columns.values()]
    for row in table.rows:
        writer.writerow(
            ["" if is_empty(value) else formatted(value) for formatted, value in zip(formatters, row, strict=True)]
        )
        if buffer.tell() >= CHUNK:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def _formatter(kind: ColumnType, excel: bool) -> Callable[[Any], str]:
    if kind is TEXT:
        return _as_text
    if kind is FLAG:
        return lambda value: "true" if value else "false"
    if kind is DAY:
        return lambda day: f"{day:%Y-%m-%d}"
    if kind is MOMENT and excel:
        # With an offset, Excel would take it for text.
        return lambda moment: f"{moment.astimezone(VILNIUS):%Y-%m-%d %H:%M:%S}"
    if kind is MOMENT:
        return lambda moment: str(moment.astimezone(VILNIUS).isoformat(timespec="seconds"))
    decimals, mark = DECIMALS[kind], "," if excel else "."
    return lambda number: f"{rounded(number, kind):.{decimals}f}".replace(".", mark)


def _as_text(value: object) -> str:
    # Before Python 3.13, a lone carriage return goes unquoted and starts a new row.
    text = str(value).replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text


def save(chunks: Iterable[bytes], file: Path) -> None:
    """The file is replaced only once all of it is on the disk."""
    if file.is_dir():
        raise UserError("{file} is a folder. Give a file's name.", file=file)
    if file.exists() and not file.is_file():
        # A pipe or a device is written to, never replaced.
        with file.open("wb") as device:
            device.writelines(chunks)
        return
    if file.exists() and not os.access(file, os.W_OK):
        raise UserError("{file} is read-only.", file=file)
    with atomic_write(file) as written:
        written.writelines(chunks)
