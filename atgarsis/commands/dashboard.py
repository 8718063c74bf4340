"""`atgarsis dashboard`."""

from typing import Annotated

import typer

from atgarsis.processes.dashboard_server import serve_dashboard
from atgarsis.settings import read_settings


def dashboard(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The port; 8501 by default.")] = None,
) -> None:
    settings = read_settings()
    serve_dashboard(settings.model_copy(update={"port": port or settings.port}))
