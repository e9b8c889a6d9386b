"""Makes, changes and removes schedules."""

import contextlib
import itertools
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from deskhand.client.local import time_zone
from deskhand.service import replies
from deskhand.service.context import JobContext
from deskhand.service.inputs import mailbox, named_files
from deskhand.service.library import slot_values
from deskhand.service.library.library import Library, as_json, keyring_name
from deskhand.service.token_digests import new_token
from deskhand.service.triggers.alerts import AlertRule, rule_of
from deskhand.service.triggers.events import event_slots, folder_watch, webhooks
from deskhand.service.triggers.events.event_phrases import TriggerEvent, event_of
from deskhand.service.triggers.recurrence import Recurrence
from deskhand.service.triggers.schedule_parser import recurrence_of
from deskhand.task import tree
from deskhand.task.errors import BadInput, Stopped
from deskhand.task.formats.upgrade import digest
from deskhand.task.model.steps import Read
from deskhand.task.model.tasks import Task
from deskhand.task.plan import plan
from deskhand.task.reply_models import DamagedSchedule, RunResult, ScheduleDetails
from deskhand.task.run import Run
from deskhand.task.text import template
from deskhand_memory.schedule_rows import ScheduleRow
from deskhand_memory.secrets import variable_for

MOST_SCHEDULES = 200
LONGEST_EVENT = 1000  # characters
TIMES_COMPARED = 200
MAIL_CLOCK_SKEW = 86_400  # seconds
BY_THE_USER = "You paused it."
Missed = Literal["run", "skip"]


class Schedule(Struct, frozen=True, omit_defaults=True):
    recurrence: Recurrence
    values: dict[str, str]  # as they were given: "today" and "my office" are worked out for each run
    desktop: str
    approved: str = ""  # the digest of the task as it was approved
    tell: AlertRule = AlertRule()
    missed: Missed = "run"
    literal: frozenset[str] = frozenset()  # the slots whose values were quoted, and so name no fact
    resumed: float = 0  # runs that were stuck before this do not count any more
    event: TriggerEvent | None = None  # what it waits for instead of a time
    post_to: str = ""  # the address that each result is sent to

    @property
    def words(self) -> str:
        return self.event.words if self.event else self.recurrence.words


