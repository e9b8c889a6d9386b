"""Turns an exception into the error that a client gets."""

import logging

from deskhand.client import fetching
from deskhand.service.library.library import StoreError
from deskhand.task.errors import DeskhandError
from deskhand.task.reply_models import Failure

log = logging.getLogger("deskhand")


def explained(error: Exception) -> Failure:
    """Describes an error for a client. An unexpected error is also logged, with its traceback."""
    if isinstance(error, StoreError):
        return {"code": "storage", "message": str(error)}
    if isinstance(error, DeskhandError):
        return {"code": error.code, "message": str(error)}
    if isinstance(error, ModuleNotFoundError):
        return {"code": "failed", "message": fetching.explain_missing(error)}
    log.error("A fault in Deskhand itself", exc_info=error)
    message = f"Deskhand failed by a fault of its own ({error!r}). Its log has details."
    return {"code": "internal", "message": message}
