"""Invented portals on loopback, with two years of invented news, for the real crawler to read."""

from atgarsis.demo.companies import demo_companies
from atgarsis.demo.server import serve_demo

__all__ = ["demo_companies", "serve_demo"]
