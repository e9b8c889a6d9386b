"""The agent loop: observe the screen, ask the model and act, until the model finishes or a limit is reached."""

import contextlib
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from deskhand.agent import prompt
from deskhand.agent.action_executor import REACTION_SECONDS, ActionExecutor, has_changed
from deskhand.agent.actions import COMPLAINT, Actions
from deskhand.agent.aiming import OutOfView, carried_over
from deskhand.agent.limits import Budget
from deskhand.agent.models.exchanges import Question
from deskhand.agent.models.language_model import Model, ModelError
from deskhand.agent.prompt import Briefing, quoted
from deskhand.agent.reply import Deed, Mistake, Reply, TaskAccount, parse
from deskhand.agent.safety.guard import Guard
from deskhand.agent.screen_view import ScreenView, shown_as, view_of
from deskhand.agent.toolbox import ActionLog, Toolbox
from deskhand.agent.turn_parts import deeds_of, in_words
from deskhand.agent.whole_texts import with_what_the_application_tells
from deskhand.desktop.protocol import Desktop
from deskhand.replay.executor import Executor
from deskhand.replay.interpreter import Options
from deskhand.task.display.geometry import Box
from deskhand.task.errors import DesktopError, Stuck
from deskhand.task.run import Run, StepTrace

SCROLLS = 2  # a tree may still have the old places after the first
LEFT_OUT = " The actions after it were left out."


@dataclass
class Turn:
    question: Question
    reply: Reply | None = None
    result: str = ""
    failed: bool = False


