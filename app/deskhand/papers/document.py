"""A file as phrases with their places. A phrase is a run of words on one line, without a wide gap."""

from typing import NamedTuple

from msgspec import Struct

from deskhand.task.errors import BadInput

LARGEST_FILE = 100 * 2**20
MOST_PAGES = 500
MOST_SCANNED_PAGES = 30  # each takes seconds to read


class Unreadable(BadInput):
    """The message names the file and the cause."""


class Area(NamedTuple):
    """It is in points, from the top left corner of the page with this index."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Phrase(Struct, frozen=True, eq=False, array_like=True):
    text: str
    edges: tuple[float, ...]  # where each letter begins, and where the last one ends
    top: float
    bottom: float
    doubtful: tuple[int, ...] = ()  # the indices of letters that a scan may have misread
    page: int = 0

    @property
    def left(self) -> float:
        return self.edges[0]

    @property
    def right(self) -> float:
        return self.edges[-1]

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 1)

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def is_level_with(self, other: "Phrase") -> bool:
        return self.page == other.page and abs(self.middle - other.middle) < 0.45 * max(self.height, other.height)

    def overlap(self, other: "Phrase") -> float:
        """Return the width that the two share. It is negative if there is a gap."""
        return min(self.right, other.right) - max(self.left, other.left)


class DocumentPage(Struct, frozen=True):
    width: float
    height: float
    is_scanned: bool = False
    is_mail: bool = False
    turn: float = 0  # the degrees, against the clock, by which a scan was set upright


class Document(Struct, frozen=True, eq=False):
    pages: list[DocumentPage]
    phrases: list[Phrase]  # page by page, and from the top down
    sender: str = ""  # the address and the subject of a mail
    subject: str = ""
