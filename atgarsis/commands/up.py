"""`atgarsis up`."""

import os
from contextlib import nullcontext, suppress
from typing import Annotated

import typer

from atgarsis.demo.launch import demo_settings
from atgarsis.processes.logs import start_logging
from atgarsis.processes.signals import interrupt_once
from atgarsis.processes.supervisor import supervise
from atgarsis.settings import PREFIX, read_settings


def up(
    demo: Annotated[bool, typer.Option("--demo", help="Show invented news, apart from your own data.")] = False,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The dashboard's port.")] = None,
) -> None:
    if port:
        os.environ[f"{PREFIX}PORT"] = str(port)
    own = read_settings()
    interrupt_once()
    with suppress(KeyboardInterrupt), demo_settings(own) if demo else nullcontext(own) as settings:
        start_logging(settings, "up")
        supervise(settings)
