"""The commands for the service itself, for its data folder, and for the assistant's desktop."""

from argparse import Namespace
from pathlib import Path

from deskhand.cli import views
from deskhand.cli.arguments import DESKTOP_ACTIONS
from deskhand.cli.output import Output
from deskhand.client import BadInput, Client, local, transfers


def serve(options: Namespace, client: Client, output: Output) -> int:
    if options.stop:
        message = "The service has ended." if client.end_service() else "No service was running."
        output.show({"event": "ended", "message": message}, message)
        return 0
    from deskhand.cli.direct import DirectClient
    from deskhand.service.api import server

    if not isinstance(client, DirectClient):
        raise BadInput("--server names a service that runs already. Leave it out, or add --stop.")
    if options.token:
        token = server.token_of(client.library.store.folder)
        output.show({"token": token}, token)
    else:
        server.serve(client.library, options.host, options.port, output.event)
    return 0


def back_up(options: Namespace, client: Client, output: Output) -> int:
    _refuse_server(options)
    result = client.request("POST", "/backup", file=str(options.file.absolute()))
    output.show({"event": "done"} | result, result["message"])
    return 0


def restore(options: Namespace, client: Client, output: Output) -> int:
    from deskhand.service.upkeep import daily_copies, restoring

    _refuse_server(options)
    file, was_running = options.file.absolute(), local.is_running(client.home)
    if was_running and not daily_copies.damage_report(client.home):
        result = client.request("POST", "/restore", file=str(file))
    else:
        client.end_service()  # it has the damaged file open
        result = restoring.restore(client.home, file)
        if was_running:
            client.status()
    output.show({"event": "done"} | result, result["message"])
    return 0


def _refuse_server(options: Namespace) -> None:
    if options.server is not None:
        raise BadInput(
            f"`deskhand {options.command}` works on this machine's data. Leave out --server, or run it there."
        )


def stop(options: Namespace, client: Client, output: Output) -> int:
    jobs = client.status()["jobs"] if client.server or local.is_running(client.home) else []
    jobs = [job for job in jobs if options.run in (None, job.get("run"))]
    if options.run is not None and not jobs:
        raise BadInput(f"The service is not working on run {options.run}. `deskhand list runs` shows the runs.")
    for job in reversed(jobs):  # stop queued jobs first, or the next one would start
        client.job(job["job"]).stop()
    output.show({"event": "stopped", "jobs": len(jobs)}, "Stopped." if jobs else "Nothing was going on.")
    return 0


def desktop(options: Namespace, client: Client, output: Output) -> int:
    action, what = options.action, options.what
    if (needs := DESKTOP_ACTIONS.get(action, "")) and what is None:
        raise BadInput(f"After `deskhand desktop {action}`, give {needs}.")
    if not needs and what is not None:
        raise BadInput(f"`deskhand desktop {action}` takes nothing after it.")
    if action is None:
        page = client.request("GET", "/desktop")
        output.show(page, *views.desktop_page(page))
    elif action == "catalogue":
        for line in client.request("GET", "/applications"):
            output.show(line, f"{line['application']}  {line['address']}")
    elif action == "files":
        for line in client.request("GET", "/files"):
            output.show(line, f"{line['bytes']:>12,}  {line['file']}")
    elif action == "copy":
        held = client.request("GET", "/desktop/clipboard")
        output.show(held, *held["text"].splitlines())
    else:
        output.show({"event": "done"} | (_act(action, what, options.name, client) or {}), "Done.")
    return 0


def _act(action: str, what: str, name: str, client: Client) -> dict[str, object] | None:
    call, result = client.request, None
    if action in ("take-over", "hand-back"):
        call("POST", f"/desktop/{action}")
    elif action == "add":
        result = call("POST", "/applications", what=what, name=name)
    elif action == "remove":
        call("DELETE", "/applications", name=what)
    elif action == "close":
        if not what.isdecimal():
            raise BadInput("Give the window's number, which `deskhand desktop` shows.")
        call("DELETE", "/desktop/window", window=int(what[:18]))
    elif action == "open" and what.isdecimal():
        call("POST", "/desktop/window", window=int(what[:18]))
    elif action == "open":
        result = call("POST", "/desktop/open", what=what)
    elif action == "paste":
        call("POST", "/desktop/clipboard", text=what)
    elif action == "put":
        result = call(
            "POST", "/file", name=name or Path(what).name, content=transfers.read(Path(what), transfers.LARGEST_FILE)
        )
    else:
        transfers.write(Path(name or Path(what).name), call("GET", "/file", name=what))
    return result
