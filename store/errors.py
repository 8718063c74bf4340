"""Messages that can be translated and stored, and the error for a problem that the user can put right."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from string import Formatter
from typing import Any, TypeAlias

Argument: TypeAlias = "str | float | Message | tuple[Argument, ...]"


@dataclass(frozen=True, slots=True, init=False)
class Message:
    """A code with its arguments. The code is the English template, and the id of its translations.

    The code must be a string literal. With no arguments it is shown as it is, braces included.
    The items of a list are separated by commas, or by what follows the colon: `{columns: or }`.
    """

    code: str
    arguments: Mapping[str, Argument] = field(hash=False)

    def __init__(self, code: str, /, **arguments: object) -> None:
        object.__setattr__(self, "code", code)
        object.__setattr__(self, "arguments", {name: _argument(value) for name, value in arguments.items()})

    def __str__(self) -> str:
        return MessageFormatter().format_field(self, "")


Text: TypeAlias = Message | str
"""A string is never translated: it is an address, a library's own words, or what an older version stored."""


class UserError(Exception):
    """Its message names the cause and is shown with no traceback."""

    def __init__(self, code: str, /, **arguments: object) -> None:
        super().__init__(code)
        self.message = Message(code, **arguments)

    def __str__(self) -> str:
        return str(self.message)


def message_of(error: Exception) -> Text:
    return error.message if isinstance(error, UserError) else str(error)


def _argument(value: object) -> Argument:
    if isinstance(value, Message | str | int | float):
        return value
    if isinstance(value, Exception):
        return message_of(value)
    return tuple(map(_argument, value)) if isinstance(value, Iterable) else str(value)


@dataclass(frozen=True)
class MessageFormatter(Formatter):
    """Writes messages out, by default in English. Only codes are templates: braces in an argument stay as they are."""

    translate: Callable[[str], str] = str
    separators: str = ".,"
    """The decimal mark, then the thousands mark."""

    def format_field(self, value: Argument, format_spec: str) -> str:
        if isinstance(value, Message):
            template = self.translate(value.code)
            return self.vformat(template, (), value.arguments) if value.arguments else template
        if isinstance(value, tuple):
            return (format_spec or ", ").join(self.format_field(item, "") for item in value)
        if isinstance(value, str):
            return value
        return format(value, format_spec).translate(str.maketrans(".,", self.separators))


def to_json(value: Argument) -> Any:
    if isinstance(value, Message):
        return {"code": value.code, "arguments": {name: to_json(each) for name, each in value.arguments.items()}}
    return list(map(to_json, value)) if isinstance(value, tuple) else value


def from_json(stored: Any) -> Any:
    if isinstance(stored, dict):
        return Message(stored["code"], **{name: from_json(each) for name, each in stored["arguments"].items()})
    return tuple(map(from_json, stored)) if isinstance(stored, list) else stored
