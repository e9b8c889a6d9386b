"""In a text document, a task is the passages that changed, and not the clicks and keys that led there."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.task import tree
from deskhand.task.wording import describe_step
from deskhand.teaching.texts.text_changes import rewrites_in
from support.fakes.fake_desktop import perform, teach
from support.fakes.paper_editor import PaperEditor

SAVE = ("press", "ctrl+s")
LETTER = ("Acme Ltd", "", "NAME", "", "Dear NAME,", "you owe AMOUNT euros.", "Yours, Pia")
PHONES = ("Ana Lima, Porto, 555-1234, home", "Jon Berg, Graz, 77, work", "Jon Bergs, Oslo, 78, work")


def keys(*chords):
    return [("press", chord) for chord in chords]


def steps(task):
    return [describe_step(step, {}) for step in tree.steps_in(task.steps)]


WAYS_TO_THE_AMOUNT = {
    "a double click": lambda app: [("click", app.at("AMOUNT", double=True))],
    "a search": lambda app: [*keys("ctrl+f"), ("type", "AMOUNT"), *keys("enter", "escape")],
    "deleting": lambda app: [("click", app.at(" euros")), *keys(*["backspace"] * 6)],
    "a slip": lambda app: [
        ("click", app.at("AMOUNT", double=True)),
        ("type", "12.05"),
        ("click", app.at("12.05", True)),
    ],
}


def reminding(way="a double click"):
    app = PaperEditor(*LETTER)
    name = [("click", app.at("NAME", double=True)), ("type", "Ana Lima")]
    script = *name, *name, *WAYS_TO_THE_AMOUNT[way](app), ("type", "12.50"), SAVE
    return teach(app, "Write a reminder to Ana Lima for 12.50", *script, doubts=(doubts := [])), doubts


def changing_a_phone():
    app = PaperEditor(*PHONES)
    script = ("click", app.at("555", double=True)), ("type", "555-9"), SAVE
    return teach(app, "Change the phone of Ana Lima to 555-9", *script)


@pytest.mark.parametrize("way", WAYS_TO_THE_AMOUNT)
def test_every_way_to_a_passage_teaches_the_same_task(way):
    task, doubts = reminding(way)
    assert (steps(task), doubts) == (
        [
            'Fill the text after "Acme Ltd" with "{name}"',
            'Fill the text after "Dear" with "{name}"',
            'Fill the text after "you owe" with "{amount}"',
            "Press Ctrl+S",
        ],
        [],
    )


@pytest.mark.parametrize(
    "lines",
    [
        LETTER,
        [line.replace("NAME", "Ana Lima").replace("AMOUNT", "12.50") for line in LETTER],
        [*LETTER[:5], *(f"Clause {number}" for number in range(30)), *LETTER[5:]],
    ],
    ids=["the template", "as the lesson left it", "longer"],
)
def test_a_letter_is_filled_in_and_nothing_else_changes(lines):
    run = perform(reminding()[0], app := PaperEditor(*lines), name="Mary Ann O'Neil", amount="1,200.00")
    wanted = [line.replace("NAME", "Mary Ann O'Neil").replace("AMOUNT", "1,200.00") for line in LETTER]
    assert (run.status, [line for line in app.log[0] if "Clause" not in line]) == ("done", wanted), run.message


def test_a_field_of_another_record_is_changed():
    run = perform(changing_a_phone(), app := PaperEditor(*PHONES), name="Jon Berg", phone="123")
    assert (run.status, app.log) == ("done", [[PHONES[0], "Jon Berg, Graz, 123, work", PHONES[2]]]), run.message


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (PHONES[::2], "could not find"),
        ([*PHONES, *(f"Guest {n}, Rome, {n}, home" for n in range(30)), "Jon Berg, Linz, 5, home"], "more than one"),
        (["Jon Berg, Graz, Austria, 77, work"], "more than one"),
    ],
    ids=["missing", "a namesake out of view", "another number of fields"],
)
def test_a_record_in_doubt_is_not_touched(lines, why):
    run = perform(changing_a_phone(), app := PaperEditor(*lines), name="Jon Berg", phone="123")
    assert (run.status, why in run.message, app.lines, app.log) == ("stuck", True, list(lines), []), run.message


def test_a_place_that_was_empty_is_not_typed_over():
    app = PaperEditor("Guests: ", "Bring a cake")
    task = teach(app, "Invite Ana Lima", ("click", app.at("Guests")), *keys("end"), ("type", "Ana Lima"), SAVE)
    assert perform(task, fresh := PaperEditor("Guests: ", "Bring a cake"), guests="Bo").status == "done"
    assert (perform(task, app, guests="Bo").status, app.lines[0], fresh.lines[0]) == (
        "stuck",
        "Guests: Ana Lima",
        "Guests: Bo",
    )


def test_words_that_the_sentence_names_are_the_passage():
    app = PaperEditor("We meet on Monday in Room 4.")
    task = teach(app, "Change Monday to Friday", ("click", app.at("Monday", double=True)), ("type", "Friday"), SAVE)
    run = perform(task, app, **dict(zip((slot.name for slot in task.slots), ("Room 4", "the hall"), strict=True)))
    assert (run.status, app.lines) == ("done", ["We meet on Friday in the hall."]), run.message


def test_adding_to_the_end_is_no_passage():
    app = PaperEditor("Milk", "Eggs, ")
    assert steps(teach(app, "Add Rice", *keys("ctrl+end"), ("type", "Rice"), SAVE))[0] == "Press Ctrl+End"


@given(
    st.text("ab ,.", max_size=12),
    st.text("ab ,.", max_size=6),
    st.text("ab ,.", max_size=12),
    st.text("xy ", min_size=1, max_size=6),
)
def test_rewrites_give_the_new_line_or_are_refused(lead, old, trail, new):
    line = lead + old + trail
    for rewrite in reversed(found := rewrites_in([line], [lead + new + trail], [new]) or []):
        line = line[: rewrite.was.start] + rewrite.new + line[rewrite.was.end :]
    assert not found or line == lead + new + trail
