"""`atgarsis tone`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from atgarsis.commands.text_input import read_text
from atgarsis.settings import read_settings
from atgarsis.wiring.tone_tools import open_tool
from scoring.mentions import target_spans
from scoring.tone.model.masking import quoted_names
from scoring.tone.tool import Passage
from store.errors import UserError

LONGEST_LINE = 50_000
LINES_AT_ONCE = 2_000


def tone(
    file: Annotated[Path | None, typer.Argument(help="A sentence on each line. By default, standard input.")] = None,
    tool: Annotated[str | None, typer.Option(help="default, fast, zero-shot... By default, the main tool.")] = None,
) -> None:
    settings = read_settings()
    tone_tool = open_tool(settings, tool or settings.tone_tool_names[0])
    lines = _lines(read_text(file))
    if not tone_tool.reads_target and any("\t" in line.strip() for line in lines):
        print(f"{tone_tool.name} knows only the tone of a whole sentence, so companies are ignored.", file=sys.stderr)
    for start in range(0, len(lines), LINES_AT_ONCE):
        passages = [
            _passage(line, settings.language, tone_tool.reads_target) for line in lines[start : start + LINES_AT_ONCE]
        ]
        for prediction in tone_tool.predict(passages):
            print(f"{prediction.tone.label}\t{prediction.score:z.3f}")
        sys.stdout.flush()


def _lines(text: str) -> list[str]:
    # Not splitlines: it also breaks at separators inside a line, and the answers would shift against the questions.
    lines = re.split(r"\r\n?|\n", text)
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise UserError(
                "Line {number} has over {limit:,} characters. `atgarsis split` gives a sentence on each line.",
                number=number,
                limit=LONGEST_LINE,
            )
    return lines if lines[-1] else lines[:-1]


def _passage(line: str, language: str, reads_target: bool) -> Passage:
    company, tab, sentence = line.strip().partition("\t")
    if not tab:
        return Passage(line.strip())
    if not reads_target:
        return Passage(sentence)
    if target := target_spans(company.strip(), sentence, language):
        return Passage(sentence, target)
    # A sentence that names only others says nothing of this company; one that names nobody is taken to be about it.
    return Passage("" if any(quoted_names(sentence)) else sentence)