def create(
    library: Library,
    name: str,
    when: str,
    given: Mapping[str, str],
    tell: str | None,
    missed: Missed | None,
    context: JobContext,
    literal: frozenset[str] = frozenset(),
    post_to: str | None = None,
    folder: str = "",
) -> RunResult:
    """Creates a schedule.

    If an equal one exists it is updated instead, so that asking twice never runs a task twice. A relative
    folder in `when` is looked for in `folder`.
    """
    from deskhand.service.runs import approval, run_records, secret_lookup

    saved, now = library.task(name), library.clock()
    recurrence, event = _trigger(library, name, when, context.zone, folder)
    given = named_files.with_paths(library, saved.task, given, context)
    values = event_slots.with_stand_ins(library, event, saved.task, given)
    result = Run(name, slot_values.completed(saved.task, values, library.facts(), literal)[0], "planned")
    planned, secret = plan(saved.task, result.values), {slot.name for slot in saved.task.slots if slot.secret}
    plain = {slot: value for slot, value in given.items() if slot not in secret}
    usual = AlertRule("always" if recurrence.once else "change")
    schedule = Schedule(recurrence, plain, context.access.name, literal=literal, event=event, tell=usual)
    twin, schedule = _twin(library, name, schedule) or (None, schedule)
    rule = schedule.tell if tell is None else _rule(tell, saved.task)
    schedule, recurrence = replace(schedule, tell=rule, missed=missed or schedule.missed), schedule.recurrence
    schedule, words = _posting(schedule, post_to), schedule.words
    result.values = {slot: value for slot, value in result.values.items() if not event or slot in given}

    def reply(number: int | None) -> RunResult:
        return {**replies.result(result), "schedule": number, "when": words, "next": recurrence.coming(now)}

    what = f'"{template.fill(saved.task.sentence, plain)}" {words}'
    result.message = f"I would do {what}. Nothing was changed, as this was a dry run."
    if context.dry_run:
        return reply(None)
    if not twin and len(library.schedules.all()) >= MOST_SCHEDULES:
        raise BadInput(f"There are {MOST_SCHEDULES} schedules already. Remove one first.")
    with run_records.ended_by_errors(result):
        saved = approval.trusted(library, saved, planned, context)
        secrets = secret_lookup.secrets_for(library, [planned], given, context, twin)
        is_approved = schedule.approved == digest(saved.task)
        doubt = "" if is_approved else approval.what_needs_approval(library, saved, [planned])
        question = f"{doubt} Shall I do it {words} without asking?"
        if context.approved or (doubt and context.ask_yes and context.ask_yes(question)):
            schedule, doubt = replace(schedule, approved=digest(saved.task)), ""
        if context.stop.is_set():
            raise Stopped("You stopped it, so I made no schedule.")
        there = _mails_there(library, event) if event and event.kind == "mail" and not twin else []
        # It must not come due before its secrets are in place.
        number = twin or library.schedules.add(name, float("inf"), as_json(replace(schedule, event=None)))
        schedule, token = _armed(library, number, schedule, is_new=not twin)
        if schedule.event and schedule.event.kind == "mail" and not twin:
            library.schedules.arrive(find(library, number), there, None)
            schedule = replace(schedule, event=replace(schedule.event, since=time.time() - MAIL_CLOCK_SKEW))
        for slot, text in secrets.items():
            library.secrets.delete(keyring_name(number), slot)
            if text != library.secrets.get(name, slot) and not library.secrets.put(keyring_name(number), slot, text):
                library.schedules.remove(number) if not twin else None
                raise BadInput(f"No keyring took the {slot}. Start `deskhand serve` with it in {variable_for(slot)}.")
        body = as_json(replace(schedule, resumed=now))
        library.schedules.change(number, body=body, paused="", due=recurrence.next_after(now))
        result.status = "done"
        reads = any(tree.records_in(saved.task, Read))
        news = rule.words if reads or rule != AlertRule() else "if it needs you"
        result.message = f"Schedule {number}: I will do {what}, and tell you {news}."
        waiting = "Each run" if approval.first_commit([planned]) else "The first run"
        result.message += f" {waiting} will wait for your OK." * bool(doubt)
        if token:
            url = webhooks.address_of(library, number)
            result.message += f" POST its values as JSON to {url} with this token, which I show only now: {token}"
            return reply(number) | {"url": url, "token": token}
        return reply(number)
    return reply(None)


def _trigger(library: Library, task: str, when: str, zone: str, folder: str) -> tuple[Recurrence, TriggerEvent | None]:
    if len(when) > LONGEST_EVENT or not (event := event_of(when, library.names(), folder)):
        return recurrence_of(when, library.clock(), zone), None
    awaited, follows = (
        {event.task},
        [(row.task, one.event.task) for row in library.schedules.all() if (one := decoded(row)) and one.event],
    )
    for _ in follows:
        awaited |= {earlier for later, earlier in follows if later in awaited}
    if task in awaited:
        raise BadInput(f'"{task}" would set itself off again and again. Remove a schedule that closes the circle.')
    return Recurrence(event.words, zone or time_zone(), once=True), event


def _mails_there(library: Library, event: TriggerEvent) -> list[str]:
    """Returns the marks of the latest mails, which are no events. The server's clock alone would not tell them."""
    with mailbox.opened(library) as client:
        return [one.mark for one in mailbox.letters_in(client, event.sender, time.time() - 2 * MAIL_CLOCK_SKEW, set())]


