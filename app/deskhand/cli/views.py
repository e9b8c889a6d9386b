"""Formats the service's replies as lines for a person to read."""

import datetime
import shlex

from deskhand.client.client import Data
from deskhand.task.run import HERE, OWN

_RISKS = {"commits": " (asks first)", "unknown": " (may change data; only a first run asks)"}
MOST_PRINTED = 50  # rows of a table


def result(data: Data) -> list[str]:
    read = (f"{name}: {value}" for name, value in data["outputs"].items())
    lines = [*read, *table_lines(data.get("table", [])), data["message"], *coming(data)]
    if data.get("table") and data.get("run"):
        lines.append(f"To save the table: deskhand table FILE.xlsx --run {data['run']}")
    if data.get("run") and data["status"] != "done":
        lines.append(f"To see what I saw: deskhand show --run {data['run']}")
    if "kept" in data:
        how = f"deskhand keep --run {data['run']}"
        lines.append(
            f'I kept it as "{data["task"]}".' if data["kept"] else f"To do it without the model next time: {how}"
        )
    if data.get("run") and data["status"] == "stuck" and data["task"] and not (data.get("fleet") or "handled" in data):
        lines.append("To do the step yourself, so that I learn it and go on: deskhand continue --show")
    return lines


def table_lines(table: list[dict[str, str]]) -> list[str]:
    columns = list(dict.fromkeys(name for row in table for name in row))
    lines = [columns, *([row.get(name, "") for name in columns] for row in table[:MOST_PRINTED])]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    printed = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines if line]
    return printed + [f"… and {len(table) - MOST_PRINTED} more rows"] * (len(table) > MOST_PRINTED)


def coming(data: Data) -> list[str]:
    return [f"   {datetime.datetime.fromisoformat(time):%a %d %b %Y, %H:%M}" for time in data.get("next", [])]


def task_line(task: Data) -> str:
    if task.get("unfinished"):
        from deskhand.service.library.library import how_to_resume

        return f"{task['task']}: unfinished. {how_to_resume(task['task'])}"
    return f"{task['task']}: {task.get('sentence', 'damaged. Teach it again.')}"


def task_page(task: Data) -> list[str]:
    start, lines = task["start"], [task_line(task), *(f"Also: {wording}" for wording in task["wordings"])]
    lines += [f"Version {task['version']}, saved {_when(task['saved'])}"]
    lines += [f'Starts in {start["app"]}, "{start["title"]}"'] if start["app"] else []
    lines += [f"Opens it with: {shlex.join(start['command'])}"] if start["command"] else []
    lines += [_slot_line(task, slot) for slot in task["slots"]]
    for paper in task["papers"]:
        lines += [f"Reads {{{paper['file']}}}, if it is like {' or '.join(paper['layouts'])}"]
        lines += [f"   where {source}" for source in paper["sources"]]
        lines += [f"   and then moves it to {paper['move_to']}"] * bool(paper["move_to"])
    if task["sheet"]:
        lines += ["Runs for each row" + f" where {task['rows']}" * bool(task["rows"])]
        lines += [f'   where {{{slot}}} is in the column "{heading}"' for slot, heading in task["sheet"].items()]
    lines += [f'Writes {text or "the status"} under "{heading}"' for heading, text in task["result_columns"].items()]
    for number, step in enumerate(task["steps"], 1):
        groups = "".join(f"{group['title']}: " for group in step["within"])
        lines.append(f"{number}. {groups}{step['description']}{_RISKS.get(step['risk'], '')}")
        lines += [f"   where {source}" for source in step["sources"]]
        lines += [*(f"   or: {way}" for way in step["ways"]), *[f"   Note: {step['note']}"] * bool(step["note"])]
    lines += [block["description"] + ": I tell you." for block in task["blocks"] if is_inquiry(block, task)]
    lines += [f"Result: {result}" for result in task["results"]]
    lines += [f"Question: {block['doubt']}" for block in task["blocks"] if block["doubt"]]
    lines += ["Adds its table to {file}".format(**task["table_file"])] if task["table_file"] else []
    return [*lines, *task["interruptions"]]


def questions(name: str, asked: list[Data]) -> list[str]:
    lines = []
    for number, question in enumerate(asked, 1):
        about = f", on step {question['step']}" if question["step"] else ""
        lines += [f"Question {number}{about}: {question['question']}"]
        lines += [f"   {n}. {answer['label']}" for n, answer in enumerate(question["answers"], 1)]
    return lines + [f"To answer: {shlex.join(['deskhand', 'edit', name])} --answer QUESTION ANSWER"] * bool(asked)


