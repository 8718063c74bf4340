"""A client's monthly report: one HTML file that needs nothing else, kept as it was sent."""
