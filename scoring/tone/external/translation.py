"""Translation into English by Google Cloud Translation (v2), cached and under a monthly cap."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import httpx
from more_itertools import constrained_batches

from scoring.tone.tool import ToolUnavailable
from store.errors import Message, UserError
from store.records import Clock
from store.scoring import translations

MOST_STRINGS = 128
LONGEST_SENTENCE = 5000
MOST_BYTES = 90_000
"""Google takes 100 KB a request."""


@dataclass(frozen=True, slots=True)
class Translator:
    url: str
    key: str = field(repr=False)
    language: str
    monthly_characters: int
    cache_file: Path
    clock: Clock

    def translate(self, texts: Collection[str]) -> dict[str, str]:
        if any(len(text) > LONGEST_SENTENCE for text in texts):
            raise UserError(
                "A sentence of more than {limit:,} characters cannot be translated.", limit=LONGEST_SENTENCE
            )
        try:
            with translations.opened(self.cache_file) as conn:
                english = translations.known(conn, self.language, texts)
                for batch in _batches(text for text in texts if text not in english):
                    translations.save(conn, self.language, self._translate_batch(conn, batch))
                # Read again: if another process translated a text first, its translation is the one that lasts.
                return translations.known(conn, self.language, texts)
        except sqlite3.Error as error:
            raise ToolUnavailable(
                "The translation cache {ledger} cannot be used: {error}.", ledger=self.cache_file, error=error
            ) from None

    def _translate_batch(self, conn: sqlite3.Connection, texts: Sequence[str]) -> dict[str, str]:
        month, characters = f"{self.clock():%Y-%m}", sum(map(len, texts))
        if not translations.reserve(conn, month, characters, self.monthly_characters):
            raise ToolUnavailable(
                "Translating more would pass the cap of {limit:,} characters a month. "
                "Raise ATGARSIS_TRANSLATION_MONTHLY_CHARACTERS, or wait for next month.",
                limit=self.monthly_characters,
            )
        try:
            response = self._post(texts)
        except httpx.HTTPError as error:
            # A request that was sent and got no answer may have been billed.
            if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
                translations.refund(conn, month, characters)
            raise ToolUnavailable("Google Translate cannot be reached ({error}).", error=type(error).__name__) from None
        if not response.is_success:
            translations.refund(conn, month, characters)
        return self._read(response, texts)

    def _post(self, texts: Sequence[str]) -> httpx.Response:
        return httpx.post(
            self.url,
            json={"q": texts, "source": self.language, "target": "en", "format": "text"},
            # In a header, since addresses end up in logs. A proxy is used only where it cannot read the key.
            headers={"X-Goog-Api-Key": self.key},
            trust_env=self.url.startswith("https:"),
            timeout=60,
        )

    def _read(self, response: httpx.Response, texts: Sequence[str]) -> dict[str, str]:
        try:
            if response.is_success:
                english = [each["translatedText"].strip() for each in response.json()["data"]["translations"]]
                return dict(zip(texts, english, strict=True))
            reason = response.json()["error"]["message"].replace(self.key, "…")[:300]
        except (ValueError, KeyError, TypeError, AttributeError):
            reason = Message("its answer could not be read")
        raise ToolUnavailable(
            "Google Translate did not translate (status {status}): {reason}", status=response.status_code, reason=reason
        )


def _batches(texts: Iterable[str]) -> Iterator[tuple[str, ...]]:
    return constrained_batches(texts, MOST_BYTES, MOST_STRINGS, lambda text: len(json.dumps(text)), strict=False)
