"""What a model's run can call on beside the screen, and what it leaves."""

from dataclasses import dataclass, field
from typing import Protocol

from deskhand.agent.safety.guard import Guard
from deskhand.task.display.frame import Frame, Window
from deskhand.task.model import Launch, Step, Task
from deskhand.teaching.recording.gestures import Gesture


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
    values: dict[str, str]  # with what it read
    outputs: dict[str, str]
    secrets: dict[str, str]


class Toolbox(Protocol):
    """Each raises Mistake for what the model can mend, and Stuck for what it cannot."""

    def opening(self, what: str) -> Openable: ...

    def secret(self, name: str, window: Window, guard: Guard) -> str:
        """Only if the window is the one that it was saved for."""

    def run_task(self, name: str, values: dict[str, str], guard: Guard) -> TaskDone: ...

    def remember(self, note: str, window: Window) -> None: ...

    def notes_on(self, window: Window) -> list[str]: ...

    def ask(self, question: str) -> str: ...


@dataclass
class Act:
    """Something that was done on the desktop: a gesture, or else a window opened or a taught task."""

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
    answers: dict[str, str] = field(default_factory=dict)  # the user's, by their question
    secrets: dict[str, str] = field(default_factory=dict)  # those that may be on the screen, by their name
    copied: list[str] = field(default_factory=list)  # text that it typed off an earlier screen, without reading it
