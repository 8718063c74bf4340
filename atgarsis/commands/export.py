"""Exports and reports."""

import typer

app = typer.Typer()
