"""The commands for the model that works out untaught tasks, and the MCP server for other agents."""

import os
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.cli import terminal
from deskhand.cli.commands import job_commands
from deskhand.cli.output import Output
from deskhand.client import BadInput, Client, local

if TYPE_CHECKING:
    from deskhand.service.context import JobContext
    from deskhand.service.library.library import Library


def test_model(options: Namespace, client: Client, output: Output) -> int:
    variables = job_commands.model_variables()
    if options.key:
        client.request("POST", "/model/key", key=terminal.read_secret("model's key"), model=variables)
    found = client.request("POST", "/model/test", model=variables)
    output.show(found, found["message"])
    return 0


def practice(options: Namespace, client: Client, output: Output) -> int:
    from deskhand.service.model_runs.practice import PracticeRequest, practise

    details = options.attempts, options.safe_copy, options.expect, options.name
    request = PracticeRequest(options.sentence, options.open, str(Path.cwd()), *details)
    return job_commands.report(dict(practise(own_library(options, client), request, own_context(output))), output)


def dataset(options: Namespace, client: Client, output: Output) -> int:
    from deskhand.service.model_runs.dataset import export

    counts = export(own_library(options, client), options.folder)
    message = "Wrote {steps} steps of {episodes} episodes, and {preferences} preference pairs".format_map(counts)
    message += f", to {options.folder}. The pictures show what was in the windows: look before you share them."
    output.show({"event": "exported", "folder": str(options.folder)} | dict(counts), message)
    return 0


def mcp(options: Namespace, client: Client, output: Output) -> int:
    from deskhand.cli import mcp_server
    from deskhand.client import login_session

    login_session.adopt()
    mcp_server.serve(client, job_commands.work_fields(options) | {"attended": False}, options.manage, options.wait)
    return 0


def own_library(options: Namespace, client: Client) -> "Library":
    from deskhand.cli.direct import DirectClient

    if not isinstance(client, DirectClient):
        raise BadInput(
            f"`deskhand {options.command}` works on this machine alone. Leave out --server, or run it there."
        )
    return client.library


def own_context(output: Output) -> "JobContext":
    """Makes the context for work that runs in this process, on private desktops."""
    from deskhand.service.context import JobContext

    context = JobContext(watcher=partial(job_commands.print_event, output=output), stop=terminal.on_interrupt())
    context.secrets = {name: text for name, text in os.environ.items() if name.startswith(local.SECRET_PREFIX)}
    context.model = job_commands.model_variables()
    return context
