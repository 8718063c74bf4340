"""Crawling the portals."""

import typer

app = typer.Typer()
