"""A folder for each page: `data.py` loads what it shows, `page.py` lays it out, and the templates hold its HTML."""
