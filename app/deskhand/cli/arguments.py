"""The commands and their options."""

import argparse
from pathlib import Path
from typing import NoReturn

from deskhand.task.errors import BadInput

LONGEST_PATIENCE = 3600


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{self.prog}: {message}. See `{self.prog} --help`.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="deskhand", description="Show it a task once. It does the task again by sight.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, handler: str, summary: str, on_desktop: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(handler=handler)
        sub.add_argument("--json", action="store_true", help="print one JSON object a line, and nothing else")
        if on_desktop:
            where = sub.add_mutually_exclusive_group()
            where.add_argument("--display", metavar=":N", help="work on this X display")
            where.add_argument("--here", action="store_true", help="work on your own screen")
        return sub

    teach = command("teach", "teach", "watch you do a task, and save it", on_desktop=True)
    teach.add_argument("name", metavar="NAME")
    teach.add_argument("--say", required=True, metavar="SENTENCE", help="the task in words, with the values you use")
    teach.add_argument("--open", metavar="COMMAND", help="the command or web address that opens the task's start")
    teach.add_argument("--resume", action="store_true", help="go on with a lesson that was cut short")
    teach.add_argument("--replace", action="store_true", help="replace the task of this name, and do not merge into it")

    ask = command("ask", "ask", "do a task, remember or forget something, or answer a question", on_desktop=True)
    ask.add_argument("sentence", metavar="SENTENCE")
    run = command("run", "run", "do a task by its name", on_desktop=True)
    run.add_argument("name", metavar="NAME")
    run.add_argument("--set", action="append", default=[], metavar="SLOT=VALUE", help="a value for a slot")
    run.add_argument("--each", type=Path, metavar="FILE", help="run it for each row of a CSV, TSV or xlsx file")
    run.add_argument("--sheet", metavar="NAME", help="with --each: the worksheet, if several fit")
    run.add_argument("--results", type=Path, metavar="FILE", help="with --each: where to write each row's result")
    run.add_argument("--resume", action="store_true", help="with --each: do the rows that the last try left")
    go_on = command("continue", "go_on", "let a stuck run go on; by default the latest", on_desktop=True)
    go_on.add_argument("--run", type=int, metavar="NUMBER", help="this run")
    go_on.add_argument("--show", action="store_true", help="first watch you do the step, and learn it")
    for sub in (ask, run):
        sub.add_argument("--dry-run", action="store_true", help="only say what would be done")
    for sub in (ask, run, go_on):
        sub.add_argument("--yes", action="store_true", help="approve the steps that cannot be taken back")
        sub.add_argument("--patience", type=_seconds, metavar="SECONDS", help="how long to wait for a screen (15)")

    listing = command("list", "list_things", "list the tasks, the latest runs, or the facts and notes")
    listing.add_argument("what", nargs="?", choices=("tasks", "runs", "facts"), default="tasks")
    shown = command("show", "show", "show a task, or a run; by default the latest run").add_mutually_exclusive_group()
    shown.add_argument("name", nargs="?", metavar="NAME")
    shown.add_argument("--run", type=int, metavar="NUMBER", help="show this run, with where it looked and why")
    command("recall", "recall", "search tasks, runs, values read, facts and notes").add_argument(
        "words", metavar="WORDS"
    )
    edit = command("edit", "edit", "give a slot a default, or make a step secret")
    edit.add_argument("name", metavar="NAME")
    change = edit.add_mutually_exclusive_group(required=True)
    change.add_argument("--default", action="append", metavar="SLOT=VALUE", help="the value where none is given")
    change.add_argument("--secret", type=int, metavar="STEP", help="keep what this step types out of all files")
    command("undo", "undo", "take back the last change to a task").add_argument("name", metavar="NAME")
    export = command("export", "export", "write a task to a zip file, without its secrets")
    export.add_argument("name", metavar="NAME")
    export.add_argument("file", type=Path, metavar="FILE")
    take_in = command("import", "take_in", "add a task from a zip file")
    take_in.add_argument("file", type=Path, metavar="FILE")
    take_in.add_argument("--as", dest="name", metavar="NAME", help="under this name")
    setting = command("settings", "settings", "show the settings, or change one")
    setting.add_argument("name", nargs="?", metavar="NAME")
    setting.add_argument("value", nargs="?", metavar="VALUE")
    rename = command("rename", "rename", "give a task another name")
    rename.add_argument("name", metavar="NAME")
    rename.add_argument("new_name", metavar="NEW_NAME")
    delete = command("delete", "delete", "delete a task with its lessons, runs and secrets")
    delete.add_argument("name", metavar="NAME")
    delete.add_argument("--yes", action="store_true", help="do not ask first")
    return parser


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= LONGEST_PATIENCE:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"give a number of seconds above 0 and up to {LONGEST_PATIENCE}")
