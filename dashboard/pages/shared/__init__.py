"""Data, widgets and template macros that several pages use."""
