"""What comes of a page: an article, or the reason why there is none."""

from dataclasses import dataclass
from enum import StrEnum

from store.records import Article


class SkipReason(StrEnum):
    EXCLUDED = "excluded"
    LISTING = "listing"
    OTHER_LANGUAGE = "other_language"
    TOO_LARGE = "too_large"
    SOFT_404 = "soft_404"
    CONSENT_WALL = "consent_wall"
    BOT_BLOCK = "bot_block"
    NO_TEXT = "no_text"
    NO_DATE = "no_date"

    @property
    def final(self) -> bool:
        """False where another try, or a mended definition, may still give the article."""
        return self in (SkipReason.EXCLUDED, SkipReason.LISTING, SkipReason.OTHER_LANGUAGE, SkipReason.TOO_LARGE)


class Route(StrEnum):
    """Where the body was found."""

    SELECTOR = "selector"
    GENERIC = "generic"
    SECOND_OPINION = "second_opinion"
    EMBEDDED = "embedded"


@dataclass(frozen=True, slots=True)
class Skipped:
    reason: SkipReason


@dataclass(frozen=True, slots=True)
class Extracted:
    article: Article
    route: Route
    fallback: bool
    """The portal has a body selector, and it did not give the body."""
