import io
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.language import tables
from scoring.language.dates import read_moment
from scoring.language.tables import Upload, read_table
from store.errors import UserError
from store.files import cells as table_formats
from store.records import VILNIUS


def rows(content, name="įmonės.csv"):
    table = read_table(Upload(name, content.encode() if isinstance(content, str) else content), ["name"], ["group"])
    return list(table.parse(lambda row: (row.number, row.text("name"), row.text("group"))))


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for cells in sheets:
        sheet = book.create_sheet()
        for place, value in cells.items():
            sheet[place.partition(":")[0]] = value
            if ":" in place:
                sheet.merge_cells(place)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1257"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_as_excel_saves_it(encoding, separator, newline):
    lines = ["Mūsų klientai@", "@", " ĮMONĖS PAVADINIMAS @Grupė", '"""Žąsis"", UAB"@Ūkis', "@", "Šešupė@"]
    content = newline.join(lines).replace("@", separator).encode(encoding)
    assert rows(content) == [(4, '"Žąsis", UAB', "Ūkis"), (6, "Šešupė", "")]


def test_one_column_keeps_its_commas_and_a_separator_line_is_obeyed():
    assert rows("name\nZentra LT, UAB\n") == [(2, "Zentra LT, UAB", "")]
    assert rows("sep=;\nname;group\nA,B;C\n") == [(2, "A,B", "C")]


def test_a_title_that_reads_like_a_heading_is_not_one():
    assert rows("Įmonė\nname;notes\nZentra;x\n") == [(3, "Zentra", "")]


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns():
    content = workbook({"A1": "Pastabos"}, {"B3": "Pavadinimas", "C3": "Sektorius", "B5": 118, "C5": "Ryšiai"})
    assert rows(content, "any name") == [(5, "118", "Ryšiai")]


def test_a_cell_merged_downward_belongs_to_each_row():
    content = workbook({"A1:A2": "name", "B1:B2": "group", "A3": "Alfa", "A4": "Beta", "B3:B4": "Ryšiai"})
    assert rows(content) == [(3, "Alfa", "Ryšiai"), (4, "Beta", "Ryšiai")]


def test_json_lines_may_differ_in_their_keys():
    assert rows('{"name": "A"}\n\n{"Grupė": ["x", "y"], "Name": "B\\u0000\\ud800"}') == [(1, "A", ""), (3, "B", "x|y")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("firma;x\nA;B", "no column is headed name.*'firma'"),
        ("name;Name\nA;B", "two columns are headed name"),
        ("name,group\nA,x\nB, UAB,x\nC,x,y", r"row 3: it has 3 cells under 2 headings.*\n  row 4"),
        ('name;group\nA;x\n"B;x\nC;x', "row 3: a cell that starts with"),
        ('{"name": "A"}\n{"name":\n[1]', r"row 2: it is not a JSON object.\n  row 3"),
        ('{"name": "A"}\n' + "[" * 100_000, "row 2: it is not a JSON object"),
        ("name\n" + "x" * 1_100_000, "row 2: .*longer than 1,000,000"),
        ("name,group\n" + "a,b,c\n" * 60, "and 10 more rows"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old XLS"),
        (workbook({"A1": "name", "XFD1048576": "stray"}), "stray cells"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_refusal_names_the_file_and_the_cause(content, message):
    with pytest.raises(UserError, match=f"(?s)įmonės.csv.*{message}"):
        rows(content)


def test_size_limits(monkeypatch):
    monkeypatch.setattr(table_formats, "LARGEST_UNPACKED", 1000)
    with pytest.raises(UserError, match="unpacks to more than"):
        rows(workbook({"A1": "name"}))
    monkeypatch.setattr(tables, "LARGEST_FILE", 5)
    with pytest.raises(UserError, match="larger than"):
        rows("name\nZentra")


def damaged_sheet(position, junk):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as whole, zipfile.ZipFile(file, "w") as damaged:
        for name in whole.namelist():
            part = whole.read(name)
            damaged.writestr(name, part[:position] + junk + part[position + 3 :] if "sheet2" in name else part)
    return file.getvalue()


WORKBOOK = workbook({"A1": "name", "A2": "Zentra", "A3": 5})
PIECES = ["name", "group", *',;\t"\n\r{}[]:\x00', "sep=", '{"name":', "ž"]


@settings(max_examples=300)
@given(
    st.binary()
    | st.lists(st.sampled_from(PIECES)).map("".join)
    | st.builds(lambda at, junk: WORKBOOK[:at] + junk + WORKBOOK[at + len(junk) :], st.integers(4, 5000), st.binary())
    | st.builds(damaged_sheet, st.integers(0, 700), st.binary(max_size=4))
)
def test_any_file_is_read_or_refused(content):
    try:
        numbers = [number for number, _, _ in rows(content)]
    except UserError as error:
        assert "įmonės.csv" in str(error)
    else:
        assert numbers == sorted(set(numbers))


@pytest.mark.parametrize(
    "cell",
    [
        *("2026-03-05 14:30", "2026-03-05T14:30:00", "2026-03-05T12:30:00Z", "2026-03-05 13:30:00 +0100"),
        *("2026.03.05 14:30", "2026. 03. 05. 14.30", "2026/3/5 2:30 PM", "2026 03 05 14:30:00", "05.03.2026 14:30"),
        *("2026 m. kovo 5 d. 14:30", "2026 m. kovo mėn. 5 d., ketvirtadienis, 14 val. 30 min.", "2026-03-05 14.30"),
        *("2026 KOVO 5 14.30 val.", "Thu, 05 Mar 2026 12:30:00 GMT", "March 5th, 2026 2:30 pm", "2026-03-05 14:30 EET"),
        *(46086.604166667, "46086,604166667", 1772713800, 1772713800000, datetime(2026, 3, 5, 14, 30)),
    ],
)
def test_moments(cell):
    assert read_moment(cell) == datetime(2026, 3, 5, 12, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "cell",
    ["2026-07-25", "25/07/2026", "7/25/2026", "25.7.2026", "2026 m. liepos 25 d.", 20260725.0, date(2026, 7, 25)],
)
def test_a_day_is_its_midnight_in_vilnius(cell):
    assert read_moment(cell).isoformat() == "2026-07-25T00:00:00+03:00"


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("03/05/2026", "'03/05/2026' is ambiguous. Write 2026-05-03 or 2026-03-05"),
        ("26.03.05", "ambiguous"),
        ("2026-02-30", "'2026-02-30' is not a date"),
        ("2026-03-05 25:00", "not a date"),
        ("2026-03", "not a date"),
        (2026.0, "not a date"),
        ("0001-01-01", "not a date"),
        ("vakar", "not a date"),
        (" ", "missing"),
    ],
)
def test_bad_dates(cell, message):
    with pytest.raises(UserError, match=message):
        read_moment(cell)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"0123456789-./:+ TZ²", "2026", "03", "kovo", "pm", "val."])).map("".join) | st.floats()
)
def test_any_cell_is_a_moment_or_is_refused(cell):
    try:
        assert 1899 <= read_moment(cell).astimezone(VILNIUS).year <= 2101
    except UserError as error:
        assert "date" in str(error) or "ambiguous" in str(error)
