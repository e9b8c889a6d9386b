"""`tests/labels/README.md` says where the sentences and labels are from."""

from pathlib import Path

import pytest

from deskhand.screen.signs.covers import telling_words
from deskhand.task.text.secret_words import names_a_secret, shows_secret, tells_a_secret
from deskhand.teaching.slots.scrubbing import without_secrets
from deskhand_resources import vocabulary
from support.fakes.steps import task, typing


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


@pytest.mark.parametrize(
    "label", ["Type your password", "Re-type password", "API-Key", "Password for this page", "Password1", "Secret"]
)
def test_other_words_in_a_label_do_not_make_its_secret_plain(label):
    assert names_a_secret(label)


@pytest.mark.parametrize(
    "text",
    [
        "my login page password is Sunflower!",
        "my password manager password is correct horse battery staple",
        "my GitHub token is abcdefghijklmnopqrst",
    ],
)
def test_other_words_in_a_statement_do_not_make_its_secret_plain(text):
    assert tells_a_secret(text)


def test_a_slot_that_was_named_after_a_shown_password_gets_another_name():
    taught = task("Sign in as {marmalade}", typing("{marmalade}"), marmalade="office")
    cleaned = without_secrets(taught, {"password": "marmalade"})
    assert (cleaned.sentence, cleaned.steps[0].text, cleaned.slots[0].name) == (
        "Sign in as {value}",
        "{value}",
        "value",
    )
