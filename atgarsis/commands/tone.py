"""Asking a tone tool."""

import typer

app = typer.Typer()
