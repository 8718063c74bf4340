import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.language import tables
from scoring.language.tables import Upload, read_table
from store.errors import UserError
from store.files import cells as table_formats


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