def _armed(library: Library, number: int, schedule: Schedule, is_new: bool) -> tuple[Schedule, str]:
    """Notes what was there before the schedule, which is no event. Returns a webhook's new token too."""
    if not (event := schedule.event):
        return schedule, ""
    if event.kind == "webhook":
        token, token_digest = new_token()
        return replace(schedule, event=replace(event, token_digest=token_digest)), token
    if event.kind == "mail":
        return replace(schedule, event=replace(event, since=time.time()) if is_new else event), ""
    if is_new and event.folder:
        marks = [mark for _, mark in folder_watch.files_in(Path(event.folder))]
        library.schedules.arrive(find(library, number), marks, None)
    latest = [saved.id for saved in library.runs(event.task, 1) if event.task and is_new]
    return replace(schedule, event=replace(event, last_run=max(latest, default=event.last_run))), ""


def go_on_from_now(library: Library) -> None:
    """Passes over the times and events that are waiting, because in a restored backup they may have been dealt with."""
    for row in library.schedules.all():
        if not (schedule := decoded(row)):
            continue
        if schedule.event and schedule.event.kind != "webhook":
            library.schedules.change(row.id, body=as_json(_armed(library, row.id, schedule, is_new=True)[0]))
        elif row.due <= (now := library.clock()):
            is_over = schedule.recurrence.once and not row.paused
            paused = "Its time had passed when it was restored from a backup." if is_over else row.paused
            library.schedules.change(row.id, due=schedule.recurrence.next_after(now), paused=paused)


def _posting(schedule: Schedule, address: str | None) -> Schedule:
    if address:
        webhooks.host_of(address)
    return schedule if address is None else replace(schedule, post_to=address)


def _twin(library: Library, task: str, new: Schedule, other_than: int = 0) -> tuple[int, Schedule] | None:
    """Finds a schedule that does the same thing at the same times, however those were worded."""

    def times(recurrence: Recurrence) -> list[float]:
        return list(itertools.islice(recurrence.times(library.clock()), TIMES_COMPARED))

    for row in library.schedules.all():
        if row.task == task and row.id != other_than and (old := decoded(row)):
            same = (old.values, old.desktop, old.event and old.words) == (
                new.values,
                new.desktop,
                new.event and new.words,
            )
            anchor = new.recurrence.anchor if new.recurrence.once else old.recurrence.anchor
            if same and times(old.recurrence) == times(replace(new.recurrence, anchor=anchor)):
                return row.id, old
    return None


def _rule(tell: str, task: Task) -> AlertRule:
    return rule_of(tell, [read.name for read in tree.records_in(task, Read)])


def decoded(row: ScheduleRow) -> Schedule | None:
    """Decodes a stored schedule. Returns None if it is damaged."""
    try:
        return msgspec.json.decode(row.body, type=Schedule)
    except msgspec.DecodeError:
        return None


def find(library: Library, number: int) -> ScheduleRow:
    if row := library.schedules.get(number):
        return row
    raise BadInput(f"There is no schedule {number}. `deskhand list schedules` shows those that there are.")


class Change(Struct, forbid_unknown_fields=True):
    """Changes a schedule. A field that is left out stays as it is."""

    when: str | None = None
    values: dict[str, str] | None = None
    tell: str | None = None
    missed: Missed | None = None
    paused: bool | None = None
    approved: bool | None = None
    post_to: str | None = None  # empty for no address


