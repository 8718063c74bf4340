"""Alerts by webhook: as data, or as a chat message in which nothing is read as markup or a mention."""

import json
import logging
import ssl
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any, Literal, NamedTuple

import httpx

from dashboard.alerts.channel import TIMEOUT, Undelivered
from dashboard.alerts.message import AlertMessage
from dashboard.presentation.locale import Locale

Style = Literal["json", "slack", "teams"]
CHAT_BYTES = 12_000
"""Of text and links. With its wrapping, a message stays within what Slack and Teams take."""
CHAT_ROWS = 60

# It logs the address of every request.
logging.getLogger("httpx").setLevel(logging.WARNING)


@dataclass(frozen=True, slots=True)
class Webhook:
    url: str = field(repr=False)
    style: Style = "json"
    name: str = "webhook"

    def send(self, alert: AlertMessage, identity: str, before_sending: Callable[[], None]) -> None:
        body = json.dumps(payload(alert, identity, self.style), ensure_ascii=False).encode()

        def content() -> Iterator[bytes]:
            before_sending()
            yield body

        headers = {"Content-Type": "application/json", "Content-Length": str(len(body)), "Idempotency-Key": identity}
        trusted = ssl.create_default_context()
        try:
            # The reply's body is never read, so it can be neither endless nor leaked.
            with httpx.stream(
                "POST", self.url, content=content(), headers=headers, timeout=TIMEOUT, verify=trusted
            ) as reply:
                if not reply.is_success:
                    raise Undelivered(f"The webhook answered {reply.status_code}.")
        except httpx.TimeoutException:
            raise Undelivered("The webhook did not answer in time.") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            distrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            fault = "has a certificate that is not trusted" if distrusted else "cannot be reached"
            raise Undelivered(f"The webhook {fault}.") from None


def payload(alert: AlertMessage, identity: str, style: Style) -> dict[str, Any]:
    if style == "json":
        return {"id": identity} | asdict(alert)
    return _slack(alert) if style == "slack" else _teams(alert)


class _Row(NamedTuple):
    text: str
    url: str | None = None
    bold: bool = False


def _chat_rows(alert: AlertMessage) -> list[_Row]:
    rows = [_Row(alert.subject, bold=True)]
    for section in alert.sections:
        rows += [_Row(section.heading, bold=True), _Row(section.lead)]
        for line in section.lines:
            rows += [_Row(line.text, line.url), _Row(line.quote), _Row(line.note)]
    kept: list[_Row] = []
    room = CHAT_BYTES
    for row in (row for row in rows if row.text):
        room -= len(f"{row.text}{row.url}".encode())
        if room < 0 or len(kept) == CHAT_ROWS:
            kept.append(_Row("…"))
            break
        kept.append(row)
    ending = [_Row(Locale(alert.language).say("Open in Atgarsis"), alert.url), _Row(alert.footer)]
    return kept + [row for row in ending if row.text]


def _slack(alert: AlertMessage) -> dict[str, Any]:
    runs = [
        {"type": "text", "text": row.text, "style": {"bold": row.bold}}
        | ({"type": "link", "url": row.url} if row.url else {})
        for row in _chat_rows(alert)
    ]
    return {
        "text": escape(alert.subject, quote=False),
        **dict.fromkeys(("mrkdwn", "unfurl_links", "unfurl_media"), False),
        "blocks": [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [r]} for r in runs]}],
    }


def _teams(alert: AlertMessage) -> dict[str, Any]:
    # A TextBlock would read Markdown; a TextRun does not.
    runs = [
        {"type": "TextRun", "text": row.text, "weight": "Bolder" if row.bold else "Default"}
        | ({"selectAction": {"type": "Action.OpenUrl", "url": row.url}} if row.url else {})
        for row in _chat_rows(alert)
    ]
    card = {"type": "AdaptiveCard", "version": "1.2", "body": [{"type": "RichTextBlock", "inlines": [r]} for r in runs]}
    return {
        "type": "message",
        "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}],
    }
