"""The Company page."""
