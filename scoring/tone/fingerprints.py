"""What keeps a tool's labels from drifting: a version made of all its inputs, and values worked out only once."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from store.files.atomic import atomic_write


def fingerprint(*parts: object) -> str:
    """Of JSON values, and of files by their content."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_digest).encode()).hexdigest()[:16]


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def computed_once(folder: Path, version: str, work_out: Callable[[], object]) -> Any:
    """The JSON value kept for this version. Of processes that work it out at once, the first to finish decides."""
    file = folder / f"{version}.json"
    if not file.exists():
        value = json.dumps(work_out())
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        with atomic_write(file, private=True, overwrite=False) as written:
            written.write(value.encode())
    return json.loads(file.read_text(encoding="utf-8"))
