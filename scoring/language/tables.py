"""The one reader of users' tables: finds the headings, names the columns and numbers the rows as Excel does."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from scoring.language.data import language_data
from scoring.language.text import UNSTORABLE, unaccented
from store.errors import Message, UserError
from store.files.cells import LONGEST_CELL, MEGABYTE, Cell, Grid, csv_grid, json_records, sheet_grids
from store.files.decoding import decode
from store.files.size_limit import read_within

LARGEST_FILE = 512 * MEGABYTE
ROWS_SEARCHED_FOR_HEADINGS = 30
FAULTS_LISTED = 50

# A table of one column shows no separator. Lithuanian Excel leaves the comma of "Maxima LT, UAB" unquoted there.
_SEPARATORS = "\t;,|"
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[;,]*(?:\r\n|\r|\n)', re.IGNORECASE)

Parsed = TypeVar("Parsed")


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: Mapping[str, Cell]
    fault: Message | None = None
    """Why it could not be read as a row of this table."""

    def text(self, column: str, between: str = "|") -> str:
        """A cell as trimmed text; empty if the column is absent. The items of a JSON list are joined by `between`."""
        return _text(self.cells.get(column, ""), between)


@dataclass(frozen=True, slots=True)
class InputTable:
    name: str
    columns: tuple[str, ...]
    """Those that were asked for under the names asked for, the others under their own headings."""
    _rows: Iterator[Row] = field(repr=False)

    def parse(self, parse_row: Callable[[Row], Parsed]) -> Iterator[Parsed]:
        """Each row through `parse_row`, which raises UserError for a bad one. A table can be read once.

        After the last row, one UserError lists the bad ones by number, so keep nothing until the end.
        """
        faults, count = [], 0
        try:
            for row in self._rows:
                try:
                    if row.fault:
                        raise UserError("{reason}", reason=row.fault)
                    parsed = parse_row(row)
                except UserError as fault:
                    count += 1
                    faults += [Message("row {row}: {fault}", row=row.number, fault=fault)] * (count <= FAULTS_LISTED)
                    continue
                if not count:
                    yield parsed
        except UserError as unreadable:
            faults.append(unreadable.message)
        if faults:
            more = [Message("and {count:,} more rows", count=count - FAULTS_LISTED)] * (count > FAULTS_LISTED)
            raise UserError(
                "{file} was refused, and nothing was changed:\n  {faults:\n  }", file=self.name, faults=faults + more
            )


def read_table(
    source: Path | Upload, required: Sequence[str], optional: Sequence[str] = (), language: str = "lt"
) -> InputTable:
    """Opens a CSV, TSV, XLSX or JSON Lines file, told apart by content. A required "a|b" is met by either column."""
    try:
        content = _content(source)
        headings = _Headings(required, optional, language)
        if content.startswith(b"PK\x03\x04"):
            return _from_grids(source.name, sheet_grids(content), headings)
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            raise UserError("this is an old XLS workbook, or one with a password. Save it as XLSX without one.")
        text = decode(content)
        if re.match(r"\s*\{", text) or source.name.lower().endswith((".jsonl", ".ndjson", ".json")):
            return _from_json(source.name, text, headings)
        hint = _SEPARATOR_HINT.match(text)
        separators = hint[1] if hint and hint[1] != '"' else _SEPARATORS
        text = text[hint.end() :] if hint else text
        return _from_grids(source.name, (csv_grid(text, separator) for separator in separators), headings, is_csv=True)
    except UserError as error:
        raise UserError("{file}: {error}", file=source.name, error=error) from None


def _content(source: Path | Upload) -> bytes:
    if isinstance(source, Upload):
        content: bytes | None = source.content
    else:
        with source.open("rb") as stream:
            content = read_within(stream, LARGEST_FILE)
    if content is None or len(content) > LARGEST_FILE:
        raise UserError("the file is larger than {limit} MB. Split it.", limit=LARGEST_FILE // MEGABYTE)
    if not content.strip():
        raise UserError("the file is empty.")
    return content


def _text(cell: Cell, between: str = "|") -> str:
    if isinstance(cell, list):
        cell = between.join(cell)
    elif isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return UNSTORABLE.sub("", str(cell)).strip()


class _Headings:
    def __init__(self, required: Sequence[str], optional: Sequence[str], language: str) -> None:
        self._required = [choice.split("|") for choice in required]
        self.wanted = [*chain(*self._required), *optional]
        synonyms = language_data(language, "tables")["headings"]
        self._keys = {
            column: [self._key(name) for name in (column, *synonyms.get(column, ()))] for column in self.wanted
        }
        self._own_keys = {accepted[0] for accepted in self._keys.values()}

    @staticmethod
    def _key(heading: str) -> str:
        return "".join(filter(str.isalnum, unaccented(heading[:100]).lower()))

    def columns(self, cells: Sequence[Cell]) -> list[str]:
        """A name for each cell of a row of headings. A column's own name comes before its synonyms."""
        names = [_text(cell) for cell in cells]
        keys = [self._key(name) for name in names]
        for column, accepted in self._keys.items():
            free = (key for key in accepted if key in keys and (key == accepted[0] or key not in self._own_keys))
            if best := next(free, None):
                for index in (index for index, key in enumerate(keys) if key == best):
                    names[index], keys[index] = column, ""
        return names

    def missing(self, columns: Sequence[str]) -> list[list[str]]:
        return [choice for choice in self._required if not set(choice).intersection(columns)]

    def fit(self, columns: Sequence[str]) -> tuple[int, int]:
        return -len(self.missing(columns)), len(set(self.wanted).intersection(columns))

    def check(self, columns: Sequence[str]) -> None:
        if missing := self.missing(columns):
            found = [Message("{heading!r}", heading=column[:40]) for column in columns[:12] if column]
            raise UserError(
                "no column is headed {missing:; nor }. The headings found are: {found}.",
                missing=[Message("{columns: or }", columns=choice) for choice in missing],
                found=found or Message("none"),
            )
        for column in self.wanted:
            if columns.count(column) > 1:
                raise UserError("two columns are headed {column}. Remove or rename one.", column=column)


