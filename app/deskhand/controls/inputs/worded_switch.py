"""Works a button whose label is its state, such as "Off" and "On", or "Follow" and "Following"."""

from msgspec.structs import replace

from deskhand.controls.control import Control
from deskhand.controls.hands import ANSWER_SECONDS, Hands
from deskhand.controls.lesson_view import Interpretation, LessonView
from deskhand.screen.contents.displayed import name_of
from deskhand.task import step_risk
from deskhand.task.model.step_parts import recast
from deskhand.task.model.steps import Flip, Step
from deskhand.task.text.template import escape, slots_in


class WordedSwitch(Control):
    name, order, steps = "worded switch", 51, (Flip,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last = lesson.recent[-1]
        if not (click := last.click) or click.commits or click.target.kind != "text" or slots_in(click.target.text):
            return None
        # "Save" may turn into "Saved", and that says nothing about the entries of another run.
        if any(step_risk.enters(step, None) for passage in lesson.unsaved() for step in passage.steps):
            return None
        button, after = last.scene.element.control, last.scene.after
        now = after.by_handle.get(button.handle) if button and button.role == "button" and after else None
        if not (button and now) or click.effect.lost_items > 1 or click.effect.opens:
            return None
        state = name_of(now)
        if state == name_of(button) or not state.replace(" ", "").isalpha():  # a count or a progress note is no state
            return None
        return Interpretation(1, [recast(click, Flip, state=state)])

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Flip) and step.target.kind == "text"
        switched = replace(step.target, text=escape(step.state), picture=None)
        hands.until(lambda: hands.sees(step.target, step.place) or hands.sees(switched, step.place), ANSWER_SECONDS)
        if hands.sees(switched, step.place) and not hands.sees(step.target, step.place):
            hands.find(switched, step.place)  # this rules out a namesake
            return "it was so already"
        return hands.do(step)
