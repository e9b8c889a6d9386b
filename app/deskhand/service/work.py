"""The requests that take time or may ask something, and what each one does."""

import contextlib
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from deskhand.service import fleet, pages
from deskhand.service.library import Library
from deskhand.service.order import Order
from deskhand.task import dates
from deskhand.task.errors import BadInput
from deskhand.task.run import FLEET, HERE, LONGEST_PATIENCE, OWN

MOST_RECALLED = 10


class _Work(Struct, kw_only=True, tag_field="do", tag=str.lower, forbid_unknown_fields=True):
    desktop: str = ""  # by default the assistant's own, where there can be one
    yes: bool = False
    dry_run: bool = False
    patience: Annotated[float, Meta(gt=0, le=LONGEST_PATIENCE)] | None = None
    attended: bool = False  # someone will answer questions
    secrets: dict[str, str] = {}
    model: dict[str, str] = {}
    zone: str = ""
    aside: list[int] = []  # the asker's own processes, whose windows are no part of a lesson
    previews: bool = False

    def __post_init__(self) -> None:
        if self.desktop.startswith(FLEET):
            fleet.parts_of(self.desktop.removeprefix(FLEET))
            if not isinstance(self, Run | Schedule):
                raise BadInput("A fleet only runs taught tasks by their name. Use `deskhand run` or `schedule`.")
        elif self.desktop not in ("", OWN, HERE) and not re.fullmatch(r"[\w./-]*:\d+(?:\.\d+)?", self.desktop):
            raise BadInput(f'I cannot open the display "{self.desktop}". Name one like :1.')


class Ask(_Work):
    sentence: str
    keep: bool = False


class Run(_Work):
    task: str
    values: dict[str, str] = {}
    each: str = ""  # a path on the service's machine
    sheet: str | None = None
    results: str = ""
    resume: bool = False


class Teach(_Work):
    task: str | None
    sentence: str
    opens: str | None = None
    folder: str = ""
    resume: bool = False
    replace: bool = False


class Continue(_Work):
    run: int | None = None
    help: Literal["none", "show", "skip", "model"] = "none"


class Schedule(_Work):
    task: str
    when: str
    values: dict[str, str] = {}
    tell: str | None = None
    missed: Literal["run", "skip"] | None = None


class Recall(_Work):
    words: str


Work = Ask | Run | Teach | Continue | Schedule | Recall


def desktop_for(library: Library, work: Work) -> str:
    """A stuck run goes on where it stopped."""
    if isinstance(work, Continue) and not work.desktop:
        from deskhand.service import continuing

        return continuing.stuck_run(library, work.run).run.desktop or HERE
    return work.desktop


def carry_out(library: Library, work: Work, order: Order) -> dict[str, Any]:
    """The heavy packages are imported only by the work that needs them."""
    order.approved, order.dry_run, order.patience = work.yes, work.dry_run, work.patience
    order.secrets, order.model, order.zone = work.secrets, work.model, work.zone
    dates.ZONE.set(work.zone)
    order.steering.aside, order.steering.previews = set(work.aside), work.previews
    if work.dry_run and isinstance(work, Teach | Continue):
        raise BadInput("A lesson or a stuck run has no dry run. Leave that out.")
    match work:
        case Ask():
            from deskhand.service import asking

            order.keep = work.keep
            return asking.ask(library, work.sentence, order)
        case Run():
            return _run(library, work, order)
        case Teach():
            from deskhand.service import lessons

            request = lessons.Request(work.task, work.sentence, work.opens, work.folder, work.resume, work.replace)
            return pages.task_page(library.task(lessons.teach(library, request, order)))
        case Continue():
            from deskhand.service import continuing

            return pages.result(*continuing.go_on(library, continuing.stuck_run(library, work.run), work.help, order))
        case Schedule():
            from deskhand.service.scheduling import schedules

            return schedules.create(library, work.task, work.when, work.values, work.tell, work.missed, order)
        case Recall():
            return _recall(library, work.words, order)


def _run(library: Library, work: Run, order: Order) -> dict[str, Any]:
    if not work.each:
        from deskhand.service import running

        if work.resume or work.sheet or work.results:
            raise BadInput("--resume, --sheet and --results go with --each FILE. Add that, or leave them out.")
        return pages.result(*running.run(library, work.task, work.values, order))
    from deskhand.service import batch_rows, batches

    results = Path(work.results) if work.results else None
    request = batch_rows.Request(work.task, Path(work.each), work.values, work.sheet, results, work.resume)
    summary = batches.run_each(library, request, order)
    return pages.result(summary.run) | {"rows": summary.rows, "results": str(summary.results or "")}


def _recall(library: Library, words: str, order: Order) -> dict[str, Any]:
    from deskhand.service import recalling, requests

    requests.check_request(words)
    recalling.catch_up(library)
    with contextlib.closing(recalling.Recaller(library, order)) as recaller:
        hits = recaller.search(words)[:MOST_RECALLED]
    return {"memories": [pages.memory_line(hit.memory) for hit in hits], "message": recaller.words_only}
