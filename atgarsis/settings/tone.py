"""Settings of the tone models."""

from pydantic import BaseModel


class ToneSettings(BaseModel):
    pass
