"""Reads the command line, and turns each error into one line and an exit status."""

import contextlib
import io
import os
import sys
import traceback
from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from deskhand.cli.arguments import build_parser
from deskhand.cli.output import Output
from deskhand.task.errors import BadInput, DeskhandError, Stopped

if TYPE_CHECKING:
    from deskhand.client import Client


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Otherwise numpy's matrix library starts a thread for each core at import, and Deskhand does not need them.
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
    except Stopped as error:
        return _fail(output, "stopped", str(error), 1)
    except DeskhandError as error:
        return _fail(output, "failed", str(error), 2 if isinstance(error, BadInput) else 1)
    except ModuleNotFoundError as error:
        from deskhand.client import fetching

        return _fail(output, "failed", fetching.explain_missing(error), 1)
    except Exception as error:
        if os.environ.get("DESKHAND_DEBUG"):
            traceback.print_exc()
        message = f"Deskhand failed by a fault of its own ({error!r}). Set DESKHAND_DEBUG=1 for details to report."
        return _fail(output, "failed", message, 1)


def _dispatch(arguments: Sequence[str], output: Output) -> int:
    parser = build_parser()
    options = parser.parse_args(arguments)
    if options.version:
        from importlib import metadata

        print(f"deskhand {metadata.version('deskhand')}")
        return 0
    if not options.command:
        from deskhand.ui import app

        return app.main(options.home, options.server, options.start_as)
    if any(character in "".join(arguments) for character in map(chr, range(0xDC80, 0xDD00))):
        raise BadInput("The command line is not valid text. Set your terminal to UTF-8, and type it again.")
    from deskhand.cli.commands import (
        companion_commands,
        job_commands,
        library_commands,
        machine_commands,
        model_commands,
        service_commands,
    )

    modules = library_commands, machine_commands, model_commands, service_commands, companion_commands, job_commands
    handler = next(getattr(module, options.handler) for module in modules if hasattr(module, options.handler))
    try:
        with _client(options) as client:
            return int(handler(options, client, output))
    finally:
        output.end_progress()


@contextlib.contextmanager
def _client(options: Namespace) -> "Iterator[Client]":
    from deskhand.client import Client

    if options.server is not None:
        yield Client(options.server, home=options.home)
        return
    from deskhand.cli.direct import DirectClient
    from deskhand.service.library.library import StoreError

    try:
        with contextlib.closing(DirectClient(home=options.home)) as client:
            yield client
    except StoreError as error:
        raise BadInput(str(error)) from error


def _fail(output: Output, status: str, message: str, exit_status: int) -> int:
    output.error(message)
    if output.as_json:
        output.show({"status": status, "task": "", "values": {}, "outputs": {}, "message": message, "seconds": 0})
    return exit_status
