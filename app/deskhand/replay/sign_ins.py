"""Notices that an application asks to sign in during a run, and takes the run through that."""

import itertools
from collections.abc import Callable, Sequence
from functools import cached_property

from deskhand.controls.navigation.sign_in import is_asked_for
from deskhand.replay.finding.search import Search
from deskhand.replay.run_hands import RunHands
from deskhand.task import tree
from deskhand.task.errors import Stuck
from deskhand.task.model.step_parts import gestures_of
from deskhand.task.model.steps import Step
from deskhand.task.plan import Plan
from deskhand.task.run import Run

# Stages of signing in that one run may be sent through unasked: twice a name, a password and a code.
MOST_STAGES = 6
NEXT_STAGE_SECONDS = 4.5

Stage = Sequence[Step]  # one form of a sign-in
StepDoer = Callable[[Step, Step], None]  # does a step, given the one that follows


class StartOver(Exception):
    """Signing in again has lost the run's place, and nothing is saved yet."""


class SignInPrompts:
    def __init__(
        self, plan: Plan, run: Run, hands: RunHands, search: Search, others: Callable[[], Sequence[Stage]]
    ) -> None:
        """`others` gives the stages that other tasks know."""
        self._plan, self._run, self._hands, self._search, self._others = plan, run, hands, search, others
        self._stages_done = 0

    @cached_property
    def _own_stages(self) -> list[Stage]:
        return [*tree.sign_ins_of(self._plan.task)]

    @cached_property
    def _stages(self) -> list[Stage]:
        return [*self._own_stages, *self._others()]

    def asked_for(self) -> Stage:
        """Return the stage that the screen asks for: this task's, or another's for the same site."""
        for stage in self._stages if self._stages_done < MOST_STAGES else ():
            place = stage[0].place
            sites = {place.site, ""} if stage in self._own_stages else {place.site} - {""}
            is_at_site = any(screen.site_of() in sites for screen in self._hands.screens(place))
            if is_at_site and is_asked_for(stage, self._hands):
                return stage
        return ()

    def pass_stages(self, waiting: Step, do: StepDoer) -> None:
        """Fill in every form that is asked for, until the waiting step can be done."""
        while stage := self.asked_for():
            self._stages_done += 1
            for one, later in zip(stage, [*stage[1:], waiting], strict=True):
                do(one, later)
            self._hands.until(lambda: self.asked_for() or self._search.shows([waiting]), NEXT_STAGE_SECONDS)

    def sign_in_halfway(self, index: int, waiting: Step, do: StepDoer) -> None:
        """What was filled in before the session ended may be gone, and then the run starts over or stops."""
        steps = self._run.steps
        unsaved = list(itertools.takewhile(lambda one: not one.final or not one.sent, reversed(steps)))
        has_entries, has_saved = any(one.enters and one.sent for one in unsaved), len(unsaved) < len(steps)
        self.pass_stages(waiting, do)
        is_first = all(one.signs_in for one in self._plan.steps[:index])
        if not has_entries and (is_first or self._search.shows(gestures_of(waiting)[:1])):
            return
        if has_saved or self._run.loops:
            raise Stuck("I had to sign in again halfway, and lost my place. Check what was saved, and do the rest.")
        raise StartOver

    def send(self, step: Step, following: Sequence[Step | None]) -> None:
        """Send the form, and wait only until it goes. What follows depends on where the session ended."""
        stage = next((stage for stage in self._stages if step in stage), [step])
        self._hands.do(step, checked=True)

        def is_through() -> bool:
            return not is_asked_for(stage, self._hands) or self._search.shows(following, must_be_new=True)

        if not self._hands.until(is_through):
            raise Stuck("The application did not let me in. Sign in yourself, and let me go on: deskhand continue")
        self._run.steps[-1].evidence = "the form went away"
