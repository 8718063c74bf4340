from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.language.dates import find_moment, parse_time, read_moment
from store.errors import UserError
from store.records import VILNIUS


@pytest.mark.parametrize(
    "text",
    ["2026-03-05T14:30:00", "2026-03-05t12:30:00z", "Thu, 05 Mar 2026 12:30:00 -0000", "1772713800", "1772713800000"],
)
def test_feeds_pages_and_tables_read_a_timestamp_alike(text):
    assert parse_time(text) == find_moment(text, "lt") == read_moment(text) == datetime(2026, 3, 5, 12, 30, tzinfo=UTC)


@pytest.mark.parametrize("month", ["rugpjūčio", "Rugp.", "rgp", "August"])
def test_pages_and_tables_know_the_same_months(month):
    typed = f"2026 {month} 5 d."
    assert (
        find_moment(f"Paskelbta {typed} Vilniuje", "lt") == read_moment(typed) == datetime(2026, 8, 5, tzinfo=VILNIUS)
    )


@pytest.mark.parametrize("text", ["1970-01-01T00:00:00Z", "0001-01-01", "9999-12-31"])
def test_a_placeholder_is_no_time(text):
    assert parse_time(text) is None


@given(st.text(max_size=40) | st.datetimes().map(datetime.isoformat))
def test_any_text_is_a_time_with_a_zone_or_none(text):
    assert (moment := parse_time(text)) is None or moment.tzinfo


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
        ("20260305103000", "not a date"),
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
