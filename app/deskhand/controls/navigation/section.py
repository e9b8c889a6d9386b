"""Opens a collapsed section. One that is open is left alone, as a click would collapse it."""

from deskhand.controls.control import Control
from deskhand.controls.hands import ANSWER_SECONDS, Hands
from deskhand.controls.lesson_view import Interpretation, LessonView, Passage
from deskhand.screen.element import Element
from deskhand.task.display.accessible import State
from deskhand.task.errors import Stuck
from deskhand.task.model.step_parts import recast
from deskhand.task.model.steps import Clicking, Step, Unfold
from deskhand.task.risk import risk_of
from deskhand.task.wording import words_on
from deskhand_resources import vocabulary

_FOLDS = State.EXPANDED | State.FOLDED
# Opening a section may remove this many texts and icons: its arrow, and a hint.
MOST_LOST = 2


class Section(Control):
    name, order, steps = "section", 55, (Unfold,)

    def recognise(self, lesson: LessonView) -> Interpretation | None:
        last = lesson.recent[-1]
        if (
            (click := last.click)
            and _only_unfolds(click)
            and last.scene.after
            and (fold := fold_of(last.scene.element))
        ):
            now = last.scene.after.by_handle.get(fold.handle)
            # A click that also selects an entry of a tree is needed even if the entry is open, so it stays a click.
            if now and State.FOLDED in fold.states and now.states & (_FOLDS | State.SELECTED) == State.EXPANDED:
                return Interpretation(1, [recast(click, Unfold)])
        if len(lesson.recent) > 1 and _has_unfolded(before := lesson.recent[-2], last):
            before.steps = [recast(before.step, Unfold)]
        return None

    def operate(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Clicking)
        fold = fold_of(hands.find(step.target, step.place).element)
        if fold and State.EXPANDED in fold.states:
            hands.settle()
            fold = fold_of(hands.find(step.target, step.place).element)
        is_open = State.EXPANDED in fold.states if fold else hands.next_shows()
        return "it was open already" if is_open else hands.do(step, checked=fold is not None)

    def check(self, step: Step, hands: Hands) -> str:
        assert isinstance(step, Clicking)

        def is_open() -> bool:
            found = hands.sees(step.target, step.place)
            return not (found and (fold := fold_of(found.element))) or State.EXPANDED in fold.states

        if not hands.until(is_open, ANSWER_SECONDS):
            raise Stuck("I clicked it, but it stayed folded. Please check.")
        return ""


def fold_of(element: Element) -> Element | None:
    """Return the control or entry around the element that reports whether it is expanded, or None."""
    own = element.control or element.record or element
    return own if own.states & _FOLDS else None


def _only_unfolds(click: Clicking) -> bool:
    effect = click.effect
    is_plain = click.count == 1 and click.target.kind in ("text", "icon") and not click.commits
    return is_plain and not (effect.opens or effect.closes or effect.title or effect.removes)


def _has_unfolded(before: Passage, last: Passage) -> bool:
    """Return whether `before` opened a section that reports no state.

    The evidence is a title that stayed, with a new labelled field under it that replaced nothing.
    """
    title, inner = before.click, last.first_input
    if not (title and len(before.steps) == 1 and _only_unfolds(title) and isinstance(inner, Clicking)):
        return False
    words, field = words_on(title), inner.target
    is_title = title.target.kind == "text" and risk_of(words, "link") == "harmless"
    is_title = is_title and not vocabulary("commands").match(words) and title.target.role != "tab"
    is_below = field.box.y > title.target.box.bottom and inner.place.title == title.place.title
    is_labelled = (field.kind == "field" and bool(field.text or field.name)) or field.role == "checkbox"
    return is_title and is_below and is_labelled and field.traits.fresh and title.effect.lost_items <= MOST_LOST
