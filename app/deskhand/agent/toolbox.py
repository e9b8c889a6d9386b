"""The tools that a model can use besides the screen, and the log of what it did."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from deskhand.agent.safety.guard import Guard
from deskhand.task.display.frame import Frame, Window
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Launch, Task
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.sheet_watcher import SheetWatcher


@dataclass(frozen=True)
class Openable:
    name: str
    launch: Launch
    site: str = ""
    window_class: str = ""


@dataclass(frozen=True)
class TaskDone:
    task: Task
    steps: list[Step]
    values: dict[str, str]  # including the values that the task read
    outputs: dict[str, str]
    secrets: dict[str, str]


class Toolbox(Protocol):
    """The model's tools. Each method raises Mistake for an error that the model can correct, and Stuck otherwise."""

    def opening(self, what: str, guard: Guard) -> Openable: ...

    def shared_file(self, name: str, guard: Guard) -> Path:
        """Return the file, once the user has allowed the model to see it."""

    def secret(self, name: str, window: Window, guard: Guard) -> str:
        """Return the secret, but only if it is meant for this window."""

    def run_task(self, name: str, values: dict[str, str], guard: Guard) -> TaskDone: ...

    def remember(self, note: str, window: Window) -> None: ...

    def notes_on(self, window: Window) -> list[str]: ...

    def ask(self, question: str) -> str: ...


@dataclass
class Act:
    """One thing that was done on the desktop: making a gesture, opening a window or running a taught task."""

    before: Frame
    after: Frame
    gesture: Gesture | None = None
    label: str = ""
    opened: Launch | None = None
    task: TaskDone | None = None
    at_stake: bool = False
    commits: bool = False

    @property
    def kind(self) -> str:
        return self.gesture.kind if self.gesture else "task" if self.task else "open"


@dataclass
class ActionLog:
    acts: list[Act] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # the user's answers, by question
    secrets: dict[str, str] = field(default_factory=dict)  # the secrets that may be on the screen, by name
    hidden: set[str] = field(default_factory=set)  # secrets that this run has not used, but that a page may show
    sheets: SheetWatcher = field(default_factory=SheetWatcher)
    readings: dict[str, str] = field(default_factory=dict)  # by the names that the model gave them
    whole_texts: list[str] = field(default_factory=list)

    @property
    def unshown(self) -> set[str]:
        return {*self.secrets.values(), *self.hidden}
