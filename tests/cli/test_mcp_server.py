import ast
import contextlib
import re
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters
from msgspec.structs import replace

from deskhand.cli import mcp_server
from deskhand.service.library.library import Library, as_json
from deskhand.task.model.tasks import Slot
from support.apps.studio import teach_post
from support.command import PROGRAM
from support.fakes.fake_desktop import perform
from support.fakes.paper_lists import claims, claims_desk, collecting
from support.fakes.steps import task, typing


def test_a_real_client_runs_a_taught_task_under_the_same_approvals(served, viewer, studio):
    teach_post(served, viewer, studio, "Spring sale")

    async def call(options, *calls):
        async with Client(
            StdioServerParameters(command=PROGRAM, args=["mcp", *options], env=served.deskhand.env)
        ) as client:
            [tool] = (await client.list_tools()).tools
            assert (tool.name, tool.input_schema["required"]) == ("post", ["headline"])
            assert tool.annotations.destructive_hint
            return [await client.call_tool("post", arguments) for arguments in calls]

    held, forged, lacking = anyio.run(call, [], {"headline": "One"}, {"headline": "One", "yes": True}, {})
    assert held.is_error and "cannot be taken back" in held.structured_content["message"]
    assert forged.is_error and lacking.is_error and len(studio.posts) == 1
    [done] = anyio.run(call, ["--yes"], {"headline": "Two"})
    assert (done.structured_content["status"], studio.posts[1:]) == ("done", [{"headline": "Two"}])


def test_tables_filters_chains_and_schedules_are_managed_only_when_that_was_allowed(served, tmp_path):
    with contextlib.closing(Library(served.home)) as library:
        library.save(collect := replace(collecting(), name="collect"))
        library.save(task("Remind {name}", typing("{name}"), name="remind", who=Slot("name", "Ana Lima")))
        library.store.begin_run("collect", 1, "", as_json(perform(collect, claims_desk(claims(3)))), "done")
    calls = {
        "deskhand.filter": {"task": "collect", "only": "Amount is over 500"},
        "deskhand.table": {"run": 1, "file": str(tmp_path / "claims.csv")},
        "deskhand.chain": {"name": "both", "first": "collect", "then": "remind", "each_row": True},
        "deskhand.schedule": {"task": "both", "when": "tomorrow at 9am"},
        "deskhand.continue": {"run": 1},
    }

    async def call(*options):
        server = StdioServerParameters(command=PROGRAM, args=["mcp", *options], env=served.deskhand.env)
        async with Client(server) as client:
            return [(await client.call_tool(*one)).structured_content["message"] for one in calls.items()]

    assert all("There is no tool" in message for message in anyio.run(call))
    says = ["Amount is over 500", "I added 3 rows", "a new task", "on 2 March 2027", "Only a stuck run"]
    messages = anyio.run(call, "--manage")
    assert all(words in message for words, message in zip(says, messages, strict=True)), messages


def test_a_long_run_reports_its_steps_and_is_waited_for_by_its_handle(served, viewer, studio):
    teach_post(served, viewer, studio, "Spring sale")
    studio.open.clear()
    progress, slow = [], {"headline": "Slow"}

    async def note(count, total, message):
        progress.append(message)

    async def call():
        server = StdioServerParameters(command=PROGRAM, args=["mcp", "--yes", "--wait", "1"], env=served.deskhand.env)
        async with Client(server) as client:

            async def post(arguments):
                return (await client.call_tool("post", arguments, progress_callback=note)).structured_content

            first = await post(slow)
            while len(studio.posts) < 2:  # a client that knows nothing of handles repeats its call
                assert await post(slow) == first
            studio.open.set()
            while (last := await post(slow | {"_handle": first["handle"]}))["status"] == "running":
                pass
            return first, last, await post(slow | {"_handle": first["handle"]})

    assert [one["status"] for one in anyio.run(call)] == ["running", "done", "failed"]
    assert studio.posts[1:] == [slow] and any("Send" in message for message in progress)


@pytest.mark.slow
def test_a_process_without_the_sessions_variables_finds_them():
    session = {"DISPLAY": ":77", "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nowhere", "DESKHAND_SECRET_PIN": "1"}
    child = "import os; from deskhand.client import login_session; login_session.adopt(); print(dict(os.environ))"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}], env={{}})"
    found = ast.literal_eval(subprocess.check_output([sys.executable, "-c", parent], env=session, text=True))
    assert [found.get(name) for name in session] == [":77", "unix:path=/nowhere", None]


def test_a_slot_in_any_script_gets_an_argument_that_every_client_takes():
    examples = {"prénom": "Zoë", "名前": "花子", "city": "Graz"}
    described = {
        "task": "add",
        "sentence": "Add",
        "examples": examples,
        "defaults": {},
        "steps": [],
        "changes_data": True,
    }
    described["shapes"] = dict.fromkeys(examples, "text")
    arguments = mcp_server._tool("add", described, True).input_schema["required"]
    assert all(re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", name) for name in arguments) and arguments[2] == "city"
    assert mcp_server._values(described, dict(zip(arguments, examples.values(), strict=True))) == examples
    assert mcp_server._values(described, examples) == examples
