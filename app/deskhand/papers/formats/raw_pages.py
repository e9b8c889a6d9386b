"""What each reader gives: pages that are read or drawn only when that is asked for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from deskhand.papers.document import Phrase

if TYPE_CHECKING:
    from PIL.Image import Image


class Refused(Exception):
    """The message is the end of a sentence that begins with the file's name."""


class RawPage(NamedTuple):
    width: float
    height: float
    phrases: Callable[[], list[Phrase] | None]  # None if the page is only a picture
    picture: "Callable[[float], Image]"  # it takes the pixels for each point
    is_mail: bool = False
