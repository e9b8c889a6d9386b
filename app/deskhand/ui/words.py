"""Formats the service's replies as text for the window. It does not use Qt."""

import datetime
import re
from typing import Any

from deskhand.task.events import SendingEvent
from deskhand.task.text.plain_messages import plain as plain
from deskhand.ui.language import tr

Data = dict[str, Any]
STATUSES = {
    "done": tr("Done"),
    "stuck": tr("Needs you"),
    "unknown": tr("Outcome unknown"),
    "waiting": tr("Waiting for your OK"),
}
TONES = {"done": "good", "stuck": "warn", "failed": "warn", "unknown": "warn", "waiting": "warn"}
_DOING = {"Click": "Clicking", "Read": "Reading", "Type": "Typing", "Press": "Pressing", "Drag": "Dragging"}
_DOING |= {"Tick": "Ticking", "Point": "Pointing", "Select": "Selecting", "Key": "Keying", "Turn": "Turning"}
_DOING |= {"Double-click": "Double-clicking", "Right-click": "Right-clicking", "Hold": "Holding"}


NEEDS = {
    "approval": tr("Waiting for your OK"),
    "help": tr("I need your help"),
    "check": tr("Please check this"),
    "batch": tr("Some rows are left"),
    "lesson": tr("About your lesson"),
}


def tone(run: Data) -> str:
    return "muted" if run.get("code") == "refused" else TONES.get(run["status"], "muted")


def doing(description: str) -> str:
    verb, space, rest = description.partition(" ")
    return _DOING.get(verb, verb) + space + rest


def status(run: Data) -> str:
    if run.get("code") == "refused":
        return tr("Refused")
    return STATUSES.get(run["status"], str(run["status"]).capitalize())


def reason(run: Data) -> str:
    return plain(run.get("reason") or run["message"])


def start_of(start: Data) -> str:
    """Returns the web address that a task begins at, or else the name of its application."""
    last: str = start["command"][-1].removeprefix("--app=")
    return last if last.startswith("http") else re.split(r"[/\\]", last)[-1] if "://" in last else str(start["app"])


def ending_of(is_discarded: bool) -> str:
    return tr("Discarding…") if is_discarded else tr("Saving…")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def named(name: str) -> str:
    return name.replace("_", " ")


def hole(name: str) -> str:
    return f"{{{name}}}"


def chips(task: Data, text: str = "") -> dict[str, str]:
    """Returns the label of each value's chip. A step's `text` may also have values that were read."""
    return {hole(name): named(name) for name in (*task.get("slots", ()), *re.findall(r"\{(\w+)\}", text))}


def step_text(step: Data) -> str:
    """Returns a step's description for its card, whose place on the page already shows the loop that it is in."""
    text = re.sub(r" in the row(?= as |$| to download)", "", step["description"])
    return re.sub(rf" as {re.escape(step['output'])}$", f" as {hole(step['output'])}", text) if step["output"] else text


def suggestion_for(task: Data) -> tuple[str, int, int]:
    """Returns the sentence with its taught values, and the start and length of the first value, to be typed over."""
    text, found = filled(task, task["examples"]), re.search(r"\{(\w+)\}", task["sentence"])
    return (text, found.start(), len(task["examples"].get(found[1], "…"))) if found else (text, len(text), 0)


def filled(task: Data, values: dict[str, str], keep_unknown: bool = False) -> str:
    return re.sub(
        r"\{(\w+)\}",
        lambda found: values.get(found[1], found[0] if keep_unknown else "…"),
        task.get("sentence") or task["task"],
    )


def title(run: Data, task: Data) -> str:
    return str(run.get("request") or filled(task, run["values"]))


def sending(event: SendingEvent) -> str:
    what = tr("Screenshots") if event["pictures"] else tr("Screen texts")
    return (
        tr("{what} go to {host}", what=what, host=event["host"][-32:])
        if event["leaves"]
        else tr("{what} stay on this computer", what=what)
    )


def readings(run: Data) -> str:
    table = [tr("a table of {table}", table=rows(len(run["table"])))] if run.get("table") and "handled" in run else []
    return ", ".join([*(f"{named(name)}: {value}" for name, value in run["outputs"].items()), *table])


def rows(count: int) -> str:
    return tr("1 row") if count == 1 else tr("{count} rows", count=count)


def time_left(seconds: float) -> str:
    minutes = round(seconds / 60)
    return (
        tr("about {minutes} minutes left", minutes=minutes)
        if minutes > 1
        else tr("about a minute left")
        if minutes
        else tr("nearly done")
    )


def file_stem(name: str) -> str:
    return "-".join("".join(c if c.isalnum() else " " for c in name).split())


def outcome(result: Data) -> str:
    is_replay = "run" in result and "tokens" not in result
    if result["status"] == "done" and is_replay and result["outputs"] and result["message"] == "Done.":
        return tr("Done. {result}", result=readings(result))
    return plain(result["message"].removeprefix(f"Schedule {result.get('schedule')}: "))


def moment(timestamp: str, now: datetime.datetime | None = None) -> str:
    then, today = datetime.datetime.fromisoformat(timestamp).astimezone(), (now or datetime.datetime.now()).date()
    day = {0: tr("Today"), -1: tr("Yesterday"), 1: tr("Tomorrow")}.get((then.date() - today).days)
    day = day or f"{then:%a} {then.day} {then:%b}" + f" {then.year}" * (then.year != today.year)
    return f"{day}, {then.hour % 12 or 12}:{then.minute:02} {'ap'[then.hour // 12]}m"


def greeting(hour: int, name: str) -> str:
    wish = tr("Good morning") if 4 <= hour < 12 else tr("Good afternoon") if 12 <= hour < 18 else tr("Good evening")
    return wish + (f", {name.split()[0]}" if name.strip() else "")


def keys(chord: str) -> str:
    return "+".join(name.capitalize() for name in chord.split("+"))


def series(found: list[Data]) -> list[tuple[float, float, str, str]]:
    """Returns chart points for the readings that have the latest reading's name and slot values."""
    last = next((one for one in reversed(found) if one["number"] is not None), None)
    own = [
        r
        for r in found
        if last and r["number"] is not None and (r["name"], r["values"]) == (last["name"], last["values"])
    ]
    own = own[:: -(len(own) // 400 + 1)][::-1]
    return [(index / max(len(own) - 1, 1), r["number"], moment(r["time"]), r["value"]) for index, r in enumerate(own)]


def suggestions(tasks: list[Data], typed: str, most: int = 5) -> list[Data]:
    """Returns the tasks that best match the typed words, each of which may be just the start of a word."""
    begun = re.findall(r"\w+", typed.casefold())

    def shared(task: Data) -> int:
        words = re.findall(r"\w+", f"{task['sentence']} {task['task']}".casefold())
        return sum(any(word.startswith(start) for word in words) for start in begun)

    sound = [task for task in tasks if "sentence" in task]
    return sorted((task for task in sound if not begun or 2 * shared(task) >= len(begun)), key=lambda t: -shared(t))[
        :most
    ]


def matching(tasks: list[Data], typed: str) -> list[Data]:
    """Returns the tasks that have all the typed words in their name or their sentence."""
    sought = typed.casefold().split()
    return [
        one for one in tasks if all(word in f"{one['task']} {one.get('sentence', '')}".casefold() for word in sought)
    ]
