"""Typing: the focus is checked before the keys go out, and the text is read back after them."""

import operator
from collections.abc import Callable
from functools import partial

from deskhand.locate.outcome import Found
from deskhand.replay.executor import Executor, has_keys
from deskhand.replay.finding.search import NotThere, Search
from deskhand.screen.contents.displayed import begins_with, read_in
from deskhand.screen.contents.echo import Echo, content_of, echo_of, focused_field, focused_list
from deskhand.screen.element import Element
from deskhand.screen.matching import LONGEST_QUOTE
from deskhand.screen.screen import TREE_LAG, Screen
from deskhand.screen.transition import Transition
from deskhand.task.display.accessible import State
from deskhand.task.display.frame import Frame, Window
from deskhand.task.errors import Stuck
from deskhand.task.model.locators import Locator, is_one_line
from deskhand.task.model.steps import Clicking, Keying, Step, Typing
from deskhand.task.text.template import slots_in
from deskhand_resources import vocabulary

# How long the focus gets to arrive in its field, once the screen is still.
FOCUS_SECONDS = 1.0
# A field that shows other text is believed once it has been still this long: it may still be taking in the keys.
DIFFERS_SECONDS = 2 * TREE_LAG
HALF_A_BLINK = 0.3
# An application completes text only once it has taken in the last key.
LAST_KEYS_SECONDS = 0.1
LONGEST_SETTLING = 0.5
LOWEST_LIST = 30  # pixels; a lower popup shows the address of a link
LOWEST_SUGGESTIONS = 16
FIELD_BORDER = 5, 4  # pixels across and down
SLOW_KEY_SECONDS = 0.06


class LostKeys(Stuck):
    """The field holds nothing but the typed text, with gaps. So it is safe to type it again."""


def _lacks_only_keys(screen: Screen, text: str) -> bool:
    held, typed = content_of(field) if (field := focused_field(screen)) else None, iter(text)
    return bool(held) and not has_keys(text) and all(character in typed for character in held or "")


