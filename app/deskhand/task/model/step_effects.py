"""What a step brought about in its lesson, which a run waits for."""

from typing import Annotated

from msgspec import Meta

from deskhand.task.display.frame import WindowKind
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import Crop, Record


class Sign(Record, frozen=True):
    """A text that a step made appear or disappear."""

    text: str  # a template
    shown: str
    box: Box
    announced: bool = False  # the application marked the text as a status message
    listed: bool = False  # the text was in a row of a list, which another run may not get to see
    heading: bool = False  # the text names the view that came


class LineMark(Record, frozen=True):
    """A small sign, such as a flag or a box to tick, that a key put on the line which had been clicked."""

    picture: Crop
    before: Crop  # the same place without it
    offset: float  # from the start of the line's text to the mark's middle, in heights of that text
    text_height: Annotated[int, Meta(ge=1)]


class Download(Record, frozen=True):
    """A file that a step downloads."""

    name: str  # the name of the output that holds the file's path
    file: str  # a template of the file's own name
    move_to: str = ""  # a template of the path that it is moved to


class Effect(Record, frozen=True):
    """What a step brought about in the lesson."""

    opens: WindowKind | None = None
    closes: bool = False
    title: str = ""  # a template of the window's new title
    signs: tuple[Sign, ...] = ()  # the texts that appeared, the strongest evidence first
    new_items: int = 0  # how many phrases and icons appeared
    lost_items: int = 0
    repaints: bool = False  # pixels changed, by more than a caret
    usual_complaints: tuple[str, ...] = ()  # error words that the lesson showed too, so they do not mean failure
    seconds: Annotated[float, Meta(ge=0, le=600)] = 0
    removes: bool = False  # the step's own target went away
    cue: Sign | None = None  # the text of something that a click dismissed, such as a banner
    is_unseen: bool = False  # the user has edited the step, so no lesson showed what it brings about
    saves: bool = False  # the window's document was written to the disk
    empties: bool = False  # a filled field became empty
    record: tuple[str, ...] = ()  # templates of the values that a new row showed; the first one names that row
    mark: LineMark | None = None
