"""Every `Message` and `UserError` in the source can be translated, and is if the dashboard can show it."""

import ast
from functools import cache
from pathlib import Path
from string import Formatter

from babel.messages.pofile import read_po

import dashboard
from dashboard.presentation.locale import TRANSLATIONS, Locale, catalogue
from store.crawling.failures import FailureCode
from store.errors import Message

ROOT = Path(dashboard.__file__).parents[1]
PACKAGES = ("atgarsis", "crawler", "dashboard", "scoring", "store", "training")
TERMINAL_ONLY = (
    "atgarsis/commands/",
    "atgarsis/operations/",
    "atgarsis/processes/",
    "atgarsis/settings/",
    *(f"store/postgres/{name}" for name in ("binaries", "connection", "dumps", "migrate", "server")),
    "training/",
)


@cache
def codes():
    """The place and the call that makes each message. store/errors.py only passes codes on."""
    files = (file for package in PACKAGES for file in (ROOT / package).rglob("*.py"))
    nodes = [
        (file.relative_to(ROOT).as_posix(), node)
        for file in files
        if file != ROOT / "store/errors.py"
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call | ast.ClassDef)
    ]
    makers, classes = {"Message", "UserError"}, [node for _, node in nodes if isinstance(node, ast.ClassDef)]
    while subclasses := {each.name for each in classes if makers & set(map(last_name, each.bases))} - makers:
        makers |= subclasses
    calls = ((file, node) for file, node in nodes if isinstance(node, ast.Call))
    return [(f"{file}:{call.lineno}", call) for file, call in calls if last_name(call.func) in makers]


def last_name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def literal(call):
    return call.args[0].value if call.args and isinstance(call.args[0], ast.Constant) else None


def shown():
    """The codes that can reach the dashboard, each with a call that uses it."""
    return {literal(call): call for place, call in codes() if literal(call) and not place.startswith(TERMINAL_ONLY)}


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def has_words(code):
    """Such as "{file}: {error}" has none, and is the same in every language."""
    return any(letter.isalpha() for text, _, spec, _ in Formatter().parse(code) for letter in text + (spec or ""))


def test_every_code_is_a_string_literal():
    assert len(codes()) > 200
    assert [place for place, call in codes() if not literal(call)] == []


def test_every_code_is_given_exactly_its_arguments():
    given = ((place, literal(call), {each.arg for each in call.keywords}) for place, call in codes() if literal(call))
    assert [place for place, code, arguments in given if fields(code) != arguments] == []


def test_every_code_that_the_dashboard_can_show_is_translated_with_its_arguments():
    translated = {message.id: message.string for message in catalogue("lt") if message.string}
    assert [code for code in shown() if has_words(code) and code not in translated] == []
    assert [code for code in shown() if fields(translated.get(code, code)) != fields(code)] == []


def test_no_translation_is_stale_or_overridden_by_another_file():
    with (TRANSLATIONS / "lt/errors.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    assert {message.id for message in messages} - shown().keys() == set()
    assert [message.id for message in messages if catalogue("lt")[message.id].string != message.string] == []


def test_nested_messages_and_their_numbers_are_local():
    failure = FailureCode.TIMEOUT.explain(Message("over {seconds} s", seconds=2.5))
    message = Message("{failures: }", failures=[failure, Message("and {count:,} more rows", count=1234)])
    assert (
        Locale("lt").message(message) == "Portalas per ilgai neatsako (ilgiau nei 2,5 s). ir kitos eilutės (1\xa0234)"
    )
    assert Locale("en").message(message) == "The portal takes too long to answer (over 2.5 s). and 1,234 more rows"


def test_an_argument_or_plain_text_is_not_translated():
    assert Locale("lt").message("the file is empty.") == "the file is empty."
    assert Locale("lt").message(Message("row {row}: {fault}", row=3, fault="none {row}")) == "3 eilutė: none {row}"
