"""`atgarsis validate`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from more_itertools import chunked

from atgarsis.commands import validation_output
from atgarsis.commands.progress import progress_bars
from atgarsis.settings import Settings, read_settings
from atgarsis.wiring.tone_tools import open_tool
from scoring.validation.report import report
from scoring.validation.study import Answers, Study, ask
from scoring.validation.study_file import passages_of, read_study
from store.errors import UserError

CASES_AT_ONCE = 256


def validate(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A table with `text` and `label`, or with `human` and a column of labels or scores per tool. "
            "Optional: `id`, `coder`, `date`, `unit`, `target`.",
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    tool: Annotated[list[str] | None, typer.Option(help="A tool to run. By default, the configured ones.")] = None,
    column: Annotated[list[str] | None, typer.Option(help="A column that holds a tool's labels or scores.")] = None,
    combine: Annotated[str, typer.Option(metavar="A,B", help="Add the mean of these tools' z-scores.")] = "",
) -> None:
    settings = read_settings()
    read = read_study(file, settings.language, column or ())
    study = read.study
    if read.ignored:
        typer.echo(f"atgarsis: columns not read: {', '.join(map(repr, read.ignored))}", err=True)
    if tool or (read.has_text and not study.tools):
        study = _with_tools(study, settings, tool or list(settings.tone_tool_names))
    if combine:
        study = study.with_combined([name.strip() for name in combine.split(",")])
    if not study.tools and all(len(case.codes) < 2 for case in study.cases):
        raise UserError(
            "{file} has nothing to compare its codes with. "
            "Add a column `text`, a column for a tool, or the columns `id` and `coder`.",
            file=file.name,
        )
    whole = report(study)
    units = {unit: report(study.of_unit(unit)) for unit in study.units} if len(study.units) > 1 else {}
    if as_json:
        typer.echo(json.dumps(validation_output.as_json(whole, units), ensure_ascii=False, allow_nan=False, indent=2))
    else:
        validation_output.print_report(whole, units)


def _with_tools(study: Study, settings: Settings, names: list[str]) -> Study:
    cases = [passages_of(case, settings.language) for case in study.cases]
    if not any(cases):
        raise UserError("There is nothing to run a tool on: the file needs a column `text`.")
    # All are opened first, so that a mistyped name is not found after minutes of work, and each is let go in turn.
    tools = [open_tool(settings, name) for name in dict.fromkeys(names)]
    while tools:
        tool = tools.pop(0)
        with progress_bars() as progress:
            batches = progress.track(list(chunked(cases, CASES_AT_ONCE)), description="Scoring")
            answers = [answer for batch in batches for answer in ask(tool, batch)]
        study = study.with_answers(tool.name, Answers.of_predictions(answers))
    return study
