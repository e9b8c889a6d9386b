"""Asks for a channel's details in ordinary words, and makes its Apprise address from them."""

import secrets
from collections.abc import Callable
from urllib.parse import quote, urlencode

from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, SegmentedControl
from deskhand.ui.kit.dialog import Dialog
from deskhand.ui.kit.rows_and_columns import column, refill
from deskhand.ui.kit.texts import Field, hint
from deskhand.ui.language import tr
from deskhand.ui.workspace import Workspace

MAIL, NTFY, OTHER = tr("Mail"), "ntfy", tr("Slack and others")
_ABOUT = {
    MAIL: tr("I send mail from you to you. Most providers want a password that is made for one application."),
    NTFY: tr("Install the app ntfy on your phone, and subscribe to this topic. Whoever knows it can read the notices."),
    OTHER: tr("Paste a webhook’s address from Slack, Teams or Discord, or any address that Apprise knows."),
}


def mail_address(user: str, password: str, server: str) -> str:
    """Without a server, Apprise knows those of the large providers, and tries the address's own domain."""
    host, _, port = server.partition(":")
    options = {"user": user, "from": user, "to": user} | ({"smtp": host} if host else {})
    options |= {"mode": "ssl"} if port == "465" else {}
    name, _, domain = user.rpartition("@")
    login = f"{quote(name, safe='')}:{quote(password, safe='')}"
    return f"mailtos://{login}@{domain}{f':{port}' * bool(port)}?{urlencode(options, quote_via=quote)}"


class ChannelDialog(Dialog):
    def __init__(self, host: QWidget, workspace: Workspace, added: Callable[[], object]) -> None:
        super().__init__(host, tr("Add a channel"), 520)
        self._workspace, self._added, self._form = workspace, added, column()
        self._choose(MAIL)
        kinds = SegmentedControl(list(_ABOUT), MAIL, self._choose)
        self.open(kinds, self._form, buttons=[Button(tr("Add"), self._add, kind="accent")])

    def _choose(self, kind: str) -> None:
        def field(name: str, text: str = "", secret: bool = False) -> Field:
            return Field(name, text, name, self._add, secret)

        if kind == MAIL:
            server = field(tr("Its server, if I do not know it: smtp.example.org:587"))
            self._fields = [field(tr("Your mail address")), field(tr("Its password"), secret=True), server]
        elif kind == NTFY:
            self._fields = [field(tr("Topic"), f"deskhand-{secrets.token_hex(8)}")]
        else:
            self._fields = [field(tr("Its address"), secret=True)]
        self._kind = kind
        refill(self._form, [hint(_ABOUT[kind]), *self._fields])

    def _add(self) -> None:
        first, *others = (field.text().strip() for field in self._fields)
        if not first or (self._kind == MAIL and not ("@" in first and others[0])):
            self.complain(tr("Give your mail address and its password.") if others else tr("Fill in the field."))
            return
        address = mail_address(first, *others) if others else f"ntfys://{quote(first)}" if self._kind == NTFY else first

        def done(_: object) -> None:
            self.close()
            self._added()

        self.complain(tr("Checking it…"))
        self._workspace.link.call(
            lambda client: client.request("POST", "/channels", url=address),
            done,
            self,
            lambda why: self.complain(words.plain(why)),
        )
