"""The built-in neural models and their weights."""
