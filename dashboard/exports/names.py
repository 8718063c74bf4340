"""The names of the exports."""

from typing import Literal

TableName = Literal[
    "companies", "articles", "sentences", "trend", "monthly", "recent",
    "movement", "portals", "comparison", "spikes", "corrections",
]  # fmt: skip
"""Of the catalogue, which is too slow to import for `--help` and the settings."""
