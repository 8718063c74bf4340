"""A table to be exported, and the formats that it can take."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any


class ColumnType(Enum):
    TEXT = auto()
    WHOLE = auto()
    DECIMAL = auto()
    PRECISE = auto()
    """For small numbers that are meant to be added up."""
    DAY = auto()
    MOMENT = auto()
    FLAG = auto()


TEXT, WHOLE, DECIMAL, PRECISE, DAY, MOMENT, FLAG = ColumnType
DECIMALS = {WHOLE: 0, DECIMAL: 2, PRECISE: 6}

Row = Sequence[Any]


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    """Of its file and its worksheet."""
    columns: Mapping[str, ColumnType]
    rows: Iterable[Row]
    """Read once. None and NaN are empty cells."""


class Format(StrEnum):
    CSV = "csv"
    EXCEL_CSV = "excel-csv"
    XLSX = "xlsx"

    @property
    def suffix(self) -> str:
        return ".xlsx" if self is Format.XLSX else ".csv"

    @property
    def media_type(self) -> str:
        workbook = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        return workbook if self is Format.XLSX else "text/csv; charset=utf-8"


def is_empty(value: object) -> bool:
    return value is None or value != value


def rounded(value: float, kind: ColumnType) -> float:
    # Adding zero turns a rounded -0.0 into 0.0.
    return round(float(value), DECIMALS[kind]) + 0.0
