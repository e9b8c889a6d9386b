"""The shape of each JSON reply, which the service sends and `deskhand --json` prints.

The OpenAPI schema is made from these. Programs rely on the documented keys, so a change needs a line in CHANGELOG.md.
"""

from typing import Any, Literal, NotRequired

# Pydantic, which makes the schema, needs this TypedDict on Python 3.11.
from typing_extensions import TypedDict

from deskhand.task.errors import ErrorCode
from deskhand.task.run import Status


class Failure(TypedDict):
    code: ErrorCode
    message: str


class ErrorReply(TypedDict):
    error: Failure


class HandledRow(TypedDict):
    row: str
    status: Literal["waiting", "begun", "done", "left out", "unsure"]


class RunResult(TypedDict):
    """How a request to run or to schedule something ended."""

    status: Status
    task: str
    values: dict[str, str]
    outputs: dict[str, str]
    message: str
    seconds: float
    code: NotRequired[str]  # an error's code, if one ended the run before its first step
    run: NotRequired[int]
    fleet: NotRequired[bool]
    table: NotRequired[list[dict[str, str]]]  # what a loop read, with an object for each row
    files: NotRequired[list[str]]  # the paths of the downloads
    paper: NotRequired[Literal["read", "unread"]]  # it has a file, and took its values or needs help with them
    handled: NotRequired[list[HandledRow]]  # the rows that a loop chose, and how far it has come with each
    # For a batch: how many rows have each status, and the path of the sheet of results.
    rows: NotRequired[dict[str, int]]
    results: NotRequired[str]
    # For a request that no task covers.
    untaught: NotRequired[bool]
    tokens: NotRequired[int]
    kept: NotRequired[bool]
    ranking: NotRequired[list[int]]
    # For a schedule.
    schedule: NotRequired[int | None]
    when: NotRequired[str]
    next: NotRequired[list[str]]
    url: NotRequired[str]  # for a webhook
    token: NotRequired[str]  # it is shown only this once


class PaperPage(TypedDict):
    """A page of a file that a task takes values from."""

    file: str
    page: int  # counted from 0
    pages: int
    size: tuple[float, float]  # in the units in which a place on it is given
    picture: str  # a JPEG in base64, with the values marked
    values: dict[str, str]  # each that the task needs; empty if it was not found
    doubts: dict[str, str]
    fault: str  # why the file cannot be used as it is


# The ways in which the user can get a run or a batch on. "go ahead" asks again at each step that commits.
Way = Literal[
    "approve", "go ahead", "again", "point", "show", "did it", "worked", "skip", "skip row", "model", "values",
    "afresh", "rest",
]  # fmt: skip


class RunSummary(RunResult):
    started: str
    desktop: str
    due: str | None
    remark: str
    request: str
    reason: str  # the message without the step or the status that it begins with
    can_go_on: bool  # it ended in the middle of a loop over rows


class TracedStep(TypedDict):
    number: int  # on the task's page, or 0 if it is not one of the task's steps
    id: int
    description: str
    looked: list[str]
    chose: tuple[int, int, int, int] | None
    why: str
    others: list[tuple[int, int, int, int]]
    was_taken_over: bool
    has_stand_in: bool  # the one place in `others` may be the target itself, under another name
    evidence: str
    sent: bool
    final: bool
    seconds: float
    before: str
    after: str


class RunDetails(RunSummary):
    steps: list[TracedStep]
    folder: str
    has_pictures: bool


class ReadingEntry(TypedDict):
    time: str
    run: int
    values: dict[str, str]
    name: str
    value: str
    number: float | None


class TaskSummary(TypedDict):
    task: str
    sentence: str
    version: int
    saved: str
    slots: list[str]


class UnusableTask(TypedDict):
    """A task that cannot be read, or whose lesson was never finished."""

    task: str
    damaged: NotRequired[bool]
    unfinished: NotRequired[bool]


class TaskStep(TypedDict):
    id: int
    kind: Literal["enter", "activate", "read", "gesture"]
    action: str  # the input that ends it, such as "click" or "type"
    description: str
    commits: bool
    risk: Literal["harmless", "commits", "unknown"]
    control: str
    ways: list[str]
    label: str
    note: str
    within: "list[StepGroup]"  # the outermost first
    output: str  # the name of the value that it reads or downloads, or empty
    can_point: bool  # another target can be chosen on its taught screen
    window: str  # the title of the window that it happens in; empty for a dialog or a menu
    sources: list[str]  # how each value is worked out that the step is the first to use
    success: NotRequired[str | None]  # the words that show that it worked; empty for any change, and null for nothing
    text: NotRequired[str]
    secret: NotRequired[bool]
    ticked: NotRequired[str]  # for a tick: the template of the value that decides, if one does
    move_to: NotRequired[str]  # for a step that downloads a file; empty if the file stays where it arrives


class StepGroup(TypedDict):
    """A loop, a branch or an optional part that a step is in."""

    id: int
    title: str


class SheetDoubt(TypedDict):
    """Rows that may be no records."""

    option: Literal["totals", "notes", "hidden"]  # the field of a job that answers it
    message: str
    answer: Literal["run", "skip"] | None  # None while it is open, and until then the rows are not counted


