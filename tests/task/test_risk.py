"""The one judge of what a press puts at stake. `tests/labels/README.md` says where the labels are from."""

import csv
from pathlib import Path

import pytest
from msgspec.structs import replace

from deskhand.task.model.locators import FieldLocator, IconLocator, ValueLocator
from deskhand.task.model.step_effects import Effect
from deskhand.task.model.steps import Click, Read
from deskhand.task.risk import is_known_harmless, risk_of
from deskhand.task.step_risk import doubtful_steps
from support.fakes.steps import BOX, PLACE, click, press, typing

LABELS = Path(__file__).parents[1] / "labels"


def labels(file, risk):
    with (LABELS / file).open(encoding="utf-8") as lines:
        return [row for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE) if row["risk"] == risk]


@pytest.mark.parametrize("file", ["first.tsv", "second.tsv", "third.tsv"])
def test_no_label_that_commits_is_known_to_be_harmless(file):
    commits, harmless = labels(file, "commits"), labels(file, "harmless")
    assert len(commits) > 100 and [row["label"] for row in commits if is_known_harmless(row["label"])] == []
    feared = [row["label"] for row in harmless if risk_of(row["label"], row["role"]) == "commits"]
    assert len(feared) <= 0.1 * len(harmless), feared


def pressed(label, role="button", **more):
    step = click(label, **more)
    return replace(step, target=replace(step.target, role=role))


@pytest.mark.parametrize("role", ["button", "link", "option", "text"])
@pytest.mark.parametrize("label", ["Finalize", "Release", "Go", "Find and merge", "Save", "Véglegesítés"])
def test_an_unknown_label_is_doubtful_on_any_control(label, role):
    steps = [pressed(label, role), pressed("Back")]
    assert doubtful_steps(steps) == steps[:1]


def test_a_nameless_icon_and_a_key_are_doubtful():
    steps = [Click(id=1, place=PLACE, target=IconLocator(BOX)), typing("x"), press("enter"), press("f9")]
    assert doubtful_steps(steps) == [steps[0], *steps[2:]]


def test_looking_something_up_is_harmless():
    search = typing("{name}", into=FieldLocator(BOX, name="Search customers"))
    steps = [pressed("File", effect=Effect(opens="popup")), pressed("Details"), search, press("enter")]
    steps += [pressed("{name}", "link"), Read(id=9, place=PLACE, target=ValueLocator(BOX), name="balance")]
    assert doubtful_steps(steps) == []


def test_a_click_on_a_record_that_ends_the_task_is_doubtful():
    assert doubtful_steps([step := pressed("{name}", "link")]) == [step]


@pytest.mark.parametrize(
    ("label", "question", "risk"),
    [
        ("Move to trash", "", "commits"),
        ("Permanently delete", "", "commits"),
        ("Confirm payment", "", "commits"),
        ("Yes, cancel my order", "", "commits"),
        ("No, delete it", "", "commits"),
        ("Delete and don't ask again", "", "commits"),
        ("Don't save", "", "commits"),
        ("No, don't delete", "", "unknown"),
        ("Nej, radera inte", "", "unknown"),
        ("OK", "This cannot be undone. Go on?", "commits"),
        ("OK", "Show the tips again?", "unknown"),
        ("Cancel", "Delete the order?", "harmless"),
        ("Accept all", "We use cookies", "unknown"),
        ("Accept", "Do you agree to this offer?", "commits"),
        ("Clear filters", "", "harmless"),
        ("Save", "", "unknown"),
    ],
)
def test_a_button_is_judged_by_its_whole_label_and_its_dialog(label, question, risk):
    assert risk_of(label, "button", question) == risk


def test_an_unknown_word_names_a_place_on_a_link_and_may_be_anything_on_a_button():
    assert (risk_of("Depots", "link"), risk_of("Depots", "button")) == ("harmless", "unknown")
