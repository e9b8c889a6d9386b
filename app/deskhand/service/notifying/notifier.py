"""Keeps the user's channels, and sends them what is due. A channel's address is a secret, and is in the keyring."""

import contextlib
import os
import queue
import threading
from collections.abc import Callable

import msgspec
from typing_extensions import TypedDict

from deskhand.service.failures import log
from deskhand.service.library import settings
from deskhand.service.library.library import Library, StoreError
from deskhand.service.notifying.apprise_child import Parcel, deliver
from deskhand.service.notifying.occasions import Occasion, Occasions
from deskhand.service.notifying.outbox import Letter, Outbox
from deskhand.service.private_files import read_private, write_private
from deskhand.task.errors import BadInput, DeskhandError
from deskhand.task.events import Event
from deskhand.task.text.plain_messages import plain
from deskhand_memory.secrets import variable_for

FILE, KEYRING = "channels.json", "\tchannel"
# A server seldom has a keyring, so the service's environment can name one channel.
VARIABLE, FROM_VARIABLE = variable_for("channel"), "Environment"
MOST_CHANNELS, LONGEST_ADDRESS, LONGEST_DETAILS = 10, 1000, 1000
TICK = 1.0


class ChannelEntry(TypedDict):
    channel: str
    problem: str  # why the last notice could not be sent, or empty
    waiting: int  # how many notices it has yet to get


class _ChannelFile(msgspec.Struct):
    format: int = 1
    channels: list[str] = []
    problems: dict[str, str] = {}
    outbox: Outbox = msgspec.field(default_factory=Outbox)


def stored_channels(library: Library) -> list[str]:
    return read_private(library.store.folder / FILE, _ChannelFile).channels


class Notifier:
    def __init__(self, library: Library, link: Callable[[str], str], post: Callable[[str, str], None]) -> None:
        """`link` gives the address of a place on the page, and `post` shows a notice in Deskhand itself."""
        self._library, self._link, self._post = library, link, post
        self._state = read_private(library.store.folder / FILE, _ChannelFile)
        self._occasions, self._lock = Occasions(), threading.RLock()
        self._heard: queue.SimpleQueue[Occasion] = queue.SimpleQueue()

    @property
    def _names(self) -> list[str]:
        return [*self._state.channels, *[FROM_VARIABLE] * bool(os.environ.get(VARIABLE))]

    def channels(self) -> list[ChannelEntry]:
        letters, problems = self._state.outbox.letters, self._state.problems
        return [
            {
                "channel": name,
                "problem": problems.get(name, ""),
                "waiting": sum(name in one.channels for one in letters),
            }
            for name in self._names
        ]

    def add(self, address: str) -> str:
        """Returns the channel's name, which is that of its service."""
        if len(address := address.strip()) > LONGEST_ADDRESS or not address.isprintable():
            raise BadInput(f"A channel's address is one line of up to {LONGEST_ADDRESS} characters. Check it.")
        if len(self._state.channels) >= MOST_CHANNELS:
            raise BadInput(f"There are {MOST_CHANNELS} channels already. Remove one first.")
        if (receipt := deliver(Parcel(address))).problem:
            raise BadInput(receipt.problem)
        names = (receipt.service, *(f"{receipt.service} {number}" for number in range(2, MOST_CHANNELS + 2)))
        with self._lock:
            name = next(one for one in names if one not in self._names)
            if not self._library.secrets.put(KEYRING, name, address):
                raise DeskhandError(f"No keyring took the address. Unlock yours, or start the service with {VARIABLE}.")
            self._state.channels.append(name)
            self._save()
        return name

    def remove(self, name: str) -> None:
        with self._lock:
            if name not in self._state.channels:
                raise BadInput(f'There is no stored channel "{name[:100]}". `deskhand notify` shows them.')
            self._state.channels.remove(name)
            self._state.problems.pop(name, None)
            self._save()
        self._library.secrets.delete(KEYRING, name)

    def test(self) -> None:
        if not self._names:
            raise BadInput("There is no channel yet. Add one first.")
        self._send(self._names, "A test from Deskhand", f"Notices will reach you here.\n\n{self._link('tasks')}", "")

    def hear(self, event: Event) -> None:
        """Is called on the thread of whatever has happened, and so only takes a note."""
        if (occasion := self._occasions.of(event, self._library.clock())) and self._names:
            self._heard.put(occasion)

    def work_until(self, ending: threading.Event) -> None:
        while not ending.wait(TICK):
            try:
                self.take_in()
                with self._lock:
                    letter = self._state.outbox.next_due(self._library.clock())
                if letter:
                    self._attempt(letter)
            except Exception as error:  # the cause may be temporary
                log.error("Notices are held up: %r", error)
                ending.wait(10 * TICK)

    def take_in(self) -> None:
        """Stores a letter for each occasion that was heard."""
        while not self._heard.empty():
            one, now = self._heard.get(), self._library.clock()
            title = f'The task "{one.task}" {one.what}' if one.task else f"Deskhand {one.what}"
            details = plain(one.details)[:LONGEST_DETAILS] * (settings.NOTIFY_DETAILS.of(self._library) != "none")
            with self._lock, contextlib.suppress(StoreError):  # a full disk is worth a notice
                if one.is_over:
                    self._state.outbox.withdraw(title)
                elif not one.is_good or settings.NOTIFY_ENDS.of(self._library) == "yes":
                    letter = Letter(title, one.place, details, one.run, now, now + one.delay, self._names)
                    self._state.outbox.add(letter)
                self._save()

    def _attempt(self, letter: Letter) -> None:
        level, troubled = settings.NOTIFY_DETAILS.of(self._library), set(self._state.problems)
        others = f"That has happened {letter.others + 1} times since I last told you." * bool(letter.others)
        lines = f"{letter.title}.", letter.details * (level != "none"), others, self._link(letter.place)
        letter.channels = [name for name in letter.channels if name in self._names]
        picture = self._picture(letter.run) if level == "picture" else ""
        failed = self._send(letter.channels, letter.title, "\n\n".join(filter(None, lines)), picture)
        with self._lock, contextlib.suppress(StoreError):
            goes_on = self._state.outbox.settle(letter, failed, self._library.clock())
            for name in (name for name in failed if name not in troubled or not goes_on):
                then = "I will try again." if goes_on else "I have given that notice up."
                self._post("unsent", f"I could not send a notice by {name}. {self._state.problems[name]} {then}")
            self._save()

    def _send(self, names: list[str], title: str, body: str, picture: str) -> list[str]:
        """Returns the channels that failed."""
        for name in names:
            address = os.environ[VARIABLE] if name == FROM_VARIABLE else self._library.secrets.stored(KEYRING, name)
            locked = "The keyring does not give its address. Unlock that, or add the channel again."
            problem = deliver(Parcel(address, title, body, picture)).problem if address else locked
            with self._lock:
                self._state.problems.update({name: problem}) if problem else self._state.problems.pop(name, None)
        return [name for name in names if name in self._state.problems]

    def _picture(self, run: int) -> str:
        with contextlib.suppress(BadInput):
            saved = self._library.run(run)
            files = (saved.folder / (step.after or step.before) for step in saved.run.steps[-1:])
            return next((str(file) for file in files if file.is_file()), "")
        return ""

    def _save(self) -> None:
        write_private(self._library.store.folder / FILE, msgspec.json.encode(self._state))
