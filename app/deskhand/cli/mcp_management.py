"""The further tools of `deskhand mcp --manage`. None of them can approve a step or give a secret."""

from collections.abc import Callable

import msgspec
from mcp import types
from msgspec import Struct

from deskhand.cli.mcp_calls import HANDLE, HANDLE_SCHEMA
from deskhand.client import BadInput, Client, Job
from deskhand.client.client import Data


class _Tool(Struct, forbid_unknown_fields=True):
    def call(self, client: Client, fields: Data) -> Job | Data:
        raise NotImplementedError


class ContinueTool(_Tool):
    """Lets a stuck or stopped run go on. With skip, its step or its loop's current row is left out."""

    run: int
    skip: bool = False

    def call(self, client: Client, fields: Data) -> Job:
        return client.go_on(self.run, help="skip" if self.skip else "none", **fields | {"desktop": ""})


class ScheduleTool(_Tool):
    """Runs a task at times ("tomorrow at 9am") or on an event ("after TASK", "when a file arrives in FOLDER")."""

    task: str
    when: str
    values: dict[str, str] = {}

    def call(self, client: Client, fields: Data) -> Job:
        _refuse_secrets(client, self.task, self.values)
        return client.schedule(self.task, self.when, self.values, **fields)


class ChainTool(_Tool):
    """Makes a task that does `first` and then `then`. A value such as "{total}" is an output of the first."""

    name: str
    first: str
    then: str
    each_row: bool = False
    values: dict[str, str] = {}

    def call(self, client: Client, fields: Data) -> Data:
        task = client.request("POST", "/task/chain", **msgspec.structs.asdict(self))
        return {"status": "done", "message": f"There is a new task: {task['sentence']}. List the tools again."}


class FilterTool(_Tool):
    """Corrects which rows a task takes, or its condition, such as "Status is Open and Amount is under 500"."""

    task: str
    only: str

    def call(self, client: Client, fields: Data) -> Data:
        revision, version = {"change": "conditions", "text": self.only}, client.task(self.task)["version"]
        task = client.request("POST", "/task/revise", name=self.task, version=version, revision=revision)
        return {"status": "done", "message": "; ".join(block["description"] for block in task["blocks"])}


class TableTool(_Tool):
    """Adds a run's table to a .xlsx or .csv file, which is made if need be. With a key, only new rows are added."""

    run: int
    file: str
    key: str = ""

    def call(self, client: Client, fields: Data) -> Data:
        added = client.request("POST", "/run/table", number=self.run, file=self.file, key=self.key)
        return {"status": "done", "message": added["message"]}


# A task's tool has no dot in its name, so these cannot clash with one.
_TOOLS = {f"deskhand.{tool.__name__.removesuffix('Tool').lower()}": tool for tool in _Tool.__subclasses__()}


def _refuse_secrets(client: Client, task: str, values: dict[str, str]) -> None:
    if any(client.task(task)["shapes"].get(slot) == "secret" for slot in values):
        raise BadInput("A secret cannot be given through a tool. Keep it in Deskhand's settings.")


def tools(result_schema: Data) -> list[types.Tool]:
    def schema(tool: type[_Tool]) -> Data:
        own = dict(msgspec.json.schema(tool)["$defs"][tool.__name__])
        return own | {"properties": own["properties"] | {HANDLE: HANDLE_SCHEMA}}

    return [
        types.Tool(name=name, description=tool.__doc__, input_schema=schema(tool), output_schema=result_schema)
        for name, tool in _TOOLS.items()
    ]


def caller(name: str, arguments: Data) -> Callable[[Client, Data], Job | Data] | None:
    try:
        return msgspec.convert(arguments, _TOOLS[name]).call if name in _TOOLS else None
    except msgspec.ValidationError as error:
        raise BadInput(f"The arguments do not fit the tool: {error}.") from error
