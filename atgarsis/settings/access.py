"""Settings of the dashboard's address and sign-in."""

from pydantic import BaseModel


class AccessSettings(BaseModel):
    pass