def is_inquiry(block: Data, task: Data) -> bool:
    return not any(group["id"] == block["id"] for step in task["steps"] for group in step["within"])


def _slot_line(task: Data, slot: str) -> str:
    shape, example, default = task["shapes"][slot], task["examples"].get(slot), task["defaults"].get(slot)
    what = {"list": "a list, such as", "switch": "yes or no, such as"}.get(shape, "for example")
    line = f"Slot {slot}: " + ("a secret" if shape == "secret" else f'{what} "{example}"')
    if default is not None:
        line += f'; by default "{default}"' if default else "; optional"
    if (offer := task["offers"].get(slot)) and default == example:
        line += f". To link it: {shlex.join(['deskhand', 'edit', task['task'], '--default', f'{slot}={offer}'])}"
    return line


def memory_line(memory: Data) -> str:
    return f"{_when(memory['created'])}  {memory['kind']:7}  {memory['text']}"


def notice_line(notice: Data) -> str:
    about = f"Run {notice['run']}: " if notice["run"] else ""
    return f"{_when(notice['created'])}  {about}{notice['message']}"


def reading_line(reading: Data) -> str:
    return f"{_when(reading['time'])}  {reading['name']}: {reading['value']}{_with(reading['values'])}"


def schedule_line(schedule: Data) -> str:
    start = f"Schedule {schedule['schedule']}: {schedule['task']}"
    if schedule.get("damaged"):
        return f"{start}, damaged. Remove it, and schedule the task again."
    where = {OWN: "", HERE: ", on your screen"}.get(schedule["desktop"], f", on {schedule['desktop']}")
    state = f"Next: {coming(schedule)[0].strip()}" if schedule["next"] else schedule.get("url", "")
    state = f"Paused: {schedule['paused']}" if schedule["paused"] else state
    posts = f", with each result sent to {schedule['posts_to']}" if schedule.get("posts_to") else ""
    return f"{start}{_with(schedule['values'])}, {schedule['when']}{where}{posts}. {state}".rstrip()


def run_line(run: Data) -> str:
    read = "".join(f", {name}: {value}" for name, value in run["outputs"].items())
    read += f", {len(run['table'])} rows" if "table" in run and "handled" in run else ""
    status = "outcome unknown" if run["status"] == "unknown" else run["status"]
    why = run["message"] if status == "skipped" else run["remark"]
    what = run["task"] or run["request"]
    return f"Run {run['run']}, {_when(run['started'])}: {what}, {status}{read}{f' ({why})' * bool(why)}"


def run_page(run: Data) -> list[str]:
    kept, lines = run["has_pictures"], [run_line(run), *(f'With {k} = "{v}"' for k, v in run["values"].items())]
    for step in run["steps"]:
        lines += [
            "{number}. {description} ({seconds:.1f} s)".format(**step),
            *(f"   {line}" for line in step["looked"]),
        ]
        lines += ["   Chose ({}, {}) by: {}.".format(*step["chose"][:2], step["why"])] if step["chose"] else []
        lines += ["   Someone took over the desktop here."] * step["was_taken_over"]
        lines += [f"   Result: {step['evidence']}."] if step["evidence"] else []
        lines += [f"   Pictures: {step['before']} {step['after']}"] if step["after"] and kept else []
    lines += [f"Row of {row['row']}: {row['status']}" for row in run.get("handled", ())]
    pictures = f"The pictures are in {run['folder']}" if kept else "It has no pictures any more."
    return [*lines, run["message"], *([pictures] if run["steps"] else [])]


def desktop_page(desktop: Data) -> list[str]:
    state = "; you have taken it over" * desktop["taken_over"]
    lines = [desktop["problem"] or "Display {}, {} by {}{}".format(desktop["display"], *desktop["size"], state)]
    lines += [f"Shared folder: {desktop['shared']}"]
    lines += [f"Application: {one['application']}  {one['address']}" for one in desktop["applications"]]
    return lines + [f"Window {w['window']}: {w['title']}{' (in front)' * w['active']}" for w in desktop["windows"]]


def _with(values: dict[str, str]) -> str:
    return f" ({', '.join(f'{name}={value}' for name, value in values.items())})" if values else ""


def _when(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")
