"""Grouping the copies of an article into one story."""
