"""Does one gesture of a step: gets its target or its focus, sends the input, and waits for its effect."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from deskhand.desktop.documents import document_in
from deskhand.locate.outcome import Found
from deskhand.replay.acting.confirm import JUDGE_EVERY, STILL, Confirmation, Watch
from deskhand.replay.acting.effect_check import is_marked
from deskhand.replay.acting.file_arrival import Arrival
from deskhand.replay.acting.mouse import MouseSteps, value_of
from deskhand.replay.acting.passing import Passing
from deskhand.replay.acting.text_entry import SLOW_KEY_SECONDS, LostKeys, TextEntry
from deskhand.replay.executor import Executor, has_keys
from deskhand.replay.finding.places import Places
from deskhand.replay.finding.search import Search
from deskhand.replay.interruptions import Interruptions
from deskhand.replay.run_secrets import RunSecrets
from deskhand.screen.contents.echo import focused_field, text_in_cell
from deskhand.screen.matching import LONGEST_QUOTE, same_title, says, tidy
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.signs.line_marks import has_mark
from deskhand.screen.signs.messages import is_announced, question_around
from deskhand.task import step_risk
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box
from deskhand.task.display.input_events import SELECT_ALL
from deskhand.task.errors import DeskhandError, Stuck
from deskhand.task.model.locators import CellLocator, SpotLocator
from deskhand.task.model.step_effects import LineMark
from deskhand.task.model.step_parts import is_on_field
from deskhand.task.model.steps import Click, Clicking, FileChoice, Keying, Place, Pointed, Read, Shortcut, Step, Typing
from deskhand.task.run import Run, StepTrace
from deskhand.task.text.template import ANY_TEXT, Hole, fill
from deskhand_resources import vocabulary

PATIENCE_IN_LESSONS = 5
# Forms check what was typed only once the keys have rested, and until then ignore Enter and keep Save disabled.
# GTK's file dialog takes 0.15 s, and web forms commonly up to 0.3.
VALIDATION_SECONDS = 0.3
# Against stray clicks, a browser ignores a click on a dialog of its own in the first half second.
DIALOG_GUARD_SECONDS = 0.6
# How often a gesture may have to begin again.
MOST_DETOURS = 3


class _Delayed(Exception):
    """The record had to wait for room on the disk, so the gesture begins again with a fresh look."""


@dataclass
class StepContext:
    """What a gesture needs to know of the step that it belongs to."""

    trace: StepTrace
    following: Sequence[Step | None]  # each gesture that may come next, the one that is sure to last
    ends_step: bool = True  # once it is sent, the step is
    checked: bool = False  # its control looks for its effect


class GestureRunner:
    def __init__(
        self,
        executor: Executor,
        run: Run,
        values: dict[str, str],
        secrets: RunSecrets,
        interruptions: Sequence[Clicking],
        keep: Callable[[Run, str, Frame], object],
        patience: float,
    ) -> None:
        self.executor, self._run, self._values, self._secrets, self._keep = executor, run, values, secrets, keep
        self.places = Places(executor, values)
        self.search = Search(executor, self.places, values)
        self._interruptions = Interruptions(interruptions, executor, self.search, run)
        self.search.clear_away = self._interruptions.clear_away
        self.acts, self._entry = MouseSteps(executor, self.search, values), TextEntry(executor, self.search)
        self.patience = self._least_patience = patience
        self.previous: Step | None = None
        self._clicked: Found | None = None  # by the gesture before
        self._typed_at = 0.0
        self.gate: Callable[[], None] | None = None  # waits for the user before the next gesture

    def do(self, step: Step, turn: StepContext, find: Callable[[Pointed], Found], detours: int = 0) -> str:
        """Do one gesture, and return what showed that it worked. `find` gives its target."""
        if detours > MOST_DETOURS:
            raise Stuck("Its target keeps moving, or losing the focus.")
        if isinstance(self.previous, Typing) and step_risk.acts_on_entries(step):
            self.executor.wait(max(self._typed_at + VALIDATION_SECONDS - self.executor.now(), 0))
        if self.gate and isinstance(step, Pointed):
            self.acts.show(find(step), turn.trace)
        self.pass_gate()
        assert not isinstance(step, FileChoice)  # its gestures come one by one
        try:
            result = self._point(step, turn, find(step)) if isinstance(step, Pointed) else self._keys(step, turn)
        except _Delayed:
            self.executor.look()
            return self.do(step, turn, find, detours)
        if isinstance(result, str):
            self.previous = step
            return "the text appeared" if self._secrets.are_in(result) else result
        for gesture in result:
            self.do(gesture, StepContext(turn.trace, [step], ends_step=False), find, detours + 1)
        return self.do(step, turn, find, detours + 1)

    def pass_gate(self) -> None:
        gate, self.gate = self.gate, None
        if gate:
            gate()
            self.executor.look()

    def begin(self, turn: StepContext, window: Window, press: Step | None = None) -> Watch:
        """Typing can be done over. Any other step that may have gone through is never repeated."""
        trace, was_sent = turn.trace, turn.trace.sent
        trace.sent, trace.delivered = True, turn.ends_step
        self._run.past = trace.final and turn.ends_step and press is not None
        watch = Watch(self.executor, window, self._document_saved_by(press, window) if press else None)
        self.search.hints.earlier = watch.before(window)
        try:
            if self._keep(self._run, "before", watch.frame):
                raise _Delayed
        except (_Delayed, DeskhandError):
            trace.sent, trace.delivered, self._run.past = was_sent, False, False
            raise
        return watch

    def _document_saved_by(self, step: Step, window: Window) -> Path | None:
        """A dialog or a menu saves the document of the run's own window."""
        if not any(effect.saves for effect in (step.effect, *step.other_effects)):
            return None
        own = window if window.kind == "main" else self.places.last_used(window.pid)
        return document_in(own) if own else None

    def begin_keys(self, turn: StepContext, place: Place) -> None:
        self.pass_gate()
        self.previous = None
        with contextlib.suppress(_Delayed):
            self.begin(turn, self.places.focused(place, self.patience))
            return
        self.begin_keys(turn, place)

    def _point(self, step: Pointed, turn: StepContext, found: Found) -> str | Sequence[Step]:
        """Return what showed that it worked, or else the gestures to do before it is tried again."""
        trace = turn.trace
        if (
            isinstance(step, Clicking)
            and (step.answers or step.effect.cue)
            and vocabulary("browsers").search(step.place.app)
        ):
            self.executor.settle(DIALOG_GUARD_SECONDS, 2 * DIALOG_GUARD_SECONDS)
        found, point = self.acts.aim(step, found, self.patience, trace)
        if isinstance(step, Read) or found.is_set:
            found = self.search.fresh_value(found, step.place) if isinstance(step, Read) else found
            self._keep(self._run, "before", found.screen.frame)
            if not isinstance(step, Read):
                return "it was so already"
            self.executor.bear_witness("read", point=found.point, text=step.name)
            self._values[step.name] = self._run.outputs[step.name] = value_of(step, found, self._values)
            return f'read "{self._values[step.name]}"'
        if isinstance(step, Clicking) and step.answers:
            self._check_question(step, found)
        self._check_cell(step, found, turn)
        arrival = Arrival(self.executor, found.screen.window) if step.download else None
        send, was_sent = self.acts.prepare(step, found, point, self.patience, trace), trace.sent
        watch = self.begin(turn, found.screen.window, step)
        # Keeping the record takes time, so the very last look comes after it.
        if isinstance(step, Clicking) and not self.acts.is_still_on(found, point):
            trace.sent, trace.delivered, self._run.past = was_sent, False, False
            trace.looked.append("It moved at the last moment, so I looked again.")
            return ()
        send()
        self._clicked = found
        return self._download(step, arrival) if arrival else self._confirm(step, turn, watch)

    def _download(self, step: Step, arrival: Arrival) -> str:
        assert step.download
        file = arrival.wait(step.download, self._values, self.patience)
        self._values[step.download.name] = self._run.outputs[step.download.name] = str(file)
        self._run.files.append(str(file))
        return f"{file.name} arrived whole"

    @staticmethod
    def _check_cell(step: Pointed, found: Found, turn: StepContext) -> None:
        """Typing replaces what a spreadsheet's cell holds, so a cell that was empty in the lesson must be empty now."""
        if (
            isinstance(step.target, CellLocator | SpotLocator)
            and step.target.vacant
            and isinstance(turn.following[0], Typing)
            and (held := text_in_cell(found.screen, found.element))
        ):
            raise Stuck(
                f'That cell was empty in the lesson, and now holds "{held[:LONGEST_QUOTE]}". I will not type over it.'
            )

    def _check_question(self, step: Clicking, found: Found) -> None:
        """Stop unless the dialog asks the taught question, as another may have the same buttons."""
        asked = question_around(found.screen, found.element)
        question = next((part + "?" for part in step.answers.split("?")[:-1]), "").rpartition(". ")[2]
        if question and asked and not says(f"{Hole(ANY_TEXT)} {question} {Hole(ANY_TEXT)}", self._values, asked):
            raise Stuck(f'The dialog says "{asked[: 2 * LONGEST_QUOTE]}", and not "{fill(question, self._values)}".')

    def _keys(self, step: Typing | Keying, turn: StepContext) -> str | Sequence[Step]:
        executor, previous, notes = self.executor, self.previous, turn.trace.looked
        if previous and is_on_field(previous) and self._interruptions.came_with_the_focus():
            notes.append("Something came in the way, so I clicked the field again.")
            return (previous,)
        executor.look()
        self._interruptions.clear_away(only_windows=True)
        window = self.places.focused(step.place, self.patience)
        if executor.caret_moved and previous and not (isinstance(step, Keying) and step.chord.endswith("+s")):
            if not is_on_field(previous):
                raise Stuck("You used this window, so the keys might go astray. Put the caret where they belong.")
            notes.append("You used the window, so I clicked the field again.")
            return (previous,)
        # Selecting all is for the text that follows, and needs the focus in that text's field just as much.
        typing = turn.following[0] if isinstance(step, Keying) and step.chord.endswith("+a") else step
        if isinstance(typing, Typing) and (field := self._entry.unfocused(typing, previous, window, self.patience)):
            notes.append("The focus was elsewhere, so I clicked the field.")
            again = [previous] if isinstance(previous, Keying) and previous.chord.endswith("+a") else []
            return Click(id=step.id, place=step.place, target=field), *again
        if isinstance(step, Typing):
            seen = self._type(step, turn, window)
        elif step.effect.mark and self._clicked and isinstance(previous, Clicking):
            seen = self._put_mark(step, step.effect.mark, self._clicked.element.box, turn, window)
        else:
            effect = step.effect
            is_a_command = isinstance(step, Shortcut) and step.chord.startswith(("ctrl+", "super+"))
            if is_a_command and isinstance(previous, Typing) and self._entry.close_suggestions(window):
                notes.append("A list of suggestions had the keys, so I closed it.")
            if is_marked(effect) or effect.new_items or effect.lost_items or turn.following[-1] is None:
                executor.screen(window)  # to compare its effect with
            arrival = Arrival(executor, window) if step.download else None
            watch = self.begin(turn, window, step)
            for _ in range(step.times):
                executor.press(step.chord)
            seen = self._download(step, arrival) if arrival else self._confirm(step, turn, watch)
        self._clicked = None
        return seen

    def _put_mark(self, step: Keying, mark: LineMark, line: Box, turn: StepContext, window: Window) -> str:
        """The line is to have the mark. Where it has it already, the key would take it off or change it."""
        executor = self.executor

        @lru_cache(1)  # a still screen gives the same frame at each look
        def is_there(frame: Frame) -> bool:
            return has_mark(Canvas(frame, frame.window(window.id) or window), line, mark)

        executor.settle(STILL, JUDGE_EVERY)
        if is_there(executor.frame):
            return "it was so already"
        self.begin(turn, window, step)
        for _ in range(step.times):
            executor.press(step.chord)
        if not executor.until(is_there, self.patience):
            raise Stuck("I did it, but the line did not get the mark that it got in the lesson. Please check.")
        return "the line got its mark"

    def _type(self, step: Typing, turn: StepContext, window: Window) -> str:
        executor = self.executor
        if step.secret:
            self._check_site(step, window)
            self._secrets.provide(step, self._values)
        text = fill(step.text, self._values | self._secrets.known)
        if step.secret and has_keys(text):
            raise Stuck("The secret has a line break or a tab. I would have to paste it, and I never paste a secret.")
        clicked = self._clicked if isinstance(self.previous, Clicking) else None
        screen = executor.last_screen(window) or executor.pixels(window)
        has_leftover = self._entry.holds_leftover(step, self.previous, screen, clicked)
        watch = self.begin(turn, window)
        if has_leftover:
            executor.press(SELECT_ALL)
        with executor.entering(text, lambda: self.places.focused(step.place, self.patience)):
            self._typed_at = executor.now()
            if step.effect.opens or step.effect.closes:
                return self._confirm(step, turn, watch)
            # A click on a banner takes the focus, which further keys would need.
            uncover = partial(self._interruptions.clear_away, only_windows=not isinstance(turn.following[0], Pointed))
            # An application may ignore a paste, so a pasted text must be seen to arrive.
            checked = replace(step, echo="alone" if step.is_alone else "among") if has_keys(text) else step
            try:
                return self._entry.read_back(checked, text, watch.change, self.patience, uncover)
            except LostKeys:  # as Windows 11's Notepad loses them when they come quickly
                executor.press(SELECT_ALL)
                executor.write(text, lambda: self.places.focused(step.place, self.patience), SLOW_KEY_SECONDS)
                return self._entry.read_back(checked, text, watch.change, self.patience, uncover)

    def _check_site(self, step: Typing, window: Window) -> None:
        """A secret goes only where it was taught. If a browser does not tell the site, its title must match."""
        screen, taught = self.executor.screen(window), step.place
        site = screen.site_of(focused_field(screen))
        if taught.site and site:
            if site != taught.site:
                raise Stuck(f"This page is from {site}, and the secret is for {taught.site}. I did not type it.")
        elif vocabulary("browsers").search(taught.app) and not same_title(taught.title, self._values, window.title):
            raise Stuck(f'I cannot tell if "{window.title}" is the site that the secret is for, so I did not type it.')

    def _confirm(self, step: Step, turn: StepContext, watch: Watch) -> str:
        # What a step brings up may come late as well, so its patience holds for the next target too.
        self.patience = max(self._least_patience, PATIENCE_IN_LESSONS * step.effect.seconds)
        if turn.checked and turn.following[-1] is not None and not step.commits:
            return ""
        clicked = self._clicked.element if isinstance(step, Clicking) and self._clicked else None
        values, next_is_ready = self._values | self._secrets.known, partial(self.search.shows, turn.following)
        # A click on a record only opens it, although a run that has come so far is not started over.
        may_change_data = turn.trace.final and step_risk.may_change_data(step)
        passing = Passing(step, turn.following, values, next_is_ready, may_change_data, clicked)
        confirmation = Confirmation(
            step, turn.following[-1], watch, self.executor, values, passing, self._interruptions.clear_away
        )
        try:
            seen = confirmation.wait(self.patience)
        except Stuck:
            told = (tidy(text.name) for text in watch.change().new if is_announced(text))
            turn.trace.other_message = next((text for text in told if not self._secrets.are_in(text)), "")
            raise
        if step.effect.opens == "main":
            for window in watch.change().opened:
                self.places.use(window)
        return seen
