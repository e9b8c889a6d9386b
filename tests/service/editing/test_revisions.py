import msgspec
import pytest
from msgspec.structs import replace

from deskhand.screen import matching
from deskhand.service.editing import review_questions, revisions
from deskhand.service.editing.revisions import (
    AddSlot,
    DeleteStep,
    EditStep,
    MoveStep,
    RemoveSlot,
    RenameValue,
    Restore,
    SetSentence,
    SetSource,
    SetSuccess,
    SetTarget,
)
from deskhand.service.library import loose_words
from deskhand.service.library.library import Library
from deskhand.task.errors import BadInput
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.steps import Read, Tick
from deskhand.task.model.tasks import Loop, Slot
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


def test_a_renamed_value_keeps_its_place_in_old_and_new_sentences(revise):
    changed = revise(ORDER, SetSentence("Buy some tea {today}"), RenameValue("item", "Kind of food"))
    assert changed.sentence == "Buy some {kind_of_food} {{today}}"
    assert [one.sentence for one in changed.wordings] == ["Order {kind_of_food} in Red"]
    assert planned(changed, kind_of_food="oil")[1] == 'Type "oil"'


def test_going_back_to_a_version_keeps_the_later_ones(revise):
    assert revise(ORDER, DeleteStep(5), DeleteStep(4), Restore(1)).steps == ORDER.steps
    assert len(revise(ORDER, Restore(3)).steps) == 3


@pytest.mark.parametrize(
    ("revision", "advice"),
    [
        (SetSentence("Buy something"), 'needs "tea" in it'),
        (SetSentence("tea"), "some words beside"),
        (RenameValue("item", "  "), "1 to 40 letters"),
        (RenameValue("colour", "shade"), "no value"),
        (SetSource(4, "date"), "does not look like a date"),
        (SetSuccess(2, "saved"), "checks its own result"),
        (SetTarget(5, (10, 10)), "cannot be changed on a picture"),
        (Restore(9), "version"),
    ],
)
def test_an_edit_that_cannot_work_is_refused_with_its_cause(revise, revision, advice):
    with pytest.raises(BadInput, match=advice):
        revise(ORDER, revision)


@pytest.mark.parametrize(("answer", "typed"), [(0, "Li"), (1, "Bob")])
def test_a_name_that_was_said_but_not_typed_is_asked_about_once(tmp_path, answer, typed):
    library = Library(tmp_path)
    library.save(task("Make a card for Anna", field("Name"), typing("Bob")))
    (question,) = review_questions.questions_about(library, library.task("task").task)
    assert question["question"].startswith('You said "Anna", but typed "Bob".')
    revisions.revise(library, "task", 1, msgspec.convert(question["answers"][answer]["revision"], revisions.Revision))
    changed = library.task("task").task
    assert planned(changed, **{slot.name: "Li" for slot in changed.slots})[-1] == f'Type "{typed}"'
    assert review_questions.questions_about(library, changed) == []


def test_a_message_that_quoted_a_value_fits_any_once_no_step_types_it(revise):
    saving = replace(click("Save"), effect=Effect(title="{item} - Editor"))
    changed = revise(task("Order {item}", typing("{item}"), saving, item="tea"), DeleteStep(1))
    assert (changed.sentence, changed.slots) == ("Order tea", ())
    assert matching.says(changed.steps[0].effect.title, {}, "Untitled - Editor")


def test_a_title_that_quoted_a_part_of_the_old_text_does_not_outlast_its_correction(revise):
    saving = replace(click("Save"), effect=Effect(title="{who|lower}.txt - Editor"))
    start = task("Remind {who}", typing("{who}"), typing("/notes/{who|lower}.txt"), saving, who="Anna")
    changed = revise(start, SetSource(2, "asked"))
    assert matching.says(changed.steps[2].effect.title, {"who": "Boris"}, "monday.txt - Editor")


def test_a_tick_becomes_a_value_and_fixed_again(revise):
    shown = task("Order tea", Tick(id=0, place=PLACE, target=click("Gift wrap").target))
    asked = revise(shown, SetSource(1, "asked"))
    assert (planned(asked), planned(asked, gift_wrap="no")) == (["Tick Gift wrap"], ["Untick Gift wrap"])
    fixed = revise(asked, SetSource(1, "fixed"))
    assert (fixed.slots, planned(fixed)) == ((), ["Tick Gift wrap"])
