"""Running the product and its parts."""

import typer

app = typer.Typer()
