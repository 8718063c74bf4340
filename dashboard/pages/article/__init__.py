"""The Article page."""
