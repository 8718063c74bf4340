import json
import pickle
from datetime import date
from pathlib import Path

import pytest

from store.errors import Message, UserError, from_json, to_json


@pytest.mark.parametrize(
    ("message", "written"),
    [
        (Message("Write {it} or {{it}}."), "Write {it} or {{it}}."),
        (Message("{file}: {fault}", file="{fault}.csv", fault=Message("{x!r}", x="{0}")), "{fault}.csv: '{0}'"),
        (Message("{names}; {names: or }", names=iter(["a", Message("{n:,}", n=1000)])), "a, 1,000; a or 1,000"),
        (Message("{code} {day}", code=Path("a.csv"), day=date(2026, 3, 5)), "a.csv 2026-03-05"),
        (Message("{errors}", errors=[UserError("row {n}", n=1200), ValueError("{x}")]), "row 1200, {x}"),
    ],
)
def test_a_message_is_written_in_english_and_survives_storage(message, written):
    assert str(message) == written
    assert {from_json(json.loads(json.dumps(to_json(message))))} == {message}


def test_an_error_can_be_sent_to_another_process():
    sent = pickle.loads(pickle.dumps(UserError("{file} is empty.", file="{a}.csv")))
    assert (str(sent), sent.message.code) == ("{a}.csv is empty.", "{file} is empty.")
