"""Judges the risk of a step: whether it needs approval, and whether it may have changed data for good."""

from collections.abc import Sequence

from deskhand.task import tree
from deskhand.task.model.locators import slots_sought
from deskhand.task.model.step_effects import Sign
from deskhand.task.model.step_parts import (
    fills_all,
    gestures_of,
    is_in_row,
    is_on_field,
    is_plain,
    opening_of,
    slots_of,
    targets_of,
    value_in,
)
from deskhand.task.model.steps import (
    Choose,
    Click,
    Clicking,
    Drag,
    Enter,
    Fill,
    Hover,
    KeyIn,
    Keying,
    Push,
    Read,
    Scroll,
    Step,
    Type,
    Typing,
)
from deskhand.task.model.tasks import Task
from deskhand.task.risk import Risk, is_deed, is_known_harmless, risk_of
from deskhand.task.text.template import Values, fill, slots_in, wording_of, words_of
from deskhand_resources import paper_words, vocabulary

_SENDING_CHORDS = {"shift+delete", "ctrl+enter", "super+enter"}
MOVING_CHORDS = {"tab", "shift+tab", "home", "end", "left", "right", "pageup", "pagedown", "ctrl+a", "super+a"}
MOVING_CHORDS |= {"ctrl+c", "super+c", "ctrl+f", "super+f", "ctrl+l", "super+l", "escape"}
_LOOKING_CHORDS = MOVING_CHORDS | {"up", "down", "ctrl+home", "ctrl+end", "alt+left", "ctrl+tab"}


def risk_in(step: Step) -> Risk:
    """Judge a step by its own label, and by the text of the dialog that it answers."""
    if isinstance(step, Keying) and step.chord in _SENDING_CHORDS:
        return "commits"
    if _only_looks(step) or enters(step, None) or _opens_a_record(step):
        return "harmless"
    if not isinstance(step, Clicking) or not (label := _label(step)):
        return "unknown"
    # An icon's name is judged like a button's label.
    return risk_of(label, "button" if step.target.kind == "icon" else step.target.role, _question_of(step))


def doubtful_steps(steps: Sequence[Step]) -> list[Step]:
    """Return the presses that are not known to be harmless. A task's first run asks about them."""
    final = final_steps(steps)

    def is_harmless(index: int, step: Step) -> bool:
        previous, is_followed = steps[index - 1] if index else None, index + 1 < len(steps)
        if step.signs_in or _only_looks(step) or isinstance(step, Typing | Scroll):
            return True
        if enters(step, previous):  # a tick or a choice acts by itself if no press follows that saves it
            return index not in final or isinstance(steps[-1], Read)
        if isinstance(step, Keying):
            return step.chord in _LOOKING_CHORDS or (step.chord == "enter" and is_a_search(previous))
        if not isinstance(step, Clicking):
            return False
        leads_on = step.effect.opens == "popup" or step.target.role in ("tab", "heading") or step.button == "right"
        is_a_record = _opens_a_record(step) and step.target.role not in ("button", "option", "checkbox")
        if is_followed and (leads_on or is_a_record or step.target.kind in ("cell", "value")):
            return True
        return is_known_harmless(_label(step), _question_of(step))

    doubtful = {index for index, step in enumerate(steps) if step.commits or not is_harmless(index, step)}
    # What is typed is typed for something. If no later step is seen to use it, the presses that follow may save it.
    last_use = max(
        (index for index, step in enumerate(steps) if index in doubtful or isinstance(step, Read)), default=-1
    )
    typed = [
        index
        for index, step in enumerate(steps)
        if isinstance(step, Typing) and not step.signs_in and not is_a_search(step)
    ]
    for index in range(typed[-1], len(steps)) if typed and typed[-1] > last_use else ():
        if vocabulary("searches").match(_label(steps[index])):
            break
        doubtful |= {index} if acts_on_entries(steps[index]) else set()
    found = [steps[index] for index in sorted(doubtful)]
    others = (one for step in steps for way in step.ways for one in doubtful_steps(way))
    return [*found, *others]


def is_a_search(step: Step | None) -> bool:
    if not isinstance(step, Typing):
        return False
    fields = [*filter(None, [step.into]), *targets_of(step)]
    return any(vocabulary("searches").match(field.text or field.name) for field in fields)


def task_changes_data(task: Task) -> bool:
    """Return whether running the task twice with the same values may do something twice."""
    steps = list(tree.steps_in(task.steps))
    return bool(doubtful_steps(steps)) or (bool(steps) and isinstance(steps[-1], Typing))


def pays(task: Task) -> bool:
    words = (task.sentence, *map(_label, tree.steps_in(task.steps, ways=True)))
    return any(map(paper_words("words")["paying"].search, words))


def _question_of(click: Clicking) -> str:
    return wording_of(click.answers) or (click.effect.cue.shown if click.effect.cue else "")


def plainly_commits(step: Step) -> bool:
    return risk_in(step) == "commits"


def commits_with(step: Step, values: Values) -> bool:
    """Return whether the values make a click commit, as when "Delete" fills a slot taught with "Archive".

    A record may have any name, so outside buttons and menus only a bare verb counts.
    """
    if not isinstance(step, Clicking) or step.target.kind != "text":
        return False
    if not slots_in(text := value_in(step) or step.target.text):
        return False
    label, is_control = fill(text, values), step.target.role in ("button", "option") or step.place.kind == "popup"
    return is_deed(label) or (is_control and not enters(step, None) and risk_of(label, "option") == "commits")