def change(library: Library, number: int, request: Change) -> None:
    row, now = find(library, number), library.clock()
    if not (schedule := decoded(row)):
        raise BadInput(f"Schedule {number} is damaged. Remove it, and schedule the task again.")
    task, due, paused = library.task(row.task).task, row.due, row.paused
    schedule = _posting(schedule, request.post_to)
    if request.when is not None:
        if schedule.event or event_of(request.when[:LONGEST_EVENT], library.names(), ""):
            raise BadInput("The event that a schedule waits for cannot be changed. Remove it, and make another.")
        schedule = replace(schedule, recurrence=recurrence_of(request.when, now, schedule.recurrence.zone))
    if request.values:
        if secret := next((slot.name for slot in task.slots if slot.secret and slot.name in request.values), None):
            raise BadInput(f"{secret} is a secret. To change it, schedule the task again with the same times.")
        values = event_slots.with_stand_ins(library, schedule.event, task, schedule.values | request.values)
        plan(task, slot_values.completed(task, values, library.facts())[0])
        schedule = replace(schedule, values=schedule.values | request.values)
    if (request.when is not None or request.values) and (twin := _twin(library, row.task, schedule, number)):
        raise BadInput(f"Schedule {twin[0]} does that already, so it would be done twice. Remove one of the two.")
    if request.tell is not None:
        schedule = replace(schedule, tell=_rule(request.tell, task))
    if request.approved is not None:
        schedule = replace(schedule, approved=digest(task) * request.approved)
    if resumed := request.paused is False and bool(paused):
        schedule, paused = replace(schedule, resumed=now), ""
    if resumed or request.when is not None:
        due = schedule.recurrence.next_after(now)
    body = as_json(replace(schedule, missed=request.missed or schedule.missed))
    library.schedules.change(number, body=body, due=due, paused=BY_THE_USER if request.paused else paused)
    if request.paused or request.values or request.approved is False:
        _unqueue(library, number)


def remove(library: Library, number: int) -> None:
    """Removes a schedule. Its past runs and their readings are kept."""
    library.forget_secrets_of(number, find(library, number).task)
    library.schedules.remove(number)
    _unqueue(library, number)


def _unqueue(library: Library, number: int) -> None:
    for saved in map(library.saved_run, library.store.runs_of_schedule(number, 1)):
        if saved.run.status == "queued":
            saved.run.status, saved.run.message = "skipped", "Skipped, as its schedule was changed while it waited."
            library.update_run(saved.id, saved.run)


def drop_values(library: Library, task: str, slots: set[str]) -> None:
    """Moves each schedule's values for `slots`, which have become secrets, into the keyring."""
    for row in library.schedules.all():
        if row.task == task and (schedule := decoded(row)) and (secret := slots & set(schedule.values)):
            kept = [library.secrets.put(keyring_name(row.id), slot, schedule.values[slot]) for slot in secret]
            rest = {slot: value for slot, value in schedule.values.items() if slot not in secret}
            paused = row.paused if all(kept) else "One of its values became a secret. Schedule the task again."
            library.schedules.change(row.id, body=as_json(replace(schedule, values=rest)), paused=paused)


def _is_approved(library: Library, task: str, schedule: Schedule) -> bool:
    with contextlib.suppress(BadInput):
        return bool(schedule.approved) and schedule.approved == digest(library.task(task).task)
    return False


def page(library: Library, row: ScheduleRow) -> ScheduleDetails | DamagedSchedule:
    if not (schedule := decoded(row)):
        return {"schedule": row.id, "task": row.task, "damaged": True}
    last = next(map(library.saved_run, library.store.runs_of_schedule(row.id, 1)), None)
    details: ScheduleDetails = {
        "schedule": row.id,
        "task": row.task,
        "when": schedule.words,
        "zone": schedule.recurrence.zone,
        "values": schedule.values,
        "desktop": schedule.desktop,
        "tell": str(schedule.tell),
        "missed": schedule.missed,
        "approved": _is_approved(library, row.task, schedule),
        "paused": row.paused,
        "last": {"run": last.id, "status": last.run.status} if last else None,
        "next": [] if row.paused else schedule.recurrence.coming(library.clock()),
        "trigger": schedule.event.kind if schedule.event else "once" if schedule.recurrence.once else "times",
        "posts_to": webhooks.host_of(schedule.post_to) if schedule.post_to else "",
    }
    if details["trigger"] == "webhook":
        details["url"] = webhooks.address_of(library, row.id)
    return details


def rename_values(library: Library, task: str, names: Mapping[str, str]) -> None:
    for row in library.schedules.all():
        if row.task == task and (schedule := decoded(row)):
            values = {names.get(slot, slot): value for slot, value in schedule.values.items()}
            literal = frozenset(names.get(slot, slot) for slot in schedule.literal)
            library.schedules.change(row.id, body=as_json(replace(schedule, values=values, literal=literal)))
