"""Lists, later lessons, and what may be done again."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from deskhand.service.requests.taught_words import understand
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.tasks import Launch
from deskhand.task.plan import plan
from deskhand.task.step_risk import final_steps
from deskhand.task.text.spoken_lists import items_of
from deskhand.teaching.finishing.finish import finished
from deskhand.teaching.merging.merge import merged
from deskhand.teaching.merging.shown_steps import learnt, sentence_for
from deskhand.teaching.slots.sentence import Sentence
from support.fakes.steps import click, field, planned, press, sign, task, typing


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("nothing", []),
        ("None", []),
        ('"None"', ["None"]),
        ("red and green", ["red", "green"]),
        ("Research and Design, Sales, and Legal", ["Research and Design", "Sales", "Legal"]),
        ('"Lima, Ana" and Jon', ["Lima, Ana", "Jon"]),
        ("1,200, 30", ["1,200", "30"]),
        ("7,12,104", ["7", "12", "104"]),
        ("Smith & Co", ["Smith & Co"]),
    ],
)
def test_the_items_of_a_list(text, items):
    assert items_of(text) == items


@given(st.lists(st.text("abdn ,;&7", min_size=1).filter(lambda item: item == item.strip()), max_size=5))
def test_quoted_items_come_back_whatever_they_hold(items):
    assert items_of(", ".join(f'"{item}"' for item in items)) == items


def taught(said, *script):
    """A step is a text to type, a tuple of a word of the sentence to click and the keys held, or itself."""
    sentence, steps = Sentence(said), []
    for entry in script:
        if isinstance(entry, tuple):
            entry = click(str(sentence.claim(sentence.spans_said(entry[0])[0], "item", "")), modifiers=entry[1:])
        steps.append(typing(sentence.typed(entry, "item")) if isinstance(entry, str) else entry)
    return finished("task", sentence, steps, Launch(), {})


def test_a_loop_takes_in_the_steps_around_each_item():
    add = click("Add row")
    lesson = taught("List tea and jam", add, "tea", press("enter"), add, "jam", press("enter"), click("Save"))
    assert lesson.sentence == "List {items}"
    assert planned(lesson, items="nothing") == ["Click Save"]
    assert planned(lesson, items="a, b and c")[6:] == ["Click Add row", 'Type "c"', "Press Enter", "Click Save"]


def test_items_may_be_clicked_in_any_order_and_with_ctrl_from_the_second_on():
    lesson = taught("Pick Oslo, Graz and Pune", ("Graz",), ("Pune", "ctrl"), ("Oslo", "ctrl"))
    assert planned(lesson, items="Rome, Bern") == ["Click Rome", "Hold Ctrl and click Bern"]


@pytest.mark.parametrize(
    "script", [("Ana", press("tab"), "Porto", press("tab")), (field("Name"), "Ana", field("City"), "Porto")]
)
def test_values_for_different_fields_are_no_list(script):
    assert taught("Enter Ana, Porto", *script).sentence == "Enter {item}, {item_2}"


def test_a_slot_asks_first_when_its_value_cannot_be_taken_back():
    chooser = task("Mark it {how}", click("{how}"), how="Read")
    assert [plan(chooser, {"how": how}).steps[0].commits for how in ("Read", "Delete")] == [False, True]


OLD = task("Add {who}", click("New"), field("Name"), typing("{who}"), click("Save"), who="Ana")


def merge(new, old=OLD, visible=True):
    return merged(old, new, lambda step: visible, lambda step: visible).task


def asked(request, merged_task):
    [reading] = understand(request, [merged_task])
    return planned(merged_task, **reading.values)


def test_a_later_lesson_adds_an_optional_slot():
    steps = click("New"), field("City"), typing("{city}"), field("Name"), typing("{text}"), click("Save")
    both = merge(task("Add {text} from {city}", *steps, text="Jon", city="Graz"))
    assert asked("Add Wei", both) == ["Click New", 'Fill "Name" with "Wei"', "Click Save"]
    assert asked("Add Wei from Oslo", both)[1:3] == ['Fill "City" with "Oslo"', 'Fill "Name" with "Wei"']


def test_a_fixed_word_becomes_a_slot_when_a_later_lesson_says_another():
    old, new = (
        task(f"Change the {w.lower()} to {{v}}", field(f"{w}:"), typing("{v}"), v="x") for w in ("City", "Phone")
    )
    assert asked("Change the email to a@b.c", merge(new, old)) == ['Fill "email" with "a@b.c"']


def test_steps_that_only_one_wording_asks_for_are_done_only_for_that_one():
    both = merge(task("Add {who} as urgent", *OLD.steps[:3], click("Urgent"), click("Save"), who="Jon"))
    assert ["Click Urgent" in asked(request, both) for request in ("Add Wei", "Add Wei as urgent")] == [False, True]


def test_a_step_that_was_left_out_though_it_could_be_done_is_dropped():
    slip = task("Add {who}", *OLD.steps[:3], click("Newsletter"), click("Save"), who="Jon")
    assert planned(merge(OLD, slip), who="Wei") == ["Click New", 'Fill "Name" with "Wei"', "Click Save"]


def test_a_step_whose_target_did_not_show_is_optional_and_another_label_is_another_way():
    longer = task("Add {who}", click("Start"), *OLD.steps[:3], click("Store"), who="Jon")
    both = merge(longer, visible=False)
    assert plan(both, {"who": "Wei"}).optional == {0: 1}
    assert [way[0].target.text for way in both.steps[-1].ways] == ["Store"]


def test_a_lesson_with_a_list_makes_a_loop_of_a_single_step():
    both = merge(
        taught("Pick Oslo and Graz", ("Oslo",), ("Graz",), click("OK")), taught("Pick Rome", ("Rome",), click("OK"))
    )
    assert asked("Pick A, B", both) == ["Click A", "Click B", "Click OK"]


def test_an_unrelated_lesson_is_not_merged():
    assert merged(OLD, task("Print it", click("File"), click("Print")), bool, bool) is None


def test_a_click_that_only_puts_a_banner_away_is_no_step_unless_the_sentence_asks_for_it():
    accept = click("Accept", effect=Effect(cue=sign("We use cookies")))
    assert len(taught("Open the shop", accept, click("Shop")).interruptions) == 1
    assert taught("Accept and open the shop", accept, click("Shop")).interruptions == ()


def test_a_shown_step_is_not_kept_if_it_would_pick_one_record_for_all_requests():
    opener = task("Open {who}", click("{who}"), who="Ana")
    stuck, values = opener.steps[0], {"who": "Jon"}
    shown = learnt(opener, stuck, values, [replace(click("Jonny"), id=1)], sentence_for(stuck, values), False)
    assert (shown.task, shown.did_the_step) == (opener, True)


@pytest.mark.parametrize(
    ("steps", "final"),
    [
        ((click("New"), field("Name"), typing("x"), press("tab"), typing("y"), click("Save"), click("Home")), {5, 6}),
        ((click("{who}"), click("Approve"), click("Home")), {1, 2}),
        ((click("Orders"), click("{who}"), click("Edit"), click("Refund"), click("Back")), {3, 4}),
        ((field("Name"), typing("x"), field("City"), typing("y")), {1, 3}),
    ],
)
def test_the_steps_after_which_a_row_is_never_repeated(steps, final):
    assert final_steps(steps) == final


def test_what_makes_the_user_click_a_field_again_is_an_interruption():
    cancel = click("Cancel", effect=Effect(cue=sign("Your session is about to end")))
    lesson = taught("Enter Ana", field("Name"), cancel, field("Name"), "Ana")
    assert (planned(lesson, item="Jon"), len(lesson.interruptions)) == (
        ['Click the field "Name"', 'Type "Jon"'],
        1,
    )


def test_a_later_lesson_shows_that_a_labels_number_does_not_matter():
    old, new = (task("Open the post", click(text)) for text in ("Inbox 3", "Inbox 12"))
    assert merge(new, old).steps[0].target.text == "Inbox {#}"


def test_a_step_that_a_later_lesson_adds_stays_inside_the_loop():
    rounds = [click("New"), field("Name"), "Ana", click("Save"), click("New"), field("Name"), "Jon", click("Save")]
    lesson = taught("Add Wei with note hi", click("New"), field("Name"), "Wei", field("Note"), "hi", click("Save"))
    both = merge(lesson, taught("Add Ana and Jon", *rounds))
    assert asked("Add A and B", both)[1:4] == ['Fill "Name" with "A"', "Click Save", "Click New"]
    assert asked("Add A and B with note x", both).count('Fill "Note" with "x"') == 2


def test_a_form_that_is_filled_with_tab_keeps_each_value_in_its_field():
    name, tab, save = typing("{who}"), press("tab"), click("Save")
    old = task("Add {who} phone {phone}", name, replace(tab, times=2), typing("{phone}"), save, who="A", phone="1")
    new = task("Add {who} from {city}", name, tab, typing("{city}"), save, who="B", city="Graz")
    both = merge(new, old)
    assert asked("Add Wei phone 555", both) == ['Type "Wei"', "Press Tab", "Press Tab", 'Type "555"', "Click Save"]
    assert asked("Add Wei from Oslo", both)[:3] == ['Type "Wei"', "Press Tab", 'Type "Oslo"']


def test_slots_keep_their_meaning_when_a_later_lesson_types_them_in_another_order():
    old, new = (
        task("Mail {who} about {topic}", typing(text), who="A", topic="b")
        for text in ("{who}: {topic}", "{topic} for {who}")
    )
    assert asked("Mail Wei about keys", merge(new, old)) == ['Type "keys for Wei"']


def test_teaching_a_wording_again_keeps_what_it_turns_on():
    urgent = task("Add {who} as urgent", *OLD.steps[:3], click("Urgent"), click("Save"), who="Jon")
    assert "Click Urgent" in asked("Add Wei as urgent", merge(urgent, merge(urgent)))
