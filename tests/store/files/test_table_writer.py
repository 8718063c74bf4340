import csv
import io
import os
import re
import stat
import threading
import tracemalloc
from datetime import UTC, date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from store.errors import UserError
from store.files import xlsx_writer
from store.files.export_table import DAY, DECIMAL, FLAG, MOMENT, TEXT, WHOLE, Format, Table
from store.files.table_writer import save, stream

COLUMNS = {"name": TEXT, "count": WHOLE, "change": DECIMAL, "day": DAY, "when": MOMENT, "sure": FLAG}
ROWS = [
    ('Žąsis; "UAB", Šilutė', 1234, -3.456, date(2026, 7, 1), datetime(2026, 6, 30, 22, 30, 5, 999, UTC), True),
    (None, 0, -0.001, None, datetime(2026, 1, 5, 8, tzinfo=UTC), False),
    ("x", None, float("nan"), None, None, None),
]
FORMULAS = ["=1+1", "+370", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", "\u200b=1", "＝1", '=HYPERLINK("http://x")']


def written(form, columns=COLUMNS, rows=ROWS):
    return b"".join(stream(Table("figures", columns, iter(rows)), form))


def read_csv(content, form):
    text = io.StringIO(content.decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=";" if form is Format.EXCEL_CSV else ","))


def test_plain_csv():
    assert written(Format.CSV).decode() == (
        "name,count,change,day,when,sure\n"
        '"Žąsis; ""UAB"", Šilutė",1234,-3.46,2026-07-01,2026-07-01T01:30:05+03:00,true\n'
        ",0,0.00,,2026-01-05T10:00:00+02:00,false\n"
        "x,,,,,\n"
    )


def test_csv_for_lithuanian_excel():
    assert written(Format.EXCEL_CSV).decode() == (
        "\ufeffname;count;change;day;when;sure\r\n"
        '"Žąsis; ""UAB"", Šilutė";1234;-3,46;2026-07-01;2026-07-01 01:30:05;true\r\n'
        ";0;0,00;;2026-01-05 10:00:00;false\r\n"
        "x;;;;;\r\n"
    )


def test_a_workbook_has_real_numbers_and_dates():
    sheet = openpyxl.load_workbook(io.BytesIO(written(Format.XLSX)))["figures"]
    assert list(sheet.values) == [
        tuple(COLUMNS),
        (ROWS[0][0], 1234, -3.46, datetime(2026, 7, 1), datetime(2026, 7, 1, 1, 30, 5), True),
        (None, 0, 0, None, datetime(2026, 1, 5, 10), False),
        ("x", None, None, None, None, None),
    ]


@pytest.mark.parametrize("form", [Format.CSV, Format.EXCEL_CSV])
def test_formulas_stay_text_in_csv(form):
    cells = read_csv(written(form, {"=heading": TEXT}, [[each] for each in FORMULAS]), form)
    assert [cell for (cell,) in cells] == [f"'{each}".replace("\r", "\n") for each in ("=heading", *FORMULAS)]


def test_formulas_links_and_markup_stay_text_in_a_workbook():
    texts = ["=1+1", "{=1+1}", "-5", "http://example.lt", "<r><t>a</t></r>", "<r>&</r>", "007"]
    sheet = openpyxl.load_workbook(io.BytesIO(written(Format.XLSX, {"a": TEXT}, [[each] for each in texts]))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"][1:]] == [(t, "s", None) for t in texts]


@given(st.lists(st.text('ž,;"\n\r =-a'), min_size=2, max_size=2), st.sampled_from([Format.CSV, Format.EXCEL_CSV]))
def test_any_text_stays_in_its_cell_and_is_no_formula(texts, form):
    _, row = read_csv(written(form, {"a": TEXT, "b": TEXT}, [texts]), form)
    assert [cell.removeprefix("'") for cell in row] == [re.sub("\r\n?", "\n", text) for text in texts]
    assert not any(cell.lstrip().startswith(("=", "-")) for cell in row)


def test_rows_past_a_worksheet_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr(xlsx_writer, "SHEET_ROWS", 3)
    book = openpyxl.load_workbook(io.BytesIO(written(Format.XLSX, {"n": WHOLE}, [[n] for n in range(5)])))
    assert {sheet.title: [cell for (cell,) in sheet.values] for sheet in book} == {
        "figures": ["n", 0, 1],
        "figures 2": ["n", 2, 3],
        "figures 3": ["n", 4],
    }


@pytest.mark.parametrize("text", ["ž" * 40_000, "😀" * 17_000], ids=["letters", "emoji"])
def test_text_past_a_cell_goes_on_after_the_last_column(text):
    content = written(Format.XLSX, {"text": TEXT, "n": WHOLE}, [[text, 7]])
    _, (first, number, *rest) = openpyxl.load_workbook(io.BytesIO(content)).active.values
    assert number == 7
    assert first.endswith(" [continued in column C]")
    assert re.sub(r" \[continued in column \w]", "", "".join([first, *rest])) == text


@pytest.mark.parametrize("form", Format)
def test_memory_does_not_grow_with_the_rows(form):
    written(form)
    rows = ([f"{n:04}" * 1000] for n in range(2500))
    tracemalloc.start()
    size = sum(map(len, stream(Table("long", {"text": TEXT}, rows), form)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size
    assert peak < 3_000_000


def test_a_failure_halfway_leaves_the_old_file(tmp_path):
    def pieces():
        yield b"new"
        raise KeyboardInterrupt

    (file := tmp_path / "a.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        save(pieces(), file)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a.csv", "old")]


def test_a_replaced_file_keeps_its_links_and_permissions(tmp_path):
    (file := tmp_path / "a.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(file)
    save([b"new"], link)
    assert (link.is_symlink(), file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (True, "new", 0o600)


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=save, args=([b"new"], pipe))
    writer.start()
    assert pipe.read_bytes() == b"new"
    writer.join()
    assert pipe.is_fifo()


@pytest.mark.parametrize(("name", "fault"), [("missing/a.csv", "No such file"), (".", "is a folder")])
def test_a_bad_destination_is_named(tmp_path, name, fault):
    with pytest.raises(UserError, match=fault):
        save([b""], tmp_path / name)
