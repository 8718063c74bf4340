"""`atgarsis status`."""

import json
from typing import Annotated

import typer

from atgarsis.commands.options import one_of
from atgarsis.operations.status import NAMES, Level, run_checks
from atgarsis.settings import read_settings
from atgarsis.wiring.database import now


def status(
    as_json: Annotated[bool, typer.Option("--json", help="For a monitor.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit non-zero on a warning too.")] = False,
    only: Annotated[list[str] | None, typer.Option(help="Make only this check, such as worker. Repeatable.")] = None,
) -> None:
    moment = now()
    results = run_checks(read_settings(), moment, [one_of(NAMES, name, "check") for name in only or NAMES])
    worst = max((result.level for _, result in results), default=Level.OK)
    well = worst < (Level.WARNING if strict else Level.FAILING)
    if as_json:
        checks = [
            {"check": name, "level": each.level.name.lower(), "summary": each.summary, "advice": each.advice}
            for name, each in results
        ]
        overall = {"ok": well, "level": worst.name.lower(), "checked_at": moment.isoformat(timespec="seconds")}
        print(json.dumps(overall | {"checks": checks}, ensure_ascii=False, indent=2))
    else:
        for name, each in results:
            # A portal's or a model's error may hold control characters, which a terminal would obey.
            summary = "".join(character if character.isprintable() else " " for character in each.summary)
            print(f"{each.level.name.lower():<8} {name:<9} {summary}")
            if each.advice:
                print(f"{'':<18} {each.advice}")
    raise typer.Exit(0 if well else 1)
