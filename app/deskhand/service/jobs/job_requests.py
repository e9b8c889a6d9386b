"""The kinds of request that become jobs, because they take time or may ask questions."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskhand.service import fleet
from deskhand.task.errors import BadInput
from deskhand.task.run import FLEET, HERE, LONGEST_PATIENCE, OWN


class _JobRequest(Struct, kw_only=True, tag_field="do", forbid_unknown_fields=True):
    desktop: str = ""  # the default is the assistant's desktop, if there is one
    yes: bool = False
    dry_run: bool = False
    patience: Annotated[float, Meta(gt=0, le=LONGEST_PATIENCE)] | None = None
    attended: bool = False  # someone will answer questions
    secrets: dict[str, str] = {}
    model: dict[str, str] = {}
    zone: str = ""
    aside: list[int] = []  # the client's process ids, whose windows are left out of a lesson
    previews: bool = False
    folder: str = ""  # where a relative path is looked for first
    confined: bool = False  # only files of the shared folder may be read

    def __post_init__(self) -> None:
        if self.desktop.startswith(FLEET):
            fleet.parts_of(self.desktop.removeprefix(FLEET))
            if not isinstance(self, RunRequest | ScheduleRequest):
                raise BadInput("A fleet only runs taught tasks by their name. Use `deskhand run` or `schedule`.")
        elif self.desktop not in ("", OWN, HERE) and not re.fullmatch(r"[\w./-]*:\d+(?:\.\d+)?", self.desktop):
            raise BadInput(f'I cannot open the display "{self.desktop}". Name one like :1.')


class AskRequest(_JobRequest, tag="ask"):
    sentence: str
    keep: bool = False


class RunRequest(_JobRequest, tag="run"):
    task: str
    values: dict[str, str] = {}
    each: str = ""  # a path on the service's machine
    sheet: str | None = None
    results: str = ""
    columns: dict[str, str] = {}  # the heading of each slot's column, where that is not the slot's name
    most: Annotated[int, Meta(ge=1)] | None = None  # how many rows to do at most
    skip_stuck: bool = False  # with `resume`, leave out the rows that got stuck
    encoding: Annotated[str, Meta(max_length=40)] = ""  # of a text file; by default it is detected
    # These say what to do with rows that may be totals, that may be notes, or that are hidden. By default, ask.
    totals: Literal["run", "skip"] | None = None
    notes: Literal["run", "skip"] | None = None
    hidden: Literal["run", "skip"] | None = None
    stepwise: bool = False  # ask before each step
    resume: bool = False  # leave out the rows that have run before
    again: bool = False  # run those too


class TeachRequest(_JobRequest, tag="teach"):
    task: str | None
    sentence: str
    opens: str | None = None
    resume: bool = False
    replace: bool = False
    # Run the task up to the step with this number, and record from there.
    after: Annotated[int, Meta(ge=0)] | None = None
    values: dict[str, str] = {}  # for that run; by default those of the lesson


class ContinueRequest(_JobRequest, tag="continue"):
    run: int | None = None
    batch: int | None = None  # in the place of a run: the batch whose rows that are left are to be done
    help: Literal["none", "show", "skip", "model", "done"] = "none"
    # For a file that the run could not read: each value as text, or its place as a page and a box.
    values: dict[str, str | tuple[int, float, float, float, float]] = {}


class ScheduleRequest(_JobRequest, tag="schedule"):
    task: str
    when: str
    values: dict[str, str] = {}
    tell: str | None = None
    missed: Literal["run", "skip"] | None = None
    post_to: str | None = None


class RecallRequest(_JobRequest, tag="recall"):
    words: str


JobRequest = AskRequest | RunRequest | TeachRequest | ContinueRequest | ScheduleRequest | RecallRequest
