"""Splitting text into sentences."""

import typer

app = typer.Typer()
