"""Settings of the tone tools. The user's own tools are files in the data folder's `tools`."""

import re
from pathlib import Path

from pydantic import BaseModel, Field, HttpUrl, Secret, SecretStr, field_validator

from scoring.tone.model.hub import ModelOptions


class ToneSettings(BaseModel):
    tone_tools: str = Field(
        "default", description="The tone tools that score the news, with commas between. Figures use the first."
    )
    models_folder: Path | None = Field(
        None, description="A folder of base models, each named as on the Hugging Face hub. It is looked in first."
    )
    models_offline: bool = Field(False, description="Never download a model.")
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

    @field_validator("tone_tools")
    @classmethod
    def _tidy_the_list(cls, value: str) -> str:
        names = dict.fromkeys(name.strip() for name in value.split(",") if name.strip())
        if not names:
            raise ValueError("name at least one tone tool")
        return ",".join(names)

    @field_validator("google_api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"[!-~]+", key.get_secret_value()):
            raise ValueError("a key has no spaces and no accented letters")
        return key

    @property
    def tone_tool_names(self) -> tuple[str, ...]:
        """The first is the main one."""
        return tuple(self.tone_tools.split(","))

    @property
    def model_options(self) -> ModelOptions:
        return ModelOptions(self.models_folder.expanduser() if self.models_folder else None, self.models_offline)
