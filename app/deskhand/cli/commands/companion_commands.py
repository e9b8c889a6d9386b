"""The commands that pair a browser, and set up the channels for notices and the mailbox."""

import sys
from argparse import Namespace

from deskhand.cli import terminal
from deskhand.cli.output import Output
from deskhand.client import Client


def link(options: Namespace, client: Client, output: Output) -> int:
    if options.remove is not None:
        client.request("DELETE", "/devices", name=options.remove)
        output.show({"event": "done"}, "Removed.")
    elif options.list:
        for device in client.request("GET", "/devices"):
            output.show(device, f"{device['device']}  (paired on {device['paired'][:10]})")
    else:
        _show_link(client.request("POST", "/link"), output)
    return 0


def _show_link(made: dict[str, str], output: Output) -> None:
    lines = [made["url"], f"Open this within {int(made['seconds']) // 60} minutes. It works once.", made["warning"]]
    if not made["other_devices"]:
        lines.append("It works only on the service's machine. For a phone: deskhand settings other-devices yes")
    elif not output.as_json and sys.stdout.isatty():
        import segno

        segno.make(made["url"], error="l").terminal(compact=True, border=2)
    if made["fingerprint"]:
        lines.append(f"If the browser warns of the certificate, check that its SHA-256 is {made['fingerprint']}")
    output.show(made, *lines)


def notify(options: Namespace, client: Client, output: Output) -> int:
    if options.remove is not None:
        client.request("DELETE", "/channels", name=options.remove)
        output.show({"event": "done"}, "Removed.")
    elif options.add:
        added = client.request("POST", "/channels", url=terminal.read_secret("channel's address"))
        output.show(added, f"I added {added['channel']}. Try it with: deskhand notify --test")
    else:
        channels = client.request("POST", "/channels/test") if options.test else client.request("GET", "/channels")
        for one in channels:
            state = one["problem"] or ("The test was sent." if options.test else "It is ready.")
            output.show(one, f"{one['channel']}: {state}" + f" Waiting: {one['waiting']}." * bool(one["waiting"]))
        if not channels and not output.as_json:
            output.show({}, "No notices are sent. To change that: deskhand notify --add")
        return int(options.test and any(one["problem"] for one in channels))
    return 0


def mailbox(options: Namespace, client: Client, output: Output) -> int:
    if options.remove:
        client.request("DELETE", "/mailbox")
    elif options.user:
        details = {"user": options.user, "host": options.host or "", "folder": options.folder}
        client.request("POST", "/mailbox", password=terminal.read_secret("mailbox's password"), **details)
    box = client.request("GET", "/mailbox")
    none = "There is no mailbox. To set one up: deskhand mailbox USER HOST"
    output.show(box, "I read {folder} of {user} at {host}.".format(**box) if box["user"] else none)
    return 0
