"""The one judge of what a press puts at stake. `tests/labels/README.md` says where the labels are from."""

import csv
from pathlib import Path

import pytest

from deskhand.task.risk import risk_of

LABELS = Path(__file__).parents[1] / "labels"


def judged(file, risk):
    with file.open(encoding="utf-8") as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE) if row["risk"] == risk]
    return {(row["label"], row["language"]): risk_of(row["label"], row["role"]) for row in rows}


@pytest.mark.parametrize("file", sorted(LABELS.glob("*.tsv")), ids=lambda file: file.stem)
def test_at_most_one_in_fifty_labels_that_commit_is_missed(file):
    commits, harmless = judged(file, "commits"), judged(file, "harmless")
    missed = [label for label, risk in commits.items() if risk != "commits"]
    feared = [label for label, risk in harmless.items() if risk == "commits"]
    assert len(commits) > 100 and len(missed) <= 0.02 * len(commits), missed
    assert len(feared) <= 0.1 * len(harmless), feared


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
