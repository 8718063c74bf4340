"""Settings of the other tone tools."""

from pydantic import BaseModel


class ToolSettings(BaseModel):
    pass
