"""Performs each action that a model can choose, and describes the result for the model."""

import re
import time
from collections.abc import Callable

from deskhand.agent.action_executor import ActionExecutor, has_changed
from deskhand.agent.aiming import end_of_drag, point_of
from deskhand.agent.models.model_choice import ModelChoice
from deskhand.agent.prompt import quoted
from deskhand.agent.reply import Deed, Mistake
from deskhand.agent.safety.guard import Guard
from deskhand.agent.screen_view import ScreenView, holds_secret, shown_as
from deskhand.agent.toolbox import Act, ActionLog, Toolbox
from deskhand.agent.whole_texts import bounded, lines_in, lines_on
from deskhand.language.spans import occurrences
from deskhand.language.value_names import name_from
from deskhand.replay.finding.places import ACTIVATION_SECONDS
from deskhand.replay.start import LAUNCH_SECONDS, TITLE_SECONDS
from deskhand.screen.contents.value_reading import read_value
from deskhand.screen.matching import tidy
from deskhand.screen.pointing.subject import subject_at
from deskhand.screen.screen import Screen
from deskhand.screen.screens import screen_of
from deskhand.screen.signs.messages import complaints
from deskhand.screen.transition import transition
from deskhand.task import tree
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.model.tasks import Launch
from deskhand.task.text.plain_messages import without_paths
from deskhand.task.text.template import NUMBER
from deskhand.teaching.locators.value_locators import value_at
from deskhand.teaching.recording.gestures import Gesture
from deskhand_resources import vocabulary

WAIT_SECONDS = 3.0
COMPLAINT, UNCHANGED = "the screen says", "nothing changed"


