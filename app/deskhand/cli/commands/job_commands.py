"""The commands that become a job: they print its events, pass its questions on, and report its result."""

import contextlib
import os
import threading
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, cast

from deskhand.cli import terminal, views
from deskhand.cli.commands.library_commands import values_of
from deskhand.cli.output import Output
from deskhand.client import BadInput, Client, DeskhandError, Job, Stopped, local, transfers
from deskhand.client.client import Data
from deskhand.task.events import Event
from deskhand.task.run import FLEET, HERE

# These events are only for the window to draw.
_UNPRINTED = {"job", "run", "turn", "plan", "pointing", "answered", "steered", "sent", "paper"}
_BEFORE_RECORDING = {"queued", "searching", "rows", "progress"}
_ASKERS = {"yes": terminal.ask_yes, "value": terminal.ask_value, "secret": terminal.ask_secret}
_ASKERS["step"] = terminal.ask_yes


def teach(options: Namespace, client: Client, output: Output) -> int:
    if options.after is None and (options.say is None or options.set):
        raise BadInput('Say what the task is with --say "SENTENCE". Values given with --set go with --after STEP.')
    if options.after is not None and (options.open or options.resume):
        raise BadInput("--after adds steps to a task, so it does not go with --open or --resume.")
    interrupt, fields = terminal.on_interrupt(), work_fields(options)
    fields |= {} if options.after is None else {"after": options.after, "values": values_of(options.set)}
    fields |= {"opens": options.open, "resume": options.resume, "replace": options.replace}
    if not fields["desktop"] and not output.as_json:
        output.show({}, "To see and use the assistant's desktop, open the workspace: deskhand")
    job = client.teach(options.name, options.say or "", **fields)
    page = _follow(job, interrupt, output, lesson=True)
    how = 'Ask for it in the same words, with new values: deskhand ask "..."'
    how = how if page["slots"] else f'Run it with: deskhand run "{page["task"]}"'
    output.show({"event": "saved"} | page, "", "Saved.", *views.task_page(page), how)
    return 0


def ask(options: Namespace, client: Client, output: Output) -> int:
    sentence = _heard(options, client, output) if options.audio else options.sentence
    interrupt = terminal.on_interrupt()
    return report(_follow(client.ask(sentence, keep=options.keep, **work_fields(options)), interrupt, output), output)


def _heard(options: Namespace, client: Client, output: Output) -> str:
    """Speech may be misheard, so not even --yes runs it unseen."""
    sound = transfers.read(options.audio, transfers.LARGEST_SOUND)
    with ThreadPoolExecutor(1) as helper:
        hearing = helper.submit(lambda: client.request("POST", "/speech", content=sound))
        while wait([hearing], 0.5).not_done:
            if (share := client.request("POST", "/speech/ready")["fetched"]) < 1:
                output.event(
                    {"event": "progress", "what": "Fetching the speech model", "done": round(100 * share), "of": 100}
                )
    output.end_progress()
    text = str(hearing.result()["text"])
    output.show({"event": "heard", "text": text}, f"I heard: {text}")
    if options.dry_run:
        return text
    if not terminal.has_person():
        raise DeskhandError(
            "I do nothing that you have not seen. If that is right, ask in those words.", code="needs_approval"
        )
    if terminal.ask_yes("Is that right?"):
        return text
    if not (text := terminal.ask_value("What did you say?")):
        raise Stopped("I did nothing.")
    return text


def run(options: Namespace, client: Client, output: Output) -> int:
    interrupt, given = terminal.on_interrupt(), values_of(options.set)
    same = ("sheet", "resume", "again", "totals", "notes", "hidden")
    fields = work_fields(options) | {name: getattr(options, name) for name in same}
    fields |= {"columns": values_of(options.column), "most": options.first, "stepwise": options.step}
    fields["encoding"] = options.encoding or ""
    wanted: Path | None = options.results
    if options.each and client.server:
        return report(_run_elsewhere(options, client, fields, interrupt, output), output)
    fields["results"] = str(wanted.absolute()) if wanted else ""
    job = (
        client.run_each(options.name, options.each, given, **fields)
        if options.each
        else client.run(options.name, given, **fields)
    )
    return report(_follow(job, interrupt, output), output)