class SheetPreview(TypedDict):
    sheets: list[str]  # the worksheets; empty for a text file
    sheet: str | None
    headings: list[str]
    columns: dict[str, str]  # the heading of each slot's column, for the slots that have one
    rows: list[dict[str, str]]  # the first few, with each value as it will be typed
    count: int
    left: int | None  # how many rows are left to do, if some have run before
    problem: str  # why it cannot run like this, or empty
    notes: list[str]  # what the user should know, such as which rows are left out
    encoding: str  # that of a text file
    doubts: list[SheetDoubt]
    letters: dict[str, str]  # a value as it reads in each encoding that the file may have, if the user must choose


class ReviewAnswer(TypedDict):
    label: str
    revision: dict[str, Any]  # to be sent to the route that revises a task


class ReviewQuestion(TypedDict):
    step: int  # its number on the task's page, or 0 for a question about the sentence
    blocks: bool  # the task does not run until it is answered
    question: str
    answers: list[ReviewAnswer]


class TaskBlock(TypedDict):
    """A loop over rows, or a condition."""

    id: int
    kind: Literal["each", "if"]
    description: str
    conditions: str  # in words that can be corrected and sent back
    subjects: list[str]  # the columns that a filter can test
    doubt: str  # a question that must be settled before the task runs, or empty


class TableFileDetails(TypedDict):
    file: str
    key: str


class TaskStart(TypedDict):
    app: str
    title: str
    command: list[str]


class TaskVersion(TypedDict):
    version: int
    saved: str
    change: str


class PaperDetails(TypedDict):
    file: str  # the slot or the download that has its path
    sources: list[str]  # where each value stands
    layouts: list[str]  # the names of the files that it was shown
    move_to: str


class TaskDetails(TaskSummary):
    examples: dict[str, str]
    shapes: dict[str, str]
    kinds: dict[str, str]
    defaults: dict[str, str]
    offers: dict[str, str]
    start: TaskStart
    imported: bool
    changes_data: bool
    loose: list[str]
    steps: list[TaskStep]
    wordings: list[str]
    interruptions: list[str]
    blocks: list[TaskBlock]
    results: list[str]  # how each result is worked out from the readings
    calls: list[str]
    outputs: list[str]  # the names of the values that it reads or downloads
    columns: list[str]  # those of the table that a run collects
    table_file: TableFileDetails | None
    papers: list[PaperDetails]
    sheet: dict[str, str]  # for a task that does each row of a workbook: the heading of each slot's column
    rows: str  # the condition that those rows must meet
    result_columns: dict[str, str]  # what is written under each heading; empty for the row's status
    history: NotRequired[list[TaskVersion]]
    message: NotRequired[str]  # what a change did


class LastRun(TypedDict):
    run: int
    status: Status


class ScheduleDetails(TypedDict):
    schedule: int
    task: str
    when: str
    zone: str
    values: dict[str, str]
    desktop: str
    tell: str
    missed: Literal["run", "skip"]
    approved: bool
    paused: str  # why it is paused, or empty
    last: LastRun | None
    trigger: Literal["times", "once", "folder", "after", "webhook", "mail"]
    url: NotRequired[str]  # for a webhook
    posts_to: str  # the host that gets each result, or empty
    next: list[str]


class DamagedSchedule(TypedDict):
    schedule: int
    task: str
    damaged: bool


class Need(TypedDict):
    """Something that waits for the user."""

    need: int
    kind: Literal["approval", "help", "check", "batch", "lesson"]  # with "check", the run cannot go on
    task: str
    created: str
    title: str
    message: str
    ways: list[Way]
    run: NotRequired[RunSummary]
    batch: NotRequired[int]
    questions: NotRequired[list[ReviewQuestion]]


class TaskOverview(TaskSummary):
    takes: str  # the slot for a file that it takes values from, or empty
    examples: dict[str, str]
    schedules: list[ScheduleDetails | DamagedSchedule]
    last: RunSummary | None
    readings: list[ReadingEntry]


class NoticeEntry(TypedDict):
    notice: int
    created: str
    kind: str
    message: str
    run: int  # 0 if it is about Deskhand itself
    task: str
    seen: bool


class BackupResult(TypedDict):
    file: str  # the backup; after a restore, the one that holds what was replaced
    message: str


class MemoryEntry(TypedDict):
    kind: str
    text: str
    subject: str
    value: str
    created: str
    task: str | None
    run: int | None


class RecallResult(TypedDict):
    memories: list[MemoryEntry]
    message: str


JobResult = RunResult | TaskDetails | RecallResult


class JobDescription(TypedDict):
    do: str
    task: str
    desktop: str
    run: NotRequired[int]
    dry_run: NotRequired[bool]
    previews: NotRequired[bool]


class ModelTest(TypedDict):
    model: str
    provider: str
    url: str
    coordinates: str
    pictures: bool
    seconds: float
    message: str


class SharedFile(TypedDict):
    file: str
    bytes: int
    changed: float  # in seconds since 1970
