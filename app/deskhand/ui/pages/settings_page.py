"""The settings page, with the window's own settings in the narrow pane and the service's in the wide one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.client import BadInput, Client
from deskhand.ui import prefs, words
from deskhand.ui.dialogs.server_dialog import ServerDialog
from deskhand.ui.kit.buttons import Button, SegmentedControl, Toggle
from deskhand.ui.kit.rows_and_columns import Item, column, refill, row
from deskhand.ui.kit.surfaces import Card, boxed
from deskhand.ui.kit.texts import Field, Photo, Text, caption, hint
from deskhand.ui.language import tr
from deskhand.ui.look import Look, look
from deskhand.ui.pages.parts import Page
from deskhand.ui.panes.backup_card import backup_card
from deskhand.ui.panes.mailbox_card import MailboxCard
from deskhand.ui.voice.reading_aloud import voice
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace
from deskhand_resources import themes

TEXT_SIZES = {tr("Normal"): 100, tr("Large"): 115, tr("Largest"): 130}


class SettingsPage(Page):
    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None]) -> None:
        super().__init__(workspace, host, go, tr("Settings"))
        mine, self._secrets, self._key = workspace.prefs, column(), column()
        size = next((name for name, percent in TEXT_SIZES.items() if percent == mine.text_size), "")
        swatches = [self._swatch(name) for name in themes()]
        pairs = [row(*swatches[at : at + 2]) for at in range(0, len(swatches), 2)]
        sizes = SegmentedControl(list(TEXT_SIZES), size, lambda name: self._prefer("text_size", TEXT_SIZES[name]))
        calm = Toggle(tr("Reduce motion"), mine.reduced_motion, partial(self._prefer, "reduced_motion"))
        aloud = Toggle(tr("Read answers aloud"), mine.read_aloud, self._read_aloud)
        at_login = self._switch("start-at-login", tr("Start when I log in"))
        at_login.setEnabled(workspace.is_local)
        self.side.show_items(
            [
                caption(tr("Theme")),
                *pairs,
                4,
                caption(tr("Text size")),
                boxed(sizes),
                4,
                caption(tr("Comfort")),
                boxed(calm, aloud, at_login),
            ]
        )

        prompt = Field(tr("Open the quick prompt"), words.keys(mine.prompt_hotkey))
        prompt.editingFinished.connect(lambda: self._set_hotkey(prompt.text()))
        self._server = Field(tr("Address"), mine.server, tr("Empty for this computer, or http://127.0.0.1:8765"))
        self._token = Field(tr("Access code"), mine.token, secret=True)
        connect = row(
            hint(tr("A server goes on working while this computer is off.")),
            Button(tr("Help me set one up"), lambda: ServerDialog(host, workspace)),
            Button(tr("Connect"), self._connect),
        )
        room = self._setting("picture-megabytes", tr("Megabytes for pictures of runs"))
        self._tested = hint(tr("It gets pictures of the window that it works in. Taught tasks need no model."))
        model = [
            self._setting("model", tr("Model"), example=tr("Such as claude-…, gpt-… or gemini-…")),
            self._setting(
                "model-url", tr("Its server"), example=tr("Only for your own, such as http://127.0.0.1:11434")
            ),
            self._key,
            self._switch("model-pictures", tr("Send it screenshots")),
            self._switch("model-repairs", tr("Let stuck tasks ask it")),
            row(self._tested, Button(tr("Test connection"), self._test_model)),
        ]
        self.main.show_items(
            [
                *(caption(tr("A model for untaught tasks")), boxed(*model), 4),
                *(
                    caption(tr("Hotkeys")),
                    boxed(_line(prompt), self._setting("stop-hotkey", tr("Stop a run"), words.keys)),
                    4,
                ),
                *(caption(tr("Secrets")), boxed(self._secrets), 4),
                *(caption(tr("Mailbox")), MailboxCard(workspace), 4),
                *(caption(tr("Backup")), backup_card(workspace, host), boxed(room), 4),
                *(caption(tr("Server")), boxed(_line(self._server), _line(self._token), connect), 4),
            ]
        )
        self._fetch_secrets()

    def _swatch(self, name: str) -> Card:
        card, photo = (
            Card(name, partial(self._prefer, "theme", name)),
            Photo(tr("The colours of {name}", name=name), 56, crop=True),
        )
        photo.show_image(Look(name).backdrop(teaching=False).copy(0, 0, 320, 90))
        card.setCheckable(True)
        card.setChecked(chosen := name == self.workspace.prefs.theme)
        card.line = "glow" if chosen else "line"
        column(photo, Text(name, "strong" if chosen else "body", lines=1, centred=True), gap=6, margin=8, on=card)
        return card

    def _prefer(self, name: str, value: object) -> None:
        setattr(self.workspace.prefs, name, value)
        self.workspace.save_prefs()

    def _read_aloud(self, is_on: bool) -> None:
        self._prefer("read_aloud", is_on)
        if is_on and not voice():
            self.workspace.complain(tr("This computer has no voice. Install the package espeak-ng."))
        self.workspace.spoken.emit(tr("I will read aloud from now on.") * is_on)

    def _switch(self, name: str, title: str) -> Toggle:
        return Toggle(
            title, self.workspace.settings.get(name) == "yes", lambda on: self._set(name, "yes" if on else "no")
        )

    def _set(self, name: str, value: str) -> None:
        self.workspace.link.call(
            lambda client: client.request("POST", "/settings", name=name, value=value),
            lambda _: self._fetch_secrets() if name in ("model", "model-url") else None,  # each server has its own key
            self,
            in_turn=True,
        )

    def _test_model(self) -> None:
        def tell(message: str) -> None:
            self._tested.say(words.plain(message))

        def test(_: object) -> None:
            link.call(lambda client: client.request("POST", "/model/test")["message"], tell, self, tell)

        link = self.workspace.link
        self.setFocus()  # taking the focus saves the field that was being edited
        tell(tr("Asking the model…"))
        link.call(lambda client: None, test, self, in_turn=True)

    def _set_hotkey(self, typed: str) -> None:
        if not prefs.is_hotkey(chord := typed.lower().replace(" ", "")):
            self.workspace.complain(tr("Write the keys like Ctrl+Alt+Space."))
        elif chord != self.workspace.prefs.prompt_hotkey:
            self._prefer("prompt_hotkey", chord)

    def _setting(self, name: str, title: str, shown: Callable[[str], str] = str, example: str = "") -> Item:
        def save() -> None:
            value = field.text().strip() or "none"
            if field.isModified():
                field.setModified(False)
                self._set(name, value if shown is str else value.lower())

        value = self.workspace.settings.get(name, "none")
        field = Field(title, "" if value == "none" else shown(value), example)
        field.editingFinished.connect(save)
        return _line(field)

    def _connect(self) -> None:
        try:
            self.workspace.connect_to(self._server.text().strip(), self._token.text().strip())
        except BadInput as error:
            self.workspace.complained.emit(str(error))
            return
        self.go(None)

    def _fetch_secrets(self) -> None:
        self.workspace.link.call(
            lambda client: client.request("GET", "/secrets"), self._show_secrets, self, lambda _: None
        )

    def _show_secrets(self, secrets: list[Data]) -> None:
        refill(self._key, [self._secret(one) for one in secrets if not one["task"]])
        rows = [self._secret(one) for one in secrets if one["task"]]
        refill(
            self._secrets,
            rows or [hint(tr("Passwords from your lessons are locked away in your computer’s password store."))],
        )

    def _secret(self, secret: Data) -> Item:
        def keep(text: str) -> None:
            def request(client: Client) -> None:
                client.request("POST", "/secrets", task=secret["task"], secret=secret["secret"], text=text)

            self.workspace.link.call(request, lambda _: self._fetch_secrets(), self, in_turn=True)

        title = f"{secret['task']}: {words.named(secret['secret'])}" if secret["task"] else tr("Its key")
        field = Field(
            title,
            "",
            tr("Kept safely") if secret["kept"] else tr("Not kept"),
            lambda: keep(field.text()) if field.text() else None,
            secret=True,
        )
        (forget := Button(tr("Forget"), partial(keep, ""))).setEnabled(secret["kept"])
        return _line(field, Button(tr("Keep"), field.returnPressed.emit), forget)


def _line(field: Field, *buttons: Button) -> Item:
    (label := Text(field.accessibleName(), lines=2)).setFixedWidth(min(look.px(170), 180))
    return row(label, field, *buttons)
