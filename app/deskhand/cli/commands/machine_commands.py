"""The commands that check this machine, benchmark it, and make it a worker of a fleet."""

import contextlib
import ctypes
import signal
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from deskhand.cli import terminal
from deskhand.cli.commands import job_commands
from deskhand.cli.commands.model_commands import own_context, own_library
from deskhand.cli.output import Output
from deskhand.client import BadInput, Client, DeskhandError

MOST_DESKTOPS = 32
_PR_SET_PDEATHSIG = 1


def doctor(options: Namespace, client: Client, output: Output) -> int:
    from deskhand.service.doctor import examine

    if options.server is not None:
        raise BadInput("`deskhand doctor` checks this machine. Leave out --server, or run it there.")
    states = dict[str, str]()
    for name, (state, message) in examine(client.home, job_commands.model_variables()):
        output.show({"check": name, "state": state, "message": message}, f"{state:8} {name:20} {message}")
        states[name] = state
    has_passed = not options.self_test or _self_test(options, client, output, states)
    return int("broken" in states.values() or not has_passed)


def _self_test(options: Namespace, client: Client, output: Output, checks: dict[str, str]) -> bool:
    from deskhand.bench.self_test import self_test, write_report

    library, results = own_library(options, client), []
    if not sys.platform.startswith("linux"):
        output.event({"event": "warning", "message": "Please leave the mouse and the keyboard alone for a minute."})
    for result in self_test(library, own_context(output)):
        name, state = f"{result.task}, {result.sense}", "ok" if result.outcome == "right" else "broken"
        sense = "with its tree" if result.had_tree and result.sense == "auto" else "from pixels"
        message = f"In {result.application}, {sense}: {result.outcome} after {result.seconds} s. {result.message}"
        output.show({"check": name, "state": state, "message": message}, f"{state:8} {name:20} {message}")
        results.append(result)
    write_report(file := library.store.folder / "self-test.json", checks, results)
    message = f"The report is {file}. It has nothing personal, so you can attach it to a bug."
    output.show({"event": "exported", "file": str(file), "message": message}, message)
    return all(result.outcome == "right" for result in results)


def worker(options: Namespace, client: Client, output: Output) -> int:
    from deskhand.service import fleet

    library = own_library(options, client)
    if options.secret is not None:
        task, _, slot = options.secret.rpartition("/")
        if not task or not slot.isidentifier():
            raise BadInput("Give --secret the task and the slot, such as sign-in/password.")
        if not library.secrets.put(task, slot, terminal.read_secret(slot)):
            raise DeskhandError(f"No keyring took it. Start the worker with it in DESKHAND_SECRET_{slot.upper()}.")
        output.show({"event": "done"}, "It is in the keyring.")
        return 0
    fleet.parts_of(options.fleet)
    if not sys.platform.startswith("linux") or not 1 <= options.desktops <= MOST_DESKTOPS:
        raise BadInput(f"A worker needs Linux, and --desktops from 1 to {MOST_DESKTOPS}.")
    command = [sys.executable, "-P", "-m", "deskhand", "--home", str(client.home), "worker", "--fleet", options.fleet]
    with contextlib.ExitStack() as stack:
        for _ in range(options.desktops - 1):  # each desktop needs its own process
            other = stack.enter_context(
                subprocess.Popen(command + ["--json"] * output.as_json, preexec_fn=_end_with_parent)
            )
            stack.callback(other.terminate)
        from deskhand.service.fleet.worker import work

        work(library, options.fleet, own_context(output))
    return 0


def _end_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def bench(options: Namespace, client: Client, output: Output) -> int:
    from deskhand.bench import report
    from deskhand.bench.suite import BenchOptions, measure

    library, folder = own_library(options, client), report.free_folder(options.out)
    chosen = BenchOptions(options.part, options.model, tuple(map(Path, options.case)), options.only, options.most)
    results = measure(library, chosen, own_context(output))
    report.write(folder, results)
    lines = [*report.as_text(results), "", f"The report is {folder / report.PAGE}"]
    output.show({"event": "measured", "folder": str(folder)} | report.summary(results), *lines)
    return int(results.stopped or report.has_wrong(results))
