"""What the guard and the learning make of labels and texts."""

import pytest

from deskhand.agent.learning.generalising import settled, with_answers
from deskhand.agent.safety.consequences import ActionTarget
from deskhand.service.model_runs.solve import masked
from deskhand.task.display.geometry import Box
from deskhand.task.model.steps import Place, Type
from deskhand.task.model.tasks import Slot, Start, Task

PLACE = Place("Chromium", "main", "Shop", (800, 600))


@pytest.mark.parametrize(
    ("kind", "harmless", "asking"),
    [
        (
            "button",
            ["Search", "Close", "Cancel", "7", "Show all"],
            ["Close ticket", "Go live", "X", "Next", "Search and delete"],
        ),
        ("text", ["Ana Lima", "Invoices", "Close"], ["Mark as paid", "Add to basket", "Yes, remove it", "Save"]),
        ("icon", [], ["", "Ana Lima"]),
    ],
)
def test_which_clicks_ask_first(kind, harmless, asking):
    assert [
        label for label in (*harmless, *asking) if ActionTarget(kind, label, Box(0, 0, 9, 9)).is_harmless
    ] == harmless


def test_only_a_plain_word_makes_a_learnt_step_ask():
    labels = ["Latest post", "Post", "Yes, delete it", "Move to trash", "Save"]
    assert [ActionTarget("text", label, Box(0, 0, 9, 9)).plainly_commits for label in labels] == [
        False,
        True,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "request_",
    [
        "Change the password of Ana to hunter2x",
        "Sign in with password=hunter2x",
        "Use hunter2x as the password",
        'Log in with the PIN "hunter2x", please',
    ],
)
def test_a_password_in_a_request_is_masked(request_):
    shown, secrets = masked(request_)
    assert "hunter2x" not in shown and list(secrets.values()) == ["hunter2x"]


@pytest.mark.parametrize("request_", ["Book a day pass tomorrow", "Send the password to Ana"])
def test_other_words_are_not(request_):
    assert masked(request_) == (request_, {})


def learnt(address, typed, example="Ana Lima", sentence="Thank {name}"):
    start = Start(PLACE, ("chromium", f"--app=http://shop.example/{address}"))
    return settled(Task("t", sentence, (Slot("name", example),), start, (Type(id=1, place=PLACE, text=typed),)))


def test_a_value_in_an_address_is_followed_or_else_fixed():
    task, remarks = learnt("c?who=Ana+Lima", "Thank you, {name}")
    assert (task.start.address, remarks) == ("--app=http://shop.example/c?who={name}", [])
    task, remarks = learnt("people/ana-lima", "Thank you, {name}")
    assert (task.sentence, task.slots, task.steps[0].text) == ("Thank Ana Lima", (), "Thank you, Ana Lima")
    assert "only for" in remarks[0]


@pytest.mark.parametrize("typed", ["{name} Lima", "{name|lower}.lima@example.org"])
def test_a_name_that_the_model_completed_is_no_slot(typed):
    assert learnt("", typed, "Ana")[0].sentence == "Thank Ana"


def test_an_answer_that_became_no_slot_is_named():
    sentence = with_answers("Thank {name}", {"Which branch shall I use?": "Leeds"})
    task, remarks = learnt("", "{name}", sentence=sentence)
    assert (task.sentence, remarks) == (
        "Thank {name}",
        ["It will not ask again, and goes by your answer: branch “Leeds”."],
    )
