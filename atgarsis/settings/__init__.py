"""Every setting, read once from the `ATGARSIS_*` environment variables and the data folder's `settings.env`."""

import os
from datetime import time
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from atgarsis.settings.access import AccessSettings
from atgarsis.settings.crawling import CrawlingSettings
from atgarsis.settings.delivery import DeliverySettings
from atgarsis.settings.tone import ToneSettings
from store.errors import UserError

PREFIX = "ATGARSIS_"


class Settings(BaseSettings, CrawlingSettings, ToneSettings, DeliverySettings, AccessSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, frozen=True, extra="ignore", hide_input_in_errors=True)

    home: Path = Field(description="The data folder. By default, the account's usual place for application data.")
    database_url: SecretStr | None = Field(None, description="An existing PostgreSQL 15+, instead of the private one.")
    language: str = Field("lt", description="The language of the news.")
    nightly_at: time = Field(time(2, 30), description="When the nightly run starts, in Vilnius time.")
    demo: bool = Field(False, description="Marks the data as invented. `up --demo` sets it.")
    backups_kept: int = Field(5, ge=0, description="How many nightly backups are kept. 0 makes none.")
    backup_folder: Path | None = Field(
        None,
        description="Where nightly backups go; by default, `backups` in the data folder. "
        "A server given by `ATGARSIS_DATABASE_URL` is backed up nightly only if this is set.",
    )

    @field_validator("nightly_at", "brief_at", mode="before")
    @classmethod
    def _pad_the_hour(cls, value: object) -> object:
        return value.strip().zfill(5) if isinstance(value, str) else value

    @field_validator("export_folder", "smtp_security", "webhook_style", "google_api_key", "corenlp_url", mode="before")
    @classmethod
    def _blank_is_unset(cls, value: object) -> object:
        return (value.strip() or None) if isinstance(value, str) else value


def read_settings() -> Settings:
    home = Path(os.environ.get(f"{PREFIX}HOME") or user_data_path("atgarsis")).expanduser().resolve()
    try:
        return Settings(home=home, _env_file=home / "settings.env")
    except ValidationError as error:
        faults = (
            f"{PREFIX}{str(fault['loc'][0]).upper()}: {fault['msg']}" if fault["loc"] else fault["msg"]
            for fault in error.errors()
        )
        raise UserError("A setting is wrong. {faults:; }", faults=faults) from None
