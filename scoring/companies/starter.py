"""The companies that a new installation offers to track."""

import tomllib
from pathlib import Path

from store.records import Company


def starter_companies() -> list[Company]:
    sectors = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [
        Company(name, tuple(details.get("aliases", ())), (), tuple(details.get("excluded_words", ())), (sector,))
        for sector, companies in sectors.items()
        for name, details in companies.items()
    ]
