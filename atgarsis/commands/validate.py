"""Validating tone tools."""

import typer

app = typer.Typer()
