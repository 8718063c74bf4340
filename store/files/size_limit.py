"""Reading a user's file, which may be huge, or a pipe that never ends."""

import os
from contextlib import suppress
from typing import BinaryIO

PIECE = 2**20


def read_within(stream: BinaryIO, limit: int) -> bytes | None:
    """All of it, or None as soon as it is known to have more bytes than that."""
    # Only a real file knows its size beforehand.
    with suppress(OSError):
        if os.fstat(stream.fileno()).st_size > limit:
            return None
    pieces, size = [], 0
    while piece := stream.read(PIECE):
        size += len(piece)
        if size > limit:
            return None
        pieces.append(piece)
    return b"".join(pieces)
