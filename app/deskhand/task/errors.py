"""Deskhand's errors. The message is for people, and says what happened and what to do. The code is for programs."""

from typing import Literal

ErrorCode = Literal[
    "failed",
    "internal",  # a fault in Deskhand itself
    "bad_input",
    "storage",  # the data folder cannot be read or written
    "nothing_to_resume",
    "done_before",  # rows of a spreadsheet have run before, and the request does not say whether to repeat them
    "desktop",
    "busy",
    "stuck",
    "needs_approval",
    "refused",  # the user was asked for approval, and said no
    "stopped",
    "unreachable",
    "unauthorized",
    "forbidden",
    "too_large",
]
# These are the codes of `BadInput`.
INPUT_CODES = frozenset(("bad_input", "storage", "nothing_to_resume", "unauthorized", "forbidden", "too_large"))


class DeskhandError(Exception):
    """Something went wrong that is not the user's input. The command line exits with status 1."""

    code: ErrorCode = "failed"

    def __init__(self, *arguments: object, code: ErrorCode | None = None) -> None:
        super().__init__(*arguments)
        if code:
            self.code = code


class BadInput(DeskhandError):
    """The request cannot be carried out as given. The command line exits with status 2."""

    code: ErrorCode = "bad_input"


class DesktopError(DeskhandError):
    """The desktop went away, or cannot be seen or operated."""

    code: ErrorCode = "desktop"


class Busy(DesktopError):
    """Another process holds the desktop's lease."""

    code: ErrorCode = "busy"


class Stuck(DeskhandError):
    """The run needs a person."""

    code: ErrorCode = "stuck"


class Stopped(DeskhandError):
    """The user ended the run."""

    code: ErrorCode = "stopped"
