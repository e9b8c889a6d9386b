"""What is at stake in a step: whether it asks first, and whether it may have changed data for good."""

from collections.abc import Sequence

from deskhand.task.model import Click, Drag, Hover, Press, Read, Scroll, Sign, Step, Type, is_on_field, slots_of
from deskhand.task.template import slots_in, wording_of, words_of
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
    return is_on_field(previous) and isinstance(step, Click) and step.target.traits.fresh


def picks_a_record(step: Step, previous: Step | None) -> bool:
    """Whether it goes by a name from the request, which another record might have as well."""
    if not isinstance(step, Click | Drag) or step.place.kind == "popup" or getattr(step, "spells", False):
        return False
    by_coordinates = any(scope.leading for scope in step.target.scopes)
    return bool(slots_of(step)) and not by_coordinates and not is_option(step, previous)


def may_change_data(step: Step) -> bool:
    """Whatever its label says. Only a click on a record's own name is taken just to open it."""
    opens_a_record = isinstance(step, Click) and step.target.kind == "text" and bool(slots_in(step.target.text))
    return step.commits or not (_only_looks(step) or opens_a_record)


def may_dismiss(click: Click) -> bool:
    """Whether it may be made unasked. "Accept" may be the job itself, unless it stands beside words like "cookies"."""
    about = f"{click.effect.cue.shown if click.effect.cue else ''} {_label(click)}"
    consents = vocabulary("consents").match(_label(click)) and not vocabulary("nuisances").search(about)
    return bool(click.effect.cue) and not consents and not click.commits and not plainly_commits(click)


def rank_of(sign: Sign) -> int:
    """0 is a message, like "{name} was saved": the surest sign. 1 shows a value of the request, and 2 is fixed."""
    has_value, has_words = bool(slots_in(sign.text)), bool(words_of(wording_of(sign.text)))
    return 0 if sign.announced or (has_value and has_words and not sign.listed) else 1 if has_value else 2


def acts_on_entries(step: Step) -> bool:
    return not (_only_looks(step) or enters(step, None))


def _label(step: Step) -> str:
    if not isinstance(step, Click) or step.target.kind not in ("text", "icon") or slots_in(step.target.text):
        return ""
    return step.target.text or step.target.name


def _only_looks(step: Step) -> bool:
    focuses = isinstance(step, Click) and step.target.kind in ("field", "area")
    return focuses or isinstance(step, Read | Hover) or (isinstance(step, Press) and step.chord in MOVING_CHORDS)


def enters(step: Step, previous: Step | None) -> bool:
    edits = isinstance(step, Press) and step.chord in ("backspace", "ctrl+v", "super+v")
    return edits or isinstance(step, Type | Scroll) or is_option(step, previous)


def _only_leads_on(step: Step, before: Sequence[Step]) -> bool:
    """A link or a record's name. Once a record is picked, any label but one like Edit may act on it."""
    if not isinstance(step, Click) or step.target.kind != "text":
        return False
    if vocabulary("leads").fullmatch(label := _label(step)):
        return True
    picked = any(map(slots_of, before)) or bool(label and slots_of(step))
    return not picked and not (vocabulary("commands").match(label) and not vocabulary("leads").match(label))
