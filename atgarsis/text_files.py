"""The text that a command is given."""

import sys
from pathlib import Path

from scoring.decoding import decode


def read_text(file: Path | None) -> str:
    """The file's text, or standard input's for no file or `-`."""
    return decode(sys.stdin.buffer.read() if file is None or str(file) == "-" else file.read_bytes())
