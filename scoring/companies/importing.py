"""Companies from a table. An import only adds: what analysts have entered since stays."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from scoring.companies.editing import save_company, tidy
from scoring.language.tables import Row, Upload, read_table
from scoring.mentions import name_key
from scoring.pipeline.ingest import SaveOutcome
from store.errors import UserError
from store.news import companies
from store.postgres.connection import Connection
from store.postgres.locks import SAVE_WAIT, WriteLock, write_lock
from store.records import Company

# The column that fills each of a company's lists.
LISTS = {
    "aliases": "aliases",
    "groups": "group",
    "required_words": "required_words",
    "excluded_words": "excluded_words",
}


def read_companies(source: Path | Upload, language: str = "lt") -> list[Company]:
    """The file's companies. Rows that name the same one, such as a row per group, are merged."""
    found: dict[str, Company] = {}

    def add(row: Row) -> None:
        company = _company(row)
        key = name_key(company.name)
        found[key] = _merged(found[key], company) if key in found else company

    list(read_table(source, ["name"], list(LISTS.values()), language).parse(add))
    return list(found.values())


def add_companies(conn: Connection, given: Iterable[Company]) -> Counter[SaveOutcome]:
    """Saves all or none. A known company gains aliases, groups and words, and stays archived if it was."""
    outcomes: Counter[SaveOutcome] = Counter()
    with write_lock(conn, WriteLock.COMPANIES, SAVE_WAIT):
        for company in given:
            known = companies.by_key(conn, name_key(company.name))
            merged = _merged(known, company) if known else company
            if merged == known:
                outcomes[SaveOutcome.UNCHANGED] += 1
            else:
                save_company(conn, merged)
                outcomes[SaveOutcome.REVISED if known else SaveOutcome.NEW] += 1
    return outcomes


def import_companies(conn: Connection, source: Path | Upload, language: str = "lt") -> Counter[SaveOutcome]:
    return add_companies(conn, read_companies(source, language))


def _company(row: Row) -> Company:
    if not row.text("name"):
        raise UserError("the name is missing.")
    lists = {field: tuple(row.text(column).replace("\n", "|").split("|")) for field, column in LISTS.items()}
    return tidy(Company(row.text("name"), **lists))  # type: ignore[arg-type]


def _merged(known: Company, given: Company) -> Company:
    lists = {field: _with(getattr(known, field), getattr(given, field)) for field in LISTS}
    try:
        return tidy(replace(known, **lists))  # type: ignore[arg-type]
    except UserError as error:
        raise UserError("{name}: {error}", name=known.name, error=error) from None


def _with(known: tuple[str, ...], given: tuple[str, ...]) -> tuple[str, ...]:
    present = {entry.casefold() for entry in known}
    return known + tuple(entry for entry in given if entry.casefold() not in present)
