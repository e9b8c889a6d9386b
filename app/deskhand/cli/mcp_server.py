"""Offers the taught tasks to other agents as tools, by the Model Context Protocol."""

import hashlib
import json
import re
import unicodedata
from importlib import metadata
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from deskhand.cli import mcp_management
from deskhand.cli.mcp_calls import HANDLE, HANDLE_SCHEMA, LongCalls
from deskhand.client import BadInput, Client, DeskhandError, Job
from deskhand.client.client import Data

_SHAPES: dict[str, Data] = {
    "switch": {"type": "boolean"},
    "list": {"type": "array", "items": {"type": "string"}},
    "digits": {"type": "string", "pattern": r"^\d+$"},
}
_TEXTS = {"type": "object", "additionalProperties": {"type": "string"}}
_RESULT = {
    "type": "object",
    "properties": {
        "status": {"type": "string"},
        "message": {"type": "string"},
        "handle": {"type": "string"},
        "outputs": _TEXTS,
        "values": _TEXTS,
        "table": {"type": "array", "items": _TEXTS},
        "files": {"type": "array", "items": {"type": "string"}},
    },
    "required": ["status", "message"],
}


def serve(client: Client, fields: Data, manages: bool, patience: float) -> None:
    """Serves the tasks over stdio. `fields` go with every run, and no tool argument can approve or give a secret."""
    calls = LongCalls(patience)

    async def list_tools(context: ServerRequestContext[Any], _: object) -> types.ListToolsResult:
        tasks = await anyio.to_thread.run_sync(_tasks, client)
        tools = [_tool(name, task, fields["yes"]) for name, task in tasks.items()]
        return types.ListToolsResult(tools=tools + (mcp_management.tools(_RESULT) if manages else []))

    def begin(name: str, arguments: Data) -> Job | Data:
        if manages and (call := mcp_management.caller(name, arguments)):
            return call(client, fields)
        if not (task := _tasks(client).get(name)):
            raise BadInput(f'There is no tool "{name}". List the tools again.')
        return client.run(task["task"], _values(task, arguments), **fields)

    async def call_tool(context: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        async def report(count: int, doing: str) -> None:
            await context.session.report_progress(count, message=doing)

        try:
            result = await calls.answer(call.name, dict(call.arguments or {}), begin, report)
        except DeskhandError as error:
            result = {"status": "failed", "message": str(error)}
        text = types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
        is_error = result["status"] not in ("done", "running")
        return types.CallToolResult(content=[text], structured_content=result, is_error=is_error)

    async def run() -> None:
        server = Server(
            "deskhand", version=metadata.version("deskhand"), on_list_tools=list_tools, on_call_tool=call_tool
        )
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(run)


def _tasks(client: Client) -> dict[str, Data]:
    """Maps tool names to tasks. A tool's name does not depend on which other tasks exist.

    An imported task is left out until its first run has been approved.
    """
    found: dict[str, Data] = {}
    for task in (client.task(line["task"]) for line in client.tasks() if "sentence" in line):
        name = task["task"]
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,56}", name):
            name = (
                f"{re.sub(r'[^A-Za-z0-9]+', '_', name).strip('_')[:56]}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"
            )
        found |= {} if task["imported"] else {name: task}
    return found


def argument_for(slot: str) -> str:
    """Anthropic's API refuses every request of a client that offers an argument with any other name."""
    if re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", slot):
        return slot
    plain = re.sub(r"[^A-Za-z0-9_]", "", unicodedata.normalize("NFKD", slot))[:56]
    return f"{plain or 'value'}_{hashlib.sha256(slot.encode()).hexdigest()[:6]}"


def _tool(name: str, task: Data, approved: bool) -> types.Tool:
    slots = {
        argument_for(slot): _SHAPES.get(task["shapes"][slot], {"type": "string"})
        | {"description": f"{slot}. " * (argument_for(slot) != slot) + f"For example: {example}"}
        for slot, example in task["examples"].items()
    }
    required = [argument_for(slot) for slot in task["examples"] if slot not in task["defaults"]]
    commits = any(step["commits"] for step in task["steps"])
    held = " It has a step that cannot be taken back, which the user must approve." * (commits and not approved)
    return types.Tool(
        name=name,
        title=task["task"],
        description=f"{task['sentence'].rstrip('.')}. Done on a desktop, as the user taught it.{held}",
        input_schema={
            "type": "object",
            "properties": slots | {HANDLE: HANDLE_SCHEMA},
            "required": required,
            "additionalProperties": False,
        },
        output_schema=_RESULT,
        annotations=types.ToolAnnotations(destructive_hint=commits or task["changes_data"], idempotent_hint=False),
    )


def _values(task: Data, arguments: Data) -> dict[str, str]:
    values, slots = {}, {argument_for(slot): slot for slot in task["examples"]}
    for argument, value in arguments.items():
        if (slot := slots.get(argument, argument)) not in task["examples"]:
            raise BadInput(f'There is no argument "{slot}". There are: {", ".join(slots) or "none"}.')
        shape = task["shapes"][slot]
        if shape == "switch" and isinstance(value, bool):
            value = "yes" if value else "no"
        elif shape == "list" and isinstance(value, list) and all(isinstance(v, str) and '"' not in v for v in value):
            value = ", ".join(f'"{item}"' for item in value)
        if not isinstance(value, str):
            raise BadInput(f"{slot} takes a value of the type {_SHAPES.get(shape, {'type': 'string'})['type']}.")
        values[slot] = value
    return values
