"""Describes steps and targets in plain words."""

import re
from collections.abc import Iterable, Iterator

from deskhand.task.condition_wording import describe_conditions, name_of_column
from deskhand.task.model.locators import (
    CellLocator,
    FieldLocator,
    GridLocator,
    IconLocator,
    Locator,
    Scope,
    TextLocator,
    column_of,
    is_a_new_line,
    with_keys,
)
from deskhand.task.model.step_parts import fills_all, opening_of, targets_of, value_in
from deskhand.task.model.steps import (
    Attach,
    BaseClick,
    BaseKey,
    Choose,
    Clicking,
    Drag,
    Enter,
    Fill,
    FillCell,
    FillPassage,
    Hover,
    KeyIn,
    MenuPath,
    OpenFile,
    PickDate,
    PickNth,
    Read,
    Scroll,
    SetNumber,
    Showing,
    Step,
    Tick,
    Type,
    Typing,
    Unfold,
)
from deskhand.task.model.tasks import Block, Do, Each, If, Loop, Maybe, Part, Task
from deskhand.task.text.template import ANY_TEXT, Hole, Values, fill, wording_of
from deskhand.task.tree import branches_of, gestures_in, steps_in, tested_blocks

_KEY_NAMES = {"pageup": "Page Up", "pagedown": "Page Down", "escape": "Esc"}
_CONTAINERS = {"row": "in the row of", "item": "in the card of", "dialog": "in the dialog", "menu": "in the menu"}
_CHORDS = {"c": "Copy", "x": "Cut", "v": "Paste", "a": "Select all"}


def describe_step(step: Step, values: Values) -> str:
    """Describe a step. A slot without a value shows as `{name}`, so leave secrets out of `values`."""
    described = _describe(step, values)
    if not step.download:
        return described
    moved = f", and move it to {fill(step.download.move_to, values)}" if step.download.move_to else ""
    return f"{described} to download a file{moved}"


def _describe(step: Step, values: Values) -> str:
    what, where = _what(step, values), _where_in(step, values)
    inside = f" in {where}" * bool(where)
    match step:
        case Choose() | Fill(field=FieldLocator(role="dropdown")):
            return f"Choose {what}{inside}"
        case Fill() if not fills_all(step):
            return f"Type {what}{inside}"
        case Fill() | FillCell() | FillPassage():
            return f"Fill {where} with {what}"
        case Tick() if step.value:
            return f"Tick {what} or not, as {fill(step.value, values)} says"
        case Tick():
            off, on = ("Turn off", "Turn on") if step.target.role == "button" else ("Untick", "Tick")
            return f"{on if step.on else off} {what}"
        case PickDate():
            return f"Pick {what}{inside * bool(step.shows)}"
        case SetNumber():
            return f"Set {where} to {what}"
        case KeyIn():
            return f"Key in {_text(step.target, values)}"
        case Attach():
            return f"Attach {what}"
        case OpenFile():
            return f"Open the file {what}"
        case MenuPath():
            menus = [one.shown or one.name for gesture in step.opening for one in targets_of(gesture)]
            return f"Choose {what} in the menu" if step.value else f"Choose {' > '.join([*menus, what])}"
        case PickNth():
            return f"Click the {what} entry"
        case Unfold():
            return f"Open {what}"
        case BaseClick(
            button="left", count=1, modifiers=(), target=TextLocator(role="button") | IconLocator(role="button")
        ):
            return f"Press {describe_target(step.target, values, quoted=True)}"
        case BaseClick():
            verb = {1: "", 2: "double-", 3: "triple-"}[step.count] + (
                "" if step.button == "left" else f"{step.button}-"
            )
            return _held(step.modifiers, f"{verb}click {what}")
        case Drag() if step.target.box == step.to.box:
            return f"Select {describe_target(step.target, values)}"
        case Drag():
            ends = describe_target(step.target, values), describe_target(step.to, values)
            return _held(step.modifiers, f"drag {ends[0]} to {ends[1]}")
        case Hover():
            return f"Point at {describe_target(step.target, values)}"
        case Scroll(notches=(right, down)):
            way = ("down" if down > 0 else "up") if down else ("right" if right > 0 else "left")
            where = describe_target(step.target, values)
            return _held(step.modifiers, f"turn the wheel {way} by {abs(down or right)} on {where}")
        case Read(hole=int()):
            what = "the text" if str(Hole(ANY_TEXT)) in step.target.text else "the number"
            return f"Read {what} in {describe_target(step.target, values, quoted=True)} as {step.name}"
        case Read():
            return f"Read {describe_target(step.target, values)} as {step.name}"
        case Type():
            return f"Type {what}"
        case BaseKey():
            modifier, _, key = step.chord.rpartition("+")
            meaning = _CHORDS.get(key) if modifier in ("ctrl", "super") else None
            pressed = f"{meaning} ({describe_keys(step.chord)})" if meaning else f"Press {describe_keys(step.chord)}"
            return pressed + (f" {step.times} times" if step.times > 1 else "")


