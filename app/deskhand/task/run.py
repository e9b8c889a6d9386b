"""A run, and the trace that it leaves."""

from typing import Literal

from msgspec import Struct

from deskhand.task.display.geometry import Box

Status = Literal["queued", "running", "waiting", "done", "stuck", "stopped", "failed", "unknown", "skipped", "planned"]
UNDER_WAY = ("running", "waiting")
UNKNOWN_HEADING = "Outcome unknown: "
LONGEST_PATIENCE = 3600
# A desktop is named by one of these words, or by the name of an X display.
OWN, HERE = "own", "here"
FLEET = "fleet:"  # a fleet is named by this prefix and its address
# A path is a step's place in a run. It holds the id and current item of each enclosing loop, and then the step's id.
Path = tuple[str, ...]


class StepTrace(Struct, omit_defaults=True):
    number: int
    description: str
    looked: list[str] = []  # where the run looked for the target, and what it found
    chose: Box | None = None
    why: str = ""
    others: list[Box] = []  # places that matched as well, or nearly
    evidence: str = ""  # what showed that the step worked
    sent: bool = False  # input may have reached the application
    seconds: float = 0
    before: str = ""  # `before` and `after` name pictures in the run's folder
    after: str = ""
    path: Path = ()
    final: bool = False  # if its input was sent, the step may have changed the user's data for good
    id: int = 0  # the id of the task's step
    enters: bool = False  # the step fills something in, which a later Save would keep
    delivered: bool = False  # the step's last gesture was sent, not only those that open its control

    @property
    def heading(self) -> str:
        """The prefix of every message about this step."""
        return f"Step {self.number} ({self.description}): "


class Run(Struct):
    task: str
    values: dict[str, str]
    status: Status = "running"
    outputs: dict[str, str] = {}
    message: str = ""
    seconds: float = 0
    steps: list[StepTrace] = []
    facts: dict[str, str] = {}  # for each slot that was filled from a fact, the fact's subject
    at: Path = ()  # the step that the run has reached; empty before the first
    past: bool = False  # that step is finished, and must not be done again
    desktop: str = ""
    # The request's options are stored so that a queued run can go on after a restart.
    approved: bool = False
    patience: float | None = None
    zone: str = ""
    literal: frozenset[str] = frozenset()  # the slots of a schedule whose values must not be looked up as facts
    remark: str = ""  # why the run did not start at the planned time
    request: str = ""  # the user's request, for a run that a model worked out without a task
    tokens: int = 0
    workflow: str = ""  # the name of the run's workflow in a fleet
    code: str = ""  # the error code, if an error ended the run before its first step

    @property
    def is_at_a_step(self) -> bool:
        """Whether the run has begun its current step and not yet finished it."""
        return bool(self.steps) and not self.past and self.steps[-1].path == self.at

    @property
    def reason(self) -> str:
        """The run's message, without the step or the status that it begins with."""
        return self.message.removeprefix(self.steps[-1].heading if self.steps else "").removeprefix(UNKNOWN_HEADING)
