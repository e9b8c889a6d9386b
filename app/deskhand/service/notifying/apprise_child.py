"""Sends one message with Apprise. It has a process of its own, so that the service need not hold or wait for it.

Standard input has the JSON of a `Parcel`, and standard output gets that of a `Receipt`.
"""

import subprocess
import sys

import msgspec

SENDING_SECONDS = 45
LONGEST_REASON = 200


class Parcel(msgspec.Struct):
    address: str
    title: str = ""
    body: str = ""  # without one, the address is only checked
    picture: str = ""  # a file


class Receipt(msgspec.Struct):
    service: str = ""  # such as "E-Mail"
    problem: str = ""


def deliver(parcel: Parcel) -> Receipt:
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=msgspec.json.encode(parcel),
            capture_output=True,
            timeout=SENDING_SECONDS + 15,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        return msgspec.json.decode(child.stdout, type=Receipt)
    except (OSError, subprocess.TimeoutExpired, msgspec.DecodeError):
        return Receipt(problem="It gave no answer. Try again later.")


def _send(parcel: Parcel) -> Receipt:
    try:
        import apprise
    except ModuleNotFoundError as error:
        from deskhand.client import fetching

        return Receipt(problem=fetching.explain_missing(error))
    # Without the last two, messages would load Apprise's logo from GitHub.
    asset = apprise.AppriseAsset(app_id="Deskhand", app_desc="Deskhand", image_url_mask="", image_url_logo="")
    if not (channel := apprise.Apprise.instantiate(parcel.address, asset)):
        return Receipt(
            problem="I cannot use that address. Give one like ntfys://TOPIC or mailtos://NAME:PASSWORD@HOST."
        )
    receipt = Receipt(str(channel.service_name))
    if parcel.body:
        result = apprise.Apprise(channel, asset).notify(
            parcel.body,
            parcel.title,
            body_format=apprise.NotifyFormat.TEXT,
            attach=parcel.picture if parcel.picture and channel.attachment_support else None,
            timeout=SENDING_SECONDS,
        )
        if not result:
            reason = next((entry.message for entry in result.logs()), "It did not take the message.")
            receipt.problem = f"{reason[:LONGEST_REASON].rstrip('.')}. Check its address and password."
    return receipt


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.encode(_send(msgspec.json.decode(sys.stdin.buffer.read(), type=Parcel))))