class Agent:
    def __init__(
        self, model: Model, toolbox: Toolbox, guard: Guard, budget: Budget, run: Run, desktop: Desktop, options: Options
    ) -> None:
        self._model, self._toolbox, self.guard, self._budget = model, toolbox, guard, budget
        self._run, self._options = run, options
        self.executor = Executor(desktop, options)
        self.log, self.turns = ActionLog(), list[Turn]()
        self._hands = ActionExecutor(self.executor, guard, self.log)
        self._hands.announce, self._hands.sending = self._announce, self._sending
        self._actions = Actions(self._hands, guard, toolbox, self.log, run.outputs, self.observe)
        self._briefing, self._doing, self._why, self._started = Briefing(""), 1, "", 0.0
        # This context wraps each wait for the model. No input is sent then, so a person can take over the desktop.
        self.thinking: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext
        self.vet: Callable[[Deed], None] = lambda deed: None  # raises Mistake to reject an action
        self.answer, self.account = "", TaskAccount()  # what the model said of the task, when it finished
        self._announced: list[str] = []

    def solve(self, briefing: Briefing, is_reached: Callable[[], bool] = lambda: False) -> str:
        """Run the loop and return the model's final answer. The caller must hold the desktop's lease."""
        self._briefing, self._actions.request = briefing, briefing.request
        briefing.whole_texts = self.log.whole_texts
        with self.executor.desktop.listen(self.executor.hear), contextlib.closing(self):
            while not is_reached():
                self._budget.begin_turn(self._model.tokens)
                view = self.observe()
                notes = self._toolbox.notes_on(view.frame.active) if view.screens else []
                self.turns.append(turn := Turn(prompt.question(briefing, view, self._model.choice, notes)))
                done = list[str]()
                try:
                    with self.thinking():
                        turn.reply = reply = parse(self._model.ask(turn.question, self._budget.seconds_left))
                    self._orient(reply)
                    self._budget.check_progress(view, reply)
                    if reply.action in ("finish", "give_up"):
                        return self._conclude(reply)
                    self._do_turn(reply, view, done, is_reached)
                except Mistake as mistake:
                    done.append(self.shown(f"Not done: {mistake}"))
                    turn.failed = True
                turn.result = "\n   ".join(done)
                briefing.note_turn(self._why if turn.reply else "", turn.result)
                self._budget.note(done[0].removeprefix("Not done: ") if turn.failed and len(done) == 1 else "")
        return ""

    def reconsider(self, faults: Sequence[str]) -> TaskAccount | None:
        """Ask the model to describe the task once more. Whatever action it names is not carried out."""
        with contextlib.suppress(Mistake, ModelError), self.thinking():
            reply = parse(self._model.ask(prompt.about_keeping(self._briefing, list(map(self.shown, faults)))))
            return reply.keep if reply.action == "finish" else None
        return None

    def shown(self, text: str) -> str:
        """Return the text on one line, or hidden if it has a secret."""
        return quoted(shown_as(text, self.log.unshown))[1:-1].replace('\\"', '"')

    def observe(self) -> ScreenView:
        if obstacle := self.executor.desktop.obstacle():
            raise Stuck(obstacle)
        frame = self._hands.begin_turn()
        if self.log.acts:  # the page may have gone on loading since the last action
            self.log.acts[-1].after = frame
        view = view_of(frame, self.guard.may_see, secrets := self.log.unshown, lambda: self.executor.wait(0))
        self.guard.see(view := with_what_the_application_tells(view, self.executor.accessibility, secrets))
        return view

    def _orient(self, reply: Reply) -> None:
        briefing = self._briefing
        if (plan := reply.plan or briefing.plan or [briefing.request[:120]]) != briefing.plan:
            briefing.plan = plan
            self._options.watcher({"event": "plan", "steps": plan, "by_model": True})
        self._doing = min(max(reply.doing or self._doing, 1), len(plan))
        self._why = f"{reply.observation} {reply.reasoning}".strip()
        briefing.notes += [quoted(reply.note)] * bool(reply.note)

    def _do_turn(self, reply: Reply, seen: ScreenView, done: list[str], is_reached: Callable[[], bool]) -> None:
        """Carry out the turn's actions until one goes wrong, and add a line about each to `done`."""
        deeds, view = deeds_of(reply), seen
        with self.guard.for_rows(reply.rows, "; ".join(map(in_words, (reply, *reply.then)))):
            for index, deed in enumerate(deeds):
                if index and deeds[index - 1].action != "read":
                    view = self.observe()
                try:
                    result, view = self._act_in_view(deed if view is seen else carried_over(deed, seen, view), view)
                except Mistake as mistake:
                    raise Mistake(f"{in_words(deed)}: {mistake}" + LEFT_OUT * (index + 1 < len(deeds))) from mistake
                done.append(f"{self.shown('; '.join(self._announced))} -> {result}")
                self._briefing.notes += [self.shown(one) for one in self._announced if one.startswith('Read "')]
                if index + 1 < len(deeds) and (result.startswith(COMPLAINT) or is_reached()):
                    done.append(LEFT_OUT.strip())
                    return
                # The next action would go to the record that still shows.
                if reply.rows and deed.action in ("click", "press") and not self._actions.is_answered(result):
                    self._actions.unanswered |= self.guard.at_stake
                    raise Mistake(f"The screen showed no answer to that.{LEFT_OUT}")
                self._budget.check_time()

    def _act_in_view(self, deed: Deed, view: ScreenView) -> tuple[str, ScreenView]:
        for _ in range(SCROLLS):
            try:
                return self._act(deed, view), view
            except OutOfView as hidden:
                if not (hidden.handle and self.executor.accessibility.scroll_to(hidden.handle)):
                    raise
            self.executor.until(partial(has_changed, view.frame), REACTION_SECONDS)
            view = self.observe()
        return self._act(deed, view), view

    def _act(self, deed: Deed, view: ScreenView) -> str:
        self.vet(deed)
        self.guard.at_stake, first, self._announced = False, len(self._run.steps), []
        result = ""
        try:
            return (result := self._actions.do(deed, view, self._model.choice))
        finally:
            if len(self._run.steps) > first:
                self._close_step(result)

    def _conclude(self, reply: Reply) -> str:
        """Return the model's final answer, but only if the screen supports its claim to be done."""
        answer, acts = " ".join(reply.text.split()), self.log.acts
        if reply.action == "give_up":
            raise Stuck(f"The model gave up: {answer or 'it did not say why'}")
        self.vet(reply)
        self.answer, self.account = answer, reply.keep
        if self._actions.complaint:
            raise Stuck(
                f'The model says that it is done, but the screen says "{self._actions.complaint}". Please check.'
            )
        only_opens = re.match(
            r"(?i)\s*(?:please,? )?(?:open|go to|visit|show|start|launch|scroll)\b", self._briefing.request
        )
        if not self.log.whole_texts and not any(
            only_opens or act.kind not in ("open", "hover", "wheel") for act in acts
        ):
            raise Mistake("Nothing was done or read yet. Read the answer off the screen, or give up.")
        last = next((act for act in reversed(acts) if act.at_stake), None)
        is_a_press = last and (last.commits or last.kind == "click" or last.label == "enter")
        if self._actions.unanswered or (last and is_a_press and not self._actions.has_answered(last)):
            raise Stuck("The model says that it is done, but the screen showed no answer to its step. Please check.")
        return answer

    def _announce(self, deed: str, box: Box | None) -> None:
        steps = self._run.steps
        self._announced.append(deed)
        if self._started:
            self._close_step("")
        steps.append(StepTrace(len(steps) + 1, deed, chose=box, why=self._why, path=self._run.at))
        self._started = time.monotonic()
        self._options.watcher(
            {"event": "step", "number": self._doing, "of": len(self._briefing.plan), "description": deed}
        )
        self._options.keep(self._run, "before", self.executor.frame)

    def _sending(self) -> None:
        step = self._run.steps[-1]
        step.sent, step.final = True, self.guard.at_stake
        self._options.keep(self._run, "before", self.executor.frame)

    def _close_step(self, result: str) -> None:
        step = self._run.steps[-1]
        step.evidence, step.seconds, self._started = result, round(time.monotonic() - self._started, 2), 0.0
        self._options.keep(self._run, "after", self.executor.frame)

    def close(self) -> None:
        self.executor.close()
        with contextlib.suppress(DesktopError):
            self.executor.desktop.keep_only(self._actions.fresh)
