import pytest
from msgspec.structs import replace

from deskhand.service.editing import revisions
from deskhand.service.editing.revisions import AddSlot, DeleteStep, EditStep, MoveStep, RemoveSlot
from deskhand.service.library import loose_words
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput
from deskhand.task.model import Loop, Read, Slot
from support.fakes.steps import PLACE, click, field, planned, task, typing

ORDER = task(
    "Order {item} in Red", field("Item"), typing("{item}"), click("Red"), typing("thnaks"), click("Save"), item="tea"
)


@pytest.fixture
def revise(tmp_path):
    library = Library(tmp_path)

    def revise(start, *changes):
        library.save(start)
        for revision in changes:
            revisions.revise(library, "task", library.task("task").version, revision)
        return library.task("task").task

    return revise


def test_steps_are_corrected_moved_and_deleted(revise):
    changed = revise(
        ORDER,
        EditStep(4, text="thanks, {item} {x}"),
        MoveStep(3, -1),
        MoveStep(3, -1),
        DeleteStep(5),
        EditStep(3, commits=True),
    )
    assert planned(changed, item="oil") == [
        "Click Red",
        'Click the field "Item"',
        'Type "oil"',
        'Type "thanks, oil {x}"',
    ]
    assert changed.steps[0].commits


def test_a_word_becomes_a_slot_and_a_slot_a_word(revise):
    assert loose_words.loose_words(ORDER) == ["Red", "thnaks"]
    changed = revise(ORDER, AddSlot("Red"), AddSlot("thnaks"), RemoveSlot("item"))
    assert (changed.sentence, changed.slots[1]) == ("Order tea in {order}", Slot("value", "thnaks", default="thnaks"))
    assert planned(changed, order="Blue")[1:4] == ['Type "tea"', "Click Blue", 'Type "thnaks"']


def test_a_value_that_no_step_uses_any_more_cannot_be_asked_for(revise):
    changed = revise(ORDER, DeleteStep(2))
    assert (changed.sentence, changed.slots) == ("Order tea in Red", ())


def test_deleting_the_last_step_of_a_loop_takes_the_loop_and_its_list(revise):
    loop = Loop(id=0, slot="items", steps=(replace(click("{items}"), id=9),))
    changed = revise(
        task("Tick {items}", loop, click("Save"), items=Slot("items", "a, b", shape="list")), DeleteStep(9)
    )
    assert (planned(changed), changed.slots) == (["Click Save"], ())


@pytest.mark.parametrize(
    ("revision", "cause"),
    [
        (DeleteStep(1), "needs the value"),
        (MoveStep(1, 1), "needs the value"),
        (MoveStep(1, -1), "no further"),
        (DeleteStep(7), "no such step"),
        (EditStep(2, text="a\nb"), "one line"),
        (AddSlot("Copy"), "cannot change"),
    ],
)
def test_what_would_break_the_task_is_refused(revise, revision, cause):
    read = Read(id=0, place=PLACE, target=click("Total").target, name="total")
    with pytest.raises(BadInput, match=cause):
        revise(task("Copy it", read, typing("{total}")), revision)
