"""Finds, fetches and extracts the portals' articles."""
