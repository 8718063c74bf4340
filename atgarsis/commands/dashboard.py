"""`atgarsis dashboard`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def dashboard(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The port; 8501 by default.")] = None,
) -> None:
    """Serve the dashboard alone."""
    from atgarsis.processes.dashboard_server import serve_dashboard
    from atgarsis.settings import read_settings

    settings = read_settings()
    serve_dashboard(settings.model_copy(update={"port": port or settings.port}))
