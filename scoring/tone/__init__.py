"""Tone tools, behind the interface in `tool`."""
