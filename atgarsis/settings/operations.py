"""Settings of the backups."""

from pathlib import Path

from pydantic import BaseModel, Field


class OperationSettings(BaseModel):
    backups_kept: int = Field(5, ge=0, description="How many nightly backups are kept. 0 makes none.")
    backup_folder: Path | None = Field(
        None,
        description="Where nightly backups go; by default, `backups` in the data folder. "
        "A server given by `ATGARSIS_DATABASE_URL` is backed up nightly only if this is set.",
    )
