"""Turns tasks, runs and memories into the replies that the service sends and the command line prints."""

import datetime
from collections import defaultdict
from pathlib import PurePath

from deskhand.papers.layouts.paper_wording import describe_paper
from deskhand.service.library.library import Memory, SavedRun, SavedTask
from deskhand.service.library.linking import calls_of, unlinked
from deskhand.service.library.loose_words import loose_words
from deskhand.service.library.output_binding import columns_of
from deskhand.service.library.slot_kinds import kind_of
from deskhand.task import tree
from deskhand.task.condition_wording import describe_conditions, name_of_column
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.step_parts import as_gestures, finds_its_own_place, output_of, step_kind
from deskhand.task.model.steps import (
    Attach,
    Choose,
    ChooseAny,
    Fill,
    FillCell,
    FillPassage,
    Flip,
    MenuPath,
    OpenFile,
    PickDate,
    PickNth,
    Read,
    SetNumber,
    Slide,
    Step,
    Tick,
    Type,
    Typing,
    Unfold,
)
from deskhand.task.model.tasks import Each, If
from deskhand.task.reply_models import (
    MemoryEntry,
    NoticeEntry,
    ReadingEntry,
    RunDetails,
    RunResult,
    RunSummary,
    TaskBlock,
    TaskDetails,
    TaskStep,
    TaskSummary,
    TracedStep,
)
from deskhand.task.run import Run, StepTrace
from deskhand.task.step_risk import can_be_pointed_anew, changes_data, doubtful_steps
from deskhand.task.text.notation import number_in, telling
from deskhand.task.text.template import fill
from deskhand.task.value_wording import describe_derived
from deskhand.task.wording import Groups, describe_block, describe_interruption, describe_step, describe_ways, outline
from deskhand.values.paper_values import needed_from
from deskhand_memory.notices import Notice

_CONTROLS: dict[type, str] = {
    Fill: "fill",
    FillCell: "cell",
    FillPassage: "passage",
    Choose: "choice",
    ChooseAny: "any suggestion",
    Tick: "switch",
    PickDate: "calendar",
    SetNumber: "stepper",
    Slide: "slider",
    Attach: "attachment",
    OpenFile: "attachment",
    MenuPath: "menu",
    PickNth: "ordinal",
    Unfold: "section",
    Flip: "worded switch",
}


def result(run: Run, run_id: int | None = None) -> RunResult:
    reply = RunResult(
        status=run.status,
        task=run.task,
        values=run.values,
        outputs=run.single_outputs,
        message=run.message,
        seconds=run.seconds,
    )
    if run_id:
        reply["run"] = run_id
    if run.table is not None:
        reply["table"] = run.table
    if run.files:
        reply["files"] = run.files
    if run.loops:
        rows = (row for loop in run.loops.values() for row in loop.rows)
        reply["handled"] = [{"row": row.title, "status": row.status} for row in rows]
    if run.unread or run.papers:
        reply["paper"] = "unread" if run.unread else "read"
    if run.workflow:
        reply["fleet"] = True
    if run.code:
        reply["code"] = run.code
    return reply


def task_summary(saved: SavedTask) -> TaskSummary:
    task = saved.task
    return {
        "task": task.name,
        "sentence": fill(task.sentence, {}),
        "version": saved.version,
        "saved": saved.saved,
        "slots": [slot.name for slot in task.slots],
    }


def task_details(saved: SavedTask) -> TaskDetails:
    task = saved.task
    summary, examples = task_summary(saved), {slot.name: slot.example for slot in task.slots if not slot.secret}
    doubtful = doubtful_steps(list(tree.steps_in(task.steps)))
    return {
        "task": summary["task"],
        "sentence": summary["sentence"],
        "version": saved.version,
        "saved": saved.saved,
        "slots": summary["slots"],
        "examples": examples,
        "shapes": {slot.name: "secret" if slot.secret else slot.shape for slot in task.slots},
        "kinds": {slot.name: kind_of(slot) for slot in task.slots if not slot.secret},
        "defaults": {slot.name: slot.default for slot in task.slots if slot.default is not None},
        "offers": {slot.name: slot.offer for slot in task.slots if slot.offer},
        "start": {
            "app": task.start.place.app,
            "title": fill(task.start.place.title, {}),
            "command": list(task.start.command),
        },
        "imported": task.imported,
        "changes_data": any(map(changes_data, tree.steps_in(task.steps, ways=True))),
        "loose": loose_words(task),
        "steps": [_task_step(step, groups, examples, step in doubtful) for step, groups in outline(task.steps)],
        "wordings": [fill(wording.sentence, {}) for wording in task.wordings if wording.sentence != task.sentence],
        "interruptions": [describe_interruption(click) for click in task.interruptions],
        "blocks": [
            _task_block(block)
            for block in tree.tested_blocks(unlinked(task))
            if not isinstance(block, Each) or block.rows
        ],
        "results": [describe_derived(one) for one in task.results],
        "calls": calls_of(task),
        "outputs": tree.outputs_in(task.steps),
        "columns": columns_of(task.steps),
        "table_file": {"file": task.table_file.file, "key": task.table_file.key} if task.table_file else None,
        "papers": [
            {
                "file": paper.file,
                "sources": describe_paper(paper, needed_from(paper, task)),
                "layouts": [PurePath(layout.file).name for layout in paper.layouts],
                "move_to": paper.move_to,
            }
            for paper in task.papers
        ],
        "sheet": {one.name: one.heading for one in task.sheet.columns} if task.sheet else {},
        "rows": describe_conditions(task.sheet.conditions, {}) if task.sheet else "",
        "result_columns": {one.heading: one.text for one in task.result_columns},
    }