def _run_elsewhere(
    options: Namespace, client: Client, fields: Data, interrupt: threading.Event, output: Output
) -> Data:
    """Runs a batch on a remote service, and downloads the results into a new file."""
    from deskhand.papers.sheets.writing.result_sheet import place_for

    here = place_for(options.each.absolute(), options.results)
    if here.suffix.lower() != place_for(options.each, None).suffix:
        raise BadInput("With --server, --results must be of the same kind as the sheet. Change its ending.")
    result = _follow(client.run_each(options.name, options.each, values_of(options.set), **fields), interrupt, output)
    if there := result["results"]:
        transfers.write(here, client.request("GET", "/file", name=Path(there.replace("\\", "/")).name))
        result |= {"results": str(here), "message": result["message"].replace(there, str(here))}
    return result


def go_on(options: Namespace, client: Client, output: Output) -> int:
    interrupt, help = terminal.on_interrupt(), "show" if options.show else "skip" if options.skip else "none"
    help = "model" if options.model else "done" if options.done else help
    job = client.go_on(options.run, help=help, values=values_of(options.set), **work_fields(options))
    return report(_follow(job, interrupt, output, lesson=options.show), output)


def schedule(options: Namespace, client: Client, output: Output) -> int:
    interrupt = terminal.on_interrupt()
    fields = work_fields(options) | {
        name: given for name in ("tell", "missed") if (given := getattr(options, name)) is not None
    }
    fields |= {} if options.post is None else {"post_to": options.post}
    job = client.schedule(options.name, options.when, values_of(options.set), **fields)
    return report(_follow(job, interrupt, output), output)


def recall(options: Namespace, client: Client, output: Output) -> int:
    interrupt = terminal.on_interrupt()
    found = _follow(client.recall(options.words), interrupt, output)
    if found["message"]:
        output.event({"event": "warning", "message": found["message"]})
    for memory in found["memories"]:
        output.show(memory, views.memory_line(memory))
    if not found["memories"] and not output.as_json:
        output.show({}, "I remember nothing like that.")
    return 0


def work_fields(options: Namespace) -> dict[str, Any]:
    if options.server is not None and options.here:
        raise BadInput("A service elsewhere cannot work on your screen. Leave out --here or --server.")
    fields = {name: getattr(options, name) for name in ("yes", "dry_run", "patience") if name in options}
    fields["secrets"] = {name: text for name, text in os.environ.items() if name.startswith(local.SECRET_PREFIX)}
    fields["model"] = model_variables()
    fields["folder"] = str(Path.cwd()) if options.server is None else ""
    fields["desktop"] = HERE if options.here else options.display or ""
    if (fleet := getattr(options, "fleet", None)) is not None:
        fields |= {"desktop": FLEET + fleet, "secrets": {}}
    if options.command in ("teach", "continue", "ask") and options.server is None:
        import psutil

        fields["aside"] = [parent.pid for parent in psutil.Process().parents()]  # one of them is the user's terminal
    return fields | {"attended": terminal.has_person()}


def model_variables() -> dict[str, str]:
    return {name: os.environ[name] for name in local.MODEL_VARIABLES if os.environ.get(name)}


def _follow(job: Job, interrupt: threading.Event, output: Output, lesson: bool = False) -> Data:
    def pass_on_interrupts() -> None:
        while interrupt.wait():
            interrupt.clear()
            with contextlib.suppress(DeskhandError):
                job.finish()

    def hear(received: Data) -> None:
        event = cast(Event, received)
        if event["event"] == "question":
            try:
                answer = _ASKERS[event["kind"]](event["message"])
            except Stopped:
                job.finish()
                answer = ""
            with contextlib.suppress(BadInput):  # the question was answered in the window meanwhile
                job.answer(event["question"], answer)  # type: ignore[arg-type]
        elif event["event"] in _BEFORE_RECORDING and lesson:
            # A lesson's first line on standard output must say that it is recording, so this goes to standard error.
            output.error(received.get("message", ""))
        else:
            print_event(event, output)

    threading.Thread(target=pass_on_interrupts, daemon=True).start()
    try:
        return job.wait(hear)
    finally:
        output.end_progress()


def print_event(event: Event, output: Output) -> None:
    if event["event"] not in _UNPRINTED:
        output.event(event)
    elif event["event"] == "plan" and event.get("by_model"):
        output.show(event, *(f"   {number}. {part}" for number, part in enumerate(event["steps"], 1)))


def report(result: Data, output: Output) -> int:
    output.show(result, *views.result(result))
    return 0 if result["status"] in ("done", "planned") else 1
