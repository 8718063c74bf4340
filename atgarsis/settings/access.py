"""Settings of the dashboard's address and sign-in."""

import re
from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, SecretStr, ValidationInfo, field_validator

from store.errors import UserError

SHORTEST_COOKIE_SECRET = 32
PERSON_OR_DOMAIN = re.compile(r"[^@\s*]*@[^@\s*]+")
# Any Microsoft directory could vouch for any address through these.
SHARED_ISSUER = re.compile(r"https://login\.microsoftonline\.com/(common|organizations)\b", re.IGNORECASE)


class AccessSettings(BaseModel):
    address: str = Field("127.0.0.1", description="Where the dashboard listens. Any but loopback needs sign-in.")
    port: int = Field(8501, ge=1, le=65535, description="The dashboard's port.")
    public_url: str = Field(
        "", description="The dashboard's address behind a proxy, such as `https://news.example.lt`. It needs sign-in."
    )
    ui_language: Literal["lt", "en"] = Field("lt", description="The language of pages, reports and e-mail by default.")
    oidc_issuer: str = Field("", description="The sign-in provider, such as `https://accounts.google.com`.")
    oidc_client_id: str = Field("", description="The client ID that the sign-in provider gave.")
    oidc_client_secret: SecretStr = Field(SecretStr(""), description="The secret that the sign-in provider gave.")
    cookie_secret: SecretStr = Field(
        SecretStr(""), description="32 random characters or more, to sign cookies. A new one signs everybody out."
    )
    editors: str = Field("", description="Who may change things: e-mail addresses or `@domain`, with commas between.")
    viewers: str = Field("", description="Who may only read and download, written as the editors are.")

    @field_validator("public_url", "oidc_issuer")
    @classmethod
    def _a_safe_address(cls, value: str, about: ValidationInfo) -> str:
        value = value.strip().removesuffix("/.well-known/openid-configuration").rstrip("/")
        parts = urlsplit(value)
        if value and not (parts.hostname and parts.scheme in ("http", "https") and "@" not in parts.netloc):
            raise ValueError("write it as https://name.example")
        if parts.scheme == "http" and not is_loopback(parts.hostname or ""):
            raise ValueError("use https, or sign-ins would cross the network unprotected")
        if SHARED_ISSUER.match(value):
            raise ValueError("name your own directory: https://login.microsoftonline.com/TENANT-ID/v2.0")
        if about.field_name == "oidc_issuer":
            return value
        if parts.path or parts.query or parts.fragment:
            raise ValueError("the dashboard needs a host name of its own, with no path")
        return value.lower().removesuffix(":443" if parts.scheme == "https" else ":80")

    @field_validator("editors", "viewers")
    @classmethod
    def _people_or_domains(cls, value: str) -> str:
        entries = value.lower().replace(",", " ").split()
        if wrong := [entry for entry in entries if not PERSON_OR_DOMAIN.fullmatch(entry)]:
            raise ValueError(f"{wrong[0]} is neither an e-mail address nor @domain")
        return ",".join(entries)

    @property
    def dashboard_url(self) -> str:
        host = self.address if is_loopback(self.address) else "127.0.0.1"
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def needs_sign_in(self) -> bool:
        """Raises if the dashboard could be reached from elsewhere without it, or if it is half set up."""
        given = {
            "OIDC_ISSUER": self.oidc_issuer,
            "OIDC_CLIENT_ID": self.oidc_client_id,
            "OIDC_CLIENT_SECRET": self.oidc_client_secret.get_secret_value(),
            "COOKIE_SECRET": self.cookie_secret.get_secret_value(),
            "EDITORS": self.editors or self.viewers,
        }
        exposed = bool(self.public_url) or not is_loopback(self.address)
        if not exposed and not any(given.values()):
            return False
        if exposed:
            given["PUBLIC_URL"] = self.public_url
        if missing := [f"ATGARSIS_{name}" for name, value in given.items() if not value]:
            cause = (
                "Other computers could reach the dashboard, so it needs sign-in" if exposed else "Sign-in is half set"
            )
            raise UserError("{cause}. Set {missing}: see docs/operator/sign-in.md.", cause=cause, missing=missing)
        if len(given["COOKIE_SECRET"]) < SHORTEST_COOKIE_SECRET:
            raise UserError(
                "ATGARSIS_COOKIE_SECRET needs {limit} random characters or more.", limit=SHORTEST_COOKIE_SECRET
            )
        return True


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
