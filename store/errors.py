"""The error that every layer raises for a problem that the user can put right."""


class UserError(Exception):
    """Its message names the cause and is shown as it is, with no traceback."""
