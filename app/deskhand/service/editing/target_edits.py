"""Changes what a step acts on, and what shows that it worked."""

from msgspec.structs import replace

from deskhand.controls.lesson_view import Scene
from deskhand.screen.screen import Screen
from deskhand.screen.transition import Transition
from deskhand.service.editing.step_places import Parts, instead_of, step_in, with_step
from deskhand.service.lessons.taught_screens import shown_gesture, taught_screen
from deskhand.service.library.library import Library
from deskhand.service.library.text_limits import check_text
from deskhand.task import tree
from deskhand.task.display.geometry import Box, Point
from deskhand.task.errors import BadInput
from deskhand.task.model.step_effects import Effect, Sign
from deskhand.task.model.step_parts import by_a_click, is_in_row, recast, understood
from deskhand.task.model.steps import Click, Clicking, Fill, Node, Pointed, Read, Step, Typing
from deskhand.task.model.tasks import Block, Task
from deskhand.task.step_risk import can_be_pointed_anew, plainly_commits
from deskhand.task.text import template
from deskhand.task.text.template import ANY_TEXT, Hole
from deskhand.teaching.jobs.row_loops import first_row_loop
from deskhand.teaching.jobs.row_sightings import Round, Sighting, sightings_of
from deskhand.teaching.jobs.row_targets import NotInRow, steps_in_row
from deskhand.teaching.locators.retargeting import aimed_at, in_terms_of, lesson_values, sentence_as_taught
from deskhand.teaching.slots.scrubbing import with_slot

_SHOW_AGAIN = "Show me the step again instead."


def sighting_of(gesture: Step, screen: Screen, point: Point) -> Sighting | None:
    """Returns the row of a list that the point is in."""
    return next(iter(sightings_of(Scene(gesture, screen, Transition(screen, screen, [], False), point), ())), None)


def with_target(library: Library, task: Task, number: int, point: Point) -> Task:
    """`point` is on the step's taught screen."""
    step = step_in(task, number)
    old, taught = shown_gesture(step), taught_screen(library, task, step)
    if not (taught and isinstance(old, Pointed) and can_be_pointed_anew(step)):
        raise BadInput(f"This step cannot be changed on a picture. {_SHOW_AGAIN}")
    if not taught.screen.box.holds(point):
        raise BadInput("That point is outside the picture.")
    sentence = sentence_as_taught(task, number)
    new: Step = aimed_at(old, taught.screen, point, sentence, types_next=isinstance(step, Typing))
    if old.target.in_row and (sighting := sighting_of(new, taught.screen, point)):
        try:
            one = Round(sighting, [new], {new.id: sighting})
            (new,) = steps_in_row(one, [one], sentence)
        except NotInRow:
            raise BadInput(f"I cannot tell that from the rest of its row. {_SHOW_AGAIN}") from None
    assert isinstance(new, Pointed)
    target = replace(in_terms_of(task, new.target, sentence), shown_at=old.target.shown_at or old.target.box)
    new = replace(new, target=target)
    if isinstance(step, Fill):
        return instead_of(task, replace(by_a_click(step), field=target, into=None, ways=()))
    new = understood(recast(new, Click)) if isinstance(new, Clicking) else new
    # What the old target brought about says nothing of the new one.
    effect = Effect(repaints=isinstance(new, Clicking), seconds=step.effect.seconds, is_unseen=True)
    new = replace(new, effect=effect, other_effects=(), ways=(), download=None)
    return instead_of(task, replace(new, commits=step.commits or plainly_commits(new)))


def for_the_first_row(library: Library, task: Task, number: int) -> Task:
    """Makes a step that was taught in a list's top row, and those after it, work on whichever row is on top."""
    step = step_in(task, number)
    taught, gesture = taught_screen(library, task, step), shown_gesture(step)
    sighting = sighting_of(gesture, taught.screen, taught.point) if taught and taught.point else None
    if not sighting or sighting.row is not sighting.shown.rows[0] or any(map(is_in_row, tree.steps_in(task.steps))):
        raise BadInput("That step was not taught in the first row of a list.")

    def looped(parts: Parts, at: int) -> Parts:
        steps = [part for part in parts[at:] if not isinstance(part, Block)]
        if len(steps) < len(parts[at:]):
            raise BadInput("The steps after this one have a loop or a condition of their own. Teach the task again.")
        sentence = sentence_as_taught(task, number)
        each = first_row_loop(sighting, steps, sentence)
        each = replace(each, rows=in_terms_of(task, each.rows, sentence))
        return (*parts[:at], replace(each, id=max(node.id for node in tree.records_in(task, Node)) + 1))

    try:
        return with_step(task, number, looped)
    except NotInRow:
        raise BadInput(f"I cannot tell that from the rest of its row. {_SHOW_AGAIN}") from None


def with_success(task: Task, number: int, words: str | None) -> Task:
    """The step has worked once these words appear. With "" any change will do, and with None nothing is needed."""
    step = step_in(task, number)
    if isinstance(step, Typing | Read) or step.download:
        raise BadInput("This step checks its own result, which cannot be changed.")
    effect = Effect(
        repaints=words is not None,
        seconds=step.effect.seconds,
        usual_complaints=step.effect.usual_complaints,
        is_unseen=True,
    )
    effect = effect if words is None else replace(effect, opens=step.effect.opens, closes=step.effect.closes)
    if words := " ".join((words or "").split()):
        check_text(words, "The words")
        pattern = str(Hole(ANY_TEXT)).join(map(template.escape, words.split("…")))
        for name, value in sorted(lesson_values(task).items(), key=lambda pair: -len(pair[1])):
            pattern = with_slot(pattern, value, Hole(name))
        inside = f"{Hole(ANY_TEXT)} {pattern} {Hole(ANY_TEXT)}"  # the user may give only a part of the message
        effect = replace(effect, signs=(Sign(inside, words, Box(0, 0, 1, 1)),), new_items=1)
    return instead_of(task, replace(step, effect=effect, other_effects=()))
