"""What each command does. The heavy packages are imported only by the commands that need them."""

import contextlib
from argparse import Namespace

from deskhand.cli import terminal, views
from deskhand.cli.output import Output
from deskhand.service.library import Library, SavedTask, how_to_resume
from deskhand.service.order import Order, Outcome
from deskhand.task.errors import BadInput

MOST_RECALLED = 10


def teach(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service import editing, lessons

    request = lessons.Request(options.name, options.say, options.display, options.open, options.resume, options.replace)
    lessons.teach(library, request, output.event, terminal.on_interrupt())
    for slot in library.task(options.name).task.slots if terminal.has_person() else ():
        if slot.offer and slot.default == slot.example:
            if terminal.ask_yes(f'You typed "{slot.example}". Shall I always use {slot.offer} there?'):
                editing.set_defaults(library, options.name, {slot.name: slot.offer})
    saved = library.task(options.name)
    data, lines = views.task_page(saved)
    output.show({"event": "saved"} | data, "", "Saved.", *lines, _how_to_run(saved))
    return 0


def _how_to_run(saved: SavedTask) -> str:
    return (
        'Ask for it in the same words, with new values: deskhand ask "..."'
        if saved.task.slots
        else f'Run it with: deskhand run "{saved.task.name}"'
    )


def ask(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service import asking

    return _report(asking.ask(library, options.sentence, _order(options, output)), output)


def run(options: Namespace, library: Library, output: Output) -> int:
    order, given = _order(options, output), _values(options.set)
    if options.each is None:
        from deskhand.service import running

        if options.resume or options.sheet or options.results:
            raise BadInput("--resume, --sheet and --results go with --each FILE. Add that, or leave them out.")
        return _report(running.run(library, options.name, given, order), output)
    from deskhand.service import batches

    request = batches.Request(options.name, options.each, given, options.sheet, options.results, options.resume)
    summary = batches.run_each(library, request, order)
    return _report((summary.run, None), output, rows=summary.rows, results=str(summary.results or ""))


def go_on(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service import continuing

    return _report(continuing.go_on(library, options.run, options.show, _order(options, output)), output)


def recall(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service import recalling, requests

    requests.check_request(options.words)
    recalling.catch_up(library)
    with contextlib.closing(recalling.Recaller(library, _order(options, output))) as recaller:
        hits = recaller.search(options.words)[:MOST_RECALLED]
    output.end_progress()
    if recaller.words_only:
        output.event({"event": "warning", "message": recaller.words_only})
    for data, lines in (views.memory_line(hit.memory) for hit in hits):
        output.show(data, *lines)
    if not hits and not output.as_json:
        output.show({}, "I remember nothing like that.")
    return 0


def edit(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service import editing

    if options.secret is None:
        editing.set_defaults(library, options.name, _values(options.default))
    message = "Changed." if options.secret is None else editing.make_secret(library, options.name, options.secret)
    return _changed(library, options.name, message, output)


def undo(options: Namespace, library: Library, output: Output) -> int:
    return _changed(library, options.name, f"Back to version {library.undo(options.name)}.", output)


def export(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service import exchange

    exchange.export(library, options.name, options.file)
    message = f"Wrote {options.file}. It holds the lesson's example values and small pictures of the targets."
    output.show({"event": "exported", "task": options.name, "file": str(options.file)}, message)
    return 0


def take_in(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service import exchange, running

    task = exchange.take_in(library, options.file, options.name)
    return _changed(library, task.name, f"{running.what_it_launches(task)}. Its first run asks first.", output)


def settings(options: Namespace, library: Library, output: Output) -> int:
    from deskhand.service.settings import SETTINGS, change, named

    if options.value is not None:
        change(library, named(options.name), options.value)
    for setting in [named(options.name)] if options.name is not None else SETTINGS.values():
        value = setting.of(library)
        output.show({"setting": setting.name, "value": value}, f"{setting.name} = {value} ({setting.help})")
    return 0


def _changed(library: Library, name: str, message: str, output: Output) -> int:
    data, lines = views.task_page(library.task(name))
    output.show({"event": "saved", "message": message} | data, *lines, message)
    return 0


def list_things(options: Namespace, library: Library, output: Output) -> int:
    if options.what == "runs":
        rows = [views.run_line(saved) for saved in library.runs()]
    elif options.what == "facts":
        rows = [*map(views.memory_line, library.memories.of_kind("fact") + library.memories.of_kind("note"))]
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
        first = (
            'ask "Remember that my office is in Leeds"' if options.what == "facts" else 'teach NAME --say "SENTENCE"'
        )
        output.show({}, f"No {options.what} yet. Begin with: deskhand {first}")
    return 0


def show(options: Namespace, library: Library, output: Output) -> int:
    if options.name is not None:
        data, lines = views.task_page(library.task(options.name))
        history = library.store.history(options.name)
        data["history"] = [{"version": version, "saved": saved, "change": change} for version, saved, change in history]
        lines += [f"Version {version}: {change}" for version, _, change in history[-10:] if len(history) > 1]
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
    question = f'Delete "{options.name}" with its lessons and runs?'
    if not options.yes and not (terminal.has_person() and terminal.ask_yes(question)):
        raise BadInput(f'"{options.name}" was not deleted. Add --yes to delete it with its lessons and runs.')
    library.delete(options.name)
    output.show({"event": "deleted", "task": options.name}, f'Deleted "{options.name}".')
    return 0


def _values(settings: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise BadInput("Give each value as SLOT=VALUE, such as city=Porto.")
        if values.setdefault(name.strip(), value) != value:
            raise BadInput(f'The slot "{name}" was given two values. Leave one out.')
    return values


def _order(options: Namespace, output: Output) -> Order:
    order = Order(watcher=output.event, stop=terminal.on_interrupt())
    if "display" in options:
        order.display, order.approved, order.patience = options.display, options.yes, options.patience
        order.dry_run = getattr(options, "dry_run", False)
    if terminal.has_person():
        order.ask_yes, order.ask_value, order.ask_secret = terminal.ask_yes, terminal.ask_value, terminal.ask_secret
    return order


def _report(outcome: Outcome, output: Output, **more: object) -> int:
    result, run_id = outcome
    data, lines = views.result(result)
    if run_id and result.status != "done":
        lines.append(f"To see what I saw: deskhand show --run {run_id}")
    if run_id and result.status == "stuck":
        lines.append("To do the step yourself, so that I learn it and go on: deskhand continue --show")
    output.end_progress()
    output.show(data | more, *lines)
    return 0 if result.status in ("done", "planned") else 1
