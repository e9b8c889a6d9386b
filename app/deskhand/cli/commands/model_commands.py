"""The commands for the model that works out untaught tasks, and the MCP server for other agents."""

import os
import shlex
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
    from deskhand.service.episodes.dataset import export
    from deskhand.service.episodes.replayed_episodes import replayed, replays_for

    library = own_library(options, client)
    replays = [
        one for name, file in options.replay for one in replays_for(library, name, Path(file), options.safe_copy)
    ]
    counts = export(library, options.folder, replayed(library, replays, own_context(output)) if replays else ())
    message = "Wrote {steps} steps of {episodes} episodes, and {preferences} preference pairs".format_map(counts)
    message += f", to {options.folder}. The pictures show what was in the windows: look before you share them."
    output.show({"event": "exported", "folder": str(options.folder)} | dict(counts), message)
    return 0


def train(options: Namespace, client: Client, output: Output) -> int:
    from deskhand.training.course import NO_ATTEMPTS, Course, follow

    own_library(options, client)
    course = Course(options.dataset, options.folder.absolute(), options.base, options.stage, options.steps)
    for report in follow(course, terminal.on_interrupt()):
        output.show({"event": "trained"} | report.fields(), report.words())
    if not course.stage and report.stage != "speedrun":
        output.event({"event": "warning", "message": f"I left out the speedrun. {NO_ATTEMPTS}"})
    message = f"The model is in {course.folder}. To use it: deskhand settings model {shlex.quote(str(course.folder))}"
    output.show({"event": "done", "folder": str(course.folder), "message": message}, message)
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
