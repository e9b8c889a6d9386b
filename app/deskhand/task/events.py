"""The events that tell clients what is going on. Each is a JSON object, and its key "event" names its kind."""

from collections.abc import Callable
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from deskhand.task.reply_models import Failure, JobDescription, JobResult, NoticeEntry, PaperPage

MessageKind = Literal[
    "warning",
    "merged",
    "learned",
    "opening",
    "searching",
    "waiting",
    "paused",
    "dismissed",
    "imported",
    "model",
    "queued",
    "measuring",
    "refused",
    "rows",
]
QuestionKind = Literal["yes", "value", "secret", "step"]


class _Event(TypedDict):
    # On the socket, an event of a job also says which job it belongs to, and its place among that job's events.
    job: NotRequired[int]
    index: NotRequired[int]
    past: NotRequired[bool]  # the window sets this on events from before it connected


class MessageEvent(_Event):
    """Something to show to the user, with no further data."""

    event: MessageKind
    message: str


class SignalEvent(_Event):
    """A job has the desktop, a model is no longer sent the screen, the desktop has changed, or a ping is answered."""

    event: Literal["turn", "sent", "desktop", "pong"]


class JobEvent(_Event, JobDescription):
    """The first event of each job."""

    event: Literal["job"]


class EndEvent(_Event):
    """The last event of each job. It has either a result or an error."""

    event: Literal["end"]
    result: NotRequired[JobResult]
    error: NotRequired[Failure]


class QuestionEvent(_Event):
    event: Literal["question"]
    question: int
    kind: QuestionKind
    message: str
    expects: NotRequired[str]  # the kind of value that is asked for, such as "date" or "file"


class PaperEvent(_Event):
    """The page that the next question is about."""

    event: Literal["paper"]
    page: PaperPage


class AnsweredEvent(_Event):
    event: Literal["answered"]
    question: int


class CountdownEvent(_Event):
    """A run is about to begin on the user's own screen."""

    event: Literal["countdown"]
    seconds: int
    first: bool
    message: str


class GuessEvent(_Event):
    event: Literal["guess"]
    task: str
    message: str


class RunEvent(_Event):
    """The job's run has got its number."""

    event: Literal["run"]
    run: int
    task: str


class PlanEvent(_Event):
    event: Literal["plan"]
    steps: list[str]
    by_model: NotRequired[bool]


class StepEvent(_Event):
    """A run has come to a step, or a lesson has understood one."""

    event: Literal["step"]
    number: int
    description: str
    of: NotRequired[int]
    step: NotRequired[int]  # in a run, its number on the task's page
    # The keys below are sent only in a lesson with previews.
    gesture: NotRequired[int]
    values: NotRequired[dict[str, str]]
    sentence: NotRequired[str]


class PointingEvent(_Event):
    """The pointer is about to go to a target."""

    event: Literal["pointing"]
    point: tuple[int, int]
    box: tuple[int, int, int, int]
    label: str


class ProgressEvent(_Event):
    event: Literal["progress"]
    what: Literal["Rows", "Indexing memories", "Fetching the speech model"]
    done: int
    of: int
    message: NotRequired[str]  # for a loop over rows, such as "9 of 14: Ana Lima"


class RowEvent(_Event):
    """One row of a batch. The last three keys are there once it has run."""

    event: Literal["row"]
    row: int
    status: str
    values: dict[str, str]
    outputs: NotRequired[dict[str, str]]
    message: NotRequired[str]
    run: NotRequired[int]


class RecordingEvent(_Event):
    """A lesson has begun, and input is being heard."""

    event: Literal["recording"]
    sentence: NotRequired[str]


class GestureEvent(_Event):
    """A preview of what the teacher has just done."""

    event: Literal["gesture"]
    gesture: int
    description: str
    picture: str  # a JPEG in base64, or empty
    typed: str  # the text that was typed, unless it is a secret


class SteeredEvent(_Event):
    event: Literal["steered"]
    action: str
    gesture: int
    text: NotRequired[str]


class SendingEvent(_Event):
    """From now on a model is sent the screen."""

    event: Literal["sending"]
    message: str
    host: str
    leaves: bool  # whether the data leaves this computer
    pictures: bool


class AttemptEvent(_Event):
    """One try of a practice has ended."""

    event: Literal["attempt"]
    run: int
    status: str
    errors: int
    actions: int
    tokens: int
    message: str


class WorkingEvent(_Event):
    """A worker of a fleet is ready."""

    event: Literal["working"]
    desktop: str
    message: str


class RanEvent(_Event):
    """A worker of a fleet has ended a run."""

    event: Literal["ran"]
    task: str
    status: str
    message: str


class ServingEvent(_Event):
    event: Literal["serving"]
    url: str
    token_file: str
    message: str


class ChangedEvent(_Event):
    """Something stored has changed."""

    event: Literal["changed"]
    asked: bool  # whether a request made the change


class NoticeEvent(_Event, NoticeEntry):
    event: Literal["notice"]


Event = (
    MessageEvent
    | SignalEvent
    | JobEvent
    | EndEvent
    | QuestionEvent
    | PaperEvent
    | AnsweredEvent
    | CountdownEvent
    | GuessEvent
    | RunEvent
    | PlanEvent
    | StepEvent
    | PointingEvent
    | ProgressEvent
    | RowEvent
    | RecordingEvent
    | GestureEvent
    | SteeredEvent
    | SendingEvent
    | AttemptEvent
    | WorkingEvent
    | RanEvent
    | ServingEvent
    | ChangedEvent
    | NoticeEvent
)
Watcher = Callable[[Event], object]
