"""Formats the service's replies as text for the window. It does not use Qt."""

import datetime
import re
from typing import Any

from deskhand.task.events import SendingEvent
from deskhand.task.reply_models import single_outputs

Data = dict[str, Any]
STATUSES = {"done": "Done", "stuck": "Needs you", "unknown": "Outcome unknown", "waiting": "Waiting for your OK"}
TONES = {"done": "good", "stuck": "warn", "failed": "warn", "unknown": "warn", "waiting": "warn"}
_DOING = {"Click": "Clicking", "Read": "Reading", "Type": "Typing", "Press": "Pressing", "Drag": "Dragging"}
_DOING |= {"Tick": "Ticking", "Point": "Pointing", "Select": "Selecting", "Key": "Keying", "Turn": "Turning"}
_DOING |= {"Double-click": "Double-clicking", "Right-click": "Right-clicking", "Hold": "Holding"}


def plain(message: str) -> str:
    """Removes the advice that is meant for a terminal, because the window has buttons for that."""
    message = re.sub(r" In a terminal: deskhand [a-z].*?(?= Or |$)", "", message)
    message = re.sub(r" To (?:leave this row out and )?go on: deskhand [a-z].*$", "", message)
    message = re.sub(r": deskhand [a-z].*$", ".", message)
    sentences = re.split(r"(?<=[.?!]) (?=[A-Z`])", message)
    kept = [
        one
        for one in sentences
        if not re.search(r"`deskhand|(?<!\S)--[a-z]|DESKHAND_|^Tell me with|in a terminal", one)
    ]
    return " ".join(kept) or message


def doing(description: str) -> str:
    verb, space, rest = description.partition(" ")
    return _DOING.get(verb, verb) + space + rest


def status(run: Data) -> str:
    return STATUSES.get(run["status"], str(run["status"]).capitalize())


def reason(run: Data) -> str:
    return plain(run.get("reason") or run["message"])


def start_of(command: list[str]) -> str:
    """Returns the web address that a command opens, or else the bare name of its file or program."""
    last = command[-1].removeprefix("--app=")
    return last if last.startswith("http") else re.split(r"[/\\]", last if "://" in last else command[0])[-1]


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def named(name: str) -> str:
    return name.replace("_", " ")


def chips(task: Data) -> dict[str, str]:
    return {f"{{{slot}}}": named(slot) for slot in task.get("slots", ())}


def suggestion_for(task: Data) -> tuple[str, int, int]:
    """Returns the sentence with its taught values, and the start and length of the first value, to be typed over."""
    text, found = filled(task, task["examples"]), re.search(r"\{(\w+)\}", task["sentence"])
    return (text, found.start(), len(task["examples"].get(found[1], "…"))) if found else (text, len(text), 0)


def filled(task: Data, values: dict[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], "…"), task.get("sentence") or task["task"])


def title(run: Data, task: Data) -> str:
    return str(run.get("request") or filled(task, run["values"]))


def sending(event: SendingEvent) -> str:
    what = "Screenshots" if event["pictures"] else "Screen texts"
    return f"{what} go to {event['host'][-32:]}" if event["leaves"] else f"{what} stay on this computer"


def readings(run: Data) -> str:
    table = [f"a table of {counted(len(run['table']), 'row')}"] if run.get("table") and "handled" in run else []
    return ", ".join([*(f"{named(name)}: {value}" for name, value in single_outputs(run).items()), *table])


def within_blocks(description: str, task: Data) -> str:
    """Shortens the prefix of a step in a loop or a condition, because the page shows those in full above the steps."""
    for block in task["blocks"]:
        description = description.replace(
            f"{block['description']}: ", "In each row: " if block["kind"] == "each" else "If so: "
        )
    return description.replace(" in the row as ", " as ").removesuffix(" in the row")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def file_stem(name: str) -> str:
    return "-".join("".join(c if c.isalnum() else " " for c in name).split())


def outcome(result: Data) -> str:
    is_replay = "run" in result and "tokens" not in result
    if result["status"] == "done" and is_replay and result["outputs"] and result["message"] == "Done.":
        return f"Done. {readings(result)}"
    return plain(result["message"].removeprefix(f"Schedule {result.get('schedule')}: "))


def moment(timestamp: str, now: datetime.datetime | None = None) -> str:
    then, today = datetime.datetime.fromisoformat(timestamp).astimezone(), (now or datetime.datetime.now()).date()
    day = {0: "Today", -1: "Yesterday", 1: "Tomorrow"}.get((then.date() - today).days)
    day = day or f"{then:%a} {then.day} {then:%b}" + f" {then.year}" * (then.year != today.year)
    return f"{day}, {then.hour % 12 or 12}:{then.minute:02} {'ap'[then.hour // 12]}m"


def greeting(hour: int, name: str) -> str:
    part = "morning" if 4 <= hour < 12 else "afternoon" if 12 <= hour < 18 else "evening"
    return f"Good {part}" + (f", {name.split()[0]}" if name.strip() else "")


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
