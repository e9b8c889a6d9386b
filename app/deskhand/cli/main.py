"""Reads the command line, and turns each error into one line and an exit status."""

import argparse
import io
import os
import sys
import traceback
from collections.abc import Sequence
from typing import NoReturn

from deskhand.cli.output import Output
from deskhand.task.errors import BadInput, DeskhandError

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

    ask = command("ask", "run", "do a task, asked for in the words it was taught in", on_desktop=True)
    ask.add_argument("sentence", metavar="SENTENCE")
    run = command("run", "run", "do a task by its name", on_desktop=True)
    run.add_argument("name", metavar="NAME")
    run.add_argument("--set", action="append", default=[], metavar="SLOT=VALUE", help="a value for a slot")
    for sub in (ask, run):
        sub.add_argument("--yes", action="store_true", help="approve the steps that cannot be taken back")
        sub.add_argument("--dry-run", action="store_true", help="only say what would be done")
        sub.add_argument("--patience", type=_seconds, metavar="SECONDS", help="how long to wait for a screen (15)")

    listing = command("list", "list_things", "list the tasks, or the latest runs")
    listing.add_argument("what", nargs="?", choices=("tasks", "runs"), default="tasks")
    shown = command("show", "show", "show a task, or a run; by default the latest run").add_mutually_exclusive_group()
    shown.add_argument("name", nargs="?", metavar="NAME")
    shown.add_argument("--run", type=int, metavar="NUMBER", help="show this run, with where it looked and why")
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


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # numpy's matrix library would start a thread for each core at import, and is not needed for that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    output = Output("--json" in arguments)
    try:
        return _dispatch(arguments, output)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        return _fail(output, "stopped", "You stopped it before it began.", 1)
    except DeskhandError as error:
        return _fail(output, "failed", str(error), 2 if isinstance(error, BadInput) else 1)
    except Exception as error:
        if os.environ.get("DESKHAND_DEBUG"):
            traceback.print_exc()
        message = f"Deskhand failed by a fault of its own ({error!r}). Set DESKHAND_DEBUG=1 for details to report."
        return _fail(output, "failed", message, 1)


def _dispatch(arguments: Sequence[str], output: Output) -> int:
    parser = build_parser()
    options = parser.parse_args(arguments)
    if not options.command:
        parser.print_help()
        return 0
    if any(character in "".join(arguments) for character in map(chr, range(0xDC80, 0xDD00))):
        raise BadInput("The command line is not valid text. Set your terminal to UTF-8, and type it again.")
    from deskhand.cli import commands
    from deskhand.service.library import Library, StoreError

    try:
        library = Library()
        try:
            return int(getattr(commands, options.handler)(options, library, output))
        finally:
            library.close()
    except StoreError as error:
        raise BadInput(str(error)) from error


def _fail(output: Output, status: str, message: str, exit_status: int) -> int:
    output.error(message)
    if output.as_json:
        output.show({"status": status, "task": "", "values": {}, "outputs": {}, "message": message, "seconds": 0})
    return exit_status
