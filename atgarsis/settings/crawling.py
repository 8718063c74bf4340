"""Settings of the crawler."""

from pydantic import BaseModel


class CrawlingSettings(BaseModel):
    pass