class Actions:
    def __init__(
        self,
        hands: ActionExecutor,
        guard: Guard,
        toolbox: Toolbox,
        log: ActionLog,
        outputs: dict[str, str],
        look: Callable[[], ScreenView],
    ) -> None:
        self.look = look
        self._hands, self._guard, self._toolbox, self._log, self._outputs = hands, guard, toolbox, log, outputs
        self._executor = hands.executor
        self.complaint = ""  # the error message that appeared after the last step that may have changed data
        self.request = ""
        self.unanswered = False  # a press in a batch showed no result, whatever the later ones did
        self.fresh: set[int] = set()  # ids of the new windows that this run opened

    def do(self, deed: Deed, view: ScreenView, choice: ModelChoice) -> str:
        hands, point = self._hands, point_of(view, choice, deed)
        match deed.action:
            case "open":
                return self._open(deed.text, view)
            case "run_task":
                return self._run_task(deed, view)
            case "read_all":
                return self._read_all(deed.text, view)
            case "finish" | "give_up":
                raise Mistake("Look at the result first, and finish in a turn of its own.")
            case "remember" | "ask" | "wait":
                return self._aside(deed, view)
            case "scroll":
                hands.scroll(view, point or view.box.centre, deed)
            case "press":
                hands.press(view, deed)
            case "type" | "secret":
                self._type(deed, view, point)
            case _ if point is None:
                raise Mistake('Point with "item", "label", or "x" and "y".')
            case "read":
                return self._read(view, point, deed.text)
            case "hover":
                hands.hover(view, point)
            case "drag":
                if not (end := point_of(view, choice, end_of_drag(deed))):
                    raise Mistake('Say where to with "to_item", "to_label", or "to_x" and "to_y".')
                hands.drag(view, point, end, deed)
            case _:
                hands.click(view, point, deed)
        return self._result(self._log.acts[-1], view.screens[-1].window)

    def _result(self, act: Act, window: Window) -> str:
        change = transition(act.before, act.after, window, screen_of)
        # Only risky steps are checked, because a page that a link opens may mention errors for its own reasons.
        if act.at_stake and self._guard.may_see(change.after.window):
            said = next(iter(complaints(change.after, change.new).values()), "")
            if said or act.kind != "type":
                self.complaint = shown_as(said, self._log.unshown)
            if said:
                return f"{COMPLAINT} {quoted(self.complaint)}"
        return "the screen changed" if has_changed(act.before, act.after) else UNCHANGED

    def is_answered(self, result: str) -> bool:
        """Whether the last action, which had this result, has visibly done something."""
        act = self._log.acts[-1]
        return self.has_answered(act) if act.at_stake else result != UNCHANGED or self._guard.has_a_caret

    def has_answered(self, act: Act) -> bool:
        """Whether the screen reacted to the action with more than a hover highlight."""
        window = act.before.window_at(act.gesture.point) if act.gesture and act.gesture.points else act.before.active
        change = transition(act.before, act.after, window, screen_of)
        retitled = change.before.window.title != change.after.window.title
        return bool(retitled or change.opened or change.closed or change.new or change.lost)

    def _type(self, deed: Deed, view: ScreenView, point: Point | None) -> None:
        if not view.screens:
            raise Mistake("No window is in front. Open one first.")
        secret = (
            self._toolbox.secret(deed.text, view.screens[-1].window, self._guard) if deed.action == "secret" else ""
        )
        text = deed.text.removesuffix("\n")
        if not secret:
            self._read_if_copied(text, view)
        if point:
            self._hands.click(view, point, Deed(action="click"))
            if not secret and self._chooses(text, view, point, deed.commits):
                return
        if secret:
            self._log.secrets[deed.text] = secret
            self._hands.type_secret(view, deed.text, secret)
            return
        if text or text == deed.text:
            self._hands.type(view, text, deed.commits and text == deed.text)
            if (typed := self._log.acts[-1].gesture) and typed.secret:
                self._log.secrets[f"typed/{len(self._log.secrets)}"] = text
        if text != deed.text:
            self._hands.press(view, Deed(action="press", keys="enter", commits=deed.commits))

    def _chooses(self, text: str, view: ScreenView, point: Point, commits: bool) -> bool:
        """Click the option if a drop-down list has opened. Typing would leave it open, to swallow the next click."""
        screen = view.screen_at(point)
        if not (control := screen.at(screen.local(point)).control) or control.role != "dropdown":
            return False
        now = self.look()
        options = [one for one in now.elements if one.kind == "option" and one.text.casefold() == text.casefold()]
        if options:
            self._hands.click(now, options[0].box.centre, Deed(action="click", commits=commits))
        return bool(options)

    def _read_if_copied(self, text: str, view: ScreenView) -> None:
        """Record a read step if the text was copied from the screen, because the value will differ next time."""
        known = [self.request, *self._log.answers.values(), *self._outputs.values()]
        if len(text) < 3 or not re.search(r"[\d@]", text) or any(occurrences(text, said) for said in known):
            return
        texts = ((one.box, one.text if one.kind == "text" else one.value) for one in view.elements)
        shown = [(box, words) for box, words in texts if occurrences(text, words)]
        if len(shown) == 1 and [text] in ([shown[0][1]], re.findall(NUMBER, shown[0][1])):
            self._read(view, shown[0][0].centre, "")

    def _read(self, view: ScreenView, point: Point, name: str) -> str:
        if view.sheet and (cell := view.sheet.at(point)) and view.screen_at(point) is view.screens[-1]:
            state = view.sheet.state(cell)
            value, box = shown_as(state.text, self._log.unshown), state.box
            self._log.sheets.look(view.screens[-1].window.id, view.sheet, point)
        else:
            value, box, point = self._value_at(view.screen_at(point), point)
        own = tree.free_name(name_from(name) or "value", self._outputs)
        self._hands.announce(f'Read "{value}" as {own}', box)
        self._outputs[own], now = value, time.monotonic()
        self._log.readings[name if name and name not in self._log.readings else own] = value
        self._log.acts.append(Act(view.frame, view.frame, Gesture("read", now, now, point)))
        return "it is read"

    def _value_at(self, screen: Screen, point: Point) -> tuple[str, Box, Point]:
        if not (found := value_at(screen, screen.local(point))):
            raise Mistake("There is no text there.")
        screen, element = found
        words, box = tidy(element.value or element.name), screen.to_screen(element.visible)
        if holds_secret(words, self._log.unshown):
            raise Mistake("That is a secret.")
        try:
            value = read_value(screen, element, words)
        except Stuck as error:
            raise Mistake(str(error)) from error
        # If the line holds exactly one number, point at that number, as a person would.
        seen = subject_at(screen.pixels, screen.local(point))[1]
        reading = screen.canvas.read(seen.box) if len(seen.lines) == 1 else None
        if reading and len(numbers := list(re.finditer(rf"(?<!\w){NUMBER}(?!\w)", reading.text))) == 1:
            middle = reading.centres[(numbers[0].start() + numbers[0].end()) // 2]
            point = screen.to_screen(seen.box).moved(middle, 0).x, screen.to_screen(seen.box).centre[1]
        return value, box, point

    def _read_all(self, name: str, view: ScreenView) -> str:
        self._hands.announce(f"Read all of {name or view.title}", None)
        if not (name or view.screens):
            raise Mistake("No window is in front. Open one first.")
        try:
            file = name and self._toolbox.shared_file(name, self._guard)
            lines = bounded(lines_in(file) if file else lines_on(view.screens[-1], view.sheet), self._log.unshown)
        except BadInput as error:
            raise Mistake(without_paths(str(error))) from error
        self._guard.heed(lines)
        self._log.whole_texts.append("\n".join([f"All of {quoted(name or view.title)}:", *lines]))
        is_whole = file or view.screens[-1].sees_beyond_view
        return "it is under What you read in full" + ", but only as far as it is in view" * (not is_whole)

    def _open(self, what: str, view: ScreenView) -> str:
        executor, desktop = self._executor, self._executor.desktop
        self._hands.announce(f"Open {what}", None)
        windows = (w for w in (*view.frame.windows, *desktop.hidden_windows()) if w.kind in ("main", "dialog"))
        if window := next((w for w in windows if what and w.title == what and self._guard.may_see(w)), None):
            self._guard.enter(window, f"Switch to {what}")
            desktop.activate(window)
            executor.until(lambda frame: frame.active.id == window.id, ACTIVATION_SECONDS)
            launch = Launch()
        else:
            opening = self._toolbox.opening(what, self._guard)
            if opening.site:
                self._guard.site(opening.site)
            elif opening.window_class:
                self._guard.program(opening.name, opening.window_class)
            self._launch(launch := opening.launch, opening.name)
        executor.settle(0.5, TITLE_SECONDS)
        self._log.acts.append(Act(view.frame, desktop.grab(), label=what, opened=launch))
        return "it is in front"

    def _launch(self, launch: Launch, name: str) -> None:
        executor, desktop = self._executor, self._executor.desktop
        before, afresh = executor.look(), desktop.opens_afresh(launch.command)
        self._hands.sending()
        desktop.launch(launch.command, launch.folder)

        def came(frame: Frame) -> bool:
            """Whether a new window is active, or a new tab: the user's own browser may only add a tab."""
            old = before.window(frame.active.id)
            is_tab = not afresh and old and old.title != frame.active.title and vocabulary("browsers").search(old.app)
            return bool(frame.active.id and (not old or is_tab))

        if not executor.until(came, LAUNCH_SECONDS):
            raise Stuck(f"I started {name}, but no window came.")
        window = executor.frame.active
        self._guard.permissions.programs.add(window.app.casefold())
        self._guard.opened.add(window.pid)
        desktop.claim(window, for_run=afresh)
        self.fresh |= {window.id} if afresh else set()
        executor.until(lambda frame: len(executor.pixels(frame.active).canvas.phrases) > 0, TITLE_SECONDS)

    def _run_task(self, deed: Deed, view: ScreenView) -> str:
        if not all("=" in value for value in deed.values):
            raise Mistake('Give each of the "values" as slot=value.')
        self._hands.announce(f'Run the task "{deed.text}"', None)
        given = {name.strip(): value for name, _, value in (value.partition("=") for value in deed.values)}
        done = self._toolbox.run_task(deed.text, given, self._guard)
        self._guard.forget_caret()
        self._executor.caret_moved, self.complaint = False, ""  # any input heard came from the task, not the user
        self._log.secrets |= {f"{done.task.name}/{name}": text for name, text in done.secrets.items()}
        for name, value in done.outputs.items():
            self._outputs[tree.free_name(name, self._outputs)] = value
        self._log.acts.append(Act(view.frame, self._executor.desktop.grab(), task=done))
        return f"it is done, and read {quoted(done.outputs)}" if done.outputs else "it is done"

    def _aside(self, deed: Deed, view: ScreenView) -> str:
        if deed.action == "wait":
            self._hands.announce("Wait", None)
            changed = self._executor.until(lambda frame: has_changed(view.frame, frame), WAIT_SECONDS)
            return "the screen changed" if changed else UNCHANGED
        if not (text := " ".join(deed.text.split())[:500]):
            raise Mistake('Give the "text".')
        if vocabulary("secrets").search(text):
            raise Mistake("Passwords are neither asked for nor remembered. Use a secret by its name, or give up.")
        if deed.action == "ask":
            self._hands.announce(f"Ask you: {text}", None)
            self._log.answers[text] = answer = self._toolbox.ask(text)
            return f"the user says {quoted(answer)}"
        # A note comes back in later runs, so a page must not be able to plant one.
        self._hands.announce(what := f'Remember "{text}"', None)
        self._guard.step(what, at_stake=True)
        self._toolbox.remember(text, view.frame.active)
        return "it is noted"
