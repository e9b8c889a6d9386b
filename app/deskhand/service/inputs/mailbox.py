"""The user's mailbox, which is only ever read, over IMAP."""

import contextlib
import datetime
import hashlib
import ipaddress
import re
import ssl
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from deskhand.service.library.library import Library, as_json
from deskhand.task.errors import BadInput, Stopped, Stuck
from deskhand_memory.secrets import variable_for

if TYPE_CHECKING:
    from imapclient import IMAPClient

SETTING = SECRET = "mailbox"
KEYRING_NAME = "\tmailbox"  # no task can have this name
TLS_PORT, TIME_OUT = 993, 30
CODE_SECONDS, CODE_LOOK_EVERY = 120, 2
_HEADERS = b"BODY[HEADER.FIELDS (FROM MESSAGE-ID DATE SUBJECT)]"
_AT_ONCE = 500  # mails whose headers are fetched with one command


class Mailbox(msgspec.Struct, frozen=True):
    user: str
    host: str
    port: int = TLS_PORT
    folder: str = "INBOX"


class ReceivedMail(NamedTuple):
    uid: int
    mark: str  # it stays the same when the server numbers its mails anew
    size: int
    received: float


def mailbox_of(library: Library) -> Mailbox | None:
    return msgspec.json.decode(kept, type=Mailbox) if (kept := library.store.setting(SETTING)) else None


def set_up(library: Library, box: Mailbox, password: str) -> None:
    """Keeps the mailbox only if it can be opened. The password always comes with its host, so it goes to no other."""
    with _opened(box, password):
        pass
    if (
        not library.secrets.put(KEYRING_NAME, SECRET, password)
        and library.secrets.get(KEYRING_NAME, SECRET) != password
    ):
        raise BadInput(f"No keyring took the password. Start `deskhand serve` with it in {variable_for(SECRET)}.")
    library.store.set_setting(SETTING, as_json(box))


def remove(library: Library) -> None:
    library.store.set_setting(SETTING, "")
    library.secrets.delete(KEYRING_NAME, SECRET)


def opened(library: Library) -> "contextlib.AbstractContextManager[IMAPClient]":
    if not (box := mailbox_of(library)) or not (password := library.secrets.get(KEYRING_NAME, SECRET)):
        raise BadInput(
            "I have no mailbox, or not its password. Set it up in Settings, or with: deskhand mailbox USER HOST"
        )
    return _opened(box, password)


@contextlib.contextmanager
def _opened(box: Mailbox, password: str) -> "Iterator[IMAPClient]":
    """Raises BadInput for any fault of the connection, also while it is in use."""
    from imapclient import IMAPClient, exceptions

    try:
        tls = ssl.create_default_context()
        with IMAPClient(box.host, box.port, ssl=box.port == TLS_PORT, ssl_context=tls, timeout=TIME_OUT) as client:
            client.normalise_times = False
            if box.port != TLS_PORT and not ipaddress.ip_address(client.socket().getpeername()[0]).is_loopback:
                client.starttls(tls)
            client.login(box.user, password)
            client.select_folder(box.folder, readonly=True)
            yield client
    except exceptions.LoginError as error:
        raise BadInput(
            f"{box.host} refused the password of {box.user}. Your provider may want an app password."
        ) from error
    except (exceptions.IMAPClientError, OSError, UnicodeError) as error:
        reason = str(error).replace(password, "…")[:200]
        raise BadInput(
            f"I cannot read the mailbox at {box.host} ({reason}). Check its host, port and folder."
        ) from error


def is_from(address: str, sender: str) -> bool:
    """`sender` is an address, a domain, or "" for anyone. The name in front of an address counts for nothing."""
    return not sender or address == sender or address.endswith(f"@{sender}")


def letters_in(client: "IMAPClient", sender: str, since: float, known: set[int]) -> Iterator[ReceivedMail]:
    """Yields the sender's mails that have come since then, the oldest first. Those in `known` are passed over."""
    from deskhand.papers.formats.mail_files import mail_of, sender_of

    day = datetime.date.fromtimestamp(since) - datetime.timedelta(days=1)  # the server may be in another time zone
    criteria: Any = ["SINCE", day, *(["FROM", sender] if sender else [])]
    uids = sorted(set(client.search(criteria)) - known)
    for start in range(0, len(uids), _AT_ONCE):
        fetched = client.fetch(
            uids[start : start + _AT_ONCE], [b"BODY.PEEK" + _HEADERS[4:], b"RFC822.SIZE", b"INTERNALDATE"]
        )
        for uid, parts in sorted(fetched.items()):
            headers = mail_of(next((data for key, data in parts.items() if key.startswith(b"BODY[")), b""))
            size, received = (
                parts.get(b"RFC822.SIZE", 0),
                parts[b"INTERNALDATE"].timestamp() if b"INTERNALDATE" in parts else 0,
            )
            own = [" ".join(str(text).split()) for _, text in sorted(headers.raw_items())]
            digest = hashlib.sha256(ascii([own, "Message-ID" in headers or size]).encode()).hexdigest()[:32]
            if received >= since and is_from(sender_of(headers)[1], sender):
                yield ReceivedMail(uid, f"mail {digest}", size, received)
            else:
                known.add(uid)


def content_of(client: "IMAPClient", letter: ReceivedMail) -> bytes:
    """Returns nothing if the mail has been deleted meanwhile. The mail stays unread."""
    return bytes(client.fetch([letter.uid], [b"BODY.PEEK[]"]).get(letter.uid, {}).get(b"BODY[]", b""))


def code_from(library: Library, sender: str, since: float, used: set[str], stop: threading.Event) -> str:
    """Waits for a mail of this sender with a sign-in code. The marks in `used` are of mails that gave one before."""
    from deskhand.papers.formats.mail_files import body_of, mail_of

    deadline = time.monotonic() + CODE_SECONDS
    with opened(library) as client:
        while time.monotonic() < deadline:
            client.noop()
            if new := [one for one in letters_in(client, sender, since, set()) if one.mark not in used]:
                used.update(one.mark for one in new)
                mail = mail_of(content_of(client, new[-1]))
                return _code_in("\n".join([str(mail["Subject"]), *map(" ".join, body_of(mail))]), sender)
            if stop.wait(CODE_LOOK_EVERY):
                raise Stopped("You stopped the run.")
    raise Stuck(f"No mail with a code has come from {sender} in {CODE_SECONDS} seconds. Sign in yourself.")


def _code_in(text: str, sender: str) -> str:
    """A mail has other numbers too, such as a year or a post code. The code is alone on its line, or follows "code"."""
    digits = r"(?<![\w/=.,-])(\d{3}[ -]\d{3}|\d{4,8})(?![\w/-]|[.,]\d)"
    for pattern in (rf"^\W*{digits}\W*$", rf"(?:code|pin|código|kod)\D{{0,40}}{digits}", rf"{digits} is your", digits):
        codes = {re.sub(r"\D", "", code) for code in re.findall(pattern, text, re.IGNORECASE | re.MULTILINE)}
        if len(codes) == 1:
            return codes.pop()
    raise Stuck(f"I cannot tell the code in the mail from {sender}. Sign in yourself.")
