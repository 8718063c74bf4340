"""Settings of the backups and logs."""

from pydantic import BaseModel


class OperationSettings(BaseModel):
    pass
