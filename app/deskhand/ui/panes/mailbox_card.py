"""The card in the settings for the mailbox that tasks can wait on."""

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.rows_and_columns import column, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Field, hint
from deskhand.ui.kit.value_field import labelled
from deskhand.ui.language import tr
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

TLS_PORT = 993


class MailboxCard(Glass):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("card", 14)
        self._link, self._state = workspace.link, hint("", 3)
        self._fields = {
            "user": Field(tr("Mail address")),
            "host": Field(tr("IMAP server"), example="imap.example.org"),
            "password": Field(
                tr("Mail password"), example=tr("Most providers want an app password"), entered=self._keep, secret=True
            ),
        }
        self._forget = Button(tr("Forget the mailbox"), self._remove)
        buttons = row(self._state, self._forget, Button(tr("Use this mailbox"), self._keep))
        column(*map(labelled, self._fields.values()), buttons, gap=8, margin=14, on=self)
        self._fetch()

    def _fetch(self, _: object = None) -> None:
        self._link.call(lambda client: client.request("GET", "/mailbox"), self._show, self, lambda _: None)

    def _show(self, box: Data) -> None:
        host = box["host"] if box["port"] == TLS_PORT else f"{box['host']}:{box['port']}"
        for field, text in zip(self._fields.values(), (box["user"], host, ""), strict=True):
            field.setText(text)
        self._forget.setVisible(bool(box["user"]))
        ready = tr("It works. I only read it, and mark no mail as read.")
        self._state.say(ready if box["user"] else tr("With a mailbox, a task can start when a mail arrives."), "muted")

    def _keep(self) -> None:
        def keep(client: Client) -> Data:
            return dict(client.request("POST", "/mailbox", **details))

        details = {name: field.text() for name, field in self._fields.items()}
        self._state.say(tr("Checking it…"), "muted")
        self._link.call(keep, self._show, self, lambda why: self._state.say(words.plain(why), "warn"))

    def _remove(self) -> None:
        self._link.call(lambda client: client.request("DELETE", "/mailbox"), self._fetch, self)
