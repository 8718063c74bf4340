"""From settings to alerts: the channels, and the worker's job of raising and sending them."""

from collections.abc import Callable
from datetime import timedelta
from urllib.parse import urlsplit

from atgarsis.settings import Settings
from atgarsis.settings.delivery import listed
from dashboard.alerts.channel import Channel
from dashboard.alerts.composer import Composer
from dashboard.alerts.mail import Mailbox, MailServer
from dashboard.alerts.outbox import send_due
from dashboard.alerts.triggers import Triggers
from dashboard.alerts.webhook import Webhook
from dashboard.presentation.locale import Locale
from store.postgres.connection import Database
from store.records import Clock

CHECK_EVERY = timedelta(minutes=2)


def channels(settings: Settings) -> list[Channel]:
    server = MailServer(
        settings.smtp_host,
        settings.smtp_port,
        settings.smtp_security or ("tls" if settings.smtp_port == 465 else "starttls"),
        settings.mail_from or settings.smtp_user,
        settings.smtp_user,
        settings.smtp_password.get_secret_value(),
    )
    found: list[Channel] = [Mailbox(server, address) for address in listed(settings.mail_to)]
    if url := settings.webhook_url.get_secret_value():
        slack = urlsplit(url).hostname == "hooks.slack.com"
        found.append(Webhook(url, settings.webhook_style or ("slack" if slack else "json")))
    return found


def composer(settings: Settings) -> Composer:
    return Composer(Locale(settings.ui_language), settings.dashboard_url, settings.demo)


class Alerting:
    def __init__(self, settings: Settings, database: Database, clock: Clock, stopping: Callable[[], bool]) -> None:
        self._database, self._clock, self._stopping = database, clock, stopping
        self._channels, self._next_check = channels(settings), clock()
        triggers = Triggers(
            composer(settings),
            [channel.name for channel in self._channels],
            settings.tone_tool_names[0],
            settings.alert_group or None,
            settings.brief_at,
            started=clock(),
        )
        checks = {"portal": triggers.for_portals, "spike": triggers.for_spikes, "brief": triggers.for_brief}
        self._checks = [check for name, check in checks.items() if name in listed(settings.alerts)]

    def run_due(self) -> None:
        with self._database.connection() as conn:
            try:
                if self._clock() >= self._next_check:
                    self._next_check = self._clock() + CHECK_EVERY
                    for check in self._checks:
                        check(conn, self._clock())
            finally:
                # A fault in raising alerts must not hold back those already raised.
                send_due(conn, self._channels, self._clock, self._stopping)
