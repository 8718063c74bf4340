"""Text from the bytes of a user's file."""

from charset_normalizer import from_bytes

from store.errors import UserError

# What Lithuanian Excel and Notepad save. Their UTF-16 has a byte order mark; without, any short text could pass for it.
ENCODINGS = ["utf_8", "utf_16", "cp1257"]


def decode(content: bytes) -> str:
    best = from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    if best is None:
        raise UserError("This file is not text in UTF-8, UTF-16 or Windows-1257. Save it as UTF-8.")
    # A file that was converted twice has a second byte order mark.
    return str(best).lstrip("\ufeff")
