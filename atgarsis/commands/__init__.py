"""The commands. `atgarsis/cli.py` lists them with their summaries, and imports only the one that is run."""