def _what(step: Step, values: Values) -> str:
    """Describe the value that the step enters, or else its target."""
    if isinstance(step, Typing):
        return f"the secret {step.text}" if step.secret else f'"{fill(step.text, values)}"'
    return fill(value_in(step), values) or "".join(describe_target(one, values) for one in targets_of(step)[:1])


def _where_in(step: Step, values: Values) -> str:
    """Describe the control that takes the step's value."""
    places = [target for gesture in opening_of(step) for target in targets_of(gesture)]
    places += [step.shows] if isinstance(step, Showing) and step.shows else []
    places += targets_of(step) if isinstance(step, Typing) else []
    return describe_target(places[0], values).removeprefix("the field ") if places else ""


def describe_entry(step: Step, values: Values) -> str:
    """Describe the value that a step enters, with its place. It is "" for a step that has no value to name."""
    if not isinstance(step, Enter | Type):
        return ""
    return " in ".join(filter(None, (_what(step, values), _where_in(step, values))))


def describe_ways(step: Step, values: Values) -> list[str]:
    return [", then ".join(describe_step(other, values) for other in way) for way in step.ways]


def describe_target(target: Locator, values: Values, quoted: bool = False) -> str:
    text, name = _text(target, values), fill(target.name, values)
    scopes = sorted((scope for scope in target.scopes if scope.needed), key=lambda scope: scope.relation)
    if target.kind == "passage":
        return _describe_passage(target, values)
    if column := column_of(target):
        what = name_of_column(column)
    elif target.kind == "text":
        what = f'"{text or name}"' if quoted else text or name
    elif target.kind == "icon":
        nameless = "the box" if target.role == "checkbox" else "the icon"
        nameless += (
            f' by "{target.traits.neighbour}"' if target.traits.neighbour and not (scopes or target.in_row) else ""
        )
        what = f'"{name}"' if name and not (scopes and target.role == "checkbox") else nameless
    elif target.kind == "field" and (text or name):
        what = f'the field "{text or name}"'
    elif is_a_new_line(target):
        what = "the next empty cell"
    elif (
        isinstance(target, CellLocator | GridLocator)
        and target.vacant
        and [scope.relation for scope in scopes] == ["column"]
    ):
        what = "the same row's cell"
    else:
        what = {"area": "an empty part of the window", "grid": "the cell"}.get(target.kind, f"the {target.kind}")
    return " ".join([what, *["in the row"] * target.in_row, *(_where(scope, target, values) for scope in scopes)])


def _describe_passage(passage: Locator, values: Values) -> str:
    if passage.text:
        return f'"{fill(passage.text, values)}" in the text'
    around = {scope.relation: " ".join(fill(scope.key.text, values).split()).strip("… ") for scope in passage.scopes}
    worded = (f'the text {side} "{words}"' for side, words in around.items() if re.search(r"\w", words))
    return next(worded, f'the line "{passage.shown}"')


def _where(scope: Scope, target: Locator, values: Values) -> str:
    box = scope.key.box
    side = "beside" if box.gap_y(target.box) < 0 else "under" if box.cy < target.box.cy else "above"
    container = _CONTAINERS.get(scope.role, "in the section")
    if scope.relation == "in" and target.role == "checkbox" and scope.place in (1, -1) and scope.role != "row":
        container = "beside"
    return f"{ {'in': container, 'column': 'under'}.get(scope.relation, side) } {_text(scope.key, values)}"


