"""The text that a command is given."""

import sys
from contextlib import nullcontext
from pathlib import Path

from store.errors import UserError
from store.files.decoding import decode
from store.files.size_limit import read_within

LARGEST_MEGABYTES = 100


def read_text(file: Path | None) -> str:
    """The file's text, or standard input's for no file or `-`."""
    with nullcontext(sys.stdin.buffer) if file is None or str(file) == "-" else file.open("rb") as stream:
        content = read_within(stream, LARGEST_MEGABYTES * 2**20)
    if content is None:
        raise UserError("The text is larger than {limit} MB. Give it in parts.", limit=LARGEST_MEGABYTES)
    return decode(content)
