"""Asks a model for the one step that a run is stuck at."""

from dataclasses import replace

from deskhand.agent.learning.model_lesson import lesson_of
from deskhand.agent.prompt import Briefing
from deskhand.agent.reply import Deed, Mistake
from deskhand.desktop.protocol import Desktop
from deskhand.replay.acting.effect_check import expects_nothing, judge
from deskhand.screen.screens import screen_of
from deskhand.screen.transition import transition
from deskhand.service.context import JobContext
from deskhand.service.library.library import Library
from deskhand.service.model_runs import briefings, model_settings, solve
from deskhand.service.runs import execution, run_records
from deskhand.task.errors import BadInput, Stuck
from deskhand.task.formats.portability import same_program
from deskhand.task.model.step_parts import gestures_of, is_plain, slots_of
from deskhand.task.model.steps import Pointed, Read, Step
from deskhand.task.model.tasks import Launch
from deskhand.task.plan import Plan
from deskhand.task.run import Run
from deskhand.task.text import template
from deskhand.task.wording import describe_step
from deskhand.teaching.merging import shown_steps
from deskhand.teaching.slots.sentence import Sentence

MOST_TURNS = 5
EFFECT_SECONDS = 3.0


def stuck_step(planned: Plan, run: Run) -> Step:
    """Returns the step that the run is stuck at. Raises BadInput if a model must not be asked about it."""
    is_untouched = run.is_at_a_step and not run.steps[-1].sent
    if not is_untouched or not isinstance(step := gestures_of(planned.steps[planned.position(run)])[0], Pointed):
        raise BadInput("A model can only look for a target that I did not find. Check what was done, or show me.")
    if slots_of(step) or not is_plain(step):
        raise BadInput("This step picks something by its name, and a model might pick another. Show it to me.")
    return step


def steps_by_model(
    library: Library,
    planned: Plan,
    run: Run,
    number: int,
    secrets: dict[str, str],
    desktop: Desktop,
    context: JobContext,
) -> tuple[list[Step], Sentence]:
    """Has the model do the stuck step, and returns the steps it took. Raises Stuck unless the taught effect follows."""
    stuck, values, before = (
        stuck_step(planned, run),
        planned.values | run.outputs,
        execution.described(library, desktop),
    )
    if shown_steps.shows(stuck, [before], values):
        raise BadInput("The step's target shows, or shows twice, so there is nothing for a model to find. Show me.")
    if not same_program(before.active.app, stuck.place.app):
        raise BadInput(f"{stuck.place.app} is not in front. Bring it back as the run left it, or run the task afresh.")
    model, limits = (
        model_settings.model_for(library, context),
        replace(model_settings.limits(library), turns=MOST_TURNS),
    )
    permissions = briefings.permissions_for(library, "", desktop, context)
    unprovable = isinstance(stuck, Read) or expects_nothing(stuck.effect)
    if unprovable:  # only a person can say whether the model chose well
        permissions.approved, permissions.advice = (
            False,
            "Nothing on the screen would show whether it is the right one.",
        )
    if not run_records.claim(library, number, run):
        raise BadInput(f"Run {number} is going on already.")
    with solve.working(library, run, number, model, permissions, limits, desktop, context.quietly(), secrets) as (
        agent,
        _,
    ):
        acts, executor, outputs = agent.log.acts, agent.executor, dict(run.outputs)
        agent.guard.doubts_all = stuck.commits or unprovable

        def vet(deed: Deed) -> None:
            if deed.action not in ("click", "hover", "scroll", "drag", "wait", *["read"] * isinstance(stuck, Read)):
                raise Mistake(
                    "The step is not done yet, and that action is not for it. Point at its target, or give up."
                )

        def is_reached() -> bool:
            if not acts or not (gesture := (act := acts[-1]).gesture) or gesture.kind in ("wheel", "hover"):
                return False
            if isinstance(stuck, Read):
                if gesture.kind == "read":
                    agent.guard.step(run.steps[-1].description, at_stake=False)
                return gesture.kind == "read"
            window = act.before.window_at(gesture.point)
            seen = executor.until(
                lambda frame: (
                    judge(
                        stuck,
                        transition(act.before, executor.described(frame, [frame.active]), window, screen_of),
                        values,
                        True,
                    ).seen
                ),
                EFFECT_SECONDS,
            )
            act.after = executor.settle(0.3, 1)
            if not seen and (act.at_stake or stuck.commits):
                run.past = True  # it may have gone through, and must not be repeated
                raise Stuck("The model's step did not bring what the lesson did. Please check.")
            return seen

        agent.vet = vet
        request = (
            f'A taught task is stuck: "{template.fill(planned.task.sentence, run.values)}". Do only this one step, '
        )
        request += f"whose target may have another name or place now: {describe_step(stuck, values)}"
        try:
            agent.solve(Briefing(request), is_reached)
        finally:
            run.outputs.clear()
            run.outputs |= outputs
        sentence = shown_steps.sentence_for(stuck, values)
        steps = lesson_of(agent.log, sentence, lambda window, moment: Launch()).steps
        run.status = "stuck"
    return steps, sentence
