"""The agent loop: observe the screen, ask the model and act, until the model finishes or a limit is reached."""

import contextlib
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from deskhand.agent import prompt
from deskhand.agent.action_executor import ActionExecutor
from deskhand.agent.actions import Actions
from deskhand.agent.limits import Budget
from deskhand.agent.models.exchanges import Question
from deskhand.agent.models.language_model import Model
from deskhand.agent.prompt import Briefing, quoted
from deskhand.agent.reply import Mistake, Reply, parse
from deskhand.agent.safety.guard import Guard
from deskhand.agent.screen_view import ScreenView, view_of
from deskhand.agent.toolbox import ActionLog, Toolbox
from deskhand.desktop.protocol import Desktop
from deskhand.replay.executor import Executor
from deskhand.replay.interpreter import Options
from deskhand.task.display.geometry import Box
from deskhand.task.errors import DesktopError, Stuck
from deskhand.task.run import Run, StepTrace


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
        self._hands = ActionExecutor(self.executor, guard, self.log.acts)
        self._hands.announce, self._hands.sending = self._announce, self._sending
        self._actions = Actions(self._hands, guard, toolbox, self.log, run.outputs)
        self._briefing, self._doing, self._why, self._started = Briefing(""), 1, "", 0.0
        # This context wraps each wait for the model. No input is sent then, so a person can take over the desktop.
        self.thinking: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext
        self.hidden: set[str] = set()  # secrets that this run has not used, but that a page may show
        self.vet: Callable[[Reply], None] = lambda reply: None  # raises Mistake to reject a reply

    def solve(self, briefing: Briefing, is_reached: Callable[[], bool] = lambda: False) -> str:
        """Run the loop and return the model's final answer. The caller must hold the desktop's lease."""
        self._briefing, self._actions.request = briefing, briefing.request
        with self.executor.desktop.listen(self.executor.hear), contextlib.closing(self):
            while not is_reached():
                self._budget.begin_turn(self._model.tokens)
                view = self.observe()
                notes = self._toolbox.notes_on(view.frame.active) if view.screens else []
                self.turns.append(turn := Turn(prompt.question(briefing, view, self._model.choice, notes)))
                try:
                    with self.thinking():
                        turn.reply = reply = parse(self._model.ask(turn.question, self._budget.seconds_left))
                    self._orient(reply)
                    self._budget.check_progress(view, reply)
                    if reply.action in ("finish", "give_up"):
                        return self._conclude(reply)
                    turn.result = self._act(reply, view)
                except Mistake as mistake:
                    turn.result, turn.failed = str(mistake), True
                briefing.steps.append(f"{quoted(turn.reply.deed) if turn.reply else 'No action'} -> {turn.result}")
                self._budget.note(turn.result if turn.failed else "")
        return ""

    def observe(self) -> ScreenView:
        if obstacle := self.executor.desktop.obstacle():
            raise Stuck(obstacle)
        frame = self._hands.begin_turn()
        if self.log.acts:  # the page may have gone on loading since the last action
            self.log.acts[-1].after = frame
        return view_of(
            frame, self.guard.may_see, {*self.log.secrets.values(), *self.hidden}, lambda: self.executor.wait(0)
        )

    def _orient(self, reply: Reply) -> None:
        briefing = self._briefing
        if (plan := reply.plan or briefing.plan or [briefing.request[:120]]) != briefing.plan:
            briefing.plan = plan
            self._options.watcher({"event": "plan", "steps": plan, "by_model": True})
        self._doing = min(max(reply.doing or self._doing, 1), len(plan))
        self._why = f"{reply.observation} {reply.reasoning}".strip()

    def _act(self, reply: Reply, view: ScreenView) -> str:
        self.vet(reply)
        self.guard.at_stake, first = False, len(self._run.steps)
        result = ""
        try:
            return (result := self._actions.do(reply, view, self._model.choice))
        finally:
            if len(self._run.steps) > first:
                self._close_step(result)

    def _conclude(self, reply: Reply) -> str:
        """Return the model's final answer, but only if the screen supports its claim to be done."""
        answer, acts = " ".join(reply.text.split()), self.log.acts
        if reply.action == "give_up":
            raise Stuck(f"The model gave up: {answer or 'it did not say why'}")
        self.vet(reply)
        if self._actions.complaint:
            raise Stuck(
                f'The model says that it is done, but the screen says "{self._actions.complaint}". Please check.'
            )
        only_opens = re.match(
            r"(?i)\s*(?:please,? )?(?:open|go to|visit|show|start|launch|scroll)\b", self._briefing.request
        )
        if not any(only_opens or act.kind not in ("open", "hover", "wheel") for act in acts):
            raise Mistake("Nothing was done or read yet. Read the answer off the screen, or give up.")
        last = next((act for act in reversed(acts) if act.at_stake), None)
        if (
            last
            and (last.commits or last.kind == "click" or last.label == "enter")
            and not self._actions.has_answered(last)
        ):
            raise Stuck("The model says that it is done, but the screen showed no answer to its step. Please check.")
        return answer

    def _announce(self, deed: str, box: Box | None) -> None:
        steps = self._run.steps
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
