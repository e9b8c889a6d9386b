"""A run, and the trace that it leaves."""

from typing import Literal

from msgspec import Struct

from deskhand.task.display.geometry import Box

Status = Literal["queued", "running", "waiting", "done", "stuck", "stopped", "failed", "unknown", "skipped", "planned"]
UNDER_WAY = ("running", "waiting")
UNKNOWN_HEADING = "Outcome unknown: "
LONGEST_PATIENCE = 3600
# A desktop is one of these, or the name of an X display.
OWN, HERE = "own", "here"
FLEET = "fleet:"  # or this, and the address of a fleet
# A step's place in a run: for each loop around it the loop's id with the item, and then its own id.
Path = tuple[str, ...]


class StepTrace(Struct, omit_defaults=True):
    number: int
    description: str
    looked: list[str] = []  # where it looked, and what came of it
    chose: Box | None = None
    why: str = ""
    others: list[Box] = []  # places that matched as well, or nearly
    evidence: str = ""  # what showed that the step worked
    sent: bool = False  # input may have reached the application
    seconds: float = 0
    before: str = ""  # file names in the run's folder
    after: str = ""
    path: Path = ()
    final: bool = False  # if it was sent, it may have changed the user's data for good
    id: int = 0  # of the task's step
    enters: bool = False  # it fills something in, which a later Save would keep
    delivered: bool = False  # its last gesture was sent, and not only those that open its control

    @property
    def heading(self) -> str:
        """What a message about this step begins with."""
        return f"Step {self.number} ({self.description}): "


class Run(Struct):
    task: str
    values: dict[str, str]
    status: Status = "running"
    outputs: dict[str, str] = {}
    message: str = ""
    seconds: float = 0
    steps: list[StepTrace] = []
    facts: dict[str, str] = {}  # for each slot that a fact filled, its subject
    at: Path = ()  # the step that it has come to; empty before the first
    past: bool = False  # that step is behind it, and must not be done again
    desktop: str = ""
    # What it was asked for with, should it have to go on from the queue after a restart.
    approved: bool = False
    patience: float | None = None
    zone: str = ""
    literal: frozenset[str] = frozenset()  # of a schedule's values, those that name no fact
    remark: str = ""  # why it ran at another time than planned
    request: str = ""  # of a run that a model worked out, which has no task
    tokens: int = 0
    workflow: str = ""  # its name in a fleet
    code: str = ""  # the code of the error that ended it before its first step

    @property
    def is_at_a_step(self) -> bool:
        """Whether it began the step that it has come to, and has yet to get it done."""
        return bool(self.steps) and not self.past and self.steps[-1].path == self.at

    @property
    def reason(self) -> str:
        """Its message, without the step or the status that the message begins with."""
        return self.message.removeprefix(self.steps[-1].heading if self.steps else "").removeprefix(UNKNOWN_HEADING)
