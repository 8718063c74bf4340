"""Tone from other people's models, services and tables."""