def _from_grids(name: str, grids: Iterator[Grid], headings: _Headings, is_csv: bool = False) -> InputTable:
    """Of sheets, the first that has the columns. A CSV file has a grid for each separator, and the best fit wins."""
    best: tuple[tuple[int, ...], int, list[Cell], Grid] | None = None
    for grid in grids:
        top, rest = _top_of(grid)
        for index, cells in enumerate(top):
            columns = headings.columns(cells)
            # Between equal rows the first wins, unless it is a lone title above a wider table.
            fit = (*headings.fit(columns), min(2, sum(map(bool, columns))))
            if best is None or fit > best[0]:
                best = fit, index + 1, cells, chain(top[index + 1 :], rest)
        if best and not is_csv and not headings.missing(headings.columns(best[2])):
            break
    _, heading_number, heading_row, rows = best or ((), 0, [], iter(()))
    headings.check(headings.columns(heading_row))
    columns = _distinct(headings.columns(heading_row))
    # Files joined end to end repeat their headings.
    numbered = (
        (number, cells)
        for number, cells in enumerate(rows, heading_number + 1)
        if any(map(_is_filled, cells)) and cells != heading_row
    )
    return InputTable(name, tuple(filter(None, columns)), (_row(*row, columns, is_csv) for row in numbered))


def _top_of(grid: Grid) -> tuple[list[list[Cell]], Grid]:
    """The rows that may be the headings, and the rest. A fault among them waits until its row is reached."""
    top: list[list[Cell]] = []
    try:
        top.extend(islice(grid, ROWS_SEARCHED_FOR_HEADINGS))
    except UserError as fault:
        return top, _failing(fault)
    return top, grid


def _failing(fault: UserError) -> Grid:
    yield from ()
    raise fault


def _distinct(columns: list[str]) -> list[str]:
    seen: dict[str, int] = {}
    names = []
    for column in columns:
        seen[column] = seen.get(column, 0) + 1
        names.append(f"{column} ({seen[column]})" if column and seen[column] > 1 else column)
    return names


def _is_filled(cell: Cell) -> bool:
    return not isinstance(cell, str) or (bool(cell) and not cell.isspace())


def _row(number: int, cells: list[Cell], columns: list[str], is_csv: bool) -> Row:
    if is_csv and any(map(_is_filled, cells[len(columns) :])):
        fault = Message(
            "it has {cells} cells under {headings} headings. Quote any cell that holds the separator.",
            cells=len(cells),
            headings=len(columns),
        )
        return Row(number, {}, fault)
    return _checked(number, {column: cell for column, cell in zip(columns, cells, strict=False) if column})


def _checked(number: int, cells: dict[str, Cell]) -> Row:
    for column, cell in cells.items():
        if isinstance(cell, str | list) and len(cell if isinstance(cell, str) else "".join(cell)) > LONGEST_CELL:
            fault = Message("{column} is longer than {limit:,} characters.", column=column[:40], limit=LONGEST_CELL)
            return Row(number, {}, fault)
    return Row(number, cells)


def _from_json(name: str, text: str, headings: _Headings) -> InputTable:
    if re.match(r"\s*\[", text):
        raise UserError("this is one JSON list. Write it as JSON Lines: an object on each line.")
    renamed: dict[tuple[str, ...], list[str]] = {}

    def rows() -> Iterator[Row]:
        for number, record in json_records(text):
            if record is None:
                yield Row(number, {}, Message("it is not a JSON object."))
                continue
            keys = tuple(record)
            if keys not in renamed:
                renamed[keys] = headings.columns(keys)
            yield _checked(number, dict(zip(renamed[keys], record.values(), strict=True)))

    remaining = rows()
    top = list(islice(remaining, 1000))
    columns = list(dict.fromkeys(column for row in top for column in row.cells))
    if columns:
        headings.check(columns)
    return InputTable(name, tuple(columns), chain(top, remaining))
