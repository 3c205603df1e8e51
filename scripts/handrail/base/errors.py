"""The failures that Handrail expects. Each message is written for the user."""


class HandrailError(Exception):
    """Something could not be done, for a cause that the message names."""


class UnreadableError(HandrailError):
    """A command or script is malformed, or past a limit."""


class MissingPackageError(HandrailError):
    """The job needs a package that set-up has not installed."""

    def __init__(self, package: str) -> None:
        super().__init__(f"the Python package {package} is not installed")


def cause(error: Exception) -> str:
    """Of an OSError, only the system's words for it."""
    return getattr(error, "strerror", None) or str(error)
