"""The exceptions. The compiled module raises them by name."""

from typing import Any


class Error(RuntimeError):
    """Any failure in bunchtrain."""


class InputError(Error, ValueError):
    """Bad input or configuration. The message gives the file, the place and the cause."""


class EventError(Error):
    """A module has failed in one event, whose number is `event`."""

    def __init__(self, message: str, event: int) -> None:
        super().__init__(message)
        self.event = event

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.event)


class BadEventError(EventError, InputError):
    """The event's own data are at fault."""


class JobWarning(UserWarning):
    """What a job warns of. The summary counts each text."""
