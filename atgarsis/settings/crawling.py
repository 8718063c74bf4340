"""Settings of the crawler."""

from pydantic import BaseModel, Field


class CrawlingSettings(BaseModel):
    portals: str | None = Field(None, description="Comma-separated portals to crawl. Unset: all. Empty: none.")
    contact: str = Field(
        "",
        max_length=200,
        pattern=r"^[ -~]*$",
        description="An e-mail or web address for the portals' staff, sent in the crawler's User-Agent.",
    )
    poll_minutes: float = Field(30, gt=0, le=24 * 60, description="Minutes between polls of the feeds.")
    backfill_days: int | None = Field(
        None, ge=0, le=15_000, description="How many days back the crawler reaches. Unset: two years."
    )
    raw_page_days: int = Field(30, ge=0, le=15_000, description="Days for which fetched pages are kept. 0 keeps none.")
    raw_page_gigabytes: float = Field(5, gt=0, description="The most room that kept pages take; the oldest go first.")
