"""Lists the tasks at a glance. A task's card is made anew only when the task or one of its runs has changed."""

import weakref
from collections import defaultdict

from deskhand.service import replies
from deskhand.service.library.library import Library, SavedTask
from deskhand.service.triggers import schedules
from deskhand.task import tree
from deskhand.task.model.step_parts import slots_of
from deskhand.task.reply_models import DamagedSchedule, ScheduleDetails, TaskOverview, UnusableTask
from deskhand.task.run import UNDER_WAY

RUNS_AT_A_GLANCE = 14
_Known = dict[str, tuple[SavedTask, int | None, TaskOverview]]  # each card, with the task and the mark of its runs
_known: weakref.WeakKeyDictionary[Library, _Known] = weakref.WeakKeyDictionary()


def overview(library: Library) -> list[TaskOverview | UnusableTask]:
    marks, (sound, damaged) = library.store.run_marks(), library.tasks()
    timed = defaultdict[str, list[ScheduleDetails | DamagedSchedule]](list)
    for page in (schedules.page(library, row) for row in library.schedules.all()):
        timed[page["task"]] += [page] if "when" in page else []
    before, known, cards = _known.get(library, {}), _Known(), list[TaskOverview]()
    for saved in sound:
        name = saved.task.name
        is_current = name in before and before[name][:2] == (saved, marks.get(name))
        card, may_last = (before[name][2], True) if is_current else _card(library, saved)
        if may_last:
            known[name] = saved, marks.get(name), card
        cards.append({**card, "schedules": timed[name]})
    _known[library] = known
    cards.sort(key=lambda card: max(card["saved"], card["last"]["started"] if card["last"] else ""))
    names = {*damaged, *(card["task"] for card in cards)}
    unfinished = [UnusableTask(task=name, unfinished=True) for name in library.unfinished() if name not in names]
    return [*reversed(cards), *unfinished, *(UnusableTask(task=name, damaged=True) for name in damaged)]


def _card(library: Library, saved: SavedTask) -> tuple[TaskOverview, bool]:
    """Also returns whether the card may be kept. A run under way changes without a write if its process dies."""
    runs = library.runs(saved.task.name, RUNS_AT_A_GLANCE)
    # What a task reads in order to enter it is not its result.
    entered = {name for step in tree.steps_in(saved.task.steps) for name in slots_of(step)}
    summary = replies.task_summary(saved)
    card: TaskOverview = {
        **summary,
        "examples": {slot.name: slot.example for slot in saved.task.slots if not slot.secret},
        "takes": next((paper.file for paper in saved.task.papers if paper.file in summary["slots"]), ""),
        "schedules": [],
        "last": next((replies.run_summary(one) for one in runs if one.run.status != "skipped"), None),
        "readings": [one for one in replies.readings(runs) if one["name"] not in entered],
    }
    return card, not any(one.run.status in UNDER_WAY for one in runs)
