"""How far a tone tool can be trusted: coding, agreement with people, and figures corrected for its errors."""
