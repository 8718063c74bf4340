"""Writing a file so that nobody ever sees half of it."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from store.errors import UserError

DRAFT = ".atgarsis-"
"""An unfinished file's name is this, and then the start of the name that it will get."""


@contextmanager
def atomic_write(file: Path, private: bool = False, overwrite: bool = True) -> Iterator[BinaryIO]:
    """The file appears only once all of it is on the disk.

    A `private` one is never readable by others; any other keeps the permissions that it had. Without `overwrite`, a
    file that exists by then stays as it is.
    """
    target = file.resolve()
    draft = target.with_name(f"{DRAFT}{target.name[:50]}-{secrets.token_hex(6)}.part")
    try:
        with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600 if private else 0o666)) as written:
            if target.exists() and not private:
                shutil.copymode(target, draft)
            yield written
            written.flush()
            os.fsync(written.fileno())
        with suppress(FileExistsError):
            (os.replace if overwrite else os.link)(draft, target)
    except OSError as error:
        raise UserError("{file} cannot be written: {reason}.", file=file, reason=error.strerror) from None
    finally:
        if draft.exists():
            draft.unlink()
