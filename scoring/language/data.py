"""Abbreviations, endings, footers and markers: one folder of TOML files per language."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from store.errors import UserError

FOLDER = Path(__file__).parent


@cache
def language_data(language: str, topic: str) -> dict[str, Any]:
    file = FOLDER / language / f"{topic}.toml"
    if not file.is_file():
        known = ", ".join(sorted(path.parent.name for path in FOLDER.glob(f"*/{topic}.toml")))
        raise UserError(
            "There are no rules for the language {language!r}. Set ATGARSIS_LANGUAGE to one of: {known}.",
            language=language,
            known=known,
        )
    return tomllib.loads(file.read_text(encoding="utf-8"))