def _text(locator: Locator, values: Values) -> str:
    return fill(locator.text, values).removesuffix(":")


def describe_keys(chord: str) -> str:
    return "+".join(_KEY_NAMES.get(name, name.capitalize()) for name in chord.split("+"))


def _held(modifiers: tuple[str, ...], action: str) -> str:
    return f"Hold {describe_keys('+'.join(modifiers))} and {action}" if modifiers else action[0].upper() + action[1:]


Groups = tuple[tuple[int, str], ...]


def outline(parts: Iterable[Part], groups: Groups = ()) -> Iterator[tuple[Step, Groups]]:
    """Yield each step with the id and the title of each block around it. A title says when the step is done."""
    for part in parts:
        if not isinstance(part, Block):
            yield part, groups
            continue
        for name, steps in branches_of(part).items():
            yield from outline(steps, (*groups, (part.id, _title_of(part, name))))


def _title_of(block: Block, branch: str) -> str:
    if isinstance(block, Loop):
        which = "the first " if branch == "first" else "each further one " if block.first else "each "
        return f"For {which}of {{{block.slot}}}"
    if not isinstance(block, Maybe):
        return "Otherwise" if branch == "otherwise" else describe_block(block, {})
    if block.slot or block.first_row:
        return f"With {{{block.slot}}}" if block.slot else "For the first row only"
    return "If asked to sign in" if getattr(block.steps[0], "signs_in", False) else "If it shows"


def describe_block(block: Each | If | Do, values: Values) -> str:
    if isinstance(block, Do):
        return f'As in "{block.task}"' if block.task else "Then"
    conditions = describe_conditions(block.conditions, values)
    if isinstance(block, If):
        return f"If {conditions}" if conditions else "Always"
    title = fill(block.rows.title, values) if block.rows and block.rows.twins == "others" else ""
    file = block.sheet.file if block.sheet else block.paper
    which = f' under "{title}"' if title else "" if block.rows else " of the table"
    which = f" of {fill(f'{{{file}|file}}', values)}" if file else which
    return f"For {'the first' if block.only_first else 'each'} row{which}{f' where {conditions}' * bool(conditions)}"


def open_question(task: Task) -> str:
    """Return why the task cannot run until the user has answered a question, or ""."""
    for block in (one for one in tested_blocks(task) if one.doubt):
        advice = (
            'Say which rows you mean, such as "Status is Open" or "all"'
            if isinstance(block, Each)
            else 'Teach it again, or say what to test, such as "total is over 100" or "always"'
        )
        return f'{block.doubt} {advice}: deskhand edit "{task.name}" --only "..."'
    doubts = (task.doubt, *(step.doubt for step in steps_in(task.steps, ways=True)))
    doubt = next(filter(None, doubts), "")
    return doubt and f'{doubt} Answer that on the page of the task. In a terminal: deskhand show "{task.name}"'


def describe_interruption(click: Clicking) -> str:
    return f'Whenever "{fill(click.effect.cue.text, {}) if click.effect.cue else ""}" shows: {describe_step(click, {})}'


def label_of(target: Locator) -> str:
    """Return the label that identifies a field, or ""."""
    keys = [scope.key.shown for scope in target.scopes if scope.relation == "label"]
    return next(iter(keys), fill(target.text or target.name, {}) if target.kind == "field" else "")


def words_on(step: Step) -> str:
    """Return the text or name of what the step clicks, or ""."""
    is_named = isinstance(step, Clicking) and step.target.kind in ("text", "icon")
    return " ".join((step.target.shown or step.target.name).split()) if isinstance(step, Clicking) and is_named else ""


def words_of_steps(steps: Iterable[Step]) -> str:
    """Return all fixed words that the steps press, type or look for."""
    gestures = list(gestures_in(steps))
    targets = (one for step in gestures for target in targets_of(step) for one in with_keys(target))
    return " ".join(
        map(wording_of, (*map(value_in, gestures), *(text for one in targets for text in (one.text, one.name))))
    )
