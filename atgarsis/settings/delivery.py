"""Settings of the alerts and nightly exports."""

import re
from datetime import time
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SecretStr, ValidationInfo, field_validator, model_validator

from atgarsis.settings.access import is_loopback
from dashboard.exports.registry import EXPORTS
from store.files.export_table import Format

ALERTS = ("brief", "spike", "portal")
MAIL_ADDRESS = re.compile(r"[\w%+'=-]+(\.[\w%+'=-]+)*@[\w-]+(\.[\w-]+)*", re.ASCII)


class DeliverySettings(BaseModel):
    alerts: str = Field(",".join(ALERTS), description="The alerts to send, with commas between.")
    alert_group: str = Field("", description="Briefs and spikes are only about this group's companies. Unset: all.")
    brief_at: time = Field(time(7, 30), description="When the morning brief is sent, in Vilnius time.")
    mail_to: str = Field("", description="Who gets alerts by e-mail: addresses, with commas between.")
    mail_from: str = Field("", description="The sender's address. By default, the SMTP user.")
    smtp_host: str = Field("", description="The mail server.")
    smtp_port: int = Field(587, ge=1, le=65535, description="The mail server's port.")
    smtp_security: Literal["starttls", "tls", "none"] | None = Field(
        None, description="`starttls`, `tls` or `none`. By default `tls` on port 465, and `starttls` on any other."
    )
    smtp_user: str = Field("", description="The user name at the mail server, if it asks for one.")
    smtp_password: SecretStr = Field(SecretStr(""), description="The password at the mail server.")
    webhook_url: SecretStr = Field(SecretStr(""), description="Where alerts are posted. It is kept as a secret.")
    webhook_style: Literal["json", "slack", "teams"] | None = Field(
        None, description="`json`, `slack` or `teams`. By default `slack` at hooks.slack.com, and `json` elsewhere."
    )
    export_folder: Path | None = Field(None, description="Where the nightly run drops tables. Unset: nowhere.")
    export_tables: str = Field("companies,articles,trend", description="The nightly tables, with commas between.")
    export_format: Format = Field(Format.CSV, description="The nightly tables' format: `csv`, `excel-csv` or `xlsx`.")

    @field_validator("alerts", "export_tables")
    @classmethod
    def _known_names(cls, value: str, about: ValidationInfo) -> str:
        known = ALERTS if about.field_name == "alerts" else EXPORTS
        if unknown := [name for name in listed(value) if name not in known]:
            raise ValueError(f"{unknown[0]} is not one of {', '.join(known)}")
        return value

    @field_validator("mail_to", "mail_from")
    @classmethod
    def _mail_addresses(cls, value: str) -> str:
        if wrong := [address for address in listed(value) if not MAIL_ADDRESS.fullmatch(address)]:
            raise ValueError(f"{wrong[0]} is not a plain address, such as ona@example.lt")
        return ",".join(listed(value))

    @field_validator("smtp_host")
    @classmethod
    def _a_host(cls, value: str) -> str:
        if not re.fullmatch(r"([\w-]{1,63}(\.|$))*|[\da-f]*:[\da-f]*:[\da-f:]*", value.strip(), re.ASCII):
            raise ValueError("write the server's name alone, such as smtp.example.lt")
        return value.strip()

    @field_validator("webhook_url")
    @classmethod
    def _a_web_address(cls, value: SecretStr) -> SecretStr:
        url = value.get_secret_value().strip()
        try:
            parts = urlsplit(url)
            sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            # Its message would quote the address.
            sound = False
        if url and not sound:
            raise ValueError("write it as https://name.example/path")
        return SecretStr(url)

    @model_validator(mode="after")
    def _mail_is_fully_set(self) -> Self:
        if not self.mail_to:
            return self
        if not self.smtp_host:
            raise ValueError("ATGARSIS_MAIL_TO needs ATGARSIS_SMTP_HOST")
        if not MAIL_ADDRESS.fullmatch(self.mail_from or self.smtp_user):
            raise ValueError("ATGARSIS_MAIL_TO needs one sender's address in ATGARSIS_MAIL_FROM")
        if bool(self.smtp_user) != bool(self.smtp_password):
            raise ValueError("ATGARSIS_SMTP_USER and ATGARSIS_SMTP_PASSWORD go together")
        if self.smtp_password and self.smtp_security == "none" and not is_loopback(self.smtp_host):
            raise ValueError("with ATGARSIS_SMTP_SECURITY=none the password would cross the network unprotected")
        return self


def listed(value: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"[^\s,;]+", value)))
