"""What is at stake in a step: whether it asks first, and whether it may have changed data for good."""

from collections.abc import Sequence

from deskhand.task.model import Click, Drag, Hover, Press, Read, Scroll, Step, Type, is_on_field, slots_of
from deskhand.task.template import slots_in
from deskhand_resources import vocabulary

_SENDING_CHORDS = {"shift+delete", "ctrl+enter", "super+enter"}
MOVING_CHORDS = {"tab", "shift+tab", "home", "end", "left", "right", "pageup", "pagedown", "ctrl+a", "super+a"}
MOVING_CHORDS |= {"ctrl+c", "super+c", "ctrl+f", "super+f", "ctrl+l", "super+l", "escape"}


def plainly_commits(step: Step) -> bool:
    if isinstance(step, Press):
        return step.chord in _SENDING_CHORDS
    label = _label(step)
    return bool(vocabulary("commits").match(label.lstrip("+ "))) and len(label.split()) <= 5


def changes_data(step: Step) -> bool:
    return step.commits or isinstance(step, Type | Press | Drag) or bool(vocabulary("commands").match(_label(step)))


def final_steps(steps: Sequence[Step]) -> set[int]:
    """The indices of those after which the task must not be started over. In doubt a step is one of them."""
    acts = [index for index, step in enumerate(steps) if not _only_looks(step)]
    final, entered = set(acts[-1:]), False
    for index in acts:
        step, previous = steps[index], steps[index - 1] if index else None
        if step.commits or (not enters(step, previous) and (entered or not _only_leads_on(step, steps[:index]))):
            final.add(index)
        entered |= enters(step, previous)
    # Where nothing is pressed after the last entry, the application saves as one types.
    if acts and enters(steps[acts[-1]], steps[acts[-1] - 1]):
        final |= {index for index in acts if enters(steps[index], steps[index - 1])}
    return final


def is_option(step: Step, previous: Step | None) -> bool:
    """Whether it picks from the list of a field."""
    return is_on_field(previous) and isinstance(step, Click) and step.target.fresh


def acts_on_entries(step: Step) -> bool:
    return not (_only_looks(step) or enters(step, None))


def _label(step: Step) -> str:
    return step.target.mark.text if isinstance(step, Click) and not slots_in(step.target.mark.text) else ""


def _only_looks(step: Step) -> bool:
    focuses = isinstance(step, Click) and step.target.mark.kind in ("field", "area")
    return focuses or isinstance(step, Read | Hover) or (isinstance(step, Press) and step.chord in MOVING_CHORDS)


def enters(step: Step, previous: Step | None) -> bool:
    edits = isinstance(step, Press) and step.chord in ("backspace", "ctrl+v", "super+v")
    return edits or isinstance(step, Type | Scroll) or is_option(step, previous)


def _only_leads_on(step: Step, before: Sequence[Step]) -> bool:
    """A link or a record's name. Once a record is picked, any label but one like Edit may act on it."""
    if not isinstance(step, Click) or step.target.mark.kind != "text":
        return False
    if vocabulary("leads").fullmatch(label := _label(step)):
        return True
    picked = any(map(slots_of, before)) or bool(label and slots_of(step))
    return not picked and not (vocabulary("commands").match(label) and not vocabulary("leads").match(label))
