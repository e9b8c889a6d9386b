"""The routes for the mailbox that schedules watch, and that sign-in codes are taken from."""

from typing_extensions import TypedDict

from deskhand.service.api.routing import route
from deskhand.service.inputs import mailbox
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput


class MailboxEntry(TypedDict):
    user: str  # empty if there is no mailbox
    host: str
    port: int
    folder: str


@route("GET", "/mailbox")
def show_mailbox(library: Library) -> MailboxEntry:
    """Returns the mailbox, without its password."""
    box = mailbox.mailbox_of(library) or mailbox.Mailbox("", "")
    return {"user": box.user, "host": box.host, "port": box.port, "folder": box.folder}


@route("POST", "/mailbox")
def set_mailbox(library: Library, user: str, host: str, password: str, folder: str = "INBOX") -> MailboxEntry:
    """Keeps a mailbox, if it opens. `host` may end in a port."""
    name, _, port = host.strip().partition(":")
    if (
        not (user and name and password and f"{user}{host}{password}{folder}".isprintable())
        or not (port or "1").isdecimal()
    ):
        raise BadInput("A mailbox needs your user name, its password, and a host such as imap.example.org.")
    mailbox.set_up(
        library, mailbox.Mailbox(user.strip(), name, int(port or mailbox.TLS_PORT) % 2**16, folder or "INBOX"), password
    )
    return show_mailbox(library)


@route("DELETE", "/mailbox")
def remove_mailbox(library: Library) -> None:
    """Forgets the mailbox."""
    mailbox.remove(library)
