"""Health, backups and restoring."""

import typer

app = typer.Typer()
