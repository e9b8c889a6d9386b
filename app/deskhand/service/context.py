"""How a request is to be carried out, and who can be asked about it."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

from deskhand.service.desktops.desktop_access import DesktopAccess
from deskhand.service.embedders import Embedders
from deskhand.task.errors import ErrorCode
from deskhand.task.events import MessageKind, Watcher
from deskhand.task.run import Run
from deskhand.teaching.recording.steering import Steering

if TYPE_CHECKING:
    from deskhand.replay.observer import Witnessed

# A finished run, and its number if it was started.
Outcome = tuple[Run, int | None]


class AskValue(Protocol):
    def __call__(self, question: str, /, expects: str = "") -> str:
        """`expects` is the kind of value, such as "date"."""


@dataclass
class JobContext:
    """Holds a job's desktop, options and callbacks. The `ask_` callbacks are None if there is nobody to ask."""

    access: DesktopAccess = field(default_factory=DesktopAccess)
    approved: bool = False
    dry_run: bool = False
    patience: float | None = None
    watcher: Watcher = lambda event: None
    ask_yes: Callable[[str], bool] | None = None
    ask_value: AskValue | None = None
    ask_step: Callable[[str], bool] | None = None  # asks whether to do the next step of a run that goes step by step
    stepwise: bool = False
    unasked: bool = False  # a schedule has started it
    waits_for_room: bool = False  # when the disk is full; the service's jobs always do
    ask_secret: Callable[[str], str] | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    unanswered: threading.Event = field(default_factory=threading.Event)  # a question was left open until it lapsed
    secrets: Mapping[str, str] = field(default_factory=dict)  # the client's DESKHAND_SECRET_ variables
    model: Mapping[str, str] = field(default_factory=dict)  # the client's DESKHAND_MODEL variables
    keep: bool = False  # save what a model works out as a task, without asking
    zone: str = ""  # the client's time zone
    folder: str = ""  # where a relative path of the request is looked for first
    is_confined: bool = False  # it comes from a paired device, and may read only the shared folder
    steering: Steering = field(default_factory=Steering)
    embedders: Embedders = field(default_factory=Embedders)
    witness: "Callable[[Witnessed], None] | None" = None  # gets each input of a run, to make a training episode

    def quietly(self) -> "JobContext":
        """Returns a copy without step and plan events, for a run inside a job that shows its own list of steps."""
        return replace(self, watcher=lambda event: None if event["event"] in ("step", "plan") else self.watcher(event))

    @property
    def no_means(self) -> ErrorCode:
        """What it means that an approval did not come."""
        return "refused" if self.ask_yes and not self.unanswered.is_set() else "needs_approval"

    def tell(self, event: MessageKind, message: str) -> None:
        self.watcher({"event": event, "message": message})