class TextEntry:
    def __init__(self, executor: Executor, search: Search) -> None:
        self._executor, self._search = executor, search

    def unfocused(self, step: Typing, previous: Step | None, window: Window, patience: float) -> Locator | None:
        """Waits for the focus. Gives the field that the text belongs in, if the focus has gone elsewhere."""
        executor, started = self._executor, self._executor.now()
        clicked = previous.target if isinstance(previous, Clicking) and previous.target.kind == "field" else None
        field = clicked if clicked and clicked.role == "field" and not (step.into and step.into.name) else step.into
        while field and (screen := executor.screen(executor.frame.window(window.id) or window)).knows_states:
            focused = focused_list(screen) if field.role == "dropdown" else focused_field(screen)
            if focused and self._is_the_one(field, focused, step, screen):
                return None
            waited = executor.now() - started
            if min(executor.still_for, waited) > FOCUS_SECONDS or waited > patience:
                if self._search.uncover(field, step.place):
                    return field
                if (field.name or field.text) and (focused or step.into) and self._search.sees(field, step.place):
                    return field
                if not step.into:  # this application may not tell where its focus is
                    return None
                if waited > patience:
                    raise NotThere("The field for this text does not have the focus, so I typed nothing.")
            executor.wait()
            executor.look()
        return None

    def _is_the_one(self, field: Locator, focused: Element, step: Typing, screen: Screen) -> bool:
        if not (field.name or field.text):
            return not (step.into and focused.name and step.into.traits.id != focused.id)
        found = self._search.locate(field, step.place, screen)
        fields = [found.element] if isinstance(found, Found) else getattr(found, "elements", ())
        return any(one.holds(focused) or one.box.same_place(focused.box) for one in fields)

    def close_suggestions(self, window: Window) -> bool:
        """A desktop program's list of suggestions takes all keys, also Ctrl+S. Escape closes it, and nothing else."""
        executor = self._executor

        def is_open(frame: Frame) -> bool:
            return any(
                one.kind == "popup" and one.app == window.app and one.box.h > LOWEST_SUGGESTIONS
                for one in frame.windows
            )

        if vocabulary("browsers").search(window.app) or not is_open(executor.frame):
            return False
        executor.press("escape")
        executor.until(lambda frame: not is_open(frame), FOCUS_SECONDS)
        return True

    def holds_leftover(self, step: Typing, previous: Step | None, screen: Screen, clicked: Found | None) -> bool:
        """Whether a line that was empty in the lesson holds text, such as a stopped run leaves."""
        if isinstance(previous, Keying) and previous.chord.endswith(("+a", "backspace", "delete")):
            return False
        if clicked and clicked.locator.role == "dropdown":
            return False  # the text picks an entry, and the tree may still have the focus in the field before
        was_empty = clicked is not None and clicked.locator.kind == "field" and not clicked.locator.was_filled
        if (field := focused_field(screen)) and (content := content_of(field)) is not None:
            if not content.strip() or State.ALL_SELECTED in field.states or not (step.is_alone or was_empty):
                return False
            if State.MULTILINE in field.states:
                raise Stuck("The place for this text was empty in the lesson, and now holds text.")
            return True
        if not (clicked and was_empty):
            return False
        canvas, box = clicked.screen.canvas, clicked.element.visible
        return is_one_line(box, canvas.text_height) and bool(
            canvas.words_in(box.grown(*(-side for side in FIELD_BORDER)))
        )

    def read_back(
        self, step: Typing, text: str, change: Callable[[], Transition], patience: float, uncover: Callable[[], bool]
    ) -> str:
        """Raises Stuck if the text is seen to differ. Text that no sense can read is no failure."""
        executor, started, trimmed_at, judged = self._executor, self._executor.now(), None, None
        echo, judged_at = Echo("absent"), started
        while True:
            executor.settle(LAST_KEYS_SECONDS, LONGEST_SETTLING)
            now, waited = change(), executor.now() - started
            is_told = focused_field(now.after) is not None
            if not is_told and slots_in(step.text) and (choice := _closed_list_in_focus(now.after)):
                if executor.is_current(now.after, [now.after.box]) or waited > 2 * DIFFERS_SECONDS:
                    return self._check_choice(choice, text, change)
                executor.wait()  # the focus may have moved on since the tree was read
                continue
            if step.echo == "reworded" or not (step.echoes or is_told) or now.closed:
                if now.changes or now.closed or not step.effect.repaints or waited > DIFFERS_SECONDS:
                    return "the text went in, though I could not read it back"
            elif now.after is not judged:
                judged, judged_at = now.after, executor.now()
                echo = echo_of(now, text, trimmed_at is not None)
                if echo.verdict == "absent" and uncover():
                    continue
            if echo.verdict == "completed":
                if trimmed_at is None:
                    # Backspace would take a typed letter if pixels had only imagined the selection.
                    executor.press("delete")
                    trimmed_at, judged = executor.now(), None
                    executor.until(partial(operator.is_not, now.after.frame), DIFFERS_SECONDS)
                elif executor.now() - trimmed_at > 2 * DIFFERS_SECONDS:
                    raise Stuck("The application keeps adding to the text that I typed. Please check.")
            elif echo.verdict == "among" and is_told and step.mode == "append" and not _is_at_the_end(text, echo):
                raise Stuck("The text did not go to the end, as it did in the lesson. Please check.")
            elif echo.verdict == "alone" or (echo.verdict == "among" and not step.is_alone):
                return "the text appeared" if step.secret else f'"{text[:LONGEST_QUOTE]}" appeared'
            elif (
                echo.verdict == "unreadable"
                and not _has_lost_its_field(step, now)
                and (is_told or executor.still_for > HALF_A_BLINK or waited > DIFFERS_SECONDS)
            ):
                return "the text appeared, though I could not read it back"
            elif waited > patience or (echo.verdict != "absent" and min(executor.still_for, waited) > DIFFERS_SECONDS):
                fault = LostKeys if step.is_alone and _lacks_only_keys(now.after, text) else Stuck
                raise fault(f"I did it, but could not confirm it: {_fault(echo, step.secret)}. Please check.")
            if executor.now() - judged_at > HALF_A_BLINK:
                executor.look_afresh()
            executor.wait()

    def _check_choice(self, choice: Element, text: str, change: Callable[[], Transition]) -> str:
        """Typing into a closed list picks the first entry that begins so, or none, and says nothing either way."""
        if not self._executor.until(lambda _: begins_with(change().after, choice, text), 2 * DIFFERS_SECONDS):
            shown = read_in(change().after, choice.visible)[:LONGEST_QUOTE]
            raise Stuck(f'I typed "{text[:LONGEST_QUOTE]}" into a list, but it shows "{shown}". Please check.')
        return f'"{text[:LONGEST_QUOTE]}" is chosen'


def _has_lost_its_field(step: Typing, change: Transition) -> bool:
    """In the lesson the field stayed and showed the text. Now the keys may have gone anywhere."""
    field = focused_field(change.before) if step.echo == "alone" and change.after.knows_states else None
    same = change.after.by_handle.get(field.handle) if field else None
    return bool(field) and not (same and same.is_in_view) and not focused_field(change.after)


def _closed_list_in_focus(screen: Screen) -> Element | None:
    is_open = any(window.kind == "popup" and window.box.h > LOWEST_LIST for window in screen.frame.windows)
    return None if is_open else focused_list(screen)


def _is_at_the_end(text: str, echo: Echo) -> bool:
    return "".join(echo.seen.split()).endswith("".join(text.split()))


def _fault(echo: Echo, is_secret: bool) -> str:
    if echo.verdict == "differs":
        return "the field holds another text" if is_secret else f'the field holds "{echo.seen[:LONGEST_QUOTE]}" instead'
    return "the text did not appear, or not by itself" if echo.verdict == "among" else "the text did not appear"
