"""The commands and their options."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from deskhand.task.errors import BadInput
from deskhand.task.run import LONGEST_PATIENCE

# Maps each action to a description of its argument, or to "" if it takes none.
DESKTOP_ACTIONS = {
    "catalogue": "",
    "add": "an application's name or a web address",
    "remove": "an application's name",
    "open": "an application's name, a web address or a window's number",
    "close": "a window's number",
    "take-over": "",
    "hand-back": "",
    "copy": "",
    "paste": "the text",
    "files": "",
    "put": "a file",
    "get": "a file's name",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{self.prog}: {message}. See `{self.prog} --help`.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="deskhand", description="Show it a task once. It does the task again by sight.")
    _add_shared(parser, None)
    parser.epilog = "Without a command it opens the workspace."
    parser.set_defaults(start_as="window")
    parser.add_argument("--version", action="store_true", help="print the version")
    for start_as, summary in (("tray", "start in the tray, with no window"), ("prompt", "open only the quick prompt")):
        parser.add_argument(f"--{start_as}", action="store_const", const=start_as, dest="start_as", help=summary)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, handler: str, summary: str, on_desktop: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(handler=handler)
        sub.add_argument("--json", action="store_true", help="print one JSON object a line, and nothing else")
        _add_shared(sub, argparse.SUPPRESS)
        if on_desktop:
            where = sub.add_mutually_exclusive_group()
            where.add_argument("--display", metavar=":N", help="work on this X display")
            where.add_argument("--here", action="store_true", help="work on your own screen, not the assistant's")
            if name in ("run", "schedule"):
                where.add_argument("--fleet", metavar="ADDRESS", help="work on the desktops of this fleet's workers")
        return sub

    teach = command("teach", "teach", "watch you do a task, and save it", on_desktop=True)
    teach.add_argument("name", metavar="NAME")
    teach.add_argument("--say", metavar="SENTENCE", help="the task in words, with the values you use")
    teach.add_argument(
        "--after", type=int, metavar="STEP", help="run the task up to this step, and add what you do then"
    )
    teach.add_argument("--open", metavar="COMMAND", help="the command or web address that opens the task's start")
    teach.add_argument("--resume", action="store_true", help="go on with a lesson that was cut short")
    teach.add_argument("--replace", action="store_true", help="replace the task of this name, and do not merge into it")

    ask = command("ask", "ask", "do a task, remember or forget something, or answer a question", on_desktop=True)
    said = ask.add_mutually_exclusive_group(required=True)
    said.add_argument("sentence", metavar="SENTENCE", nargs="?")
    said.add_argument(
        "--audio", type=Path, metavar="FILE", help="take the sentence from a recording, and show it first"
    )
    ask.add_argument("--keep", action="store_true", help="if a model works it out, keep that as a task")
    run = command("run", "run", "do a task by its name", on_desktop=True)
    run.add_argument("name", metavar="NAME")
    run.add_argument(
        "--each", type=Path, metavar="FILE", help="run it for each row of a spreadsheet, or each file of a folder"
    )
    run.add_argument("--encoding", metavar="NAME", help="with --each: a text file's encoding, such as windows-1251")
    for option, rows in (("totals", "may be totals"), ("notes", "may be notes or footers"), ("hidden", "are hidden")):
        run.add_argument(f"--{option}", choices=("run", "skip"), help=f"with --each: what to do with rows that {rows}")
    run.add_argument("--again", action="store_true", help="with --each: also do the rows that have run before")
    run.add_argument("--sheet", metavar="NAME", help="with --each: the worksheet, if several fit")
    run.add_argument(
        "--column", action="append", default=[], metavar="SLOT=HEADING", help="with --each: a slot's column"
    )
    run.add_argument("--first", type=int, metavar="COUNT", help="with --each: do only so many rows")
    run.add_argument("--step", action="store_true", help="ask before each step")
    run.add_argument("--results", type=Path, metavar="FILE", help="with --each: where to write each row's result")
    run.add_argument("--resume", action="store_true", help="with --each: do only the rows that have not run before")
    go_on = command(
        "continue", "go_on", "let a stuck run or a stopped loop go on; by default the latest", on_desktop=True
    )
    go_on.add_argument("--run", type=int, metavar="NUMBER", help="this run")
    helped = go_on.add_mutually_exclusive_group()
    helped.add_argument("--show", action="store_true", help="first watch you do the step, and learn it")
    helped.add_argument("--skip", action="store_true", help="leave the step out this once, or in a loop the row")
    helped.add_argument("--done", action="store_true", help="you have done the step yourself")
    helped.add_argument("--model", action="store_true", help="ask the model for the step, and learn it")
    schedule = command("schedule", "schedule", "do a task regularly, once, or on an event", on_desktop=True)
    schedule.add_argument("name", metavar="NAME")
    schedule.add_argument(
        "when", metavar="WHEN", help='such as "every weekday at 9:30", "in 20 minutes" or "after TASK"'
    )
    again = command("reschedule", "reschedule", "change, pause, resume or remove a schedule")
    again.add_argument("number", type=int, metavar="NUMBER")
    again.add_argument("when", nargs="?", metavar="WHEN")
    state = again.add_mutually_exclusive_group()
    for word in ("pause", "resume", "remove"):
        state.add_argument(f"--{word}", action="store_true", help=f"{word} it")
    for sub in (schedule, again):
        sub.add_argument("--tell", metavar="RULE", help='when to tell you: always, change, never, "above 1000"')
        sub.add_argument("--missed", choices=("run", "skip"), help="catch up once on missed times, or skip them")
        sub.add_argument("--post", metavar="URL", help="send each result to this address, as JSON")
    chain = command("chain", "chain", "make a task that does one task and then another")
    for name in ("NAME", "FIRST", "THEN"):
        chain.add_argument(name.lower(), metavar=name)
    chain.add_argument("--each-row", action="store_true", help="do THEN for each row of the table that FIRST collects")
    for sub in (run, schedule, again, teach, chain, go_on):
        sub.add_argument("--set", action="append", default=[], metavar="SLOT=VALUE", help="a value for a slot")
    for sub in (ask, run, schedule):
        sub.add_argument("--dry-run", action="store_true", help="only say what would be done")
    for sub in (ask, run, go_on, schedule, again, teach):
        sub.add_argument("--yes", action="store_true", help="approve the steps that cannot be taken back")
    for sub in (ask, run, go_on):
        sub.add_argument("--patience", type=_seconds, metavar="SECONDS", help="how long to wait for a screen (15)")

    listing = command("list", "list_things", "list tasks, runs, facts, schedules or notices")
    listing.add_argument("what", nargs="?", choices=("tasks", "runs", "facts", "schedules", "notices"), default="tasks")
    shown = command("show", "show", "show a task, or a run; by default the latest run").add_mutually_exclusive_group()
    shown.add_argument("name", nargs="?", metavar="NAME")
    shown.add_argument("--run", type=int, metavar="NUMBER", help="show this run, with where it looked and why")
    command("recall", "recall", "search tasks, runs, values read, facts and notes").add_argument(
        "words", metavar="WORDS"
    )
    edit = command("edit", "edit", "change a task without teaching it again")
    edit.add_argument("name", metavar="NAME")
    change = edit.add_mutually_exclusive_group(required=True)
    change.add_argument("--default", action="append", metavar="SLOT=VALUE", help="the value where none is given")
    change.add_argument("--secret", type=int, metavar="STEP", help="keep what this step types out of all files")
    change.add_argument("--only", metavar="CONDITION", help='which rows to take, such as "Status is Open", or "all"')
    change.add_argument(
        "--answer", type=int, nargs=2, metavar=("QUESTION", "ANSWER"), help="by their numbers in `show`"
    )
    change.add_argument(
        "--value", nargs=2, metavar=("STEP", "WORDS"), help='what a step types, such as "total minus tax"'
    )
    change.add_argument("--save-as", metavar="PATH", help='where its download goes, such as "~/Bills/{number}.pdf"')
    change.add_argument(
        "--move-to", metavar="PATH", help='where its file goes when done, such as "Booked/{number}.pdf"'
    )
    change.add_argument(
        "--result",
        action="append",
        metavar="HEADING[=TEXT]",
        help='a column of the sheet that gets the status, or "{entry}"',
    )
    change.add_argument("--table", metavar="FILE", help='the workbook that each run adds its table to, or ""')
    table = command("table", "table", "save a run's table as a file; by default the latest")
    table.add_argument("file", type=Path, metavar="FILE", help="a name that ends in .xlsx, .csv or .tsv")
    table.add_argument("--run", type=int, metavar="NUMBER", help="this run")
    table.add_argument("--add", action="store_true", help="add the rows to the file, if it exists")
    for sub in (edit, table):
        sub.add_argument("--key", default="", metavar="COLUMN", help="add only the rows that are new in this column")
    box = command("mailbox", "mailbox", "show, set up or remove the mailbox that schedules can watch")
    box.add_argument("user", nargs="?", metavar="USER")
    box.add_argument("host", nargs="?", metavar="HOST[:PORT]", help="its IMAP server; the password is then asked for")
    box.add_argument("--folder", default="INBOX", help="the folder to watch")
    box.add_argument("--remove", action="store_true", help="forget it and its password")
    command("undo", "undo", "take back the last change to a task").add_argument("name", metavar="NAME")
    export = command("export", "export", "write a task to a zip file, without its secrets")
    export.add_argument("name", metavar="NAME")
    export.add_argument("file", type=Path, metavar="FILE")
    take_in = command("import", "take_in", "add a task from a zip file")
    take_in.add_argument("file", type=Path, metavar="FILE")
    take_in.add_argument("--as", dest="name", metavar="NAME", help="under this name")
    for name, handler, summary in (
        ("backup", "back_up", "write all your tasks, history, memory and settings to a zip file, without secrets"),
        ("restore", "restore", "go back to a backup or an automatic copy, and keep what is here now"),
    ):
        command(name, handler, summary).add_argument("file", type=Path, metavar="FILE")
    setting = command("settings", "settings", "show the settings, or change one")
    setting.add_argument("name", nargs="?", metavar="NAME")
    setting.add_argument("value", nargs="?", metavar="VALUE")
    rename = command("rename", "rename", "give a task another name")
    rename.add_argument("name", metavar="NAME")
    rename.add_argument("new_name", metavar="NEW_NAME")
    delete = command("delete", "delete", "delete a task with its lessons, runs and secrets")
    doomed = delete.add_mutually_exclusive_group(required=True)
    doomed.add_argument("name", nargs="?", metavar="NAME")
    doomed.add_argument("--run", type=int, metavar="NUMBER", help="instead, a run that a model made")
    delete.add_argument("--yes", action="store_true", help="do not ask first")
    series = command("readings", "readings", "show the values that a task has read, or write them to a file")
    series.add_argument("name", metavar="NAME")
    series.add_argument("--csv", type=Path, metavar="FILE", help="write them to this new file")

    serve = command("serve", "serve", "run the service in the foreground")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (127.0.0.1)")
    serve.add_argument("--port", type=int, default=0, help="the port to listen on (any that is free)")
    instead = serve.add_mutually_exclusive_group()
    instead.add_argument("--stop", action="store_true", help="end the service")
    instead.add_argument("--token", action="store_true", help="print the token that clients elsewhere need")
    command("stop", "stop", "stop all that the service is doing or has queued").add_argument(
        "--run", type=int, metavar="NUMBER", help="only this run"
    )
    desktop = command("desktop", "desktop", "show the assistant's desktop, or do something on it")
    desktop.add_argument("action", nargs="?", choices=DESKTOP_ACTIONS)
    desktop.add_argument("what", nargs="?", metavar="WHAT", help="an application, address, window, text or file")
    desktop.add_argument("--as", dest="name", default="", metavar="NAME", help="with add, put and get: under this name")
    _add_companion_commands(command)
    _add_model_commands(command)
    _add_machine_commands(command)
    return parser


def _add_companion_commands(command: Callable[..., argparse.ArgumentParser]) -> None:
    link = command("link", "link", "print an address that pairs one browser, once").add_mutually_exclusive_group()
    link.add_argument("--list", action="store_true", help="instead, list the paired devices")
    link.add_argument("--remove", metavar="NAME", help="instead, remove this device")
    notify = command("notify", "notify", "list the channels that notices are sent to").add_mutually_exclusive_group()
    notify.add_argument("--add", action="store_true", help="ask for a channel's address, and put that in the keyring")
    notify.add_argument("--remove", metavar="NAME", help="remove this channel")
    notify.add_argument("--test", action="store_true", help="send a test to each channel")


def _add_model_commands(command: Callable[..., argparse.ArgumentParser]) -> None:
    model = command("model", "test_model", "test the connection to the model for untaught tasks")
    model.add_argument("--key", action="store_true", help="first ask for its key, and put that in the keyring")
    keep = command("keep", "keep", "keep what a model worked out as a task; by default the latest")
    keep.add_argument("--run", type=int, metavar="NUMBER", help="this run")
    practice = command("practice", "practice", "have the model try a request on fresh desktops, and keep the best try")
    practice.add_argument("sentence", metavar="SENTENCE")
    practice.add_argument("--open", metavar="COMMAND", help="the command or web address that each try begins with")
    practice.add_argument("--attempts", type=int, default=3, metavar="N", help="how many tries (3)")
    practice.add_argument("--expect", default="", metavar="TEXT", help="a try counts only if this shows at its end")
    for sub in (keep, practice):
        sub.add_argument("--as", dest="name", metavar="NAME", help="under this name")
    dataset = command("dataset", "dataset", "write lessons and a model's runs as a training set")
    dataset.add_argument("folder", type=Path, metavar="FOLDER")
    dataset.add_argument(
        "--replay",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "FILE"),
        help="also run this task for each row of this file, on a fresh desktop, and write those episodes",
    )
    for sub in (practice, dataset):
        sub.add_argument("--safe-copy", action="store_true", help="the application is a copy, so any step may be taken")
    train = command("train", "train", "train a language model on a training set, to work out tasks as yours were done")
    train.add_argument("dataset", type=Path, metavar="DATASET", help="a folder that deskhand dataset wrote")
    train.add_argument("folder", type=Path, metavar="OUT", help="a new folder for the model, or one to go on in")
    train.add_argument("--base", required=True, metavar="MODEL", help="a chat model on Hugging Face, or its folder")
    train.add_argument("--stage", choices=("actions", "reasoning", "speedrun"), help="only this one of the three")
    train.add_argument("--steps", type=int, metavar="N", help="end each stage after at most so many steps")
    mcp = command("mcp", "mcp", "offer the taught tasks as tools to other agents, over standard input and output", True)
    mcp.add_argument("--manage", action="store_true", help="also offer tools for tables, filters, chains and schedules")
    # Most clients give up on a call after 60 seconds.
    mcp.add_argument("--wait", type=_seconds, default=45, metavar="SECONDS", help="the longest wait for a result (45)")
    mcp.add_argument("--yes", action="store_true", help="approve the steps that cannot be taken back")


def _add_machine_commands(command: Callable[..., argparse.ArgumentParser]) -> None:
    doctor = command("doctor", "doctor", "check what Deskhand needs of this machine, and name each fix")
    doctor.add_argument(
        "--self-test", action="store_true", help="also teach and replay a few tasks, and write a report"
    )
    worker = command("worker", "worker", "offer private desktops to a fleet")
    worker.add_argument(
        "--fleet", default="127.0.0.1:7233", metavar="ADDRESS", help="its Temporal server (%(default)s)"
    )
    worker.add_argument("--desktops", type=int, default=1, metavar="N", help="how many (1)")
    worker.add_argument("--secret", metavar="TASK/SLOT", help="instead, ask for this secret and put it in the keyring")
    bench = command("bench", "bench", "measure pointing and whole tasks in real applications")
    bench.add_argument("part", nargs="?", choices=("pointing", "tasks"), help="only this part")
    bench.add_argument("--model", action="store_true", help="measure the chosen model too")
    bench.add_argument("--case", type=Path, action="append", default=[], metavar="FILE", help="only this task of yours")
    bench.add_argument("--only", default="*", metavar="PATTERN", help="only the applications and tasks of this name")
    bench.add_argument("--most", type=int, metavar="N", help="at most so many targets a window, and trials a task")
    bench.add_argument("--out", type=Path, metavar="FOLDER", help="where to write the report (deskhand-bench)")


def _add_shared(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument("--server", default=default, metavar="URL", help="use the service at this address")
    parser.add_argument("--home", default=default, metavar="FOLDER", help="use this data folder")


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= LONGEST_PATIENCE:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give a number of seconds above 0 and up to {LONGEST_PATIENCE}")
