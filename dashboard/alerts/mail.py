"""Alerts by e-mail."""

import smtplib
import ssl
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from typing import Literal

from dashboard.alerts.channel import TIMEOUT, Undelivered
from dashboard.alerts.message import AlertMessage
from dashboard.presentation.locale import Locale
from dashboard.presentation.templates import render
from scoring.language.text import one_line

Security = Literal["starttls", "tls", "none"]


@dataclass(frozen=True, slots=True)
class MailServer:
    host: str
    port: int
    security: Security
    sender: str
    user: str = ""
    password: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Mailbox:
    """One recipient, so that a full or mistyped mailbox neither holds up the others nor repeats their mail."""

    server: MailServer
    name: str
    """The address."""

    def send(self, alert: AlertMessage, identity: str, before_sending: Callable[[], None]) -> None:
        message = self._message(alert, identity)
        try:
            with closing(self._connect()) as smtp:
                self._sign_in(smtp)
                before_sending()
                smtp.send_message(message)
                # It has been accepted, whatever happens to the goodbye.
                with suppress(OSError):
                    smtp.quit()
        except OSError as error:
            raise Undelivered(f"{self.server.host}:{self.server.port} {_fault(error)}.") from None

    def _connect(self) -> smtplib.SMTP:
        host, port = self.server.host, self.server.port
        if self.server.security == "tls":
            return smtplib.SMTP_SSL(host, port, timeout=TIMEOUT, context=ssl.create_default_context())
        return smtplib.SMTP(host, port, timeout=TIMEOUT)

    def _sign_in(self, smtp: smtplib.SMTP) -> None:
        user, password = self.server.user, self.server.password
        if self.server.security == "starttls":
            smtp.starttls(context=ssl.create_default_context())
        if user and (user + password).isascii():
            smtp.login(user, password)
        elif user:
            # smtplib takes only ASCII, though the protocol takes UTF-8.
            smtp.ehlo()
            code, _ = smtp.docmd("AUTH PLAIN", b64encode(f"\0{user}\0{password}".encode()).decode())
            if code != 235:
                raise smtplib.SMTPAuthenticationError(code, "")

    def _message(self, alert: AlertMessage, identity: str) -> EmailMessage:
        message, sender = EmailMessage(SMTP.clone(cte_type="7bit")), Address("Atgarsis", addr_spec=self.server.sender)
        message["From"], message["To"] = sender, Address(addr_spec=self.name)
        # "=?" begins an encoded word, which would be decoded, line breaks and all.
        message["Subject"] = one_line(alert.subject).replace("=?", "= ?")
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = f"<{identity}@{sender.domain}>"
        message["Auto-Submitted"] = "auto-generated"
        message.set_content("\n".join(_plain_lines(alert)))
        message.add_alternative(render("alerts/message.html", Locale(alert.language), alert=alert), subtype="html")
        return message


def _plain_lines(alert: AlertMessage) -> Iterator[str]:
    yield from (alert.subject, "")
    for section in alert.sections:
        yield from filter(None, (section.heading, section.lead))
        for line in section.lines:
            yield f"- {line.text}"
            yield from (f"  {part}" for part in (line.quote, line.note, line.url) if part)
        yield ""
    yield from filter(None, (alert.url, alert.footer))


def _fault(error: OSError) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return f"has a certificate that is not trusted: {error.verify_message.rstrip('.')}"
        case ssl.SSLError():
            return "does not speak TLS in this way; check ATGARSIS_SMTP_SECURITY"
        case smtplib.SMTPNotSupportedError():
            return f"does not offer {'STARTTLS' if 'STARTTLS' in str(error) else 'sign-in'}"
        case smtplib.SMTPAuthenticationError():
            return f"refused the user name or password ({error.smtp_code})"
        case smtplib.SMTPRecipientsRefused():
            return f"refused the recipient ({next(iter(error.recipients.values()))[0]})"
        case smtplib.SMTPSenderRefused():
            return f"refused the sender ({error.smtp_code})"
        case smtplib.SMTPResponseException():
            return f"refused the message ({error.smtp_code})"
        case smtplib.SMTPServerDisconnected():
            return "hung up or did not answer in time"
        case smtplib.SMTPException():
            return "offers no known way to sign in"
        case _:
            return f"cannot be reached: {error.strerror or 'no answer in time'}"
