"""The errors that users are meant to read."""


class AuditError(Exception):
    """The audit could not be run. The message says why."""


class InputError(AuditError, ValueError):
    """The log or a setting was refused."""


class DashboardError(InputError):
    """The page or a chart cannot be made. The message says what to do."""
