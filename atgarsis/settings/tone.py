"""Settings of the tone models."""

from pathlib import Path

from pydantic import BaseModel, Field, field_validator

from scoring.tone.model.hub import ModelOptions


class ToneSettings(BaseModel):
    tone_tools: str = Field(
        "default", description="The tone tools that score the news, with commas between. Figures use the first."
    )
    models_folder: Path | None = Field(
        None, description="A folder of base models, each named as on the Hugging Face hub. It is looked in first."
    )
    models_offline: bool = Field(False, description="Never download a model.")

    @field_validator("tone_tools")
    @classmethod
    def _tidy_the_list(cls, value: str) -> str:
        names = dict.fromkeys(name.strip() for name in value.split(",") if name.strip())
        if not names:
            raise ValueError("name at least one tone tool")
        return ",".join(names)

    @property
    def tone_tool_names(self) -> tuple[str, ...]:
        """The first is the main one."""
        return tuple(self.tone_tools.split(","))

    @property
    def model_options(self) -> ModelOptions:
        return ModelOptions(self.models_folder.expanduser() if self.models_folder else None, self.models_offline)
