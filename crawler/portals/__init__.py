"""Portal definitions, and the addresses that belong to a portal."""
