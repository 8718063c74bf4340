"""Who may read, and who may change things."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    cookie_secret: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Person:
    email: str
    can_edit: bool


@dataclass(frozen=True, slots=True)
class SignIn:
    provider: Provider
    editors: frozenset[str]
    """Addresses and `@domain`s, in lower case."""
    viewers: frozenset[str]

    def admit(self, claims: Mapping[str, object]) -> Person | None:
        """By what the provider says of someone. An entry for the person outranks one for the domain."""
        email = claims.get("email")
        # Microsoft sends no `email_verified`: there, the one directory that is trusted vouches for the address.
        verified = claims.get("email_verified", True) in (True, "true")
        # Some letters outside ASCII turn into ASCII ones in lower case, and would pass for another's address.
        if claims.get("is_logged_in") and verified and isinstance(email, str) and email.isascii() and "@" in email:
            email = email.lower()
            for entry in (email, email[email.rindex("@") :]):
                if entry in self.editors or entry in self.viewers:
                    return Person(email, entry in self.editors)
        return None
