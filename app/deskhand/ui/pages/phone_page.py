"""The page that pairs a phone or a browser, and sets up the notices that tell it when a run needs the user."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import segno
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.dialogs.channel_dialog import ChannelDialog
from deskhand.ui.kit.buttons import Button, DropDown, Toggle
from deskhand.ui.kit.rows_and_columns import Item, column, refill, row
from deskhand.ui.kit.surfaces import boxed
from deskhand.ui.kit.texts import Photo, Text, caption, hint
from deskhand.ui.language import tr
from deskhand.ui.pages.parts import Page
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

DETAILS = {"none": tr("Only the task’s name"), "words": tr("Also its values"), "picture": tr("Also a screenshot")}
CODE_SIDE = 250


class PhonePage(Page):
    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None]) -> None:
        super().__init__(workspace, host, go, tr("Phone"))
        self._code, self._devices, self._channels, self._told = column(), column(), column(), hint("")
        self._lists: tuple[list[Data], list[Data]] | None = None
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self._offer_code)
        stored = workspace.settings
        is_open = stored.get("other-devices", "no") != "no"
        access = Toggle(tr("Allow other devices"), is_open, self._allow)
        self.side.show_items(
            [
                hint(tr("Ask, watch and approve from a phone in your network, or from any browser.")),
                boxed(access),
                self._code,
            ]
        )
        ends = Toggle(
            tr("Also when a run ends well"),
            stored.get("notify-ends") == "yes",
            lambda on: self._set("notify-ends", "yes" if on else "no"),
        )
        details = DropDown(
            tr("A notice has"), DETAILS, stored.get("notify-details", "none"), partial(self._set, "notify-details")
        )
        add = Button(tr("Add a channel"), lambda: ChannelDialog(host, workspace, self._fetch), "plus")
        self.main.show_items(
            [
                *(caption(tr("Paired devices")), boxed(self._devices), 4),
                caption(tr("Tell me when a run needs me")),
                boxed(self._channels, row(self._told, add, Button(tr("Send a test"), self._test))),
                boxed(ends, row(Text(tr("A notice has"), lines=1), details)),
            ]
        )
        workspace.notified.connect(self._fetch)  # a pairing and a failed sending each bring a notice
        self._offer_code()
        self._fetch()

    def _call(self, method: str, path: str, done: Callable[[Any], object], /, **arguments: str) -> None:
        self.workspace.link.call(lambda client: client.request(method, path, **arguments), done, self, in_turn=True)

    def _set(self, name: str, value: str) -> None:
        self._call("POST", "/settings", lambda _: None, name=name, value=value)

    def _allow(self, on: bool) -> None:
        self._set("other-devices", "yes" if on else "no")
        self._offer_code()

    def _offer_code(self) -> None:
        make = Button(tr("Pair a device"), partial(self._call, "POST", "/link", self._show_code), "plus", "accent")
        refill(self._code, [make.wide()])

    def _show_code(self, made: Data) -> None:
        url = made["url"]
        items: list[Item] = [hint(tr("Only a browser on my own computer can use this link."))]
        if made["other_devices"]:
            code = segno.make(url, error="l")
            code.save(png := io.BytesIO(), "png", scale=CODE_SIDE // int(code.symbol_size()[0]))
            (photo := Photo(tr("The code to scan"), CODE_SIDE)).show_image(QImage.fromData(png.getvalue()))
            items = [photo, hint(tr("Scan it with the phone’s camera. It works once, within five minutes."))]
        copy = Button(tr("Copy link"), lambda: QGuiApplication.clipboard().setText(url)).wide()
        here = Button(tr("Open it here"), lambda: QDesktopServices.openUrl(QUrl(url))).wide()
        items += [Text(made["warning"], "small", "warn"), row(copy, here)]
        if made["fingerprint"]:
            about = tr(
                "The browser will warn that it does not know my certificate. Go on if its SHA-256 begins with {start}.",
                start=made["fingerprint"][:35],
            )
            items.append(hint(about))
        refill(self._code, items)
        self._expiry.start(1000 * made["seconds"])

    def _fetch(self) -> None:
        def fetch(client: Client) -> tuple[list[Data], list[Data]]:
            return client.request("GET", "/devices"), client.request("GET", "/channels")

        self.workspace.link.call(fetch, self._show_lists, self, in_turn=True)

    def _show_lists(self, lists: tuple[list[Data], list[Data]]) -> None:
        if self._lists and len(lists[0]) > len(self._lists[0]):
            self._offer_code()
        self._lists = devices, channels = lists
        paired = [
            self._line("/devices", one["device"], hint(tr("Paired: {when}", when=words.moment(one["paired"])), 1))
            for one in devices
        ]
        told = [self._line("/channels", one["channel"], Text(one["problem"], "small", "warn", 3)) for one in channels]
        refill(self._devices, paired or [hint(tr("No device is paired."))])
        refill(self._channels, told or [hint(tr("I send no notices. Add mail, ntfy, Slack or another channel."))])

    def _line(self, path: str, name: str, note: Text) -> Item:
        remove = Button(tr("Remove"), lambda: self._call("DELETE", path, lambda _: self._fetch(), name=name))
        remove.setAccessibleName(tr("Remove {name}", name=name))
        return row(column(Text(name, "strong", lines=1), *[note] * bool(note.accessibleName()), gap=2), remove)

    def _test(self) -> None:
        def tested(channels: list[Data]) -> None:
            self._told.say(tr("Not all were sent.") if any(one["problem"] for one in channels) else tr("It was sent."))
            self._fetch()

        self._told.say(tr("Sending…"))
        self.workspace.link.call(lambda client: client.request("POST", "/channels/test"), tested, self, self._told.say)
