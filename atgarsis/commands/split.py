"""`atgarsis split`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from atgarsis.commands.text_input import read_text
from atgarsis.settings import read_settings
from scoring.language import sentences


def split(file: Annotated[Path | None, typer.Argument(help="A text file; standard input by default.")] = None) -> None:
    text = read_text(file)
    for start, end in sentences.split(text, read_settings().language):
        sys.stdout.buffer.write(f"{text[start:end]}\n".encode())
