"""Stops a model that has used up its steps, time or tokens, or that makes no progress."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from deskhand.agent.reply import Reply
from deskhand.agent.screen_view import ScreenView
from deskhand.task.errors import Stuck

MOST_MISTAKES = 3  # in a row
SAME_AGAIN = 3  # the same action on the same screen
SAME_BUT_FOR_NUMBERS = 6  # ignores digits, because a clock makes every screen look new
TURNS_WITHOUT_NEWS = 8


@dataclass(frozen=True)
class Limits:
    turns: int
    seconds: float
    tokens: int


class Budget:
    def __init__(self, limits: Limits) -> None:
        self._limits, self._deadline = limits, time.monotonic() + limits.seconds
        self.turns = self.mistakes = self._mistakes_in_a_row = self._stale = 0
        self._tried, self._screens = Counter[object](), set[int]()

    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock, for example while a person decides how to answer."""
        left = self.seconds_left()
        try:
            yield
        finally:
            self._deadline = time.monotonic() + left

    def begin_turn(self, tokens: int) -> None:
        if self.turns >= self._limits.turns:
            raise _used_up(f"{self._limits.turns} steps", "steps")
        self.check_time()
        if tokens >= self._limits.tokens:
            raise _used_up(f"{self._limits.tokens:,} tokens", "tokens")
        self.turns += 1

    def check_time(self) -> None:
        if self.seconds_left() <= 0:
            raise _used_up(f"{self._limits.seconds:.0f} seconds", "seconds")

    def check_progress(self, view: ScreenView, reply: Reply) -> None:
        deed, screen = str(reply.deed), view.signature()
        self._stale = self._stale + (reply.action not in ("read", "read_all")) if screen in self._screens else 0
        self._screens.add(screen)
        exact, rough = (deed, screen), (deed, view.signature(with_digits=False), "rough")
        self._tried.update([exact, rough])
        if reply.action == "wait":
            repeats = False
        else:
            repeats = self._tried[exact] >= SAME_AGAIN
            repeats |= self._tried[rough] >= SAME_BUT_FOR_NUMBERS and reply.action != "scroll"
        if repeats or (self._stale >= TURNS_WITHOUT_NEWS and reply.action != "finish"):
            raise Stuck("The model made no progress, so I halted it. Teach me the task, or say it in other words.")

    def note(self, mistake: str = "") -> None:
        self.mistakes += bool(mistake)
        self._mistakes_in_a_row = self._mistakes_in_a_row + 1 if mistake else 0
        if self._mistakes_in_a_row == MOST_MISTAKES:
            raise Stuck(
                f"The model gave {MOST_MISTAKES} replies in a row that I could not use. The last: {mistake} "
                "Teach me the task, or choose a better model."
            )


def _used_up(what: str, setting: str) -> Stuck:
    return Stuck(f"The model used up its {what}. Teach me the task, or raise the setting model-{setting}.")
