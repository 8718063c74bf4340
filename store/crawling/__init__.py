"""The crawler's tables."""
