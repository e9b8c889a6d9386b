"""Turns an exception into the error that a client gets."""

from typing import TYPE_CHECKING

from deskhand.service.library.library import StoreError
from deskhand.task.errors import BadInput, DeskhandError, Stopped

if TYPE_CHECKING:
    pass
import logging

log = logging.getLogger("deskhand")


def explained(error: Exception) -> dict[str, str]:
    """An error as a client gets it."""
    if isinstance(error, DeskhandError | StoreError):
        kind = "input" if isinstance(error, BadInput | StoreError) else "stopped" if isinstance(error, Stopped) else ""
        return {"kind": kind or "failed", "message": str(error)}
    log.error("A fault in Deskhand itself", exc_info=error)
    return {"kind": "failed", "message": f"Deskhand failed by a fault of its own ({error!r}). Its log has details."}