def _task_block(block: Each | If) -> TaskBlock:
    columns = block.rows.columns if isinstance(block, Each) and block.rows else ()
    return {
        "id": block.id,
        "kind": "each" if isinstance(block, Each) else "if",
        "description": describe_block(block, {}),
        "conditions": describe_conditions(block.conditions, {}),
        "subjects": list(dict.fromkeys(name_of_column(one) for one in columns if " button" not in one.group)),
        "doubt": block.doubt,
    }


def _task_step(step: Step, groups: Groups, examples: dict[str, str], is_doubtful: bool) -> TaskStep:
    reply: TaskStep = {
        "id": step.id,
        "kind": step_kind(step),
        "action": type(as_gestures(step)[-1] if not isinstance(step, Read) else step).__name__.lower(),
        "description": describe_step(step, {}),
        "commits": step.commits,
        "risk": "commits" if step.commits else "unknown" if is_doubtful else "harmless",
        "control": _control_of(step),
        "ways": describe_ways(step, {}),
        "label": step.label,
        "note": step.note,
        "within": [{"id": block, "title": title} for block, title in groups],
        "output": output_of(step),
        "window": fill(step.place.title, examples) if step.place.kind == "main" else "",
        "can_point": can_be_pointed_anew(step),
        "sources": [describe_derived(one) for one in step.derived],
    }
    if not (isinstance(step, Typing | Read) or step.download):
        effect = step.effect
        words = next((fill(sign.text, examples).removeprefix("… ").removesuffix(" …") for sign in effect.signs), "")
        reply["success"] = (
            words if effect != Effect(seconds=effect.seconds, usual_complaints=effect.usual_complaints) else None
        )
    if step.download:
        reply["move_to"] = step.download.move_to
    if isinstance(step, Tick):
        reply["ticked"] = step.value
    if isinstance(step, Typing):
        reply["text"], reply["secret"] = step.text, step.secret
    return reply


def _control_of(step: Step) -> str:
    if isinstance(step, Read) and finds_its_own_place(step):
        return "cell"
    is_typed_for = type(step) is Choose and any(isinstance(gesture, Type) for gesture in step.opening)
    return "suggestion" if is_typed_for else _CONTROLS.get(type(step), "")


def memory_entry(memory: Memory) -> MemoryEntry:
    return {
        "kind": memory.kind,
        "text": memory.text,
        "subject": memory.subject,
        "value": memory.value,
        "created": memory.created,
        "task": memory.task,
        "run": memory.run,
    }


def notice_entry(notice: Notice) -> NoticeEntry:
    return {
        "notice": notice.id,
        "created": notice.created,
        "kind": notice.kind,
        "message": notice.message,
        "run": notice.run,
        "task": notice.task,
        "seen": notice.seen,
    }


def run_summary(saved: SavedRun) -> RunSummary:
    due = None if saved.due is None else datetime.datetime.fromtimestamp(saved.due).astimezone()
    return {
        **result(saved.run, saved.id),
        "started": saved.started,
        "desktop": saved.run.desktop,
        "schedule": saved.schedule,
        "due": due.isoformat(timespec="seconds") if due else None,
        "remark": saved.run.remark,
        "request": saved.run.request,
        "reason": saved.run.reason,
        "can_go_on": (saved.run.is_in_a_loop or bool(saved.run.sheet))
        and saved.run.status in ("stuck", "stopped", "failed", "unknown"),
    }


def run_details(saved: SavedRun) -> RunDetails:
    steps = [_traced_step(step) for step in saved.run.steps]
    return {**run_summary(saved), "steps": steps, "folder": str(saved.folder), "has_pictures": saved.folder.is_dir()}


def _traced_step(step: StepTrace) -> TracedStep:
    return {
        "number": step.number if step.position is None else step.position,
        "id": step.id,
        "description": step.description,
        "looked": step.looked,
        "chose": step.chose,
        "why": step.why,
        "others": list(step.others),
        "was_taken_over": step.was_taken_over,
        "has_stand_in": step.has_stand_in,
        "evidence": step.evidence,
        "sent": step.sent,
        "final": step.final,
        "seconds": step.seconds,
        "before": step.before,
        "after": step.after,
    }


def readings(newest_first: list[SavedRun]) -> list[ReadingEntry]:
    """The values that the runs read, with the oldest first. A series shows the notation of its numbers."""
    series = defaultdict(list)
    for name, value in (pair for saved in newest_first for pair in saved.run.series.items()):
        series[name].append(value)
    peers = {name: telling(values) for name, values in series.items()}
    return [
        {
            "time": saved.started,
            "run": saved.id,
            "values": saved.run.values,
            "name": name,
            "value": value,
            "number": None if (number := number_in(value, peers[name])) is None else float(number),
        }
        for saved in reversed(newest_first)
        for name, value in saved.run.series.items()
    ]
