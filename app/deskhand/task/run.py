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
    has_stand_in: bool = False  # the one place in `others` may be the target itself, under another name
    evidence: str = ""  # what showed that the step worked
    other_message: str = ""  # what the application announced in place of the taught result
    sent: bool = False  # input may have reached the application
    seconds: float = 0
    before: str = ""  # `before` and `after` name pictures in the run's folder
    after: str = ""
    path: Path = ()
    final: bool = False  # if its input was sent, the step may have changed the user's data for good
    id: int = 0  # the id of the task's step
    enters: bool = False  # the step fills something in, which a later Save would keep
    position: int | None = None  # the step's number on the task's page; 0 if it is not one of the task's steps
    was_taken_over: bool = False  # a person had the desktop at this step
    delivered: bool = False  # the step's last gesture was sent, not only those that open its control

    @property
    def heading(self) -> str:
        """The prefix of every message about this step."""
        number = self.number if self.position is None else self.position
        return f"Step {number} ({self.description}): " if number else f"{self.description}: "


class RowState(Struct, omit_defaults=True):
    """A row that a loop is to handle."""

    title: str
    texts: dict[str, str] = {}  # what the row showed, by which it is found again
    values: dict[str, str] = {}  # its named columns, and what the steps read from it
    # A row is "unsure" if a press was sent for it, and nothing showed whether that worked.
    status: Literal["waiting", "begun", "done", "left out", "unsure"] = "waiting"
    twins: int = 1  # how many rows showed exactly the same
    twin: int = 0  # which of them it is
    is_named: bool = False  # no other row had its title

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "begun")


class LoopState(Struct, omit_defaults=True):
    """The rows of a loop, which are all chosen before the first is handled."""

    rows: list[RowState]
    seen: int  # how many rows the list had
    lacking: int = 0  # how many met the conditions, but do not offer the first step
    is_finished: bool = False
    since: int = 0  # the number of the first step of the current row

    @property
    def current(self) -> RowState | None:
        return next((row for row in self.rows if row.status == "begun"), None)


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
    table: list[dict[str, str]] | None = None  # what loops have read, with an entry for each row
    files: list[str] = []  # the paths of its downloads
    # The next two are keyed by the path of the loop or the condition, joined with spaces.
    loops: dict[str, LoopState] = {}
    branches: dict[str, bool] = {}
    row: dict[str, str] = {}  # the values of the current row
    derived: dict[str, str] = {}  # the values that it has worked out
    notes: list[str] = []  # what the final message says about loops and conditions
    closed: list[str] = []  # what it says about the notices that the run closed, which no lesson showed
    called: str = ""  # the digest of a task that calls others, which can change without a new version of its own
    sheet: str = ""  # the spreadsheet or the folder whose rows it stands for, if a schedule began it
    # The next two are keyed by the name of the slot or the download that has a file's path.
    papers: dict[str, str] = {}  # the paths of the files that it has taken values from
    lines: dict[str, list[dict[str, str]]] = {}  # the rows of their tables
    is_unvouched: bool = False  # a mail began it, whose sender may be forged
    unread: str = ""  # the name of the file that it could not take its values from

    @property
    def next_number(self) -> int:
        """The number of its next step. A long loop keeps only some steps, so this is not their count."""
        return self.steps[-1].number + 1 if self.steps else 1

    @property
    def single_outputs(self) -> dict[str, str]:
        """Its outputs without the numbered ones of a loop, which the table has."""
        columns = {name for row in self.table or () for name in row}
        return {name: value for name, value in self.outputs.items() if name.rpartition("_")[0] not in columns}

    @property
    def every_reading(self) -> dict[str, str]:
        """Its outputs, and the table's cells under their column's name and their row's number."""
        rows = enumerate(self.table or (), 1)
        return self.single_outputs | {f"{name}_{number}": text for number, row in rows for name, text in row.items()}

    @property
    def series(self) -> dict[str, str]:
        """The readings that can be followed from run to run. The rows on a screen may be other ones each time."""
        return self.single_outputs if self.loops else self.outputs

    @property
    def current_loop(self) -> LoopState | None:
        """The innermost loop that has begun a row."""
        return next((loop for loop in reversed(self.loops.values()) if loop.current), None)

    def leave_row_out(self) -> None:
        """Give the current row up. If a press for it showed no effect, it may have been handled after all."""
        if (loop := self.current_loop) and (row := loop.current):
            is_unsure = any(
                step.sent and step.final and not step.evidence for step in self.steps if step.number >= loop.since
            )
            row.status = "unsure" if is_unsure else "left out"

    @property
    def has_acted(self) -> bool:
        """Whether it is done, or has sent a step that may have changed data."""
        return self.status == "done" or any(step.sent and step.final for step in self.steps)

    @property
    def is_in_a_loop(self) -> bool:
        return not all(loop.is_finished for loop in self.loops.values())

    @property
    def is_at_a_step(self) -> bool:
        """Whether the run has begun its current step and not yet finished it."""
        return bool(self.steps) and not self.past and self.steps[-1].path == self.at

    @property
    def lacks_proof(self) -> bool:
        """Whether it stopped after a press that may have changed data, and nothing has shown that it did."""
        last = self.steps[-1] if self.steps else None
        return bool(last and self.past and last.path == self.at and last.sent and not last.evidence)

    @property
    def reason(self) -> str:
        """The run's message, without the step or the status that it begins with."""
        return self.message.removeprefix(self.steps[-1].heading if self.steps else "").removeprefix(UNKNOWN_HEADING)
