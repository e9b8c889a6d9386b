"""What each command does. The heavy packages are imported only by the commands that need them."""

import getpass
import signal
import sys
import threading
from argparse import Namespace
from collections.abc import Callable

from deskhand.cli import views
from deskhand.cli.output import Output, harmless
from deskhand.service.library import Library, SavedTask, how_to_resume
from deskhand.task.errors import BadInput


def teach(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service import lessons

    request = lessons.Request(options.name, options.say, options.display, options.open, options.resume)
    task = lessons.teach(library, request, output.event, _on_interrupt())[0]
    saved = library.task(task.name)
    data, lines = views.task_page(saved)
    output.show({"event": "saved"} | data, "", "Saved.", *lines, _how_to_run(saved))
    return 0


def _how_to_run(saved: SavedTask) -> str:
    return (
        'Ask for it in the same words, with new values: deskhand ask "..."'
        if saved.task.slots
        else f'Run it with: deskhand run "{saved.task.name}"'
    )


def run(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service import running

    order = running.Order(options.display, options.yes, options.dry_run, watcher=output.event, stop=_on_interrupt())
    order.patience = options.patience or order.patience
    if sys.stdin and sys.stdin.isatty():
        order.ask_approval = lambda step: (
            _prompt(_line, f"{step}: this cannot be taken back. Go on? [y/N] ").lower() in ("y", "yes")
        )
        order.ask_secret = lambda name: _prompt(getpass.getpass, f"The {name}: ")
    if options.command == "ask":
        result, run_id = running.ask(library, options.sentence, order)
    else:
        result, run_id = running.run(library, options.name, _values(options.set), order)
    data, lines = views.result(result)
    if run_id and result.status != "done":
        lines.append(f"To see what I saw: deskhand show --run {run_id}")
    output.show(data, *lines)
    return 0 if result.status in ("done", "planned") else 1


def list_things(options: Namespace, library: Library, output: Output) -> int:
    if options.what == "runs":
        rows = [views.run_line(saved) for saved in library.runs()]
    else:
        sound, damaged = library.tasks()
        rows = [views.task_line(saved) for saved in sound]
        rows += [({"task": name, "damaged": True}, [f"{name}: damaged. Teach it again."]) for name in damaged]
        rows += [
            ({"task": n, "unfinished": True}, [f"{n}: unfinished. {how_to_resume(n)}"]) for n in library.unfinished()
        ]
    for data, lines in rows:
        output.show(data, *lines)
    if not rows and not output.as_json:
        output.show({}, f'No {options.what} yet. Teach a task with: deskhand teach NAME --say "SENTENCE"')
    return 0


def show(options: Namespace, library: Library, output: Output) -> int:
    if options.name is not None:
        data, lines = views.task_page(library.task(options.name))
        lines += [line for saved in library.runs(options.name, 5) for line in views.run_line(saved)[1]]
    elif options.run is not None:
        data, lines = views.run_page(library.run(options.run))
    elif runs := library.runs(most=1):
        data, lines = views.run_page(runs[0])
    else:
        raise BadInput("Nothing has been run yet. To see a task, name it: deskhand show NAME")
    output.show(data, *lines)
    return 0


def rename(options: Namespace, library: Library, output: Output) -> int:
    library.rename(options.name, options.new_name)
    output.show({"event": "renamed", "task": options.new_name}, f'"{options.name}" is now "{options.new_name}".')
    return 0


def delete(options: Namespace, library: Library, output: Output) -> int:
    if options.name not in library.names() + library.unfinished():
        raise library.unknown(options.name)
    question = f'Delete "{options.name}" with its lessons and runs? [y/N] '
    if not options.yes and not (sys.stdin and sys.stdin.isatty() and _prompt(_line, question).lower() in ("y", "yes")):
        raise BadInput(f'"{options.name}" was not deleted. Add --yes to delete it with its lessons and runs.')
    library.delete(options.name)
    output.show({"event": "deleted", "task": options.name}, f'Deleted "{options.name}".')
    return 0


def _values(settings: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise BadInput("--set takes SLOT=VALUE, such as --set city=Porto.")
        if values.setdefault(name.strip(), value) != value:
            raise BadInput(f'The slot "{name}" was given two values. Leave one out.')
    return values


def _on_interrupt() -> threading.Event:
    """An exception could strike between a key's press and its release, so a signal only sets a flag."""
    event = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # The handler may run while the main thread holds the event's own lock.
        signal.signal(number, lambda *_: threading.Thread(target=event.set).start())
    return event


def _line(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip()


def _prompt(read: Callable[[str], str], question: str) -> str:
    """Ctrl+C at a question is a no."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return read(harmless(question))
    except (KeyboardInterrupt, EOFError):
        return ""
    finally:
        signal.signal(signal.SIGINT, handler)
