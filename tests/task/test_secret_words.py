"""`tests/labels/README.md` says where the sentences and labels are from."""

from pathlib import Path

import pytest

from deskhand.controls.navigation.cover import telling_words
from deskhand.task.text.secret_words import names_a_secret, shows_secret, tells_a_secret
from deskhand_resources import vocabulary


def labelled(name, label):
    lines = (Path(__file__).parents[1] / "labels" / name).read_text("utf-8").splitlines()
    return [text for mark, text, *_ in (line.split("\t") for line in lines) if mark == label]


def test_statements_that_give_a_secret_away_are_told_from_facts():
    secret, plain = (
        [one.removeprefix("Remember that ") for one in labelled("facts.tsv", kind)] for kind in ("secret", "plain")
    )
    missed, refused = [one for one in secret if not tells_a_secret(one)], list(filter(tells_a_secret, plain))
    assert len(missed) <= 0.02 * len(secret), missed
    assert len(refused) <= 0.06 * len(plain), refused


@pytest.mark.parametrize(
    "text", ["my GitHub token is ghp_abc123def456", "my wifi pw is hunter2x", "my thing is xK9$mq2Lp"]
)
def test_a_secret_is_known_by_its_name_or_by_its_build(text):
    assert tells_a_secret(text)


def test_a_field_takes_a_secret_if_its_label_says_so():
    """A code that works only once has a control of its own."""
    secret = [label for label in labelled("fields.tsv", "secret") if not vocabulary("one_time_codes").search(label)]
    assert [label for label in secret if not names_a_secret(label)] == []
    assert list(filter(names_a_secret, labelled("fields.tsv", "plain"))) == []


def test_a_misread_secret_is_still_one():
    assert shows_secret("Password: wa1rus-tango-7?", "walrus-tango-77") and not shows_secret(
        "Walrus", "walrus-tango-77"
    )


def test_no_cover_but_a_notice_or_a_tip_may_be_closed():
    assert [text for text in labelled("covers.tsv", "keep") if telling_words([text])] == []
    notices = labelled("covers.tsv", "close")
    assert sum(bool(telling_words([text])) for text in notices) > 0.6 * len(notices)
