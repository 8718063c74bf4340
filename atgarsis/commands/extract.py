"""Extracting saved pages."""

import typer

app = typer.Typer()
