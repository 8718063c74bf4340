"""The list of tracked companies: editing it, importing it, and the starter list."""
