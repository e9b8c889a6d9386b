"""Errors whose message is meant for the user: one line that says what happened and what to do."""


class DeskhandError(Exception):
    """Something went wrong that is not the user's input. Exit status 1."""


class BadInput(DeskhandError):
    """The request cannot be carried out as given. Exit status 2."""


class DesktopError(DeskhandError):
    """The desktop went away, or cannot be seen or operated."""


class Busy(DesktopError):
    """Another process holds the desktop's lease."""


class Stuck(DeskhandError):
    """The run needs a person."""


class Stopped(DeskhandError):
    """The user ended the run."""
