"""Settings of the tone tool that translates. The user's own tools are files in the data folder's `tools`."""

import re

from pydantic import BaseModel, Field, HttpUrl, Secret, SecretStr, field_validator


class ToolSettings(BaseModel):
    google_api_key: SecretStr | None = Field(
        None, description="A Google Cloud Translation key, for the tool `corenlp`, which sends sentences to Google."
    )
    google_translate_url: HttpUrl = Field(
        HttpUrl("https://translation.googleapis.com/language/translate/v2"), description="Where translations come from."
    )
    translation_monthly_characters: int = Field(
        500_000, ge=0, lt=2**62, description="The most characters that are sent for translation in a calendar month."
    )
    corenlp_url: Secret[HttpUrl] | None = Field(None, description="A Stanford CoreNLP server, for the tool `corenlp`.")

    @field_validator("google_api_key", "corenlp_url", mode="before")
    @classmethod
    def _blank_is_unset(cls, value: object) -> object:
        return (value.strip() or None) if isinstance(value, str) else value

    @field_validator("google_api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"[!-~]+", key.get_secret_value()):
            raise ValueError("a key has no spaces and no accented letters")
        return key
