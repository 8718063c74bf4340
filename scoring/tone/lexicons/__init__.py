"""Tone from word lists."""