def changes_data(step: Step) -> bool:
    return step.commits or isinstance(step, Typing | Keying | Drag) or bool(vocabulary("commands").match(_label(step)))


def final_steps(steps: Sequence[Step]) -> set[int]:
    """Return the indices of the steps after which the task must not be started over. Doubtful steps are included."""
    acts = [index for index, step in enumerate(steps) if not _only_looks(step)]
    final, entered = set(acts[-1:]), False
    for index in acts:
        step, previous = steps[index], steps[index - 1] if index else None
        if step.signs_in:  # signing in changes no data
            continue
        if step.commits or (not enters(step, previous) and (entered or not _only_leads_on(step, steps[:index]))):
            final.add(index)
        entered |= enters(step, previous)
    # If nothing is pressed after the last entry, the application must be saving as the user types.
    if acts and enters(steps[acts[-1]], steps[acts[-1] - 1]):
        final |= {index for index in acts if enters(steps[index], steps[index - 1])}
    return final


def is_option(step: Step, previous: Step | None) -> bool:
    """Return whether the step picks an option from the list that the previous click opened on a field."""
    return is_on_field(previous) and isinstance(step, Clicking) and step.target.traits.fresh


def picks_a_record(step: Step, previous: Step | None) -> bool:
    """Return whether the step finds its target by a name from the request, which another record might share."""
    if not isinstance(step, Clicking | Drag | Read) or step.place.kind == "popup" or isinstance(step, KeyIn):
        return False
    by_coordinates = any(scope.leading for scope in step.target.scopes)
    is_choice = is_option(step, previous) or bool(opening_of(step))
    return any(map(slots_sought, targets_of(step))) and not (by_coordinates or is_choice or step.target.in_row)


def may_change_data(step: Step) -> bool:
    """Return whether the step could change data, whatever its label says.

    A click on a record's own name is assumed only to open the record.
    """
    return step.commits or not (_only_looks(step) or _opens_a_record(step))


def _opens_a_record(step: Step) -> bool:
    if not isinstance(step, Clicking):
        return False
    target = step.target
    if target.kind == "value":  # whatever the record shows there, which cannot be an order
        return bool(target.column or slots_sought(target))
    return target.kind == "text" and bool(slots_in(target.text))


def only_goes_back(step: Step) -> bool:
    """Return whether the step only leaves a record's page or dialog."""
    if isinstance(step, Keying):
        return step.chord in ("escape", "alt+left")
    if not isinstance(step, Clicking) or step.commits or slots_of(step) or step.target.in_row:
        return False
    is_a_place = step.target.role in ("tab", "link") and risk_in(step) == "harmless"
    return is_a_place or bool(vocabulary("retreats").match(_label(step).lstrip("‹←< ")))


def may_dismiss(click: Clicking) -> bool:
    """Return whether a run may make this click without asking, to dismiss a banner.

    "Accept" may be the real work of a task, so it qualifies only beside words like "cookies".
    """
    about = f"{click.effect.cue.shown if click.effect.cue else ''} {_label(click)}"
    consents = vocabulary("consents").match(_label(click)) and not vocabulary("nuisances").search(about)
    return bool(click.effect.cue) and not consents and not click.commits and not plainly_commits(click)


def rank_of(sign: Sign) -> int:
    """Rank a sign as evidence that its step worked, with 0 as the surest.

    0 is a message such as "{name} was saved", 1 shows a value from the request, and 2 is a fixed text.
    """
    has_value, has_words = bool(slots_in(sign.text)), bool(words_of(wording_of(sign.text)))
    return 0 if sign.announced or (has_value and has_words and not sign.listed) else 1 if has_value else 2


def can_be_entered_again(step: Step) -> bool:
    """Return whether doing the step once more replaces what it entered, and does not add to it."""
    if isinstance(step, Fill):
        return fills_all(step)
    return isinstance(step, Choose) and not any(isinstance(gesture, Type) for gesture in step.opening)


def acts_on_entries(step: Step) -> bool:
    return not (_only_looks(step) or enters(step, None))


def _label(step: Step) -> str:
    step = gestures_of(step)[-1]
    if not isinstance(step, Clicking) or step.target.kind not in ("text", "icon") or slots_in(step.target.text):
        return ""
    return step.target.text or step.target.name


def _only_looks(step: Step) -> bool:
    focuses = isinstance(step, Clicking) and step.target.kind in ("field", "area", "passage") and is_plain(step)
    return focuses or isinstance(step, Read | Hover) or (isinstance(step, Keying) and step.chord in MOVING_CHORDS)


def enters(step: Step, previous: Step | None) -> bool:
    edits = isinstance(step, Keying) and step.chord in ("backspace", "ctrl+v", "super+v")
    return edits or isinstance(step, Enter | Type | Scroll) or (is_plain(step) and is_option(step, previous))


def _only_leads_on(step: Step, before: Sequence[Step]) -> bool:
    """Return whether the step only navigates, as a click on a link or on a record's name does.

    Once a record is picked, any label except one like "Edit" may act on that record.
    """
    if not isinstance(step, Clicking) or step.target.kind != "text":
        return _opens_a_record(step)
    if vocabulary("leads").fullmatch(label := _label(step)):
        return True
    picked = any(slots_of(one) or is_in_row(one) for one in (*before, *[step] * bool(label)))
    return not picked and (risk_in(step) == "harmless" or bool(vocabulary("leads").match(label)))


def can_be_pointed_anew(step: Step) -> bool:
    """Return whether one point says what the step acts on. A list's option or a calendar's day takes more."""
    return isinstance(step, Fill) or (isinstance(step, Read | Hover | Click | Push) and is_plain(step))
