"""Settings of the alerts and nightly exports."""

from pydantic import BaseModel


class DeliverySettings(BaseModel):
    pass
