"""Tasks put together by hand, for what needs no screen."""

from msgspec.structs import replace

from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import FieldLocator, TextLocator
from deskhand.task.model.step_effects import Sign
from deskhand.task.model.step_parts import understood
from deskhand.task.model.steps import Click, Place, Press, Push, Read, Type
from deskhand.task.model.tasks import Slot, Start, Task
from deskhand.task.plan import plan
from deskhand.task.text.template import fill
from deskhand.task.wording import describe_step

PLACE, BOX = Place("Editor", "main", "Notes", (800, 600)), Box(10, 10, 40, 12)


def sign(text):
    return Sign(text, fill(text, {}), BOX)


def click(text, **more):
    return Push(id=0, place=PLACE, target=TextLocator(BOX, text, fill(text, {})), **more)


def field(name):
    return Click(id=0, place=PLACE, target=FieldLocator(BOX, name))


def typing(text, **more):
    return Type(id=0, place=PLACE, text=text, **more)


def reading(name):
    return Read(id=0, place=PLACE, target=TextLocator(BOX, name, name), name=name)


def press(chord):
    return understood(Press(id=0, place=PLACE, chord=chord))


def task(sentence, *steps, name="task", **examples):
    slots = tuple(example if isinstance(example, Slot) else Slot(slot, example) for slot, example in examples.items())
    return Task(name, sentence, slots, Start(PLACE), tuple(replace(s, id=n) for n, s in enumerate(steps, 1)))


def planned(task, **values):
    made = plan(task, {slot.name: slot.default or "" for slot in task.slots} | values)
    return [describe_step(step, made.values) for step in made.steps]
